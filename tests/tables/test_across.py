"""The tables of many treebanks, against each treebank alone and a plain recount."""

import json
from statistics import fmean

import pytest
from pytest import approx

import treeviewer
from tests.support import blocks, corpus, sample, with_cells
from treeviewer.base.colours import LIGHT
from treeviewer.project.printing import Printing
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.charts.files import chart_image, sheet_chart
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.sheets.writing import written
from treeviewer.workspace.opening import Opening

SOURCES = {"gold": "gold", "A": "udpipe", "B": "udpipe-swap"}
NAMES = ["aa", "bb", "cc"]
GROUPS = {"small": ["bb", "c*"]}


@pytest.fixture
def folders(tmp_path):
    """The sample's sentences, dealt into three treebanks of different sizes."""
    for folder, source in SOURCES.items():
        (tmp_path / folder).mkdir()
        sentences = blocks(sample(f"english.{source}"))
        half = len(sentences) // 2
        for name, part in zip(NAMES, (sentences[:half], sentences[half:-3], sentences[-3:]), strict=True):
            (tmp_path / folder / f"{name}.conllu").write_text("".join(part), "utf-8")
    return [tmp_path / folder for folder in SOURCES]


def sheet(folders, name, system=None, where="", groups=None, **options):
    opening = Opening(str(folders[0]), list(map(str, folders[1:])), treebank_groups=groups or {})
    return ANALYSES[name].sheet(Request(opening.load(), system, where, options))


def alone(folders, treebank, system):
    files = [next(folder.glob(f"{treebank}.*")) for folder in folders]
    return treeviewer.compare(*files, names=[folder.name for folder in folders[1:]]).system(system)


def rewrite(path, column, change):
    def changed(cells):
        return [*cells[:column], change(cells[column]), *cells[column + 1 :]]

    path.write_text(with_cells(path.read_text("utf-8"), changed), "utf-8")


def cells_of(found, treebank, system):
    return {row["key"]: row[f"treebank:{treebank}"] for row in found.records() if row["system"] == system}


def check_scores(folders, names, table, own_table, where="", **options):
    found = sheet(folders, table, where=where, groups={"some": names[1:]}, **options)
    for system in (folder.name for folder in folders[1:]):
        own = {
            name: {
                row["key"]: row
                for row in alone(folders, name, system).where(where).analysis(own_table, **options).to_dicts()
            }
            for name in names
        }
        rows = [(at, row) for at, row in enumerate(found.records()) if row["system"] == system]
        assert {row["key"] for _, row in rows} >= {key for one in own.values() for key in one}
        for at, row in rows:
            cells = {name: one[row["key"]] for name, one in own.items() if row["key"] in one}
            assert row["treebanks"] == len(cells)
            for name, column in zip(names, found.columns[-len(names) :], strict=True):
                assert row[column.key] == (approx(cells[name]["f1"]) if name in cells else None)
                assert found.text(at, column).endswith("?") == (name in cells and cells[name]["gold"] < 20)
            for key, among in (("mean", names), ("group:some", names[1:])):
                weighed = [(min(one["gold"], 20), one["f1"]) for name, one in cells.items() if name in among]
                whole = sum(weight for weight, _ in weighed)
                mean = sum(weight * score for weight, score in weighed) / whole if whole else None
                assert row[key] == approx(mean)


@pytest.mark.slow
@pytest.mark.parametrize("where", ["", "sentence.length>8"])
def test_a_score_is_the_treebank_s_own_and_few_words_weigh_less(folders, where):
    check_scores(folders, NAMES, "relations-by-treebank", "relations", where)
    check_scores(folders, NAMES, "factors-by-treebank", "factors", where, by="distance")


