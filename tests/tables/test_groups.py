"""Groups of runs, systems side by side, the matrix and the curve, as commands and the API give them."""

import random
from statistics import fmean, stdev

import pytest
from pytest import approx

import treeviewer
from tests.support import official, sample, with_cells
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.charts.files import chart_caption
from treeviewer.tables.systems.curve import numbers_in
from treeviewer.workspace.opening import Opening

GOLD = sample("english.gold")
ERROR_RATES = {"old": (0.3, 0.31, 0.32), "new": (0.1, 0.11, 0.12)}


def spoilt(rate, seed):
    rng = random.Random(seed)

    def relabel(cells):
        return [*cells[:7], "dep", *cells[8:]] if cells[6] not in "_0" and rng.random() < rate else cells

    return with_cells(GOLD.read_text("utf-8"), relabel)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("runs"), {}
    for name, rates in ERROR_RATES.items():
        found[name] = [folder / name / f"seed{seed}" / "en.conllu" for seed in range(3)]
        for path, rate in zip(found[name], rates, strict=True):
            path.parent.mkdir(parents=True)
            path.write_text(spoilt(rate, str(rate)), "utf-8")
    return found


@pytest.fixture(scope="module")
def las(runs):
    def score(path):
        correct, gold, _ = official(GOLD.read_text("utf-8"), path.read_text("utf-8"))["LAS"]
        return 100 * correct / gold

    return {name: [score(path) for path in paths] for name, paths in runs.items()}


def flags(groups):
    return [word for name, paths in groups.items() for word in ("--group", name, *paths)]


def sheet(name, *systems, names=(), groups=None, **options):
    groups = {group: list(map(str, paths)) for group, paths in (groups or {}).items()}
    workspace = Opening(str(GOLD), list(map(str, systems)), names=names, groups=groups).load()
    return ANALYSES[name].sheet(Request(workspace, options=options)).complete()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ranking", "curve", "relations"])
def test_a_chart_s_caption_tells_of_its_whiskers_and_not_of_the_table_s_cells(runs, name):
    found = sheet(name, groups=runs)
    assert "± standard deviation" in found.note
    caption = chart_caption(found)
    assert "Mean of 3 runs. Whiskers are 95% intervals." in caption
    assert not {"±", "†"} & set(caption)


def test_a_chart_s_caption_has_its_title_once():
    found = sheet("changes", *(sample(f"english.{name}") for name in ("udpipe", "udpipe-swap")))
    assert chart_caption(found).count("From english") == 1 and "Whiskers" not in chart_caption(found)


def test_compare_is_of_systems(run, runs, las):
    found = run("compare", GOLD, GOLD, "--names", "top", *flags(runs), "--format", "json").json
    assert [(one["name"], one["runs"], one["mean"], one["sd"]) for one in found["systems"]] == [
        ("top", 1, 100, None),
        *((name, 3, approx(fmean(scores)), approx(stdev(scores))) for name, scores in las.items()),
    ]
    assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == [
        ("top", "old"),
        ("top", "new"),
        ("old", "new"),
    ]
    pair = found["pairs"][2]
    assert pair["interval"][0] < pair["difference"] == approx(fmean(las["new"]) - fmean(las["old"]))
    assert pair["significant"]["bootstrap"] is True


@pytest.mark.slow
@pytest.mark.parametrize("command", ["score", "compare", "compare --table curve", "compare --table matrix"])
def test_text_has_means_with_deviations(run, runs, las, command):
    name, *rest = command.split()
    printed = run(name, GOLD, *flags(runs), *rest).out
    assert all(f"{fmean(scores):.2f} ± {stdev(scores):.2f}" in printed for scores in las.values())


@pytest.mark.slow
def test_score_and_the_api_give_a_groups_mean(run, runs, las):
    new = run("score", GOLD, *flags(runs), "--format", "json").json["systems"][1]
    assert [one["metrics"]["LAS"]["f1"] for one in new["each_run"]] == approx(las["new"])
    result = treeviewer.compare(GOLD, groups=runs)
    counts = result.system("new").scores["LAS"]
    expected = approx((fmean(las["new"]), stdev(las["new"])))
    assert (counts.f1, counts.sd) == expected
    assert (new["metrics"]["LAS"]["mean"], new["metrics"]["LAS"]["sd"]) == expected
    assert result.system(result.groups["new"][0]).scores["LAS"].f1 == approx(las["new"][0])


@pytest.mark.slow
def test_a_group_of_folders_is_a_column_of_treebanks(run, runs, las, tmp_path):
    (tmp_path / "en.conllu").write_bytes(GOLD.read_bytes())
    folders = {name: [path.parent for path in paths] for name, paths in runs.items()}
    old, new = run("score", tmp_path, *flags(folders), "--format", "json").json["averages"]
    assert (new["runs"], new["mean"], new["sd"]) == approx((3, fmean(las["new"]), stdev(las["new"])))
    assert (old["below_best"], new["below_best"]) == (True, False)
    assert (
        f"{fmean(las['old']):.2f} ± {stdev(las['old']):.2f}†" in run("score", tmp_path, *flags(folders)).out
    )
    (empty := tmp_path / "empty").mkdir()
    cells = run("score", tmp_path, *flags(folders), empty, "--format", "json").json["treebanks"][0]["systems"]
    assert [cell["metrics"] is None for cell in cells] == [False, True]


