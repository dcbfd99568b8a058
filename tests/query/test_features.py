"""Features that a file lacks, and features with several values."""

import lzma
import re
import subprocess
import sys

import pytest

import treeviewer
from tests.support import FAULTS, conllu, corpus, workspace
from treeviewer.tables.breakdowns.factors import factor_sheet

SEVERAL = [FAULTS / "feature-with-several-values" / f"{name}.conllu" for name in ("gold", "system")]


@pytest.mark.slow
@pytest.mark.parametrize("command", [["review"], ["search", "--where", "gold.feats.Aspect=Perf"]])
def test_a_feature_that_no_file_has_is_no_crash_in_a_fresh_process(command):
    gold = FAULTS / "absent-feature" / "gold.conllu"
    done = subprocess.run(
        [sys.executable, "-m", "treeviewer", *command, gold], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("query", "forms"),
    [
        ("gold.feats.PronType=Rel", ["který", "jenž"]),
        ("gold.feats.PronType=Int", ["který"]),
        ('gold.feats.PronType="Int,Rel"', ["který"]),
        ("gold.feats.PronType!=Int", ["jenž"]),
        ("gold.feats.PronType!=Rel", []),
        ("gold.feats.PronType=Re", []),
        ("gold.child(feats.PronType=Rel)", ["zpívá", "hořel"]),
    ],
)
def test_a_feature_equals_each_of_its_values(query, forms):
    assert treeviewer.compare(*SEVERAL).where(query).table("gold.form").to_series().to_list() == forms


def test_the_group_of_one_value_opens_only_its_own_words():
    evaluation = workspace(*SEVERAL).evaluation()
    sheet = factor_sheet(evaluation, ["gold.feats.PronType"])
    opened = {key: evaluation.select(sheet.link(at).query).count for at, key in enumerate(sheet.frame["key"])}
    assert opened == {"(none)": 7, "Int,Rel": 1, "Rel": 1}


def test_the_group_of_a_relation_does_not_open_its_subtypes(tmp_path):
    (path := tmp_path / "gold").write_text(conllu("Today/2/obl:tmod go/0/root home/2/obl"))
    evaluation = workspace(path, path).evaluation()
    sheet = factor_sheet(evaluation, ["gold.relation"])
    opened = {key: evaluation.select(sheet.link(at).query).count for at, key in enumerate(sheet.frame["key"])}
    assert opened == {"obl": 1, "obl:tmod": 1, "root": 1}


def test_the_manuals_query_finds_all_relative_pronouns_in_czech():
    path = corpus("wide/gold/cs_cac.conllu.xz")
    expected = len(re.findall(r"PronType=(?:\w+,)*Rel\b", lzma.decompress(path.read_bytes()).decode()))
    assert treeviewer.compare(path).where("gold.feats.PronType=Rel").table("gold.form").height == expected
