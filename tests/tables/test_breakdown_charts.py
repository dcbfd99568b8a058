"""Breakdowns count the gold's words, and their charts and curves show what the files hold."""

import pytest

import treeviewer
from tests.support import ROOT, conllu, sample, workspace
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.systems.curve import numbers_in
from treeviewer.workspace.opening import Opening


def files(fault, names):
    return [ROOT / "tests" / "faults" / fault / f"{name}.conllu" for name in names.split()]


def sheet(name, loaded, **options):
    return ANALYSES[name].sheet(Request(loaded, options=options)).complete()


def test_words_are_the_golds_words():
    loaded = workspace(*files("words-column", "gold sys"))
    found = sheet("factors", loaded, by="sentence.length_bin")
    assert found.frame["words"].to_list() == found.chart.sizes == [3]
    assert loaded.evaluation().select(found.link(0, "words").query).count == 3


@pytest.mark.slow
@pytest.mark.parametrize("baseline", [False, True])
@pytest.mark.parametrize("by", ["sentence.length", "length"])
def test_a_line_has_every_value(baseline, by):
    if by == "length":  # A field of both sides.
        gold = conllu(" ".join(["a/0/root", *["b/1/obj"] * 40]))
        loaded, values = workspace(gold, gold, gold), 40
    else:
        gold, system = files("chart-first-24", "gold sys")
        loaded = workspace(gold, system, gold)
        values = len({block.count("\t_\n") for block in gold.read_text().strip().split("\n\n")})
    found = sheet("factors", loaded, by=by, baseline=loaded.names[0] * baseline)
    assert len(found.chart.labels) == found.height >= values > 24


@pytest.mark.parametrize("baseline", ["", "a"])
def test_no_point_is_without_gold_words(baseline):
    loaded = workspace(*files("none-bin-in-chart", "gold a b"))
    found = sheet("factors", loaded, by="distance", baseline=baseline)
    assert "(none)" in found.frame["key"]
    assert "(none)" not in found.chart.labels
    assert all(found.chart.sizes)


@pytest.mark.parametrize(
    "names",
    ["drop.1 drop.25", "drop0_1 drop0_25", "drop0p1 drop0p25", "drop01 drop025", "d0,1 d0,25", "v1.9 v1.10"],
)
def test_digits_that_may_be_decimals_are_no_axis(names):
    assert numbers_in(names.split()) == []


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ("d0.1 d0.25", [0.1, 0.25]),
        ("n050 n100", [50, 100]),
        ("m10_5 m10_20", [5, 20]),
        ("lr1E-3 lr1E-2", [0.001, 0.01]),
    ],
)
def test_plain_numbers_are_an_axis(names, numbers):
    assert numbers_in(names.split()) == numbers


def test_a_curve_of_doubtful_names_is_in_their_order():
    gold, *systems = map(str, files("curve-axis", "g drop.1 drop.25 drop.5"))
    found = sheet("curve", Opening(gold, systems).load())
    assert (found.chart.labels, found.chart.positions) == (["drop.1", "drop.25", "drop.5"], [])


@pytest.mark.parametrize("name", ["curve", "ranking", "pairs"])
@pytest.mark.parametrize(("sentences", "has_interval"), [(4, False), (5, True)])
def test_an_interval_takes_five_sentences(name, sentences, has_interval):
    right, wrong = "a/0/root b/1/obj", "a/0/root b/1/obl"
    texts = (conllu(*[wrong] * errors, *[right] * (sentences - errors)) for errors in (0, 1, 2))
    frame = sheet(name, workspace(*texts)).frame
    assert set(frame["interval"].is_not_null()) == {has_interval}


@pytest.mark.parametrize("name", ["ranking", "pairs"])
def test_groups_have_no_interval_from_one_sentence(name):
    gold, *runs = map(str, files("none-bin-in-chart", "gold a b"))
    assert not any(sheet(name, Opening(gold, [gold], groups={"m": runs}).load()).frame["interval"])


@pytest.mark.parametrize(
    "asked", ["score --by gold.upos", "compare --table agreement", "compare --table changes"]
)
def test_other_tables_of_several_systems_have_neutral_words(run, asked):
    command, *rest = asked.split()
    printed = run(command, *files("none-bin-in-chart", "gold a b"), "--sides", "A,B,C", *rest).out
    assert printed
    assert not [word for word in ("Wrong", "Gold", "the gold") if word in printed]


@pytest.mark.slow
@pytest.mark.parametrize("table", ["findings", "causes"])
def test_systems_side_by_side_have_neutral_words(run, table):
    english = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-raw")]
    printed = run("score", *english, "--sides", "A,B,C", "--table", table, "--baseline", "B").out
    assert ("Kind of difference" in printed) == (table == "findings")
    assert not [word for word in ("mistake", "wrongly", "too few", "too many") if word in printed]


@pytest.mark.slow
@pytest.mark.parametrize("by", ["sentence.length_bin", "length_bin"])
def test_the_intervals_follow_the_seed(run, by):
    pair = sample("english.gold"), sample("english.udpipe")
    usual, other = (run("score", *pair, "--by", by, *seed) for seed in ([], ["--seed", "7"]))
    assert usual.out.splitlines()[:-1] != other.out.splitlines()[:-1]
    assert ("seed:" in usual.out, "seed:7" in other.out, "no effect" in other.err) == (False, True, False)
    result = treeviewer.compare(*pair)
    assert not result.analysis("factors", by=by).equals(result.analysis("factors", by=by, seed=7))
