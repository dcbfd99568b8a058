"""No table has a figure for a column that either file leaves empty."""

import pytest

import treeviewer
from treeviewer import TreeviewerError, sample

GOLD, SYSTEM = sample("english.gold"), sample("english.udpipe")
UPOS, XPOS, FEATS, HEAD, DEPREL = range(3, 8)


def without(path, *columns):
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
    return "\n".join("\t".join("_" if at in columns else cell for at, cell in enumerate(row)) for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("side", [0, 1])
def test_json_is_null_for_empty_columns(run, tmp_path, side):
    files = [GOLD, SYSTEM]
    (tmp_path / "bare.conllu").write_text(without(files[side], UPOS, FEATS, DEPREL), "utf-8")
    files[side] = tmp_path / "bare.conllu"
    (found,) = run("score", *files, "--all", "--format", "json").json["systems"]
    assert [name for name, one in found["kappa"].items() if one["kappa"] or one["observed"] == 0] == ["XPOS"]
    assert {one[key]["accuracy"] for one in found["features"].values() for key in one} == {None}
    assert {one["f1"] for one in found["mwes"].values()} == {None}
    trees = [name for name, one in found["metrics"].items() if one.get("score") is not None]
    assert trees == ["UTEDS", "UTEDEval"]
    assert treeviewer.compare(*files).kappa()["Labels"] is None


def test_a_parse_without_marks_has_no_scores_of_verbal_expressions():
    words = ["1\tGive\tgive\tVERB\t_\t_\t0\troot\t_\t_", "2\tup\tup\tADP\t_\t_\t1\tcompound:prt\t_\t_"]
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
    gold = f"{header}\n{words[0]}\t1:VPC.full\n{words[1]}\t1\n\n"
    result = treeviewer.compare(gold, "\n".join(words) + "\n\n")
    assert set(result.analysis("mwes")["f1"]) == {None}
    with pytest.raises(TreeviewerError, match="needs multiword expressions"):
        result.analysis("mwe-categories")
    assert treeviewer.compare(gold, gold).analysis("mwes")["f1"][0] == 100


@pytest.mark.slow
@pytest.mark.parametrize("columns", [(UPOS, XPOS), (DEPREL,)])
def test_suspects_do_without_a_column_that_only_one_file_has(columns):
    train = without(GOLD, *columns)
    one, both = (
        treeviewer.compare(GOLD, system, train=train).table("suspect")["suspect"]
        for system in (SYSTEM, without(SYSTEM, *columns))
    )
    assert one.equals(both)
    assert one.median() > 0


def test_arguments_without_a_tree_have_no_boundaries():
    result = treeviewer.compare(sample("roles.gold"), without(sample("roles.labelled"), HEAD, DEPREL))
    with pytest.raises(TreeviewerError, match="needs trees"):
        result.analysis("role-boundaries")
    assert result.where("has(role.boundary)").table().height == 0


def test_without_labels_a_path_is_right_by_its_heads():
    result = treeviewer.compare(sample("roles.gold"), without(sample("roles.gold"), DEPREL))
    assert result.analysis("role-factors", by="role.path_right")["key"].to_list() == ["true"]
