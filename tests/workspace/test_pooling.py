"""A pooled folder equals its files joined, and notes and corrections go back to their own files."""

import gzip
import json
import random
import subprocess
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest

import treeviewer
from tests.support import blocks, compare, conllu, corpus, counts, official, read, sample
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.formats.reading import ReadOptions
from treeviewer.project.change import Change
from treeviewer.project.notes import CellChange, Place
from treeviewer.project.store import Store
from treeviewer.roles.annotation import read_roles
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.locating import place_of, source_line
from treeviewer.workspace.opening import Opening

DOG = "# sent_id = 1\n" + conllu("Dogs/2/nsubj bark/0/root")
WRONG_DOG = DOG.replace("nsubj", "obj")
CAT = "# sent_id = 2\n" + conllu("Cats/2/nsubj sleep/0/root now/2/advmod")


def folder(path, **files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / f"{name}.conllu").write_text(text, "utf-8")
    return path


def pooled(gold, *systems, **options):
    return Opening(str(gold), list(map(str, systems)), options=ReadOptions(pool=True, **options)).load()


def split(tmp_path, files, seed, pieces=4):
    """Each file as a folder, cut at random among the places where all have a sentence boundary."""

    def ends(path):
        letters, found = 0, {}
        for at, block in enumerate(blocks(path), 1):
            rows, covered = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()], 0
            for row in rows:
                if "-" in row[0] or ("." not in row[0] and int(row[0]) > covered):
                    covered, letters = int(row[0].split("-")[-1]), letters + len("".join(row[1].split()))
            found[letters] = at
        return found

    places, sentences = list(map(ends, files)), {path: blocks(path) for path in files}
    *shared, last = sorted(set.intersection(*map(set, places)))
    cuts = [*sorted(random.Random(seed).sample(shared, pieces - 1)), last]
    return [
        folder(
            tmp_path / path.stem,
            **{
                f"doc{at:03}": "".join(sentences[path][start:stop])
                for at, (start, stop) in enumerate(pairwise([0, *(own[cut] for cut in cuts)]))
            },
        )
        for path, own in zip(files, places, strict=True)
    ]


def assert_official(tmp_path, files, seed, pieces=4):
    workspace = pooled(*split(tmp_path, files, seed, pieces))
    for path, evaluation in zip(files[1:], workspace.evaluations, strict=True):
        expected = official(files[0].read_text("utf-8"), path.read_text("utf-8"))
        names = ["Tokens", "Sentences", "Words", "UAS", "LAS", "CLAS", "MLAS", "BLEX"]
        assert counts(evaluation.comparison, names) == {name: expected[name] for name in names}


@pytest.mark.slow
@pytest.mark.parametrize("system", ["english.udpipe", "english.udpipe-raw", "hebrew.udpipe-raw"])
def test_scores_are_the_official_scorers_on_the_joined_files(tmp_path, system):
    assert_official(tmp_path, [sample(system.split(".")[0] + ".gold"), sample(system)], seed=1)


@pytest.mark.slow
def test_a_real_treebank_in_forty_files(tmp_path):
    names = "gold", "udpipe-projective.raw"
    assert_official(tmp_path, [corpus(f"en_ewt/{name}.conllu") for name in names], seed=2, pieces=40)


@pytest.mark.slow
def test_every_table_is_that_of_the_joined_files(tmp_path):
    files = [sample(f"english.{name}") for name in ("gold", "udpipe-raw", "udpipe")]
    whole = treeviewer.compare(*files, names=["A", "B"], train=files[0])
    parts = treeviewer.compare(*split(tmp_path, files, seed=3), names=["A", "B"], train=files[0], pool=True)

    def rows(result, name):
        with suppress(TreeviewerError):
            return result.analysis(name).to_dicts()

    tables = {name: rows(whole, name) for name in ANALYSES}
    assert {name: rows(parts, name) for name in ANALYSES} == tables
    assert sum(map(bool, tables.values())) >= 20


