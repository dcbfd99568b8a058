"""Scores of multiword expressions. Words are rows of the comparison, so tokenisation may differ."""

from dataclasses import replace

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import VALUE, holds
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import Lack, lacking
from treeviewer.scoring.mwes import mwe_source

MWE_MEASURES = {
    "Expressions": "A hit is an expression with exactly the gold's words",
    "Tagged": "A hit has the gold's words and its category too",
    "Tokens": "A hit is a shared word, with expressions paired one to one so as to share most",
    "Components": "A hit is a later member of an expression with the correct first member",
}


def expressions(comparison: Comparison, side: str) -> pl.DataFrame:
    """One side's MWEs that have a scored word: rows (in word order), category, and a key for the rows."""
    result: pl.DataFrame = comparison.results.get((expressions, side), lambda: _expressions(comparison, side))
    return result


def _expressions(comparison: Comparison, side: str) -> pl.DataFrame:
    found = all_expressions(comparison, side)
    if found.is_empty():
        return found
    sizes = found["rows"].list.len().to_numpy().astype(np.int64)
    scored = comparison.scored[found["rows"].explode().to_numpy()]
    return found.filter(np.logical_or.reduceat(scored, np.cumsum(sizes) - sizes))


def all_expressions(comparison: Comparison, side: str) -> pl.DataFrame:
    """One side's MWEs, scored or not, so that a filter need not find them again."""
    return cache.memoized(
        comparison, (all_expressions, side), cache.mwe_names, lambda: _all_expressions(comparison, side)
    )


def _all_expressions(comparison: Comparison, side: str) -> pl.DataFrame:
    members = (comparison.gold if side == "gold" else comparison.system).mwes.members
    words = members["word"].to_numpy()
    rows = words if side == "gold" else comparison.system_row[words]
    return (
        members.with_columns(rows=pl.Series(rows, dtype=pl.Int32))
        .group_by("mwe", maintain_order=True)
        .agg("rows", pl.col("category").first())
        .select("rows", "category", key=pl.col("rows").list.sort().cast(pl.List(pl.String)).list.join(" "))
        .unique(["key", "category"], keep="first", maintain_order=True)
    )


def overlaps(gold: pl.DataFrame, system: pl.DataFrame) -> pl.DataFrame:
    """key, key_system and shared, for each gold and system set of words that have some in common."""
    gold_members, system_members = (
        _sets(frame).select("key", "rows").explode("rows") for frame in (gold, system)
    )
    return (
        gold_members.join(system_members, on="rows", suffix="_system")
        .group_by("key", "key_system")
        .len("shared")
    )


def lacking_for_mwes(comparison: Comparison) -> tuple[Lack, ...]:
    """What a file lacks to hold MWEs at all: its marks, or else the labels that make them."""
    gold, system = comparison.gold.annotated, comparison.system.annotated
    if mwe_source(gold, comparison.scoring) != "column":
        return lacking(comparison, ["deprel"])
    if "mwe" in system.words.columns:
        return ()
    # PARSEME marks verbal expressions, which no relation of a parser stands for.
    if gold.format == "cupt" or not holds(system.words["deprel"], VALUE != "_").any():
        return (Lack("system", "mwe"),)
    return ()


def mwe_scores(comparison: Comparison) -> dict[str, Counts]:
    progress.report("Matching multiword expressions")
    scores, lacks = _scores(*_both_sides(comparison)), lacking_for_mwes(comparison)
    return {name: replace(counts, lacking=lacks) for name, counts in scores.items()}


def mwe_category_scores(comparison: Comparison) -> dict[str, dict[str, Counts]]:
    """The same scores, with both sides cut down to the expressions of one category."""
    sides = _both_sides(comparison)
    categories = sorted({category for frame in sides for category in frame["category"].unique()})
    return {
        category: _scores(*(frame.filter(pl.col("category") == category) for frame in sides))
        for category in progress.track(categories, "Matching multiword expressions")
    }


def _both_sides(comparison: Comparison) -> tuple[pl.DataFrame, pl.DataFrame]:
    """An expression in text that the system lacks is in its total too, so that leaving out cannot pay."""
    gold, system = expressions(comparison, "gold"), expressions(comparison, "system")
    lacking = gold.filter(comparison.missing[gold["rows"].list.first().to_numpy()]).with_columns(
        rows=pl.col("rows").list.eval(-1 - pl.element()), key="-" + pl.col("key")
    )
    return gold, pl.concat([system, lacking])


def _sets(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.unique("key", keep="first", maintain_order=True)


def _scores(gold: pl.DataFrame, system: pl.DataFrame) -> dict[str, Counts]:
    gold_sets, system_sets = _sets(gold), _sets(system)
    sizes = (int(frame["rows"].list.len().sum()) for frame in (gold_sets, system_sets))
    return {
        "Expressions": _shared(gold_sets, system_sets, "key"),
        "Tagged": _shared(gold, system, "key", "category"),
        "Tokens": Counts(_best_pairing(overlaps(gold_sets, system_sets)), *sizes),
        "Components": _shared(_components(gold_sets), _components(system_sets), "first", "rows"),
    }


def _shared(gold: pl.DataFrame, system: pl.DataFrame, *columns: str) -> Counts:
    return Counts(gold.join(system, on=columns, how="semi").height, gold.height, system.height)


def _components(frame: pl.DataFrame) -> pl.DataFrame:
    members = frame.select("rows", first=pl.col("rows").list.first()).explode("rows")
    return members.filter(pl.col("rows") != pl.col("first")).unique()


def _best_pairing(pairs: pl.DataFrame) -> int:
    """The most words that can be shared when each expression has at most one partner."""
    # An expression whose partners overlap nothing else simply takes the best of them. That is nearly all.
    settled = 0
    for own, other in (("key", "key_system"), ("key_system", "key")):
        pairs = pairs.with_columns(free=pl.col(other).is_unique()).with_columns(
            pl.col("free").all().over(own)
        )
        settled += int(pairs.filter("free").group_by(own).agg(pl.max("shared"))["shared"].sum())
        pairs = pairs.filter(~pl.col("free"))
    if pairs.is_empty():
        return settled
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    gold_index, system_index = (
        pairs[key].rank("dense").to_numpy().astype(np.int32) - 1 for key in ("key", "key_system")
    )
    # The solver must place every gold expression and takes no weight of 0. So each has a spare partner
    # of weight 1, and the real ones weigh 1 more than they share.
    real = csr_array((pairs["shared"].to_numpy() + 1.0, (gold_index, system_index)))
    weights = hstack([real, eye_array(real.shape[0])], format="csr")
    chosen = min_weight_full_bipartite_matching(weights, maximize=True)
    return settled + round(float((weights[chosen] - 1).sum()))
