import random
import re

import pytest

from tests.roles.role_support import SLEEPS, WANTS, labelled, role_file, role_table
from tests.support import SAMPLES, conllu, read
from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError
from treeviewer.formats.source import Source
from treeviewer.roles.labeller.distributions import lattice
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import METHODS, LabellerOptions
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.roles.scores import role_metrics


def trained(train, extra=(), **options):
    return Labeller(read(train), LabellerOptions(**options), [read(text) for text in extra])


def clause(subject, role, verb="open"):
    return f"{subject}/NOUN/2/nsubj/_/{role} {verb}/VERB/0/root/{verb}.01/V"


def role_of(labeller, sentence):
    return labeller.label(read(role_file(sentence))).arguments["role"].item()


def test_backoff_hears_only_the_most_specific_distributions():
    labeller = trained(role_file(clause("door", "ARG1"), *[clause("man", "ARG0")] * 3), distributions=8)
    assert labeller.explain(read(role_file(clause("door", "X"))), 1, 0) == [
        "Backoff, linear interpolation: ARG0 0.50, ARG1 0.50",
        "P(role | head, phrase, predicate): ARG1 1.00, from 1 example",
        "P(role | phrase, path, predicate): ARG0 0.75, ARG1 0.25, from 4 examples",
        "P(role | phrase, position, voice, predicate): ARG0 0.75, ARG1 0.25, from 4 examples",
        "predicate open.01, head door, phrase NP, path ↓nsubj, position before, voice active",
    ]


# Three of the eight distributions give ARG1 1, and five give it 1/4: the mean is 17/32. Backoff ties.
@pytest.mark.parametrize(
    ("method", "role"),
    [
        ("baseline", "ARG0"),
        ("backoff", "ARG0"),
        ("linear", "ARG1"),
        ("geometric", "ARG1"),
        ("backoff-geometric", "ARG1"),
    ],
)
def test_combinations_worked_by_hand(method, role):
    train = role_file(clause("door", "ARG1"), *[clause("man", "ARG0")] * 3)
    assert role_of(trained(train, method=method, distributions=8), clause("door", "X")) == role


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_with_nothing_seen_the_commonest_role_and_then_the_alphabet_decide(method):
    labeller = trained(role_file(*(clause("man", role) for role in "CCBBA")), method=method)
    strange = "go/VERB/0/root/go.01/V fast/ADV/1/advmod/_/X"
    assert role_of(labeller, strange) == "B"
    assert "B, the most frequent role" in labeller.explain(read(role_file(strange)), 0, 1)[0]


def test_leaving_out_features_merges_distributions():
    assert lattice(8, ["head", "path", "position", "voice"]) == [
        ("phrase", "predicate"),
        ("predicate",),
        ("phrase",),
    ]
    everything = ("t", "h", "pt", "gf", "position", "voice")
    assert role_of(trained(role_file(SLEEPS), without=everything), clause("door", "X")) == "ARG0"


def test_clusters_learn_from_extra_text():
    train = role_file(clause("door", "ARG1"), clause("man", "ARG0"))
    pairs = [("paint", "door"), ("paint", "gate"), ("greet", "man"), ("greet", "boy")]
    text = conllu(*(f"{verb}/0/root/VERB {noun}/1/obj/NOUN" for verb, noun in pairs))
    labeller = trained(train, [text], clusters=2)
    assert role_of(trained(train), clause("gate", "X")) == "ARG0"
    assert [role_of(labeller, clause(noun, "X")) for noun in ("gate", "boy")] == ["ARG1", "ARG0"]
    assert "cluster" in "".join(labeller.explain(read(role_file(clause("gate", "X"))), 1, 0))
    assert "cluster" not in "".join(labeller.explain(read(role_file(clause("door", "X"))), 1, 0))


def test_the_threshold_is_inclusive():
    labeller = trained(role_file(clause("man", "ARG0"), clause("man", "_")), arguments="find")
    treebank = read(role_file(clause("man", "_")))
    assert labeller.label(treebank).arguments.rows() == [(1, 0, "ARG0")]
    assert "Taken as an argument: 0.50 against the threshold 0.5" in labeller.explain(treebank, 1, 0)
    strict = trained(role_file(clause("man", "ARG0"), clause("man", "_")), arguments="find", threshold=0.51)
    assert strict.label(treebank).arguments.is_empty()