@pytest.mark.slow
def test_the_file_is_a_field_and_the_signature_says_so(tmp_path, run):
    gold, system = (
        folder(tmp_path / "g", a=DOG, b=DOG + CAT),
        folder(tmp_path / "s", a=WRONG_DOG, b=DOG + CAT),
    )
    result = treeviewer.compare(gold, system, pool=True)
    assert (result.scores["LAS"].correct, result.scores["LAS"].gold) == (6, 7)
    assert "|pool:yes|" in result.signature
    assert "50.00" in run("score", gold, system, "--pool", "--where", "sentence.file=a.conllu").out
    assert "b.conllu" in run("score", gold, system, "--pool", "--by", "sentence.file").out
    assert pooled(gold).find_sentence("b.conllu:1") == 1


def test_sentences_are_never_aligned_across_files(tmp_path):
    gold, system = folder(tmp_path / "g", a=DOG + CAT, b=DOG), folder(tmp_path / "s", a=DOG, b=CAT + DOG)
    # The cats are missing from one file, which counts on both sides, and are extra in the other.
    assert counts(pooled(gold, system).evaluation().comparison)["LAS"] == (4, 7, 10)


@pytest.mark.slow
@pytest.mark.parametrize("lacking", [{}, {"a": ""}])
def test_a_missing_or_empty_file_counts_as_wrong(tmp_path, run, lacking):
    gold, system = folder(tmp_path / "g", a=CAT, b=DOG), folder(tmp_path / "s", b=DOG, **lacking)
    found = counts(pooled(gold, system).evaluation().comparison)
    assert found == counts(compare(CAT + DOG, DOG)) and found["LAS"] == (2, 5, 5)
    outcome = run("score", gold, system, "--pool", "--sentences", "common")
    assert "100.00" in outcome.out and "a.conllu: s has no such file" in outcome.err
    assert "a.conllu" in run("score", gold, system, "--pool", "--strict").err
    with pytest.raises(TreeviewerError):
        pooled(gold, system, strict=True)


def test_an_extra_file_counts_as_wrong_and_a_stray_one_is_left_out(tmp_path):
    gold, system = folder(tmp_path / "g", b=DOG, c=""), folder(tmp_path / "s", a=CAT, b=DOG, c="")
    (system / "scores.txt").write_text("The run ended well.\n")
    workspace = pooled(gold, system)
    found = counts(workspace.evaluation().comparison)
    assert found == counts(compare(DOG, CAT + DOG)) and found["LAS"] == (2, 2, 5)
    told = {(g.title, Path(one.file).name) for g in workspace.problems for one in g.examples}
    assert told >= {
        ("File missing from the gold", "a.conllu"),
        ("File left out", "scores.txt"),
        ("File left out", "c.conllu"),
    }


def test_files_may_differ_in_format_encoding_and_compression(tmp_path):
    cafe = conllu("Café/0/root")
    gold, system = folder(tmp_path / "g", a=DOG, b=CAT, c=cafe), folder(tmp_path / "s")
    (system / "a.tab").write_text("Dogs\tN\t2\tobj\nbark\tV\t0\troot\n")
    (system / "b.conllu.gz").write_bytes(gzip.compress(CAT.encode()))
    (system / "c.conllu").write_text(cafe, "utf-16")
    assert counts(pooled(gold, system).evaluation().comparison)["LAS"] == (5, 6, 6)


def test_warnings_and_errors_name_the_real_file_and_line(tmp_path, run):
    bad = CAT.replace("2\tadvmod", "9\tadvmod")
    gold, system = folder(tmp_path / "g", a=CAT, b=DOG + CAT), folder(tmp_path / "s", a=bad, b=DOG + bad)
    workspace = pooled(gold, system)
    (group,) = (group for group in workspace.problems if group.title == "Unusable head")
    assert [(Path(one.file).name, one.line) for one in group.examples] == [("a.conllu", 4), ("b.conllu", 8)]
    assert place_of(workspace, group.examples[1]) == ("s", 2, 7)
    assert "9\tadvmod" in source_line(workspace, group.examples[1])
    (system / "b.conllu").write_bytes(b"\x1f\x8b broken")
    outcome = run("score", gold, system, "--pool")
    assert outcome.status and "b.conllu" in outcome.err
    assert "no such folder" in run("score", gold / "a.conllu", system, "--pool").err