@pytest.mark.slow
def test_the_best_is_bold_and_a_significant_difference_has_a_dagger(runs):
    found = sheet("relations", groups=runs)
    keys, (old, new) = found.frame["key"].to_list(), found.columns[2:4]
    punct, root = keys.index("punct"), keys.index("root")
    assert (found.is_bold(punct, new), found.is_bold(punct, old), found.text(punct, new)[-1]) == (
        True,
        False,
        "†",
    )
    assert (found.is_bold(root, new), found.text(root, new), found.frame["p:new"][root]) == (
        False,
        "100.00 ± 0.00",
        None,
    )
    assert found.link(punct, "score:new").system == "new/seed0/en"
    assert found.values().select("score:new", "sd:new", "low:new", "high:new").row(punct)[0] > 85


def test_a_selection_on_the_output_is_not_tested(runs):
    result = treeviewer.compare(GOLD, runs["old"][0], runs["new"][0], names=["a", "b"])
    for frame in (
        result.where("error=any").analysis("relations", baseline="a"),
        result.analysis("factors", by="systems.wrong", baseline="a"),
    ):
        assert frame["p:b"].null_count() == frame["low:b"].null_count() == frame.height > 0


@pytest.mark.slow
def test_a_chart_has_a_line_for_each_system(runs):
    chart = sheet("factors", groups=runs, by="length_bin", measure="recall").chart
    assert (chart.kind, [one.name for one in chart.series]) == ("lines", ["old", "new"])
    alone = [
        dict(sheet("factors", path, by="length_bin").frame["key", "recall"].rows()) for path in runs["new"]
    ]
    assert chart.series[1].values == approx([fmean(run[label] for run in alone) for label in chart.labels])
    low, high = chart.series[1].intervals[1]
    assert low < chart.series[1].values[1] < high


@pytest.mark.slow
def test_many_systems_get_a_matrix_with_ranks(run, runs, las):
    files = [*runs["old"], *runs["new"]]
    found = sheet("matrix", *files, names=list("abcdef"))
    scores = dict(zip("abcdef", las["old"] + las["new"], strict=True))
    names = sorted(scores, key=scores.get, reverse=True)
    assert found.frame["name"].to_list() == names
    assert found.frame[f"over:{names[4]}"].to_list() == approx(
        [scores[one] - scores[names[4]] for one in names[:4]] + [None] * 2
    )
    ranks = [rank.split("–") for rank in found.frame["rank"]]
    assert (int(ranks[0][-1]) <= 3, int(ranks[-1][0]) >= 4) == (True, True)
    assert "Rank" in run("compare", GOLD, *files).out
    assert len(run("compare", GOLD, *files, "--format", "json").json["pairs"]) == 15


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ("v2-500 v2-1k v2-2M", [500, 1000, 2e6]),
        ("lr1e-3 lr0.01", [0.001, 0.01]),
        ("bert1 lstm2", []),
        ("a1b1 a2b2", []),
    ],
)
def test_the_number_in_which_names_differ(names, numbers):
    assert numbers_in(names.split()) == numbers


def test_a_curve_lies_along_its_axis(runs, las):
    chart = sheet("curve", *runs["new"], names=["size1k", "size10", "size100"]).chart
    assert (chart.positions, chart.logarithmic, chart.label_axis) == ([10, 100, 1000], True, "size")
    assert chart.series[0].values == approx([las["new"][at] for at in (1, 2, 0)])
    assert all(chart.series[0].intervals)
    typed = sheet("curve", *runs["new"], axis="1, 2, 4", axis_title="Epochs").chart
    assert (typed.positions, typed.logarithmic, typed.label_axis) == ([1, 2, 4], False, "Epochs")


@pytest.mark.slow
def test_the_plotted_values(runs, las):
    result = treeviewer.compare(GOLD, groups={"n1000": runs["new"], "n10": runs["old"]})
    (axes,) = result.chart("curve").axes
    assert axes.get_xscale() == "log"
    assert axes.lines[0].get_xydata().ravel().tolist() == approx(
        [10, fmean(las["old"]), 1000, fmean(las["new"])]
    )
    (axes,) = result.chart("metrics").axes
    bars = [[bar.get_width() for bar in one] for one in axes.containers if hasattr(one, "patches")]
    at = [label.get_text() for label in axes.get_yticklabels()].index("LAS")
    assert [one[at] for one in bars] == approx([fmean(las["new"]), fmean(las["old"])])


@pytest.mark.slow
@pytest.mark.parametrize(
    "rest", ["--axis 1,2", "--axis 1,x,3", "--axis 0,1,2 --scale log", "--names a,b,c --scale linear"]
)
def test_an_axis_that_does_not_fit_is_refused(run, runs, rest):
    outcome = run("compare", GOLD, *runs["new"], "--table", "curve", *rest.split())
    assert (outcome.status, "axis" in outcome.err) == (2, True)
