"""The systems side by side against the recount, alone and with two of them as the runs of one."""

from collections import Counter
from statistics import fmean, stdev

import pytest
from pytest import approx

from tests.properties.cases import SEEDS, make_case
from tests.properties.recount import METRICS, share, sided
from treeviewer.project.file import Lineup
from treeviewer.query.building import conjoin
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES


@pytest.fixture(scope="module", params=SEEDS)
def case(request, tmp_path_factory):
    return make_case(request.param, tmp_path_factory.mktemp("case"))


def rows_of(case, system):
    return case.recount.rows(system, case.where, case.current)


def column(sheet, key):
    return {label: value for label, value in sheet.values()["key", key].rows() if value is not None}


def assert_columns(sheet, expected):
    """`expected` gives a system's cells by their rows."""
    cells = {
        system: {key: value for key, value in expected(system).items() if value is not None}
        for system in "abc"
    }
    for system in "abc":
        found = column(sheet, f"score:{system}")
        assert found == approx(cells[system]), system
    for system in "ac":
        leads = {key: value - cells["b"][key] for key, value in cells[system].items() if key in cells["b"]}
        assert column(sheet, f"difference:{system}") == approx(leads)


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["f1", "recall", "precision"])
@pytest.mark.parametrize(
    ("table", "name"), [("relations", "rel"), ("subtypes", "deprel"), ("factors", "head.upos")]
)
def test_breakdowns_by_both_sides(case, table, name, measure):
    def expected(system):
        found = sided(
            rows_of(case, system), name, lambda row: row.right and (table != "subtypes" or row.same(name))
        )
        return {
            key: cells[measure if case.where.measure == "f1" else case.where.measure]
            for key, cells in found.items()
        }

    by = {"by": name} if table == "factors" else {}
    is_given = case.is_labelled_alike if by else case.has("deprel")
    if case.refuses(table, unless=is_given, baseline="b", **by):
        return
    assert_columns(case.sheet(table, baseline="b", measure=measure, **by), expected)


@pytest.mark.slow
def test_a_breakdown_by_the_gold(case):
    def expected(system):
        rows = [row for row in rows_of(case, system) if row.gold]
        words, hits = (
            Counter(row.value("gold", "upos") for row in rows if row.right_head or every)
            for every in (True, False)
        )
        return {key: share(hits[key], words[key]) for key in words}

    assert_columns(case.sheet("factors", baseline="b", by="gold.upos", metric="UAS"), expected)


@pytest.mark.parametrize("by", ["rel", "gold.upos", "sentence.number"])
def test_a_count_of_words_opens_those_words(case, by):
    if case.refuses("factors", unless=case.is_labelled_alike, baseline="b", by=by):
        return
    sheet, run = (
        case.sheet("factors", baseline="b", by=by, measure="precision"),
        case.workspace.evaluation(case.current),
    )
    for row, record in enumerate(sheet.records()[:4]):
        if "words" in record:
            assert (
                run.select(conjoin(case.where.text, sheet.link(row, "words").query)).count == record["words"]
            )


def test_metrics(case):
    sheet = case.sheet("metrics", baseline="b")
    for system in "abc":
        found = dict(sheet.frame["key", f"score:{system}"].rows())
        assert {name: found[name] for name in METRICS} == approx(
            {name: case.score(system, name) for name in METRICS}
        )


def test_features(case):
    own = case.sheet("features").frame
    expected = {key: value for key, value in own["key", "non_null"].rows() if value is not None}
    assert column(case.sheet("features", baseline="b"), f"score:{case.current}") == approx(expected)


@pytest.mark.parametrize("table", ["causes", "findings"])
def test_each_cost_is_that_of_the_words_that_it_opens(case, table):
    if case.refuses(table, unless=case.is_labelled_alike, baseline="b"):
        return
    sheet = case.sheet(table, baseline="b")
    for system in "abc":
        scored = sum(bool(row.gold) for row in case.recount.rows(system))
        costs = sheet.frame[f"score:{system}"].fill_null(0) * scored / 100
        assert costs.sum() == approx(sum(row.wrong for row in rows_of(case, system)))
        for row, words in enumerate(costs.head(4)):
            if link := sheet.link(row, f"score:{system}"):
                run = case.workspace.evaluation(link.system)
                assert (link.system, run.select(conjoin(case.where.text, link.query)).count) == (
                    system,
                    approx(words),
                )


def test_a_group_has_the_mean_and_deviation_of_its_runs(case):
    if case.refuses("relations", unless=case.has("deprel"), baseline="b"):
        return
    grouped = case.workspace.with_lineup({name: name for name in "abc"}, Lineup({"g": ("a", "c")}))
    sheet = ANALYSES["relations"].sheet(
        Request(grouped, case.current, case.where.text, {"measure": "recall"})
    )
    a, c = (sided(rows_of(case, run), "rel", lambda row: row.right) for run in "ac")
    both = {key: (a[key]["recall"], c[key]["recall"]) for key in a.keys() & c.keys()}
    for key, summary in (("score:g", fmean), ("sd:g", stdev)):
        assert column(sheet, key) == approx(
            {name: summary(two) for name, two in both.items() if None not in two}
        )
    for row in sheet.complete().records():
        assert row["p:b"] is None or row["low:b"] <= row["high:b"]


def test_runs_wrong(case):
    grouped = case.workspace.with_lineup({name: name for name in "abc"}, Lineup({"g": ("a", "c")}))
    a, c = ({id(row.gold): row.wrong for row in case.recount.rows(run) if row.gold} for run in "ac")
    expected = Counter(a[word] + c[word] for word in a.keys() & c.keys())
    for query in ("runs.wrong", "runs.wrong.g"):
        assert [grouped.evaluation("c").select(f"{query}={n}").count for n in range(3)] == [
            expected[n] for n in range(3)
        ]
