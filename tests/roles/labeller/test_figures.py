"""Regression figures on Universal PropBank English: trained on dev, tested on test."""

import pytest
from pytest import approx

from tests.roles.role_support import TEST, TRAIN, corpus_labeller, corpus_table
from tests.support import corpus, read
from treeviewer.base.columns import VALUE, holds
from treeviewer.roles.annotation import read_roles
from treeviewer.roles.features import Syntax
from treeviewer.roles.labeller import identification, model
from treeviewer.roles.labeller.clustering import verb_object_pairs
from treeviewer.roles.labeller.options import METHODS, LabellerOptions
from treeviewer.roles.scores import role_metrics
from treeviewer.scoring.counts import Counts
from treeviewer.tables.roles.labeller import distribution_sheet, identification_sheet
from treeviewer.tables.roles.scores import boundary_sheet


def figures(**options):
    sheet = distribution_sheet(corpus_labeller(**options), read(corpus(TEST)))
    return {key: values for key, *values in sheet.frame["key", "coverage", "accuracy", "performance"].rows()}


@pytest.mark.slow
def test_each_distribution():
    expected = [
        (27.0, 88.0, 23.8),
        (60.1, 86.5, 52.0),
        (67.4, 78.7, 53.1),
        (28.5, 85.0, 24.2),
        (71.5, 65.1, 46.5),
        (99.5, 56.9, 56.7),
        (79.0, 59.6, 47.1),
        (84.8, 37.2, 31.6),
    ]
    assert list(figures(distributions=8).values())[:8] == [approx(row, abs=0.1) for row in expected]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "expected"), [(8, [74.6, 73.8, 73.5, 73.1, 36.6]), (10, [77.6, 76.9, 77.2, 76.3, 36.6])]
)
def test_each_method(size, expected):
    found = figures(distributions=size)
    assert [found[name][2] for name in METHODS.values()] == approx(expected, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("without", "expected"),
    [("voice", 74.2), ("position", 72.4), ("path", 71.0), ("head", 71.3), ("path position voice", 66.1)],
)
def test_leaving_out_features(without, expected):
    found = figures(distributions=8, without=tuple(without.split()))
    assert found[METHODS["backoff"]][2] == approx(expected, abs=0.1)


def test_clustering():
    # Of the 1,197 nominal objects, two hang on an adjective and one on an auxiliary.
    assert verb_object_pairs(Syntax(read(corpus(TRAIN)))).height == 1194
    assert figures(distributions=8, clusters=16)[METHODS["backoff"]][2] == approx(74.4, abs=0.5)
    syntax = Syntax(read(corpus(TEST)))
    arguments = read_roles(syntax.treebank).arguments
    nominal = arguments.filter(holds(syntax.phrase.gather(arguments["word"]), VALUE == "NP"))
    [(_, estimates)] = corpus_labeller(distributions=8, clusters=16).estimates(syntax, nominal)
    by_head, by_cluster = estimates[0].seen, estimates[-1].seen
    assert 100 * by_head.mean() == approx(33.5, abs=0.1)
    # The target of 55.6 lies between the coverage of the clusters alone and that with the known heads.
    assert 54.5 < 100 * by_cluster.mean() < 55.6 < 100 * (by_head | by_cluster).mean() < 56.5


@pytest.mark.slow
def test_the_written_file_scores_as_the_labeller_did():
    roles = role_metrics(corpus_table("gold"))["Roles"]
    assert (roles.gold, roles.system, roles.f1) == (9419, 9419, approx(77.6, abs=0.1))


@pytest.mark.slow
def test_finding_arguments():
    table = corpus_table("find")
    metrics = role_metrics(table)
    assert metrics["Arguments"] == Counts(8408, 9419, 8989)
    assert [metrics[name].f1 for name in ("Arguments", "Role accuracy", "Roles")] == approx(
        [91.4, 77.9, 71.1], abs=0.1
    )
    assert boundary_sheet(table).frame["count"].to_list() == [8408, 109, 9, 0, 463]


@pytest.mark.slow
def test_the_curve_over_the_threshold():
    sheet = identification_sheet(corpus_labeller(arguments="find"), read(corpus(TEST)))
    [middle] = [record for record in sheet.records() if record["threshold"] == 0.5]
    assert [middle[key] for key in ("precision", "recall", "f1")] == approx([93.5, 89.3, 91.4], abs=0.1)
    assert sheet.frame["recall"].is_sorted(descending=True)
    assert sheet.chart.kind == "lines"


@pytest.mark.slow
def test_batches_change_nothing(monkeypatch):
    test = read(corpus(TEST))
    whole = corpus_labeller(arguments="find").label(test).arguments
    monkeypatch.setattr(identification, "_PAIRS_AT_ONCE", 30_000)
    monkeypatch.setattr(model, "_ARGUMENTS_AT_ONCE", 4_000)
    batched = model.Labeller(read(corpus(TRAIN)), LabellerOptions(arguments="find"))
    assert batched.label(test).arguments.equals(whole)