@pytest.mark.parametrize("arguments", ["gold", "find"])
def test_the_inputs_labels_are_never_read(arguments):
    labeller = trained(SAMPLES / "roles.train.conllu", arguments=arguments, clusters=4)
    text, rng = (SAMPLES / "roles.gold.conllu").read_text(encoding="utf-8"), random.Random(1)
    others = ["ARG0", "ARG4", "ARGM-TMP", "NEW|OLD"] + ["_"] * (arguments == "find")
    scrambled = re.sub(r"(?<=\t)(R-|C-)?ARG[\w-]+", lambda _: rng.choice(others), text)
    assert scrambled != text
    assert labelled(labeller, scrambled) == labelled(labeller, text)


def test_the_samples_are_labelled_better_than_by_the_baseline():
    text = (SAMPLES / "roles.gold.conllu").read_text(encoding="utf-8")
    baseline, backoff = (
        role_metrics(role_table(text, labelled(trained(SAMPLES / "roles.train.conllu", method=method), text)))
        for method in ("baseline", "backoff")
    )
    assert backoff["Roles"].f1 > baseline["Roles"].f1


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["up", "up-other", "conll09"])
def test_the_output_has_the_inputs_layout(layout):
    sentence = WANTS if layout == "up" else re.sub(r"/V\b", "/_", WANTS)
    text = "# sent_id = 1\n" + role_file(sentence, "Hi/X/0/root/_", layout=layout)
    labeller = trained(text, arguments="find")
    assert labelled(labeller, text) == text
    bare = " ".join("/".join(word.split("/")[:5]) for word in sentence.split())
    assert labelled(labeller, "# sent_id = 1\n" + role_file(bare, "Hi/X/0/root/_", layout=layout)) == text


def test_comments_ranges_and_empty_nodes_are_kept():
    first, second = role_file(SLEEPS).splitlines()[:2]
    blanks = "\t_" * 8
    lines = ["# a", f"1-2\tLeesleeps{blanks}\t_\t_", first, second, f"2.1\tx{blanks}\t\t", "", "# b"]
    text = "\n".join(lines) + "\n" + role_file("Hi/X/0/root/_/")
    assert labelled(trained(text), text.replace("ARG0", "ARG9").replace("\n", "\r\n")) == text


def test_rows_with_spaces_for_tabs_are_written_properly():
    text = role_file(WANTS)
    assert labelled(trained(text), text.replace("\t", " ")) == text


def test_a_changed_input_is_noticed():
    treebank = read(role_file(WANTS, SLEEPS))
    with pytest.raises(TreeviewerError, match="line 9: The file has changed"):
        write_roles(Source.from_text(role_file(WANTS), "input"), treebank, Labeller(treebank).label(treebank))


@pytest.mark.parametrize(
    ("train", "options", "message"),
    [
        (conllu("Hi/0/root"), {}, "no semantic roles"),
        (role_file("Go/VERB/0/root/go.01/V"), {}, "predicates, but no arguments"),
        (role_file(SLEEPS + "/X"), {}, "line 2: .* do not match"),
        (role_file(SLEEPS), {"clusters": 2}, "nothing to cluster"),
        (role_file(SLEEPS), {"extra": [conllu("Hi/0/root")]}, "--clusters"),
        (role_file(SLEEPS), {"clusters": 2, "without": ("h",)}, "Keep the features head"),
        (role_file(SLEEPS), {"clusters": -1}, "0 to 256"),
        (role_file(SLEEPS), {"method": "best"}, "'best' is not a known method"),
        (role_file(SLEEPS), {"without": ("colour",)}, "'colour' is not a known feature"),
        (role_file(SLEEPS), {"distributions": 9}, "Use 10, 8"),
        (role_file(SLEEPS), {"threshold": float("nan")}, "not a probability"),
    ],
)
def test_bad_training_is_refused(train, options, message):
    with pytest.raises(TreeviewerError, match=message):
        trained(train, **options)


def test_an_input_without_arguments_points_to_finding_them():
    with pytest.raises(TreeviewerError, match="--arguments find"):
        labelled(trained(role_file(SLEEPS)), role_file("Go/VERB/0/root/go.01/V"))


def test_labelling_can_be_cancelled():
    labeller, treebank = trained(role_file(WANTS), arguments="find"), read(role_file(WANTS))

    def cancel(step, done):
        raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        labeller.label(treebank)
