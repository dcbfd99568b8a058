import csv
import io

import pytest

import treeviewer
from tests.support import conllu, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES

WORDS, HEADS, LABELS = [["Dogs", "bark"]], [[2, 0]], [["nsubj", "root"]]
OF_TAGS = {"UPOS", "XPOS", "UFeats", "AllTags", "Lemmas", "MLAS", "BLEX"}
TAGS = {
    "upos": [["NOUN", "VERB"]],
    "xpos": [["NNS", "VBP"]],
    "lemma": [["dog", "bark"]],
    "feats": [["Number=Plur", "_"]],
}


def compared(gold, system):
    trees = (
        treeviewer.trees(WORDS, HEADS, LABELS, **{name: TAGS[name] for name in names})
        for names in (gold, system)
    )
    return treeviewer.compare(*trees)


def without_a_score(text):
    rows = (line.split() for line in text.splitlines())
    return {row[0] for row in rows if row[1:4] == ["n/a"] * 3} - {"ELAS", "EULAS"}


@pytest.mark.parametrize(
    ("gold", "system", "void", "said"),
    [
        (TAGS, [], OF_TAGS, "system has no UPOS, XPOS, features or lemmas."),
        ([], [], OF_TAGS, "the gold has no UPOS, XPOS, features"),
        (TAGS, ["upos", "xpos", "feats"], {"Lemmas", "BLEX"}, "has no lemmas."),
        (["upos"], ["upos"], {"XPOS", "UFeats", "Lemmas"}, "the gold has no XPOS, features, lemmas"),
    ],
)
def test_a_metric_of_columns_that_a_file_lacks_is_not_printed_as_a_score(gold, system, void, said):
    result = compared(gold, system)
    assert without_a_score(repr(result)) == void
    for text in (repr(result), result._repr_html_(), result.latex("metrics")):
        assert said in text


def test_programs_still_get_the_official_counts():
    scores = compared(TAGS, []).scores
    assert [(scores[name].correct, scores[name].f1) for name in ("UPOS", "UFeats")] == [(0, None), (1, None)]


@pytest.fixture
def files(tmp_path):
    texts = {"gold": "a/2/nsubj/NOUN b/0/root/VERB", "tagged": "a/2/nsubj/VERB b/0/root/VERB"}
    for name, text in texts.items():
        (tmp_path / name).write_text(conllu(text))
    (tmp_path / "bare").write_text("1\ta\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tb\t_\t_\t_\t_\t0\troot\t_\t_\n\n")
    return [tmp_path / name for name in ("gold", "tagged", "bare")]


def test_tables_of_several_systems_have_no_score_for_the_untagged_one(run, files):
    def line(start, *command):
        out = run(command[0], *files, *command[1:]).out
        assert "bare has no UPOS" in " ".join(out.split())
        return next(line.split() for line in out.splitlines() if line.startswith(start))

    assert line("UPOS", "score", "--baseline", "tagged") == ["UPOS", "50.00", "n/a", "n/a", "n/a"]
    assert line("bare", "compare", "--table", "ranking")[-3:] == ["100.00", "n/a", "n/a"]
    rows = csv.DictReader(io.StringIO(run("score", files[0], files[2], "--format", "csv").out))
    assert next(row["F1"] for row in rows if row["Metric"] == "UPOS") == ""


@pytest.mark.slow
@pytest.mark.parametrize("table", ["ranking", "pairs", "matrix", "curve", "oracle"])
def test_no_table_by_a_metric_of_tags_has_a_number_for_the_untagged_system(files, table):
    sheet = ANALYSES[table].sheet(Request(treeviewer.compare(*files)._workspace, options={"metric": "UPOS"}))
    row = next(row for row in sheet.cells() if "bare" in row)
    assert "n/a" in row and not {"0.00", "-50.00"} & set(row)
    assert "bare has no UPOS" in sheet.note
    if table in ("ranking", "curve"):
        assert sheet.chart.series[0].values == [50, None]


def test_kappa_and_features_are_not_given_for_what_the_system_leaves_empty():
    result = compared(TAGS, ["upos"])
    kappas = {row[0]: row[1] for row in ANALYSES["kappa"].sheet(Request(result._workspace)).cells()}
    assert kappas == {"Labels": "1", "UPOS": "1", "XPOS": "n/a"}
    features = ANALYSES["features"].sheet(Request(result._workspace))
    assert [row[:3] for row in features.cells()] == [["UPOS", "100.00", "100.00"], ["Number", "n/a", "n/a"]]
    assert features.note.endswith("has no features.")


def test_the_table_of_treebanks_has_no_tag_score_for_the_untagged_system(run, files, tmp_path):
    folders = [tmp_path / "folders" / file.name for file in files]
    for folder, file in zip(folders, files, strict=True):
        folder.mkdir(parents=True)
        for name in ("one", "two"):
            (folder / f"{name}.conllu").write_text(file.read_text())
    out = run("score", *folders, "--metric", "UPOS").out
    rows = [line.split() for line in out.splitlines() if line.startswith(("one", "two", "Average"))]
    assert [row[1:] for row in rows] == [["50.00", "n/a"], ["50.00", "n/a"], ["50.00", "0.00§"]]
    assert "bare has no UPOS" in " ".join(out.split())


def test_tags_that_a_system_does_not_predict_are_not_drawn_as_wrong():
    gold = conllu("a/2/nsubj/NOUN b/0/root/VERB")

    def marked(system):
        words = sentence_view(workspace(gold, system).evaluation(), 0).trees[1].words
        return ["upos" in word.differs for word in words]

    assert marked(gold.replace("NOUN", "_")) == [True, False]
    assert marked(gold.replace("NOUN", "_").replace("VERB", "_")) == [False, False]