@pytest.mark.slow
def test_a_cause_costs_what_it_does_in_the_treebank_alone(folders):
    found = sheet(folders, "causes-by-treebank")
    for system in "AB":
        losses = []
        for name in NAMES:
            result = alone(folders, name, system)
            own = {row["key"]: row["lost"] for row in result.analysis("causes").to_dicts()}
            assert sum(cells_of(found, name, system).values()) == approx(sum(own.values()))
            losses.append(100 - result.scores["LAS"].recall)
        means = [row["mean"] for row in found.records() if row["system"] == system]
        assert sum(means) == approx(fmean(losses))


def test_a_cell_opens_its_words_in_its_treebank(folders):
    found = sheet(folders, "relations-by-treebank")
    at = next(at for at, row in enumerate(found.records()) if (row["key"], row["system"]) == ("nsubj", "B"))
    link = found.link(at, "treebank:bb")
    assert (link.treebank, link.system, link.query) == ("bb", "B", "gold.rel=nsubj")


def check_kinds(run, folders, names, system, *flags):
    call = ["findings", *folders, "--system", system, "--format", "json", *flags]
    found = run(*call, "--treebank-group", f"some={','.join(names[1:])}").json
    own = {name: run(*call, "--treebank", name).json for name in names}
    for part in ("kinds", "causes"):
        lists = {name: {one["query"]: one for one in document[part]} for name, document in own.items()}
        assert {one["query"] for one in found[part]} == {query for one in lists.values() for query in one}
        for one in found[part]:
            there = {name: kinds.get(one["query"], {}) for name, kinds in lists.items()}
            points = {name: kind.get("points", 0) for name, kind in there.items()}
            assert (one["treebanks"], one["points"]) == (approx(points), approx(fmean(points.values())))
            for count in ("mistakes", "words", *(["wrong_tag"] if part == "kinds" else [])):
                assert one[count] == sum(kind.get(count, 0) for kind in there.values())
            if part == "kinds":
                assert one["groups"]["some"] == approx(fmean(points[name] for name in names[1:]))
                assert one["among_first_ten"] == sum(one["query"] in list(own)[:10] for own in lists.values())
                assert points[one["worst"]] == max(points.values())
    peculiar = set()
    for one in found["kinds"]:
        *_, second, first = sorted(one["treebanks"].values())
        times = next(kind["mistakes"] for kind in own[one["worst"]]["kinds"] if kind["kind"] == one["kind"])
        if first >= 3 * second and times >= 5:
            peculiar.add(one["kind"])
    assert {one["kind"] for one in found["peculiar"]} == peculiar
    return found


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--by", "tag"], ["--by", "word"], ["--relation", "obl,nsubj"]])
def test_findings_on_folders_are_the_means_of_each_treebank_s(run, folders, flags):
    assert check_kinds(run, folders, NAMES, "B", *flags)["kinds"]


@pytest.mark.slow
def test_real_treebanks(run, tmp_path):
    names, systems = ["fo_oft", "fr_spoken"], ["gold", "Stanford-18", "conll18-baseline"]
    for folder in systems:
        (tmp_path / folder).mkdir()
        for name in (f"{name}.conllu.xz" for name in names):
            (tmp_path / folder / name).write_bytes(corpus(f"wide/{folder}/{name}").read_bytes())
    folders = [tmp_path / folder for folder in systems]
    assert check_kinds(run, folders, names, "conll18-baseline")["peculiar"]
    check_scores(folders, names, "relations-by-treebank", "relations")


@pytest.mark.slow
def test_a_mistake_of_one_treebank_is_peculiar_to_it(folders):
    rewrite(folders[1] / "bb.conllu", 7, lambda label: "amod" if label == "det" else label)
    found = sheet(folders, "peculiar")
    assert (found.records()[0]["labels"], found.records()[0]["treebank"]) == ("det → amod", "bb")
    link = found.link(0, "mistakes")
    assert link.treebank == "bb"
    assert (
        alone(folders, "bb", "A").where(link.query).table("gold.form").height
        == found.records()[0]["mistakes"]
    )


