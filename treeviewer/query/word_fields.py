"""The fields of a word in one tree. Each is offered on both sides, and for neighbours."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, dictionary, gather, holds, named, optional, per_value, take
from treeviewer.base.records import replace
from treeviewer.query.fields import Field, flag
from treeviewer.query.syntax import named_in
from treeviewer.scoring.comparison import Side
from treeviewer.scoring.labels import compared_labels
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.treebank.treebank import Treebank

NEIGHBOURS = {
    "": "",
    "head.": "Of its head: ",
    "prev.": "Of the word before: ",
    "next.": "Of the word after: ",
}
DIRECTIONS = ("left", "right", "root")
MWE_ROLES = ("top", "inside", "none")


def bins(*lowest: int) -> tuple[str, ...]:
    """Names for the ranges that start at these numbers."""
    closed = (str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in pairwise(lowest))
    return (*closed, f"{lowest[-1]}+")


def binned(values: Ints, lowest: tuple[int, ...], names: tuple[str, ...] | None = None) -> pl.Series:
    """Each value's range; missing below the first."""
    ranges = (np.searchsorted(lowest, np.arange(-1, lowest[-1] + 1), "right") - 1).astype(np.int8)
    return named(ranges.take(values + 1, mode="clip"), names or bins(*lowest))


def _column(name: str, help: str) -> Field[Side]:
    return Field(name, help, lambda side, _: side.trees.words[name])


def attribute_names(treebank: Treebank, column: str) -> Iterable[str]:
    cells = treebank.words[column].unique().cast(pl.String).head(20_000)
    return cells.str.split("|").explode().str.extract("^([^=]+)=").drop_nulls().unique().sort()


def _attribute(column: str, help: str) -> Field[Side]:
    def compute(side: Side, name: str) -> pl.Series:
        value = VALUE.str.extract(rf"(?:^|\|){pl.escape_regex(name)}=([^|]*)")
        return per_value(side.trees.words[column], value.cast(dictionary("attribute")))

    def names(side: Side) -> Iterable[str]:
        return attribute_names(side.trees, column)

    is_misc = column == "misc"
    return Field(
        f"{column}.NAME", help, compute, may_be_numeric=is_misc, several_values=not is_misc, arguments=names
    )


def _number(name: str, help: str, compute: Callable[[Side], Ints]) -> Field[Side]:
    """`compute` gives a negative number where there is none."""

    def column(side: Side, _: str) -> pl.Series:
        values = compute(side)
        return optional(values, values >= 0)

    return Field(name, help, column, numeric=True)


def _ranges(
    name: str, help: str, compute: Callable[[Side], Ints], lowest: tuple[int, ...], root: bool = False
) -> Field[Side]:
    names = ("root", *bins(*lowest)[1:]) if root else bins(*lowest)
    return Field(name, help, lambda side, _: binned(compute(side), lowest, names), values=names)


def _distance(side: Side) -> Ints:
    """The arc's length, with 0 for a root."""
    parent = side.trees.parent
    distance: Ints = np.abs(parent - np.arange(len(parent), dtype=np.int32))
    distance[(parent == NO_HEAD) | (distance == 0)] = -1
    distance[parent == ROOT] = 0
    return distance


def _length(side: Side) -> Ints:
    return np.where(side.trees.parent == ROOT, -1, _distance(side))


def directions(trees: Treebank) -> pl.Series:
    parent, word = trees.parent, np.arange(len(trees), dtype=np.int32)
    cases = [parent == ROOT, (parent == NO_HEAD) | (parent == word), parent < word]
    return named(np.select(cases, [2, -1, 0], 1), DIRECTIONS)


def lowered(trees: Treebank) -> pl.Series:
    return per_value(trees.words["form"], VALUE.str.to_lowercase().cast(dictionary("lowered")))


def markers(trees: Treebank) -> pl.Series:
    """For each word its first case, mark or cc dependent, in lower case."""
    marks = np.flatnonzero(holds(trees.relation, VALUE.is_in(["case", "mark", "cc"])) & (trees.parent >= 0))
    heads, first = np.unique(trees.parent[marks], return_index=True)
    marker = np.full(len(trees), -1, np.int32)
    marker[heads] = marks[first]
    return gather(lowered(trees), marker)


def _siblings(side: Side) -> Ints:
    trees = side.trees
    roots = trees.per_sentence(trees.parent == ROOT)[trees.sentence]
    return np.where(trees.parent == ROOT, roots, take(trees.forest.children, trees.parent, 0)) - 1


def _frame(side: Side, _: str) -> pl.Series:
    words = pl.DataFrame({"head": side.trees.parent, "label": side.label.cast(pl.String)}).with_row_index(
        "word"
    )
    own = words.select("word", head=pl.col("word").cast(pl.Int32), label=pl.format("*{}*", "label"))
    members = pl.concat([words.filter(pl.col("head") >= 0), own]).sort("head", "word")
    frames = members.group_by("head", maintain_order=True).agg(pl.col("label").str.join(" "))
    return frames["label"].cast(dictionary("frame"))


def _mwe(side: Side, _: str) -> pl.Series:
    return named(side.mwes.inside + np.int8(2) * (side.mwes.top < 0), MWE_ROLES)


def _deprel(side: Side, _: str) -> pl.Series:
    return compared_labels(side.trees.words["deprel"], replace(side.scoring, labels="full"))


def _depth(side: Side) -> Ints:
    return side.trees.forest.depth


