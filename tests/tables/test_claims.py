"""What the tables call significant, and the averages over treebanks."""

import gzip
import shutil

import numpy as np
import pytest

import treeviewer
from tests.support import ROOT, conllu, sample, workspace
from treeviewer.scoring.statistics.averages import average_interval, average_p
from treeviewer.scoring.statistics.significance import TESTS, Sample
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.systems.comparisons import pair_sheet
from treeviewer.workspace import system_comparison
from treeviewer.workspace.system_comparison import pairs_of

FAULTS = ROOT / "tests" / "faults"


def of(correct, words=10):
    """The first words of each sentence are the right ones."""
    words = np.broadcast_to(words, len(correct))
    right = np.concatenate([np.arange(size) < hits for hits, size in zip(correct, words, strict=True)])
    return Sample(np.array(correct), 2 * words, right=right, wrong=~right)


@pytest.mark.slow
@pytest.mark.parametrize("test", TESTS)
def test_five_sentences_are_never_significant(run, test):
    files = [FAULTS / "five-sentences" / f"{name}.conll" for name in ("gold", "a", "b")]
    printed = run("compare", *files, "--test", test, "--table", "pairs", "--format", "markdown").out
    assert "only 5 sentences" in printed
    assert "is significant" not in printed
    assert printed.count("**") == 2  # The title alone is bold.
    (pair,) = run("compare", *files, "--format", "json").json["pairs"]
    assert pair["significant"][test] is None
    assert pair["p"]["permutation"] == pytest.approx(2 / 32, abs=0.01)
    assert pair["p"]["bootstrap"] == 1 / 10_001


@pytest.mark.slow
@pytest.mark.parametrize("sentences", [8, 24])
def test_significant_holds_its_level(sentences):
    """Equally good systems, whose errors come in clusters as real ones do."""
    rng, trials = np.random.default_rng(sentences), 200
    claims, one_sided = dict.fromkeys(TESTS, 0), 0
    for trial in range(trials):
        words = rng.integers(5, 30, sentences)
        systems = {name: of(rng.binomial(words, rng.beta(4, 1, sentences)), words) for name in "ab"}
        (pair,) = pairs_of(systems, "LAS", seed=trial)
        one_sided += pair.p["bootstrap"] < 0.05
        for test in TESTS:
            claims[test] += bool(pair.is_significant(test))
    limit = trials * 0.05 + 2 * (trials * 0.05 * 0.95) ** 0.5
    assert all(0 < count <= limit for count in claims.values()), claims
    assert one_sided > max(claims.values())


def test_a_one_sided_p_just_under_the_level_is_not_significant():
    (pair,) = pairs_of({"a": of([5] * 100), "b": of([6] * 59 + [4] * 41)}, "LAS")
    assert 0.025 < pair.p["bootstrap"] < 0.05
    assert pair.is_significant("bootstrap") is False
    assert "may well be chance" in pair.in_words("bootstrap", 1)
    titles = [column.title for column in pair_sheet([pair], "", "bootstrap").columns]
    assert {"p, Holm, two-sided", "p, Holm, one-sided", "Bootstrap, one-sided"} <= set(titles)


def test_the_detectable_difference_is_at_80_percent_power():
    (pair,) = pairs_of({"a": of([5] * 100), "b": of([6, 4] * 50)}, "LAS")
    found = pair.to_json()  # Each sentence differs by 10 points, so the standard error is 1.
    assert (found["margin_of_error"], found["detectable_at_80"]) == pytest.approx((1.96, 2.80), rel=0.03)


def test_a_corrected_floor_is_a_bound_and_the_note_is_about_the_leader():
    sheet = pair_sheet(
        pairs_of({f"s{hits}": of([hits] * 40) for hits in (1, 2, 8, 3, 4, 7, 5, 6)}, "LAS"), ""
    )
    assert {row[3] for row in sheet.cells()} == {"<0.0028"}
    assert sheet.note.startswith("s8 leads s7 by 10.00")
    assert "28 pairs, p < 0.0028" in sheet.note


def test_the_sentence_quotes_the_uncorrected_share():
    even = [5] * 10
    pairs = pairs_of({"a": of(even), "b": of([6] * 7 + [4] * 3), "c": of(even)}, "LAS")
    words = pairs[0].in_words("permutation", 3)
    assert float(words.split("about ")[1].split("%")[0]) == pytest.approx(100 * 352 / 1024, abs=1.5)
    assert "p = 1.0000" in words


