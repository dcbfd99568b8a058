"""A seeded few treebanks at once. `python -m tests.sweep --part study` takes all."""

import random

import pytest

from tests.support import corpus
from tests.sweep.study import study_runs
from tests.sweep.test_sweep import SEED, faults_of
from tests.sweep.treebanks import GENERATED, wide_names

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("check", ["scores", "lists", "tables"])]


def test_generated_folders(check, tmp_path):
    assert faults_of(run for run in study_runs(GENERATED, tmp_path / "all", SEED) if run.name == check) == []


def test_real_folders(check, tmp_path):
    corpus("wide")
    names = random.Random(f"{SEED} {check}").sample(wide_names(), 2)
    assert faults_of(run for run in study_runs(names, tmp_path / "all", SEED) if run.name == check) == []
