"""The rules of eval09.pl, where the gold is CoNLL-2009. The values are worked out by its formulas."""

import pytest

from tests.roles.role_support import labelled, role_file, role_table
from tests.support import ROOT, read
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import LabellerOptions
from treeviewer.roles.propositions import propositions
from treeviewer.roles.scores import reported_metrics, role_metrics
from treeviewer.scoring.counts import Counts

MAKERS = "Steel/NN/2/NMOD/_/A1 makers/NNS/0/ROOT/maker.01/A0"


def files(name):
    return [ROOT / "tests" / "faults" / name / f"{side}.conll09" for side in ("gold", "system")]


def test_a_role_on_the_predicates_own_word_counts():
    table = role_table(*files("conll09-self"))
    metrics = role_metrics(table)
    assert (metrics["Roles"], metrics["Roles with senses"]) == (Counts(1, 2, 1), Counts(2, 3, 2))
    assert metrics["Perfect propositions"] == Counts(0, 1, 1)
    names = ("role.path", "role.position", "role.path_right")
    assert [table.column(name).to_list() for name in names] == [
        ["↓NMOD", "self"],
        ["before", "self"],
        ["true", "true"],
    ]
    assert propositions(table, 0)[0].arguments[1].gold_path.rows == (1,)


@pytest.mark.parametrize(("gold", "system", "roles"), [("conll09", "up", 2), ("up", "conll09", 1)])
def test_the_gold_decides_for_both_files(gold, system, roles):
    table = role_table(role_file(MAKERS, layout=gold), role_file(MAKERS, layout=system))
    assert role_metrics(table)["Roles"] == Counts(roles, roles, roles)
    assert ("Labelled macro" in reported_metrics(table)) == (gold == "conll09")


def test_a_proposition_with_the_wrong_sense_is_not_perfect():
    assert role_metrics(role_table(*files("conll09-perfect")))["Perfect propositions"] == Counts(0, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "labelled_macro", "unlabelled_macro"),
    [
        ("conll09-self", (100, 83.33, 90.91), (100, 83.33, 90.91)),
        ("conll09-perfect", (75, 75, 75), (100, 100, 100)),
    ],
)
def test_macro_scores(run, name, labelled_macro, unlabelled_macro):
    metrics = run("roles", "score", *files(name), "--format", "json").json["metrics"]
    for metric, expected in (("Labelled macro", labelled_macro), ("Unlabelled macro", unlabelled_macro)):
        assert tuple(round(metrics[metric][key], 2) for key in ("precision", "recall", "f1")) == expected
    lines = run("roles", "score", *files(name)).out.splitlines()
    assert f"{labelled_macro[2]:.2f}" in next(line for line in lines if line.startswith("Labelled macro"))


def test_macro_scores_take_all_words_and_whole_labels():
    gold = MAKERS + " !/./2/P/_/_ !/./2/P/_/_"
    system = MAKERS.replace("NMOD", "NMOD:x") + " !/./1/P/_/_ !/./2/P/_/_"
    metrics = reported_metrics(
        role_table(*(role_file(s, layout="conll09") for s in (gold, system)), punct="unicode")
    )
    assert [metrics[name].to_json()["f1"] for name in ("Labelled macro", "Unlabelled macro")] == [75, 87.5]


def test_the_labeller_finds_a_role_on_the_predicates_own_word():
    text = role_file(MAKERS, layout="conll09")
    assert labelled(Labeller(read(text), LabellerOptions(arguments="find")), text) == text