@pytest.mark.slow
def test_groups_k_best_lists_training_folders_and_a_gold_alone(tmp_path, run):
    gold = folder(tmp_path / "g", a=DOG, b=CAT)
    one, two = folder(tmp_path / "one", a=WRONG_DOG, b=CAT), folder(tmp_path / "two", a=DOG, b=CAT)
    assert "90.00" in run("score", gold, "--pool", "--group", "seeds", one, two).out
    lists = folder(tmp_path / "lists", a=WRONG_DOG + DOG, b=CAT)
    oracle = run("compare", gold, lists, "--pool", "--k-best", "--table", "oracle").out
    assert "80.00" in oracle and "100.00" in oracle
    assert len(treeviewer.compare(gold, one, train=two, pool=True)._workspace.train) == 5
    assert "Cats" in run("search", gold, "--pool", "--where", "gold.rel=nsubj").out
    assert run("review", gold, "--pool").status == 0


@pytest.fixture
def project(tmp_path):
    """Two files with the same sentence and id, and a correction in the second."""
    gold, system = (
        folder(tmp_path / "g", b=DOG, c=CAT + DOG),
        folder(tmp_path / "s", b=DOG, c=CAT + WRONG_DOG),
    )
    workspace, path = pooled(gold, system), tmp_path / "work.treeviewer"
    note = workspace.anchors.note("correction", "", Place(2, 5))
    note = replace(note, cells=(CellChange("deprel", "nsubj", "obj"),))
    store = Store()
    store.stage(Change({note.uid: note}))
    store.save_as(path, workspace.inputs.setup(workspace.scoring))
    return path


def places(project, treebank=None, pool=None):
    workspace = Opening(str(project), treebank=treebank, options=ReadOptions(pool=pool)).load()
    return [workspace.anchors.place(note) for note in workspace.project.notes]


@pytest.mark.slow
def test_a_note_belongs_to_its_file_pooled_or_not(project, tmp_path):
    assert places(project) == [Place(2, 5)]
    assert places(project, "c") == [Place(1, 3)]
    assert places(project, "b") == places(project, pool=False) == [None]
    note = Opening(str(project), treebank="b").load().anchors.note("word", "hm", Place(0, 1))
    Store.open(project).apply(Change({note.uid: note}))
    folder(tmp_path / "g", a=DOG + DOG)
    assert places(project) == [Place(4, 9), Place(2, 5)]
    (tmp_path / "g" / "c.conllu").unlink()
    assert places(project) == [None, Place(2, 5)]


def test_a_note_that_names_no_file_corrects_only_where_its_place_is_certain(project, tmp_path):
    alone = Opening(str(tmp_path / "g" / "c.conllu")).load().anchors
    anchors = Opening(str(project)).load().anchors
    assert anchors.place(alone.note("correction", "", Place(0, 0))) == Place(1, 2)
    assert anchors.place(alone.note("correction", "", Place(1, 3))) is None


@pytest.mark.slow
def test_corrections_give_a_patch_or_a_folder(project, tmp_path, run):
    gold, copies = tmp_path / "g", tmp_path / "corrected"
    assert "corrected gold: UAS 100.00, LAS 100.00" in run("correct", project, "-o", copies).out
    expected = {"b.conllu": DOG, "c.conllu": CAT + WRONG_DOG}
    assert {path.name: path.read_text() for path in copies.iterdir()} == expected
    for refused in (gold, tmp_path / "s", tmp_path / "one.conllu"):
        assert run("correct", project, "-o", refused).status
    assert (gold / "c.conllu").read_text() == CAT + DOG
    assert treeviewer.compare(project).correct(tmp_path / "fix.patch").corrected == (("c.conllu", 7),)
    subprocess.run(["git", "apply", tmp_path / "fix.patch"], cwd=gold, check=True)
    assert {path.name: path.read_text() for path in gold.iterdir()} == expected


