"""Each of import-linter's rules is broken once in a copy, since a misaimed rule never fails."""

import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT

# For each contract, a module and a line that breaks it.
BREACHES = {
    "Each package imports only those below it": ("base/text.py", "import treeviewer.tables.sheets.sheet"),
    "The model needs neither Qt nor matplotlib": ("scoring/counts.py", "import matplotlib"),
    "Each part of the window imports only those below it": (
        "gui/state/tasks.py",
        "import treeviewer.gui.widgets.guard",
    ),
    "Of the diagram, only diagram.qt needs Qt": ("diagram/arcs.py", "import PySide6"),
    "No cycles within a package, not even of types": (
        "gui/diagram/viewport.py",
        "if TYPE_CHECKING:\n    import treeviewer.gui.diagram.view",
    ),
}


def lint(folder):
    script = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    command = [sys.executable, "-c", script, "--no-cache"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    return done.returncode, " ".join(done.stdout.split())


@pytest.mark.slow
def test_every_rule_can_fail(tmp_path):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    assert {contract["name"] for contract in settings["contracts"]} == set(BREACHES)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(
        ROOT / "treeviewer", tmp_path / "treeviewer", ignore=shutil.ignore_patterns("__pycache__")
    )
    assert lint(tmp_path)[0] == 0
    for name, (module, line) in BREACHES.items():
        path = tmp_path / "treeviewer" / module
        source = path.read_text("utf-8")
        path.write_text(f"{source}\n{line}\n", "utf-8")
        status, report = lint(tmp_path)
        assert (status, f"{name} BROKEN" in report) == (1, True), report
        path.write_text(source, "utf-8")
