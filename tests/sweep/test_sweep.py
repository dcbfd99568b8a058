"""A seeded part of the sweep. `python -m tests.sweep` runs all of it."""

import os
import random

import pytest

from tests.support import corpus
from tests.sweep.commands import LINES, REFUSED
from tests.sweep.parts import PARTS
from tests.sweep.running import Run, in_fresh_process
from tests.sweep.treebanks import GENERATED, treebank_named, wide_names
from treeviewer.cli.main import COMMANDS

SEED = int(os.environ.get("TEST_SEED", "1"))


def faults_of(runs):
    return [
        f"{run.treebank.name}, {run.name}: {fault}"
        for run in runs
        for fault in in_fresh_process(run, SEED).faults
    ]


def test_every_command_is_swept():
    swept = {part.split()[0] for line in (*LINES, *REFUSED) for part in line.split(" && ")}
    assert swept >= set(COMMANDS)


def test_a_crash_and_a_dead_process_are_faults(tmp_path):
    treebank = treebank_named("generated-full", tmp_path, SEED)
    crash, death = faults_of([Run("crash", _crash, treebank), Run("death", _die, treebank)])
    assert "ZeroDivisionError" in crash
    assert "status 3" in death


def _crash(*_):
    yield 1 / 0


def _die(*_):
    os._exit(3)


def test_review_of_a_treebank_without_features(tmp_path):
    runs = PARTS["commands"](treebank_named("generated-trees-only", tmp_path, SEED))
    assert faults_of(run for run in runs if run.name.startswith("review")) == []


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("name", GENERATED)
def test_generated_treebanks(name, part, tmp_path):
    assert faults_of(PARTS[part](treebank_named(name, tmp_path, SEED))) == []


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_two_real_treebanks_for_each_part(part, tmp_path):
    corpus("wide")
    for name in random.Random(f"{SEED} {part}").sample(wide_names(), 2):
        assert faults_of(PARTS[part](treebank_named(name, tmp_path, SEED))) == []
