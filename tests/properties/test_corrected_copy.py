"""After any corrections, the copy differs in exactly those cells, has trees, and scores as was shown."""

import os
import random
import shutil
import subprocess

import pytest

from tests.properties.treebanks import random_gold, random_parse
from tests.support import official, workspace
from treeviewer.editing.corrected_copy import write_corrected
from treeviewer.editing.making_corrections import CorrectionError, correct
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.source import Source
from treeviewer.workspace.opening import Opening

SEEDS = range(int(os.environ.get("PROPERTY_CASES", "12")) // 4)
TEN = "id form lemma upos xpos feats head deprel deps misc".split()
CONLL09 = "id form lemma _ upos _ feats _ head _ deprel _ _ _".split()
CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
RUSSIAN = "# note = Это предложение взято из старой газеты, и его разметку ещё никто не проверял."
# The columns, the first line, the end of a line and the encoding.
SHAPES = {
    "plain": (TEN, "# newdoc", "\n", "utf-8"),
    "crlf": (TEN, "# newdoc", "\r\n", "utf-8"),
    "byte order mark": (TEN, None, "\r\n", "utf-8-sig"),
    "code page": (TEN, RUSSIAN, "\n", "cp1251"),
    "utf-16": (TEN, RUSSIAN, "\r\n", "utf-16"),
    "cupt": ([*TEN, "mwe"], CUPT_HEADER, "\n", "utf-8"),
    "conll09": (CONLL09, None, "\n", "utf-8"),
}
VALUES = {
    "deprel": ["obj", "nmod:poss", "conj"],
    "lemma": ["да", "New York", "_"],
    "upos": ["NOUN", "X"],
    "feats": ["_", "Case=Nom|Number=Sing"],
}


def table_of(parse):
    return [
        [dict(zip(TEN, line.split("\t"), strict=True)) for line in block.split("\n")]
        for block in parse.text().strip("\n").split("\n\n")
    ]


def file_of(table, shape, *, ended=True):
    columns, first, end, encoding = SHAPES[shape]
    lines = [first] * bool(first)
    for sentence in table:
        lines += ["\t".join({"mwe": "*", **word}.get(name, "_") for name in columns) for word in sentence]
        lines.append("")
    text = end.join(lines) + end
    return (text if ended else text.rstrip(end)).encode(encoding)


def is_tree(sentence):
    def reaches_root(word):
        for _ in sentence:
            if word["head"] == "0":
                return True
            word = sentence[int(word["head"]) - 1]
        return False

    return all(map(reaches_root, sentence)) and [word["head"] for word in sentence].count("0") == 1


def figures(opened):
    return opened.evaluation().scores.all()


def corrected_at_random(rng, opened, table):
    """The table is changed alongside, wherever that leaves a tree."""
    words = [(sentence, word) for sentence in table for word in sentence]
    for _ in range(40):
        row = rng.randrange(len(words))
        sentence, word = words[row]
        choices = {**VALUES, "head": [str(n) for n in range(len(sentence) + 1)]}
        cells = {name: rng.choice(choices[name]) for name in rng.sample(sorted(choices), 2)}
        if is_tree([one | cells if one is word else one for one in sentence]):
            word |= cells
            opened = opened.with_notes(correct(opened, {row: cells}).applied_to(opened.project))
        else:
            with pytest.raises(CorrectionError):
                correct(opened, {row: cells})
    return opened


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_copy_has_exactly_the_corrected_cells(tmp_path, shape, seed):
    rng = random.Random(f"{shape}{seed}")
    gold, path, copy = random_gold(rng), tmp_path / "my gold é.txt", tmp_path / "copy"
    table, system = table_of(gold), random_parse(rng, gold, "a", own_tokens=seed % 2).text()
    path.write_bytes(before := file_of(table, shape, ended=seed % 3))
    options = ReadOptions(gold_encoding="cp1251" if shape == "code page" else None)

    def load(file):
        return Opening(str(file), [Source.from_text(system, "system")], options=options).load()

    opened = corrected_at_random(rng, load(path), table)
    write_corrected(opened.evaluation(), copy)
    assert copy.read_bytes() == file_of(table, shape, ended=seed % 3) != before
    assert path.read_bytes() == before
    again = load(copy).with_notes(opened.project)
    assert figures(again) == figures(opened.corrected)
    assert set(again.corrections.states.values()) == {"applied"}
    if shape != "utf-16" and shutil.which("git"):
        write_corrected(opened.evaluation(), tmp_path / "c.patch")
        subprocess.run(["git", "apply", "c.patch"], cwd=tmp_path, check=True, capture_output=True)
        assert path.read_bytes() == copy.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4 * len(SEEDS)))
def test_taking_leaves_trees_and_accounts_for_every_wrong_word(tmp_path, seed):
    rng = random.Random(seed)
    gold, copy = random_gold(rng), tmp_path / "copy"
    system = random_parse(rng, gold, "a", own_tokens=seed % 2).text()
    opened = workspace(gold.text(), system, labels="full")
    query = rng.choice(["error=any", "error=any gold.direction=left"])
    written, _ = write_corrected(opened.evaluation(), copy, query)
    rows = [
        [line.split("\t") for line in block.split("\n")]
        for block in copy.read_text("utf-8").strip().split("\n\n")
    ]
    assert all(is_tree([dict(zip(TEN, cells, strict=True)) for cells in sentence]) for sentence in rows)
    matches = opened.gold.words["line"].filter(opened.evaluation().select(query).rows[: len(opened.gold)])
    skipped = {line for line, _ in written.skipped}
    assert skipped == set(matches) - set(written.corrected)
    gained = figures(workspace(copy, system, labels="full"))["LAS"].correct - figures(opened)["LAS"].correct
    assert gained == len(written.corrected)
    assert official(copy.read_text("utf-8"), copy.read_text("utf-8"))["LAS"][0] == len(opened.gold)