def test_the_note_follows_the_system_with_no_new_test(monkeypatch):
    names = ["udpipe", "udpipe-swap", "udpipe-raw"]
    loaded = workspace(sample("english.gold"), *(sample(f"english.{name}") for name in names))
    requests = [Request(loaded, name) for name in loaded.names[1:]]
    pairs = ANALYSES["pairs"]
    assert pairs.key(requests[0]) != pairs.key(requests[1])
    assert "udpipe-swap" in pairs.sheet(requests[0]).note
    monkeypatch.delattr(system_comparison, "difference")
    assert "udpipe-raw" in pairs.sheet(requests[1]).note


def test_a_partial_average_is_not_ranked(run):
    folders = [FAULTS / "average" / name for name in ("gold", "full", "partial")]
    latex = run("score", *folders, "--format", "latex").out
    _, full, partial = next(line for line in latex.splitlines() if line.startswith("Average")).split("&")
    assert ("textbf" in full, "textbf" in partial) == (True, False)
    averages = run("score", *folders, "--format", "json").json["averages"]
    assert [one["ranked"] for one in averages] == [True, False]
    assert averages[1]["interval"] is None


def test_an_average_has_an_interval_and_a_test():
    # Seven sentences differ, all one way: 2 of the 128 swaps give as large a gap.
    assert average_p([of([5] * 3), of([5] * 4)], [of([6] * 3), of([7] * 4)], 1) == pytest.approx(
        2 / 128, abs=0.004
    )
    assert average_p([of([5] * 5)], [of([6] * 5)], 1) is None
    # Four independent folds with a standard error of 1 each.
    assert average_interval([of([6, 4] * 50)] * 4, 1) == pytest.approx((50 - 0.98, 50 + 0.98), abs=0.08)


def test_no_order_of_systems_or_treebanks_changes_an_average():
    rng = np.random.default_rng(1)
    a, b = ([of(rng.integers(4, 10, size)) for size in (9, 14, 20)] for _ in "ab")
    found = {average_p(x[::way], y[::way], 1) for x, y in ((a, b), (b, a)) for way in (1, -1)}
    assert len(found) == 1
    assert 0.01 < found.pop() < 0.99
    assert average_interval(a, 1) == average_interval(a[::-1], 1)


def test_an_average_is_marked_where_no_single_treebank_is(run, tmp_path):
    for folder, label in (("gold", "obj"), ("good", "obj"), ("bad", "obl")):
        (tmp_path / folder).mkdir()
        for name in "xy":
            sentences = (f"{name}{at}/0/root it/1/{label}" for at in range(4))
            (tmp_path / folder / f"{name}.conllu").write_text(conllu(*sentences))
    printed = run("score", *(tmp_path / name for name in ("gold", "good", "bad"))).out
    assert [line.split()[0] for line in printed.splitlines() if line.endswith("†")] == ["Average"]


@pytest.mark.parametrize("command", ["score", "errors", "compare"])
def test_namesakes_in_a_folder_are_refused(run, command):
    outcome = run(command, FAULTS / "folder-namesake" / "gold", FAULTS / "folder-namesake" / "ours")
    assert outcome.status == 2
    assert "en.conllu:" in outcome.err
    assert "en.conllu.gz" in outcome.err


def test_raw_text_is_no_namesake(run, tmp_path):
    gold = shutil.copytree(FAULTS / "average" / "gold", tmp_path / "gold")
    (gold / "easy.txt").write_text("Raw text.")
    (gold / "hard.txt.gz").write_bytes(gzip.compress(b"Raw text."))
    outcome = run("score", gold, FAULTS / "average" / "full", "--format", "json")
    assert (outcome.json["averages"][0]["treebanks"], outcome.err) == (2, "")


def test_a_table_of_treebanks_heeds_verdicts(run):
    project = FAULTS / "table-ignores-verdicts" / "table.treeviewer"
    english = run("score", project, "--exclude", "verdict=gold", "--format", "json").json["treebanks"][0]
    assert english["systems"][0]["metrics"]["LAS"]["f1"] == 100


@pytest.mark.parametrize("k_best", [False, True])
def test_the_oracle_finds_no_more_arcs_than_are_scored(k_best):
    def parse(*heads):
        return (
            "".join(f"{at}\tw{at}\t_\t_\t_\t_\t{head}\tdep\t_\t_\n" for at, head in enumerate(heads, 1))
            + "\n"
        )

    # Only the first word is scored for the first parse, and all three for the second.
    gold, first = parse(0, 1, 2), parse(0, 3, 1)
    systems = [first + gold] if k_best else [first, gold]
    result = treeviewer.compare(gold, *systems, exclude="error=head", k_best=k_best)
    assert result.analysis("oracle")["found"].to_list() == [100, 100]
