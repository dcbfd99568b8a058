"""The rules of UD, and corrections that keep them, against UD's own validator."""

import lzma
import random

import pytest

import treeviewer
from tests.analysis.review.udvalidate import official_errors, our_errors
from tests.support import FAULTS, blocks, conllu, corpus, read, sample
from treeviewer.analysis.review.ud_rules import UD_RULES
from treeviewer.analysis.terms import TAGS
from treeviewer.scoring.labels import UD_RELATIONS

NAMES = {rule.name for rule in UD_RULES}
FEATS = ["_", "_", "Polarity=Neg", "Poss=Yes", "Typo=Yes", "ExtPos=ADV", "ExtPos=PROPN"]


def random_sentence(rng, number, *, graphs):
    size = rng.randint(2, 7)
    order = rng.sample(range(1, size + 1), size)
    heads = {word: rng.choice(order[:at]) if at else 0 for at, word in enumerate(order)}
    lines, text = [], ""
    for word in range(1, size + 1):
        labels = [*UD_RELATIONS, *["punct", "goeswith", "obl", "obj", "nsubj", "advmod"] * 3, "nsubj:outer"]
        label = rng.choice(labels if heads[word] else ["root"] * 9 + ["dep"])
        is_joined = word < size and rng.random() < 0.2
        misc = "SpaceAfter=No" if is_joined else rng.choice(["_"] * 5 + ["Subject=Outer"])
        deps = f"{heads[word]}:{label}" if graphs else "_"
        tags = [rng.choice(["_", "w"]), rng.choice([*TAGS, "NOUN", "NOUN"]), "_", rng.choice(FEATS)]
        lines.append("\t".join([str(word), "w", *tags, str(heads[word]), label, deps, misc]))
        text += "w" if is_joined else "w "
    return "\n".join([f"# sent_id = s{number}", f"# text = {text.strip()}", *lines]) + "\n\n"


@pytest.mark.slow
@pytest.mark.parametrize("graphs", [False, True])
def test_random_trees_break_the_same_rules_at_the_same_words(tmp_path, graphs):
    rng, path = random.Random(1), tmp_path / "gold.conllu"
    path.write_text("".join(random_sentence(rng, number, graphs=graphs) for number in range(500)))
    official = {error for error in official_errors(path) if error[1] != "edeps-identical-to-basic-trees"}
    assert our_errors(read(path)) == official
    assert len({name for _, name in official}) >= len(NAMES) - 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("\tnsubj\t", "\tsubject\t", "unknown-udeprel"),
        ("\tnsubj\t", "\tnsubj:Pass\t", "unknown-udeprel"),
        ("NOUN", "N", "unknown-upos"),
        ("Number=Plur", "Plur", "invalid-feature"),
        ("Number=Plur", "Number=Plur|Case=Nom", "invalid-feature"),
        ("2:nsubj", "2:orphan", "eorphan-after-empty-node"),
        ("2:nsubj", "_", "unconnected-egraph"),
        ("2:nsubj", "0:nsubj", "enhanced-0-is-not-root"),
        ("2:nsubj", "2:root", "enhanced-root-is-not-0"),
    ],
)
def test_slips_in_a_cell(tmp_path, old, new, name):
    sentence = (
        "# sent_id = s{}\n# text = Dogs bark\n1\tDogs\tdog\tNOUN\t_\tNumber=Plur\t2\tnsubj\t2:nsubj\t_\n"
        "2\tbark\tbark\tVERB\t_\t_\t0\troot\t0:root\t_\n2.1\tbark\t_\t_\t_\t_\t_\t_\t2:conj\t_\n\n"
    )
    path = tmp_path / "gold.conllu"
    path.write_text("".join(map(sentence.format, range(9))) + sentence.format(9).replace(old, new))
    assert {name for _, name in official_errors(path)} == {name}
    assert our_errors(read(path)) == {(57, name)}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sentences"), [("invalid", 6), ("valid", 0)])
def test_the_review_lists_what_the_validator_finds(name, sentences):
    path = FAULTS / "ud-rules" / f"{name}.conllu"
    assert our_errors(read(path)) == official_errors(path)
    assert len({case["sent_id"] for case in treeviewer.compare(path).review()}) == sentences


def test_the_samples_and_files_with_other_tags_break_no_rule():
    for language in ("english", "french", "hebrew", "chinese"):
        assert not our_errors(read(sample(f"{language}.gold")))
    assert not our_errors(read(conllu("a/2/det/DT/sg b/0/root/NN", "a/2/det b/0/root")))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["de_gsd", "cs_cac", "ga_idt", "it_postwita", "ur_udtb"])
def test_real_treebanks_break_the_same_rules_at_the_same_words(tmp_path, name):
    text, path = lzma.decompress(corpus(f"wide/gold/{name}.conllu.xz").read_bytes()), tmp_path / "gold"
    path.write_bytes(b"\n\n".join(text.split(b"\n\n")[:150]) + b"\n\n")
    assert our_errors(read(path)) == {error for error in official_errors(path) if error[1] in NAMES} != set()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en_ewt", "fr_sequoia", "he_iahltwiki", "zh_gsdsimp"])
def test_taking_every_error_leaves_a_treebank_valid(tmp_path, name):
    parser = "udpipe-projective" if name == "en_ewt" else "udpipe"
    gold, system, copy = tmp_path / "gold", tmp_path / "system", tmp_path / "copy"
    for path, source in {gold: "gold", system: f"{parser}.goldtok"}.items():
        path.write_text("".join(blocks(corpus(f"{name}/{source}.conllu"))[:400]), "utf-8")
    written = treeviewer.compare(gold, system).correct(copy, take="error=any")
    assert len(written.corrected) > 500
    assert official_errors(copy) <= official_errors(gold)
