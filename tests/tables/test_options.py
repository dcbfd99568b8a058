import pytest

import treeviewer
from tests.support import blocks, sample
from treeviewer.scoring.metrics import METRICS
from treeviewer.tables.catalogue import ANALYSES

FILES = [sample(name) for name in ("english.gold", "english.udpipe", "english.udpipe-swap")]


@pytest.fixture(scope="module")
def result():
    return treeviewer.compare(*FILES)


def exact_sentences(system):
    def arcs(block):
        rows = (line.split("\t") for line in block.splitlines())
        return [(cells[6], cells[7].split(":")[0]) for cells in rows if cells[0].isdigit()]

    return sum(arcs(a) == arcs(b) for a, b in zip(blocks(FILES[0]), blocks(system), strict=True))


def test_complete_match_is_compared_by_sentences(result):
    expected = 100 * (exact_sentences(FILES[2]) - exact_sentences(FILES[1])) / len(blocks(FILES[0]))
    pair = result.analysis("pairs", metric="LEM").row(0, named=True)
    assert pair["difference"] == pytest.approx(expected) == pytest.approx(1.5625)
    assert pair["fixed"] is pair["mcnemar"] is None


@pytest.mark.slow
@pytest.mark.parametrize("metric", [name for name, metric in METRICS.items() if not metric.of_empty_nodes])
def test_each_metric_is_resampled_from_its_own_counts(metric):
    result = treeviewer.compare(FILES[0], FILES[1], sample("english.udpipe-raw"), punct="exclude")
    for name, score in result.analysis("curve", metric=metric).select("name", metric).rows():
        assert score == pytest.approx(result.system(name).scores[metric].f1)


@pytest.mark.parametrize("metric", [name for name, metric in METRICS.items() if metric.unit == "word"])
def test_a_metrics_link_lists_the_words_that_it_loses(result, metric):
    counts = result.scores[metric]
    assert result.where(METRICS[metric].losses).table().height == counts.gold - counts.correct


def test_options_are_taken_as_people_write_them(result):
    assert result.analysis("pairs", metric="las").equals(result.analysis("pairs"))
    assert result.analysis("ranking", upper=90).equals(result.analysis("ranking", upper="90"))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("factors", {"by": ["a"]}, "takes one name"),
        ("factors", {"metric": "BLEU"}, "not a value of metric. Use LAS, UAS"),
        ("pairs", {"test": "sign"}, "not a value of test"),
        ("pairs", {"seed": -1}, "not a whole number"),
        ("ranking", {"upper": "nan"}, "not a number"),
        ("relations", {"metric": "UAS"}, "has no option metric"),
        ("treebanks", {}, "needs folders of treebanks"),
        ("suspects", {}, "needs a training file"),
    ],
)
def test_a_wrong_option_is_refused_by_name(result, name, options, message):
    with pytest.raises(treeviewer.TreeviewerError, match=message):
        result.analysis(name, **options)


@pytest.mark.parametrize("name", [name for name in ANALYSES if name != "counts"])
def test_the_gold_alone_has_no_analysis_but_counts(name):
    with pytest.raises(treeviewer.TreeviewerError, match="this needs"):
        treeviewer.compare(FILES[0]).analysis(name)
