import subprocess
import sys


def test_the_shared_options_import_nothing_heavy():
    code = "import sys, treeviewer.cli.options; print(sorted({'polars', 'PySide6'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
