"""The manual's examples run, its tables are current, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import treeviewer
from scripts.update_docs import with_tables
from tests.support import ROOT, SAMPLES, sample, workspace
from treeviewer.gui.dialogs.help import PAGES

PAGE_FILES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    line[2:]
    for page in PAGE_FILES
    for line in page.read_text("utf-8").splitlines()
    if line.startswith("$ treeviewer")
]


@pytest.fixture
def scratch(tmp_path, monkeypatch, qapp):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_command(command, run, scratch):
    outcome = run(*shlex.split(command)[1:])
    assert outcome.status == 0, outcome.err
    assert outcome.out or Path(command.split()[-1]).stat().st_size


def test_python_examples(scratch):
    for result in (
        doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False, encoding="utf-8"),
        doctest.testmod(treeviewer),
    ):
        assert result.attempted
        assert not result.failed


def test_query_examples():
    table = workspace(sample("english.gold"), sample("english.udpipe")).evaluation()
    examples = re.findall(
        r"(?m)^\| `(.*?)` \|", (ROOT / "docs" / "queries.md").read_text("utf-8").split("## ")[0]
    )
    assert sum(table.select(query).count > 0 for query in examples) >= len(examples) - 1 > 5


@pytest.mark.parametrize("page", PAGE_FILES, ids=lambda page: page.name)
def test_page_is_current(page):
    text = page.read_text("utf-8")
    assert text == with_tables(text), "run scripts/update_docs.py"
    assert all((page.parent / target).exists() for target in re.findall(r"\]\((?!http)([^)#]+)", text))
    assert page.stem in (*PAGES, "README")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "code"), [("english", "en"), ("french", "fr"), ("hebrew", "he"), ("chinese", "zh")]
)
def test_sample_gold_is_valid(language, code):
    validator = sys.executable, "-X", "utf8", "-c", "import sys, udtools.cli; sys.exit(udtools.cli.main())"
    done = subprocess.run(
        [*validator, "--lang", code, "--level", "2", sample(f"{language}.gold")],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
