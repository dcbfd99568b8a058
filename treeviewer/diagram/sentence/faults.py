"""Errors in multiword expressions, tags and roles. They count as errors where they are looked at."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.mwes import matched_expressions
from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import Bracket, SentenceView, Status, Tree
from treeviewer.query.syntax import named_in
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.mwes import mwe_source
from treeviewer.scoring.tag_differences import CELLS, wrong_cells
from treeviewer.workspace.evaluation import Evaluation

MWES = "mwe"
ROLES = "role"
_CELLS_OF = {
    "lost.upos": ("upos",),
    "lost.xpos": ("xpos",),
    "lost.ufeats": ("feats",),
    "lost.lemmas": ("lemma",),
    "lost.alltags": ("upos", "xpos", "feats"),
    **{f"{field}.{cell}": (cell,) for field in ("differs", "verdict") for cell in CELLS},
}
# The look and the remark of an expression, by what became of it, in the gold's tree and in the system's.
_BRACKETS = {
    "exact": ((Status.CORRECT, ""), (Status.CORRECT, "")),
    "category": ((Status.MISSED, ""), (Status.LABEL, "")),
    "partial": ((Status.MISSED, " missed"), (Status.HEAD, " false")),
    "missed": ((Status.MISSED, " missed"),) * 2,
    "spurious": ((Status.HEAD, " false"),) * 2,
}


class Expression(Struct, frozen=True):
    rows: list[int]
    category: str
    found: str
    """exact, partial, missed or spurious; or category, where only that is wrong."""


def looked_at(evaluation: Evaluation, query: str = "") -> frozenset[str]:
    """Of MWES, ROLES and the names of CELLS, those that the query or else the files are about."""
    if evaluation.is_alone:
        return frozenset()
    comparison, names = evaluation.comparison, {name.lower() for name in named_in(query)}
    found = {cell for name in names for cell in _CELLS_OF.get(name, ())}
    found |= {cell for cell in CELLS if {f"gold.{cell}", f"system.{cell}"} <= names}
    is_marked = mwe_source(evaluation.gold, comparison.scoring) == "column"
    if any(name.startswith("mwe.") for name in names) or (
        is_marked and "mwe" in comparison.alignment.system.words.columns
    ):
        found.add(MWES)
    if evaluation.compared_roles is not None:
        found.add(ROLES)
    if not found and not comparison.wrong.any():  # A tagger's output.
        found = {cell for cell in CELLS if wrong_cells(comparison, cell).any()}
    return frozenset(found)


def fault_rows(evaluation: Evaluation, query: str = "") -> Mask:
    """The words with such an error; one word for each expression."""
    comparison, rows = evaluation.comparison, np.zeros(len(evaluation.comparison), bool)
    for aspect in looked_at(evaluation, query):
        if aspect == MWES:
            gold, system = _expressions(comparison)
            rows[gold.filter(pl.col("found") != "exact")["row"].to_numpy()] = True
            rows[system.filter(pl.col("found") == "spurious")["row"].to_numpy()] = True
        elif aspect == ROLES:
            rows[evaluation.roles.word_row[~evaluation.roles.right]] = True
        else:
            rows |= wrong_cells(comparison, aspect)
    return rows


def false_mwe_rows(comparison: Comparison) -> Mask:
    """Where only the gold's MWEs are scored, one word of each that the system made up."""
    rows = np.zeros(len(comparison), bool)
    if comparison.scoring.mwe == "only":
        rows[_expressions(comparison)[1].filter(pl.col("found") == "spurious")["row"].to_numpy()] = True
    return rows & ~comparison.scored


def _expressions(comparison: Comparison) -> list[pl.DataFrame]:
    def compute() -> list[pl.DataFrame]:
        matched = everywhere = matched_expressions(comparison)
        if comparison.scoring.mwe == "only":  # A false expression has no scored word then.
            scoring = replace(comparison.scoring, mwe="annotated")
            everywhere = matched_expressions(replace(comparison, scoring=scoring))
        sides = [
            frame.with_columns(pl.col("category", "found").cast(pl.String))
            for frame in (matched.gold, everywhere.system)
        ]
        tagged = pl.concat_str("key", "category", separator="\t")
        return [
            own.with_columns(
                found=pl.when(
                    pl.col("found") == "exact", ~tagged.is_in(other.select(tagged).to_series().implode())
                )
                .then(pl.lit("category"))
                .otherwise("found"),
                sentence=comparison.sentence[own["row"].to_numpy()],
            )
            for own, other in (sides, sides[::-1])
        ]

    result: list[pl.DataFrame] = comparison.results.get(_expressions, compute)
    return result


def expressions_in(comparison: Comparison, sentence: int) -> list[list[Expression]]:
    """The gold's, and the system's."""
    return [
        [
            Expression(rows, "MWE" if category in (None, "_") else category, found)
            for rows, category, found in frame.filter(frame["sentence"] == sentence)[
                ["rows", "category", "found"]
            ].rows()
        ]
        for frame in _expressions(comparison)
    ]


def with_faults(view: SentenceView, evaluation: Evaluation, query: str = "") -> SentenceView:
    """With the expressions and cells that are looked at marked as right or wrong."""
    aspects, trees = looked_at(evaluation, query), list(view.trees)
    if MWES in aspects or (evaluation.comparison.scoring.mwe == "only" and not evaluation.is_alone):
        gold, system = expressions_in(evaluation.comparison, view.sentence)
        trees[:2] = _with_expressions(trees[0], gold, 0), _with_expressions(trees[1], system, 1)
        if gold and not any(arc.status.is_error for arc in trees[1].arcs):  # Then UAS and LAS say nothing.
            found = sum(one.found in ("exact", "category") for one in gold)
            trees[1] = replace(trees[1], scores=f"MWEs found: {found} of {len(gold)}")
    return replace(view, trees=tuple(trees), judged=tuple(cell for cell in CELLS if cell in aspects))


def _with_expressions(tree: Tree, expressions: list[Expression], side: int) -> Tree:
    place = {word.row: index for index, word in enumerate(tree.words)}
    brackets = [bracket for bracket in tree.brackets if bracket.kind != "mwe"]
    for expression in expressions:
        status, remark = _BRACKETS[expression.found][side]
        if members := tuple(place[row] for row in expression.rows if row in place):
            brackets.append(Bracket(members, expression.category + remark, "mwe", status))
    return replace(tree, brackets=tuple(brackets))
