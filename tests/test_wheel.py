"""The wheel, built from the sdist, must work outside the checkout."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.slow
def test_the_wheel_opens_its_own_sample(tmp_path):
    def call(*command, **options):
        done = subprocess.run([*map(str, command)], capture_output=True, text=True, cwd=tmp_path, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    site = tmp_path / "site"
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        site,
        next(tmp_path.glob("*.whl")),
    )
    installed = {"env": os.environ | {"PYTHONPATH": str(site)}}
    found = call(
        sys.executable, "-c", "import treeviewer; print(treeviewer.sample('english.gold'))", **installed
    )
    assert found.startswith(str(site))
    call(sys.executable, "-m", "treeviewer", "--sample", "--screenshot", "window.png", **installed)
    assert (tmp_path / "window.png").stat().st_size > 20_000
    for name in ("resources/icon.svg", "resources/report.html", "docs/tutorial.md"):
        assert (site / "treeviewer" / "packaged" / name).is_file()
    assert {path.stem for path in site.glob("*/treeviewer*") if path.parent.name in ("bin", "Scripts")} == {
        "treeviewer",
        "treeviewer-gui",
    }
