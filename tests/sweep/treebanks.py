"""What is swept: real treebanks with three parsers, or generated ones; and a plain reading of their files."""

import lzma
import random
import re
from pathlib import Path
from typing import NamedTuple

from udtools import udeval

from tests.properties.treebanks import random_gold, random_parse
from tests.support import CORPUS, blocks, official, with_cells

WIDE = CORPUS / "wide"
_WORD_LINE = re.compile(r"(?m)^\d+\t.*")
COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7, "deps": 8}

GENERATED = {
    "generated-full": ((), ()),
    "generated-bare-gold": (("lemma", "xpos", "feats"), ()),
    "generated-bare-parser": ((), ("lemma", "upos", "xpos", "feats")),
    "generated-trees-only": (("lemma", "upos", "xpos", "feats"),) * 2,
}
"""The columns that are empty in the gold, and in the parsers' output."""


class Treebank(NamedTuple):
    name: str
    gold: Path
    systems: dict[str, Path]

    @property
    def files(self):
        return [self.gold, *self.systems.values()]


def wide_names():
    return sorted(path.name.split(".")[0] for path in WIDE.glob("gold/*.conllu.xz"))


def treebank_named(name, folder, seed):
    """Its files are written into the folder. Real ones are unpacked, since --strict takes only plain text."""
    files = {}
    for side, text in (_generated(name, seed) if name in GENERATED else _unpacked(name)).items():
        files[side] = path = folder / side / f"{name}.conllu"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    return Treebank(name, files.pop("gold"), files)


def _unpacked(name):
    paths = sorted(WIDE.glob(f"*/{name}.conllu.xz"))
    return {path.parent.name: lzma.decompress(path.read_bytes()).decode() for path in paths}


def _generated(name, seed):
    rng = random.Random(f"{name} {seed}")
    gold = random_gold(rng, 80)
    parses = [random_parse(rng, gold, system, own_tokens=system != "a") for system in "abc"]
    texts = {}
    for parse in (gold, *parses):
        for sentence in parse.sentences:  # The official scorer refuses a second root.
            root, *others = (word for word in sentence if word.head is None)
            for word in others:
                word.head = root
        for word in parse.words:  # With `Obj`, they would not be UD's labels.
            word.deprel = word.deprel.lower()
        empty = {COLUMNS[column] for column in GENERATED[name][parse is not gold]}
        texts[parse.name] = _emptied(parse.text(), empty)
    return texts


def _emptied(text, columns):
    return with_cells(text, lambda cells: ["_" if at in columns else cell for at, cell in enumerate(cells)])


def official_counts(treebank, system):
    return official(treebank.gold.read_text("utf-8"), treebank.systems[system].read_text("utf-8"))


def sentence_lengths(path):
    return [len(_WORD_LINE.findall(block)) for block in blocks(path)]


class Contents(NamedTuple):
    """What a file holds, read without the program."""

    columns: set[str]
    """Those that are not empty, and `universal feats` if the official scorer would look at some feature."""
    features: set[str]
    relations: list[str]
    """That of each word, without its subtype."""

    @classmethod
    def of(cls, path):
        words = [line.split("\t") for line in _WORD_LINE.findall(path.read_text("utf-8"))]
        columns = {name for name, at in COLUMNS.items() if any(word[at] != "_" for word in words)}
        features = {item.partition("=")[0] for word in words for item in word[5].split("|")} - {"_"}
        if features & udeval.UNIVERSAL_FEATURES:
            columns.add("universal feats")
        return cls(columns, features, [word[7].partition(":")[0] for word in words])
