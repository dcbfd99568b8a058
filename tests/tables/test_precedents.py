import pytest

import treeviewer
from tests.support import conllu, corpus, workspace
from treeviewer.cli.main import main
from treeviewer.tables.precedents import brief, in_words, link_of, precedents_at
from treeviewer.workspace.training_alone import training_alone


def phrase(verb, noun, label, before=""):
    """A verb, and a noun with "in" after it. `before` has one-letter words for the start."""
    shift = len(before)
    start = "".join(f"{form}/{shift + 1}/advmod/ADV " for form in before)
    head = shift + 1
    return f"{start}{verb}/0/root/VERB in/{head + 2}/case/ADP {noun}/{head}/{label}/NOUN ./{head}/punct/PUNCT"


GOLD, RELABELLED = (conllu(phrase("sat", "bed", label)) for label in ("obl", "nmod"))
REATTACHED = RELABELLED.replace("1\tnmod", "2\tnmod").replace("3\tcase", "1\tcase")
NOUN = 2
TRAIN = conllu(
    phrase("sat", "bed", "obl", "abc"),
    phrase("lay", "bed", "obl", "ab"),
    phrase("lay", "Bed", "obl"),
    phrase("lay", "Bed", "obl"),
    phrase("read", "bed", "nmod"),
    phrase("sat", "town", "nmod"),
)


def found_in(train, system=RELABELLED, word=NOUN):
    return precedents_at(workspace(GOLD, system, train=train).evaluation(), word)


def test_a_wrong_label_gets_both_counts_at_the_first_key_with_enough():
    found = found_in(TRAIN)
    assert brief(found) == "training has obl 4, nmod 1"
    assert in_words(found) == (
        "For “bed” with “in” after its head, a verb, "
        "the training file has obl in 4 sentences and nmod in 1 sentence."
    )


def test_two_sentences_are_enough_for_the_same_two_words():
    assert brief(found_in(TRAIN + RELABELLED)) == "training has obl 1, nmod 1"


def test_a_single_precedent_is_not_called_none():
    assert brief(found_in(conllu(phrase("read", "town", "nmod")))) == "training has obl 0, nmod 1"


def test_a_wrong_head_gets_examples_of_the_gold_arc_alone():
    found = found_in(TRAIN, REATTACHED)
    assert found.system is None and brief(found) == "examples from training"
    assert in_words(found).endswith("after its head “sat”, the training file has obl in 1 sentence.")


def test_an_arc_that_training_lacks():
    found = found_in(conllu(phrase("sat", "bed", "nmod")), REATTACHED)
    assert brief(found) == "the training file has no such arc"
    assert in_words(found) == "For a noun with “in” after its head, a verb, the training file never has obl."


def test_there_are_none_for_punctuation_or_without_a_comparable_training_file():
    assert found_in(TRAIN, word=3) is found_in(None) is found_in(conllu("sat/0/root bed/1/obl")) is None


def test_python_gives_the_shortest_different_examples():
    sentence = treeviewer.compare(GOLD, RELABELLED, train=TRAIN).sentence(1)
    found = sentence.precedents(3)
    assert [(one["sentence"], one["id"], one["text"]) for one in found["gold"]["examples"]] == [
        (3, 3, "lay in Bed ."),
        (2, 5, "a b lay in bed ."),
    ]
    assert (found["system"]["label"], found["system"]["sentences"]) == ("nmod", 1)
    assert sentence.precedents(4) is None
    with pytest.raises(treeviewer.TreeviewerError, match="no word 5"):
        sentence.precedents(5)
    with pytest.raises(treeviewer.TreeviewerError, match="needs a training file"):
        treeviewer.compare(GOLD, RELABELLED).sentence(1).precedents(3)


@pytest.mark.slow
def test_the_command_says_them_under_each_mistake(tmp_path, capsys):
    paths = [tmp_path / f"{name}.conllu" for name in ("gold", "system", "train")]
    for path, content in zip(paths, (GOLD, RELABELLED, TRAIN), strict=True):
        path.write_text(content, "utf-8")
    assert main(["errors", *map(str, paths[:2]), "--trees", "--train", str(paths[2])]) == 0
    printed = capsys.readouterr()
    assert "obl in 4 sentences and nmod in 1 sentence." in " ".join(printed.out.split())
    assert not printed.err


@pytest.mark.slow
def test_on_ewt_each_count_is_what_its_link_opens_and_none_means_never_seen():
    names = "gold", "udpipe-projective.raw", "dev.gold"
    gold, system, train = (corpus(f"en_ewt/{name}.conllu") for name in names)
    loaded = workspace(gold, system, train=train)
    evaluation, training = loaded.evaluation(), training_alone(loaded).evaluation()
    checked = 0
    for row in evaluation.comparison.wrong.nonzero()[0][::60].tolist():
        if (found := precedents_at(evaluation, row)) is None:
            continue
        if not found.sentences:
            assert evaluation.column("seen")[row] == "never"
        for one in found.shown:
            opened = training.select(link_of(found, one).query)
            assert (opened.per_sentence > 0).sum() == one.sentences and opened.rows[one.examples].all()
            checked += 1
    assert checked > 100
