"""An option is one field and its logic. A copy of the program gets two, and nothing else in it is changed."""

import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import treeviewer
from treeviewer.api.result import Result
from treeviewer.api.sentence import Sentence
from treeviewer.diagram.options import FIGURE_OPTIONS, FigureOptions
from treeviewer.formats.reading import ReadOptions
from treeviewer.project.printing import Printing

ROOT = Path(__file__).parents[2]
# In each file, the new text goes before the old.
ADDED = [
    (
        "scoring/options.py",
        '    any_label: Annotated[bool, Option("every label is right", "Any Label")] = False\n',
        "    exclude: Annotated[",
    ),
    (
        "scoring/labels.py",
        '    if scoring.any_label:\n        deprel = pl.Series(["dep"] * len(deprel), dtype=deprel.dtype)\n',
        '    if scoring.labels == "full" and not scoring.ignore_case:',
    ),
    (
        "diagram/options.py",
        '    draft: Annotated[bool, Option("say that it is a draft", "Draft", only_for=("tex",))] = False\n',
        "    legend: Annotated[",
    ),
    ("diagram/options.py", '        if self.draft:\n            return "A draft"\n', "        is_named = "),
]


@pytest.mark.slow
def test_a_new_field_is_an_option_everywhere(tmp_path):
    for name in ("treeviewer", "tests", "resources", "samples", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, new, old in ADDED:
        path = tmp_path / "treeviewer" / name
        text = path.read_text("utf-8")
        assert text.count(old) == 1, old
        path.write_text(text.replace(old, new + old), "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/gui/with_added_options.py"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "2 passed" in done.stdout, done.stdout + done.stderr


def defaults(function):
    return {name: keyword.default for name, keyword in inspect.signature(function).parameters.items()}


def test_every_flag_of_a_figure_is_a_keyword_of_draw_with_the_same_default():
    flagged = {option.name: option.default for option in FIGURE_OPTIONS if option.flags}
    assert (flagged | {"layout": FigureOptions().style.layout}).items() <= defaults(Sentence.draw).items()


def test_the_reading_and_printing_options_are_keywords_with_the_same_defaults():
    assert defaults(ReadOptions).items() <= defaults(treeviewer.compare).items()
    assert defaults(Printing).items() <= defaults(Result.latex).items()
