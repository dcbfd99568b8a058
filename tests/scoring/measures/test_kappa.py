import json

import pytest
from sklearn.metrics import cohen_kappa_score

import treeviewer
from tests.support import conllu, sample

COLUMNS = {"Labels": 7, "UPOS": 3}


def cells(path, column):
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [row[column] for row in rows if row[0].isdecimal()]


@pytest.mark.parametrize("labels", ["universal", "full"])
def test_kappa_equals_scikit_learn(labels):
    pair = sample("english.gold"), sample("english.udpipe")
    found = treeviewer.compare(*pair, labels=labels).kappa()
    for name, column in COLUMNS.items():
        cut = ":" if labels == "universal" else "\t"
        expected = cohen_kappa_score(*([one.split(cut)[0] for one in cells(path, column)] for path in pair))
        assert found[name] == pytest.approx(expected, abs=1e-12)


def test_only_selected_words_that_both_sides_have_count():
    result = treeviewer.compare(sample("hebrew.gold"), sample("hebrew.udpipe-raw"), punct="exclude")
    result = result.where("sentence.number>1")
    words = result.table("gold.upos", "system.upos").drop_nulls()
    assert len(words) < len(result.table())
    assert result.kappa()["UPOS"] == pytest.approx(cohen_kappa_score(*(side.to_list() for side in words)))


def test_kappa_is_undefined_for_one_value_or_no_words():
    result = treeviewer.compare(conllu("a/0/root b/1/obj"), conllu("a/0/root b/1/obj"))
    assert result.kappa() == {"Labels": 1, "UPOS": None, "XPOS": None}
    assert set(result.where("gold.form=c").kappa().values()) == {None}


@pytest.mark.slow
def test_the_command_gives_it_with_all_or_for_neutral_sides(run):
    pair = sample("english.gold"), sample("english.udpipe")
    expected = cohen_kappa_score(*(cells(path, 3) for path in pair))
    (system,) = json.loads(run("score", *pair, "--all", "--format", "json").out)["systems"]
    assert system["kappa"]["UPOS"]["kappa"] == pytest.approx(expected)
    assert f"{expected:.4g}" in run("score", *pair, "--sides", "A,B").out
    assert "kappa" not in run("score", *pair).out
