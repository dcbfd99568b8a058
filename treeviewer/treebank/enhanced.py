"""The enhanced graph in the DEPS column."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, dictionary, distinct, holds, ranges
from treeviewer.treebank.shape import ROOT
from treeviewer.treebank.treebank import Treebank

_LONGEST_PATH = 8  # Of empty nodes. Real graphs have up to three; without a bound, paths can be countless.
_WITH_SAME_MARKERS = [{"nmod", "obl"}, {"acl", "advcl"}]


class EnhancedItems:
    """The items of each distinct DEPS value, less those that hang on an empty node."""

    def __init__(self, deps: pl.Series) -> None:
        values, self._slots = distinct(deps)
        self._values = len(values)
        head = pl.col("head").cast(pl.Int32, strict=False)
        items = (
            values.to_frame("value")
            .lazy()
            .with_row_index("slot")
            .filter(~VALUE.is_in(["_", ""]))
            .select("slot", VALUE.str.split("|"))
            .explode("value")
            .select("slot", VALUE.str.splitn(":", 2).struct.rename_fields(["head", "label"]))
            .unnest("value")
            .filter(~pl.col("head").str.contains(".", literal=True) | pl.col("label").is_null())
            .with_columns(head=pl.when(pl.col("label").is_not_null() & (head >= 0)).then(head))
            .collect(engine="in-memory")  # It keeps the order, and starts no further threads.
        )
        self._all = items
        self._readable = items.drop_nulls()

    def highest_head(self) -> Ints:
        """For each word the highest head that it names; beyond any sentence where an item is unreadable."""
        highest = np.zeros(self._values, np.int32)
        heads = self._all["head"].fill_null(np.iinfo(np.int32).max).to_numpy()
        np.maximum.at(highest, self._all["slot"].to_numpy(), heads)
        return highest[self._slots]

    def counts(self) -> Ints:
        """How many items each word has."""
        return self._per_value()[self._slots]

    def _per_value(self) -> Ints:
        return np.bincount(self._readable["slot"].to_numpy(), minlength=self._values).astype(np.int32)

    def arcs(self, treebank: Treebank, words: Ints) -> pl.DataFrame:
        """The items of these words: word, parent (a word or ROOT), label, and universal (no subtypes)."""
        sizes = self._per_value()
        slots = self._slots[words]
        item = ranges((np.cumsum(sizes) - sizes)[slots], sizes[slots])
        word = np.repeat(words, sizes[slots]).astype(np.int32)
        head = self._readable["head"].to_numpy()[item]
        parent = np.where(head == 0, ROOT, treebank.starts[treebank.sentence[word]] + head - 1)
        labels = self._readable.select(
            pl.col("label").cast(dictionary("enhanced")),
            universal=pl.col("label").str.replace_all(":[^>]*", "").cast(dictionary("enhanced")),
        )
        return labels[item].with_columns(word=word, parent=parent.astype(np.int32))


def deps_items(cell: str) -> list[tuple[str, str]]:
    """The heads and labels in one cell of DEPS."""
    return [
        (head, label) for head, colon, label in (item.partition(":") for item in cell.split("|")) if colon
    ]


def repeats(item: tuple[str, str], arc: tuple[str, str]) -> bool:
    """Whether an item is the basic arc, perhaps with a marker after its label, as in obl:with."""
    return item[0] == arc[0] and f"{item[1]}:".startswith(f"{arc[1]}:")


def followed(cell: str, old: tuple[str, str], new: tuple[str, str]) -> str:
    """DEPS after the basic arc has changed. The item that repeated it follows, and the others stay."""
    items = deps_items(cell)
    repeating = [item for item in items if repeats(item, old)]
    if not repeating or old == new or len(items) != len(cell.split("|")):
        return cell
    item = min(repeating)
    keeps_marker = old[1] == new[1] or {old[1], new[1]} in _WITH_SAME_MARKERS
    moved = new[0], new[1] + (item[1].removeprefix(old[1]) if keeps_marker else "")

    def place(one: tuple[str, str]) -> tuple[list[str], str]:
        return [number.zfill(9) for number in one[0].split(".")], one[1]

    return "|".join(map(":".join, sorted({*items} - {item} | {moved}, key=place)))


def collapsed_deps(treebank: Treebank) -> pl.Series:
    """DEPS as the IWPT shared tasks scored it: a path through empty nodes is one item, as in 2:conj>nsubj."""
    deps = treebank.words["deps"]
    words = np.flatnonzero(holds(deps, VALUE.str.contains(r"(?:^|\|)\d+\.\d+:")))
    nodes = {
        (sentence, id): own for sentence, id, own in treebank.empty_nodes["sentence", "id", "deps"].rows()
    }

    def items(sentence: int, cell: str, passed: frozenset[str]) -> Iterator[str]:
        for head, label in deps_items(cell):
            if "." not in head:
                yield f"{head}:{label}"
            elif head not in passed and len(passed) < _LONGEST_PATH:
                above = items(sentence, nodes.get((sentence, head), "_"), passed | {head})
                yield from (f"{item}>{label}" for item in above)

    cells = [
        "|".join(dict.fromkeys(items(sentence, cell, frozenset()))) or "_"
        for sentence, cell in zip(treebank.sentence[words].tolist(), deps.gather(words), strict=True)
    ]
    return deps.clone().scatter(words, pl.Series(cells, dtype=deps.dtype)) if cells else deps