@pytest.mark.slow
def test_an_export_stays_as_it_was_kept_when_the_project_is_switched(project, tmp_path, run):
    one, each = tmp_path / "one.csv", tmp_path / "each.csv"
    assert run("keep", project, "--table", "metrics", "-o", one).status == 0
    assert run("keep", project, "--no-pool", "--table", "treebanks", "-o", each).status == 0
    before = one.read_bytes(), each.read_bytes()
    assert json.loads(project.read_text())["pool"] is True and b"85.71" in before[0]
    unpooled = Opening(str(project), options=ReadOptions(pool=False)).load()
    Store.open(project).apply(Change(setup=unpooled.inputs.setup(unpooled.scoring)))
    one.unlink(), each.unlink()
    assert run("export", project).status == 0
    assert (one.read_bytes(), each.read_bytes()) == before
    (tmp_path / "s" / "b.conllu").unlink()
    assert run("export", project).status and one.read_bytes() == before[0]


@pytest.mark.slow
def test_each_note_is_listed_once_with_its_file_and_line(project):
    for pool in (True, False):
        notes = treeviewer.compare(project, pool=pool).notes()
        assert notes.select("file", "line").rows() == [("c.conllu", 7)]


def test_a_project_whose_treebanks_have_their_own_scoring_is_not_pooled(project):
    entry = {"name": "b", "gold": "g/b.conllu", "systems": {"s": "s/b.conllu"}}
    project.write_text(json.dumps({"format_version": 1, "treebanks": [entry]}))
    assert treeviewer.compare(project, pool=True).scores["LAS"].gold == 7
    project.write_text(
        json.dumps({"format_version": 1, "treebanks": [entry | {"scoring": {"punct": "upos"}}]})
    )
    with pytest.raises(TreeviewerError, match="its own name or scoring options"):
        treeviewer.compare(project, pool=True)


def test_files_with_and_without_roles_or_untidy_cells_join_and_part_again(tmp_path):
    roles, untidy = sample("roles.gold").read_text("utf-8"), CAT.replace("Cats", "Cats\u00a0")
    gold = folder(tmp_path / "g", a=untidy, b=roles, c=sample("hebrew.gold").read_text("utf-8"))
    whole = pooled(gold).gold
    for name in whole.parts:
        part, alone = whole.part(name), Opening(str(gold / name)).load().gold
        assert part.words.select(alone.words.columns).equals(alone.words)
        assert part.verbatim.words["form"].equals(alone.verbatim.words["form"])
        assert part.multiword_tokens.equals(alone.multiword_tokens) and part.comments.equals(alone.comments)
    assert len(read_roles(whole).arguments) == len(read_roles(read(roles)).arguments)


@pytest.mark.slow
def test_lists_of_words_name_the_file(tmp_path, run):
    twice = conllu("Eat/0/root/VERB fish/1/obj/NOUN rice/1/obj/NOUN")
    gold, system = folder(tmp_path / "g", a=DOG, b=DOG), folder(tmp_path / "s", a=DOG, b=WRONG_DOG, c=CAT)
    words = run("errors", gold, system, "--pool", "--format", "json").json["words"]
    assert [word["file"] for word in words] == ["b.conllu"]
    assert "b.conllu" in run("errors", gold, system, "--pool").out
    assert "a.conllu" in run("search", gold, "--pool", "--where", "gold.rel=nsubj").out
    folder(gold, c=twice)
    assert "c.conllu" in run("review", gold, "--pool").out
    assert run("review", gold, "--pool", "--format", "json").json["words"][0]["file"] == "c.conllu"