def _degree(side: Side) -> Ints:
    return side.trees.forest.degree


def _before_empty_nodes(trees: Treebank) -> Ints:
    """The word that each empty node follows; the first of its sentence, if it follows none."""
    nodes = trees.empty_nodes
    sentence = nodes["sentence"].to_numpy()
    after = nodes["id"].str.extract(r"^(\d+)").cast(pl.Int64).to_numpy()
    words: Ints = trees.starts[sentence] + np.clip(after, 1, trees.lengths[sentence]) - 1
    return words


def _empty_nodes(side: Side) -> Ints:
    return np.bincount(_before_empty_nodes(side.annotated), minlength=len(side.annotated))


def _of_empty_nodes(column: str, help: str) -> Field[Side]:
    def compute(side: Side, _: str) -> pl.Series:
        trees = side.annotated
        nodes = pl.DataFrame({"word": _before_empty_nodes(trees), "value": trees.empty_nodes[column]})
        joined = nodes.group_by("word").agg(pl.col("value").cast(pl.String).str.join(" "))
        slots = np.full(len(trees), -1, np.int32)
        slots[joined["word"].to_numpy()] = np.arange(joined.height)
        return gather(joined["value"].cast(dictionary("attribute")), slots)

    return Field(f"empty_{column}", help, compute)


WORD_FIELDS: list[Field[Side]] = [
    _column("form", "The word as written"),
    Field("lower", "The word in lower case", lambda side, _: lowered(side.trees)),
    _column("lemma", "The lemma"),
    _column("upos", "The universal tag"),
    _column("xpos", "The treebank-specific tag"),
    _column("feats", "All features, as written"),
    _column("deps", "The enhanced dependencies"),
    _attribute("feats", "One feature, such as feats.Case"),
    _attribute("misc", "One MISC item, such as misc.SpaceAfter"),
    Field(
        "rel",
        "The relation as scored; a value with a colon compares the full label",
        lambda side, _: side.label,
        instead=lambda value: "deprel" if ":" in value else None,
    ),
    Field("deprel", "The full label, with its subtype", _deprel),
    Field(
        "relation",
        "The label, where obl also matches obl:tmod. Without a side, it searches both trees",
        _deprel,
        with_subtypes=True,
    ),
    _number("head", "The head's ID; 0 for a root", lambda side: side.trees.words["head"].to_numpy()),
    replace(
        _number("length", "The arc length in words; length=root finds roots", _length),
        instead=lambda value: "direction" if value == "root" else None,
    ),
    Field(
        "direction",
        "The head's direction: left, right or root",
        lambda side, _: directions(side.trees),
        values=DIRECTIONS,
    ),
    _number("depth", "The depth; 1 for a root", _depth),
    _number("siblings", "The number of siblings", _siblings),
    _number("children", "The number of dependents", lambda side: side.trees.forest.children),
    _number("degree", "The degree of non-projectivity; 0 is projective", _degree),
    _number("position", "The word's ID", lambda side: side.trees.position),
    _number(
        "position_from_end",
        "The position from the sentence's end, from 1",
        lambda side: side.trees.lengths[side.trees.sentence] - side.trees.position + 1,
    ),
    Field("frame", "The labels of the word and its dependents: det *obj* nmod", _frame),
    Field(
        "marker", "The first case, mark or cc dependent, in lower case", lambda side, _: markers(side.trees)
    ),
    Field("mwe", "The place in an MWE: top, inside or none", _mwe, values=MWE_ROLES),
    Field("mwe_category", "The category of the word's MWE", lambda side, _: side.mwes.category),
    flag("mwt", "Whether the word is in a multiword token", lambda side: side.annotated.multiword_token >= 0),
    _number("empty_nodes", "The number of empty nodes directly after the word", _empty_nodes),
    _of_empty_nodes("form", "The empty nodes' forms"),
    _of_empty_nodes("lemma", "The empty nodes' lemmas"),
    _of_empty_nodes("upos", "The empty nodes' tags"),
    _of_empty_nodes("deps", "The empty nodes' enhanced dependencies"),
    _ranges("length_bin", "Arc length as root, 1, 2, 3-6, 7+", _distance, (0, 1, 2, 3, 7), root=True),
    _ranges("distance", "Arc length as root, or 1 to 15+", _distance, tuple(range(16)), root=True),
    _ranges("depth_bin", "Depth, from 1 to 10+", _depth, tuple(range(1, 11))),
    _ranges("siblings_bin", "Siblings, from 0 to 10+", _siblings, tuple(range(11))),
    _ranges("degree_bin", "Degree, from 0 to 3+", _degree, tuple(range(4))),
]


def is_about_empty_nodes(query: str) -> bool:
    return any(name.rpartition(".")[2].startswith("empty_") for name in named_in(query))


def neighbours(trees: Treebank, which: str) -> Ints:
    """Each word's head, or the word before or after it; negative where there is none."""
    if which == "head.":
        return trees.parent
    words = np.arange(len(trees), dtype=np.int32)
    if which == "prev.":
        return np.where(trees.position > 1, words - 1, -1)
    return np.where(trees.position < trees.lengths[trees.sentence], words + 1, -1)


def by_row(entry: Field[Side], side: Side, which: str, argument: str) -> pl.Series:
    column = entry.compute(side, argument)
    if which:
        return gather(column, side.rows(neighbours(side.trees, which), -1))
    return column if side.is_in_order else gather(column, side.word)
