"""The same trees get the same scores, in whichever shape and spelling they come."""

import csv
import io
import json
import pickle
from pathlib import Path

import conllu as conllu_library
import pytest

import treeviewer
from tests.support import conllu
from treeviewer.formats.objects import as_source

FAULTS = Path(__file__).parents[1] / "faults"


def counts(gold, system, metric="LAS", **options):
    found = treeviewer.compare(gold, system, **options).scores[metric]
    return found.correct, found.gold, found.system


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def dogs(root):
    return conllu(f"Dogs/2/nsubj bark/0/{root}")


def dog_rows(root):
    return [
        {"id": 1, "form": "Dogs", "head": 2, "deprel": "nsubj"},
        {"id": 2, "form": "bark", "head": 0, "deprel": root},
    ]


SHAPES = {
    "JSON": lambda root: as_json_lines(dog_rows(root)),
    "CSV": lambda root: as_csv(dog_rows(root)),
    "tokens": dog_rows,
    "trees": lambda root: treeviewer.trees([["Dogs", "bark"]], [[2, 0]], [["nsubj", root]]),
    "token list": lambda root: conllu_library.parse(dogs(root)),
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("in_shape", ["root", "ROOT"])
@pytest.mark.parametrize("in_file", ["root", "ROOT"])
def test_the_case_of_the_root_costs_nothing_outside_conllu(shape, in_shape, in_file):
    assert counts(dogs(in_file), SHAPES[shape](in_shape)) == (2, 2, 2)
    assert counts(SHAPES[shape](in_shape), dogs(in_file)) == (2, 2, 2)


def test_conllu_keeps_the_official_figure_for_the_case_of_the_root():
    folder = FAULTS / "root-case"
    assert counts(folder / "gold.conllu", folder / "sys.json") == (2, 2, 2)
    assert counts(folder / "gold.conllu", folder / "sys.conllu") == (1, 2, 2)
    assert counts(dogs("root"), dogs("ROOT")) == (1, 2, 2)


def test_objects_are_still_known_as_such_after_pickling():
    assert pickle.loads(pickle.dumps(as_source(dog_rows("ROOT"), "system"))).from_objects


@pytest.mark.parametrize("name", ["parse.csv", "parse.jsonl"])
def test_predicted_heads_are_found_in_either_shape(name):
    folder = FAULTS / "two-vocabularies"
    assert counts(folder / "gold.conllu", folder / name) == (5, 7, 7)


@pytest.mark.parametrize("shape", [as_csv, as_json_lines])
@pytest.mark.parametrize(
    "names",
    [
        "sentId tokenIndex wordForm goldHead predictedHead predictedDeprel",
        "sid idx surface parent sys_parent sysDependency",
        "sent_no tid orth head_gt head_indices head_tags",
        "Sentence-ID Nr Token ref.gov prediction_gov prediction_deptype",
    ],
)
def test_every_shape_knows_the_same_names(shape, names):
    cells = [
        (sentence, *word)
        for sentence in ("a", "b")
        for word in ((1, "Big", 2, 3, "amod"), (2, "dogs", 3, 3, "nsubj"), (3, "bark", 0, 0, "root"))
    ]
    rows = [dict(zip(names.split(), row, strict=True)) for row in cells]
    assert counts(conllu(*["Big/2/amod dogs/3/nsubj bark/0/root"] * 2), shape(rows)) == (4, 6, 6)


@pytest.mark.parametrize("shape", [as_csv, as_json_lines])
def test_a_gold_never_takes_the_predicted_labels(shape):
    rows = [
        {"id": 1, "form": "Dogs", "head": 2, "pred_head": 2, "pred_deprel": "nsubj"},
        {"id": 2, "form": "bark", "head": 0, "pred_head": 0, "pred_deprel": "root"},
    ]
    assert treeviewer.compare(shape(rows), dogs("root")).table("gold.rel")["gold.rel"].to_list() == ["_", "_"]


def test_a_second_tree_under_an_unknown_key_is_not_passed_over():
    lists = {"words": ["Dogs", "bark"], "heads": [2, 0], "labels": ["nsubj", "root"]}
    rows = [row | {"bertHead": head} for row, head in zip(dog_rows("root"), (0, 1), strict=True)]
    for system in (rows, as_json_lines(rows), json.dumps(lists | {"heads_bert": [0, 1]})):
        with pytest.raises(treeviewer.InputError, match="two trees"):
            treeviewer.compare(dogs("root"), system)
    harmless = {"heads_copy": [2, 0], "head_words": ["bark", "ROOT"], "is_head": [False, True]}
    assert counts(dogs("root"), json.dumps(lists | harmless)) == (2, 2, 2)


def test_a_vague_key_with_other_content_is_not_read():
    rows = [
        {"idx": 0, "text": "Dogs", "head": 2, "dep": "nsubj", "features": [0.5]},
        {"idx": 5, "text": "bark", "head": 0, "dep": "root", "features": [0.1]},
    ]
    assert counts(dogs("root"), rows) == counts(dogs("root"), as_json_lines(rows)) == (2, 2, 2)


@pytest.mark.parametrize("name", ["title.tsv", "spaces.csv"])
def test_a_title_and_padding_change_no_count(name):
    assert counts(FAULTS / "table-forms" / "gold.conllu", FAULTS / "table-forms" / name) == (16, 18, 18)


def test_a_total_under_a_table_is_no_word():
    text = (FAULTS / "table-forms" / "title.tsv").read_text("utf-8") + "Total\t\t18 words\t\t\t\n"
    assert counts(FAULTS / "table-forms" / "gold.conllu", text) == (16, 18, 18)


def test_a_title_over_a_table_without_ids_is_no_word():
    text = "Parser output\t\t\nform\thead\tdeprel\n" + "Dogs\t2\tnsubj\nbark\t0\troot\n\n" * 3
    assert counts(dogs("root") * 3, text) == (6, 6, 6)


def test_a_clean_table_is_not_signed_as_repaired():
    folder = FAULTS / "two-vocabularies"
    assert "repaired" not in treeviewer.compare(folder / "gold.conllu", folder / "parse.csv").signature


@pytest.mark.parametrize(("tags", "kind"), [(["NNS", "VBP"], "xpos"), (["NOUN", "VERB"], "upos")])
def test_a_lone_tag_is_only_of_the_kind_that_it_is_in_the_gold(tags, kind):
    gold = "1\tDogs\t_\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"
    rows = [row | {"pos": tag} for row, tag in zip(dog_rows("root"), tags, strict=True)]
    for system in (rows, as_csv(rows), f"Dogs\t{tags[0]}\t2\tnsubj\nbark\t{tags[1]}\t0\troot\n"):
        scores = treeviewer.compare(gold, system).scores.to_dict()
        assert {name: scores[name] for name in scores if "POS" in name} == {kind.upper(): 100}


def test_unseen_characters_cost_points_only_with_strict():
    padded = dogs("root").replace("nsubj", "nsubj ")
    assert counts(dogs("root"), padded) == (2, 2, 2)
    assert "repaired:yes" in treeviewer.compare(dogs("root"), padded).signature
    assert counts(dogs("root"), padded, strict=True) == (1, 2, 2)


def test_words_in_another_order_are_not_too_few():
    folder = FAULTS / "words-in-other-order"
    found = json.dumps(treeviewer.compare(folder / "gold.conllu", folder / "system.conllu").findings())
    assert "tokenised or spelled differently" in found and "too few" not in found
