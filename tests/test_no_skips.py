"""CI relies on --no-skips to notice that a program or the corpus has gone missing."""

import shutil
import subprocess
import sys

from tests.support import ROOT


def test_every_kind_of_skip_becomes_a_failure(tmp_path):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('no_such_module')\n")
    (tmp_path / "test_functions.py").write_text(
        "import pytest\n"
        "def test_called(): pytest.skip('absent')\n"
        "@pytest.mark.skip\n"
        "def test_marked(): pass\n"
        "@pytest.mark.xfail\n"
        "def test_known_fault(): assert False\n"
    )
    options = ["-q", "--no-skips", "--continue-on-collection-errors", "--disable-plugin-autoload"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 failed, 1 xfailed, 2 errors" in done.stdout