@pytest.mark.slow
@pytest.mark.parametrize("table", ["relations-by-treebank", "causes-by-treebank", "factors-by-treebank"])
def test_a_treebank_without_labels_has_no_figure(folders, table):
    for folder in folders:
        rewrite(folder / "bb.conllu", 7, lambda _: "_")
    found = sheet(folders, table)
    assert set(found.frame["treebank:bb"]) == {None}
    assert found.frame["mean"][0] is not None
    assert "n/a for bb: no labels." in found.note


@pytest.mark.slow
def test_heads_alone_are_scored_without_labels(folders):
    rewrite(folders[1] / "bb.conllu", 7, lambda _: "_")
    assert sheet(folders, "factors-by-treebank", metric="UAS").frame["treebank:bb"][0] is not None
    assert "n/a for bb: no labels." in sheet(folders, "recurring").note


@pytest.mark.slow
def test_a_lacking_column_is_no_score_of_zero(folders):
    rewrite(folders[1] / "bb.conllu", 3, lambda _: "_")
    found = sheet(folders, "factors-by-treebank", by="upos")
    assert set(cells_of(found, "bb", "A").values()) == {None} != set(cells_of(found, "bb", "B").values())
    assert "n/a for A in bb: the system has no UPOS." in found.note
    assert any(cells_of(sheet(folders, "factors-by-treebank", by="gold.upos"), "bb", "A").values())


def test_a_kind_is_not_counted_as_absent_where_the_labels_are_others(run, folders):
    for folder in folders:
        rewrite(folder / "bb.conllu", 7, lambda label: label if label == "root" else f"x{label}")
    found = run("findings", *folders, "--format", "json").json
    of_labels = [one for one in found["kinds"] if one["kind"].startswith(("label/", "attachment/"))]
    for one in (one for one in of_labels if one["kind"].split("/")[1] != "root"):
        assert "bb" not in one["treebanks"] or list(one["treebanks"]) == ["bb"]
    assert {tuple(one["treebanks"]) for one in of_labels} >= {("bb",), ("aa", "cc")}
    assert all(list(one["treebanks"]) == ["aa", "cc"] for one in found["causes"])


@pytest.mark.slow
def test_a_missing_file_spoils_only_its_system_s_cells_and_means(folders):
    whole = sheet(folders, "relations-by-treebank", systems="A")
    (folders[2] / "bb.conllu").unlink()
    found = sheet(folders, "relations-by-treebank", groups={"others": ["aa", "cc"]})
    first, second = found.records()[:2]
    assert (first["system"], first["mean"]) == ("A", approx(whole.frame["mean"][0]))
    assert (second["mean"], second["treebank:bb"]) == (None, None)
    assert None not in (second["treebank:aa"], second["group:others"])
    assert "n/a for B in bb: a file is missing or cannot be read. No mean for B" in found.note
    assert "over 2 treebanks" in sheet(folders, "recurring", "B").note


@pytest.mark.slow
def test_a_group_of_runs_has_their_mean(folders):
    runs = sheet(folders, "causes-by-treebank")
    group = treeviewer.compare(folders[0], groups={"both": folders[1:]}).analysis("causes-by-treebank")
    a, b = (cells_of(runs, "aa", system) for system in "AB")
    assert dict(group["key", "treebank:aa"].rows()) == approx({key: (a[key] + b[key]) / 2 for key in a})


def las(folders):
    return {
        system: {name: alone(folders, name, system).scores["LAS"].f1 for name in NAMES} for system in "AB"
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "table", "options"),
    [
        ("score --table relations", "relations-by-treebank", {}),
        ("score --table causes --system B", "causes-by-treebank", {"systems": "B"}),
        ("score --by depth_bin --metric UAS", "factors-by-treebank", {"by": "depth_bin", "metric": "UAS"}),
        ("score --table findings --system A", "recurring", {}),
        ("compare --table wins", "wins", {}),
    ],
)
def test_the_commands_give_these_tables_of_folders(run, folders, call, table, options):
    command, *flags = call.split()
    printed = run(command, *folders, *flags, "--format", "markdown")
    assert printed.out == written(sheet(folders, table, **options), "markdown", Printing())
    assert "no effect" not in printed.err


@pytest.mark.slow
def test_wins_and_gaps(folders):
    (folders[2] / "cc.conllu").write_bytes((folders[0] / "cc.conllu").read_bytes())
    scores, found = las(folders), sheet(folders, "wins")
    for at, row in enumerate(found.records()):
        gaps = {
            name: max(one[name] for one in scores.values()) - own
            for name, own in scores[row["system"]].items()
        }
        assert row["wins_in"] == ", ".join(name for name, gap in gaps.items() if gap == 0)
        assert (row["gap"], row["largest"]) == approx((fmean(gaps.values()), max(gaps.values())))
        assert row["far"] == sum(gap >= 5 for gap in gaps.values())
        if row["system"] == "A":
            assert row["furthest"] == found.link(at, "largest").treebank == "cc"


@pytest.mark.slow
def test_a_group_of_treebanks_has_its_average_and_is_kept(run, folders, tmp_path):
    project, table = tmp_path / "p.treeviewer", tmp_path / "scores.csv"
    flags = ["--treebank-group", "small=bb,c*", "--table", "treebanks", "--project", project, "-o", table]
    assert run("keep", *folders, *flags).status == 0
    assert json.loads(project.read_text())["treebank_groups"] == {"small": ["bb", "cc"]}
    expected = [fmean([own["bb"], own["cc"]]) for own in las(folders).values()]
    (group,) = run("score", project, "--format", "json").json["groups"]
    assert [one["score"] for one in group["averages"]] == approx(expected)
    name, *averages = treeviewer.compare(*folders, treebank_groups=GROUPS).analysis("treebanks").row(-2)
    assert (name, averages) == ("small (2)", approx(expected))
    narrowed = run("score", project, "--treebank", "small", "--format", "json").json
    assert [one["name"] for one in narrowed["treebanks"]] == ["bb", "cc"]


@pytest.mark.parametrize(
    ("group", "message"),
    [
        ("small", "write NAME=A,B"),
        ("small=", "has no treebanks"),
        ("small=zz", "not the name of a treebank"),
        ("aa=bb", "a name that is not"),
    ],
)
def test_a_wrong_group_is_refused(run, folders, group, message):
    assert message in run("score", *folders, "--treebank-group", group).err


@pytest.mark.slow
def test_the_chart_of_scores_has_a_dot_for_each_treebank_and_no_whiskers(folders):
    found, scores = sheet(folders, "treebanks"), las(folders)
    (series,) = found.chart.series
    assert [{dot.name: dot.value for dot in dots} for dots in series.dots] == list(
        map(approx, scores.values())
    )
    assert "hiskers" not in found.chart_note
    targets = chart_image(found.chart, LIGHT, 600, 300).targets
    assert [(one.link.system, one.link.treebank) for one in targets] == [(a, b) for a in "AB" for b in NAMES]


@pytest.mark.slow
def test_a_caption_names_only_the_whiskers_that_are_drawn():
    chart = Chart("bars", ["x", "y"], [Series("LAS", [1, 2], intervals=[None, (1, 3)])], "Key", "LAS")
    found = Sheet.of("Scores", [Column("key", "Key")], [Row({"key": "x"}), Row({"key": "y"})], chart=chart)
    assert b"Whiskers" in sheet_chart(found, "svg")
    assert b"Whiskers" not in sheet_chart(found, "svg", Printing(top=1))


@pytest.mark.slow
@pytest.mark.parametrize("where", ["", "gold.form=nowhere"])
def test_no_mistakes_and_no_words_give_empty_tables(run, folders, where):
    perfect = [folders[0], folders[0]]
    found = run("findings", *perfect, "--where", where, "--format", "json").json
    assert (found["kinds"], found["peculiar"], found["causes"]) == ([], [], [])
    assert run("findings", *perfect, "--where", where).status == 0
    relations = sheet(perfect, "relations-by-treebank", where=where)
    assert set(relations.frame["mean"].round(9)) == (set() if where else {100})
