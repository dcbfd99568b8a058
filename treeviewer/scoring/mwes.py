"""Multiword expressions: sets of words, from a treebank's marks or from its relations."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, gather, holds, per_value, take
from treeviewer.base.lazy import lazy
from treeviewer.scoring.labels import MWE_SUFFIX, cased
from treeviewer.scoring.options import DEFAULT_MWE_RELATIONS, Scoring
from treeviewer.treebank.shape import Forest
from treeviewer.treebank.treebank import Treebank


class Mwes(Struct, frozen=True, eq=False, dict=True):
    treebank: Treebank
    members: pl.DataFrame
    """mwe (a number), word and category; sorted by mwe and word. MWEs may overlap or have one word."""

    @lazy
    def unit(self) -> Ints:
        """Each word's MWE by its first word, or -1. Overlapping MWEs are merged, one-word ones dropped."""
        members = self.members.filter(pl.len().over("mwe") > 1)
        first = members.select(pl.col("word").min().over("mwe")).to_series().to_numpy()
        words = members["word"].to_numpy()
        unit = np.full(len(self.treebank), -1, np.int32)
        unit[words] = first
        if np.count_nonzero(unit >= 0) < len(words):
            import networkx as nx

            shared = members.filter(pl.col("word").is_duplicated().any().over("mwe"))
            links = shared.select(pl.col("word").min().over("mwe").alias("first"), "word").iter_rows()
            for component in nx.connected_components(nx.Graph(list(links))):
                unit[list(component)] = min(component)
        return unit

    @lazy
    def top(self) -> Ints:
        """For each word of an MWE its shallowest member, the leftmost on a tie; -1 for other words."""
        words = np.flatnonzero(self.unit >= 0)
        hangs_inside = take(self.unit, self.treebank.parent[words], -1) == self.unit[words]
        # Where a cycle or an unusable head leaves no depth, a member that hangs outside is on top.
        rank = 20_000 + hangs_inside
        # Depths are slow to find, and matter only where two members of an MWE hang outside it.
        if np.bincount(self.unit[words[~hangs_inside]]).max(initial=0) > 1:
            depth = self.treebank.forest.depth[words]
            rank = np.where(depth > 0, depth, rank)
        ranked = words[np.lexsort((words, rank))[::-1]]
        top = np.full(len(self.unit), -1, np.int32)
        top[self.unit[ranked]] = ranked
        return take(top, self.unit, -1)

    @lazy
    def inside(self) -> Mask:
        """The words whose arc is inside an MWE: every member but the top."""
        result: Mask = (self.top >= 0) & (self.top != np.arange(len(self.top)))
        return result

    @lazy
    def category(self) -> pl.Series:
        """Each word's MWE category, where it is in one."""
        rows = np.full(len(self.treebank), -1, np.int32)
        rows[self.members["word"].to_numpy()[::-1]] = np.arange(self.members.height)[::-1]
        return gather(self.members["category"], rows)


def mwe_source(gold: Treebank, scoring: Scoring) -> str | None:
    """What makes an MWE, as the signature says it; None for the default relations."""
    if scoring.mwe_relations:
        return ",".join(scoring.mwe_relations)
    return "column" if "mwe" in gold.words.columns else None


def what_makes_mwes(gold: Treebank, scoring: Scoring) -> str:
    """One sentence that says what counts as an MWE in this gold."""
    if mwe_source(gold, scoring) == "column":
        return "MWEs are those that the gold marks."
    names = scoring.mwe_relations or DEFAULT_MWE_RELATIONS
    used = [name for name in names if joins(gold, [name], scoring).any()]
    return f"MWEs are joined by {' or '.join(used)}." if used else "The gold has no MWEs."


def find_mwes(treebank: Treebank, gold: Treebank, scoring: Scoring) -> Mwes:
    """The gold file decides the source. A system file without marks has only its relations to go by."""
    if mwe_source(gold, scoring) == "column" and "mwe" in treebank.words.columns:
        return Mwes(treebank, _from_marks(treebank))
    return Mwes(treebank, _from_relations(treebank, scoring))


def where_annotated(mwes: Mwes, alignment: Alignment, scoring: Scoring) -> Mwes:
    """A system's MWEs, without those that lie wholly on words that the gold marks `_`, not annotated."""
    gold = alignment.gold
    if mwe_source(gold, scoring) != "column":
        return mwes
    annotated = holds(gold.words["mwe"], VALUE != "_")
    if annotated.all():
        return mwes
    words = mwes.members["word"].to_numpy()
    partner = alignment.gold_partner[words]
    by_sentence = take(gold.per_sentence(annotated) > 0, alignment.home[words], True)
    judged = pl.Series("judged", np.where(partner >= 0, annotated[partner], by_sentence))
    members = mwes.members.with_columns(judged).filter(pl.col("judged").any().over("mwe"))
    return Mwes(mwes.treebank, members.drop("judged"))


def joins(treebank: Treebank, names: Sequence[str], scoring: Scoring) -> Mask:
    """The words attached by one of these relations. `*` is any text; a colon asks for the whole label."""
    names = [name.lower() for name in names] if scoring.ignore_case else names
    patterns = [
        ".*".join(map(pl.escape_regex, re.split(r"\*+", n))) + ("" if ":" in n else "(:.*)?") for n in names
    ]
    return holds(treebank.words["deprel"], cased(scoring).str.contains(f"^({'|'.join(patterns)})$")) & (
        treebank.parent >= 0
    )


def _from_relations(treebank: Treebank, scoring: Scoring) -> pl.DataFrame:
    joined = joins(treebank, scoring.mwe_relations or DEFAULT_MWE_RELATIONS, scoring)
    inner = np.flatnonzero(joined)
    topmost = Forest(np.where(joined, treebank.parent, -1)).topmost[inner]
    pairs = pl.DataFrame(
        {"mwe": topmost, "word": inner, "relation": treebank.relation.gather(inner).cast(pl.String)}
    )
    pairs = pairs.cast({"mwe": pl.Int32, "word": pl.Int32})
    tops = pairs.unique("mwe", keep="first").with_columns(word="mwe")
    # The part of speech of the whole, where the top word states it; else the relation.
    stated = per_value(
        treebank.words["feats"].gather(tops["word"]),
        VALUE.str.extract(r"(?:^|\|)(?:mwehead|ExtPos)=([^|+]+)"),
    )
    categories = tops.select("mwe", category=pl.lit(stated).fill_null(pl.col("relation")))
    members = pl.concat([pairs, tops]).select("mwe", "word").unique()
    return members.join(categories, on="mwe").sort("mwe", "word")


def _from_marks(treebank: Treebank) -> pl.DataFrame:
    words = np.flatnonzero(holds(treebank.words["mwe"], VALUE.str.contains(r"^\d")))
    marks = treebank.words["mwe"].gather(words).cast(pl.String).str.split(";")
    return (
        pl.DataFrame({"word": words, "sentence": treebank.sentence[words], "mark": marks})
        .explode("mark")
        .with_columns(
            number=pl.col("mark").str.extract(r"^(\d+)"), category=pl.col("mark").str.extract(":(.+)")
        )
        .drop_nulls("number")
        .select(
            mwe=pl.struct("sentence", "number").rank("dense").cast(pl.Int32),
            word=pl.col("word").cast(pl.Int32),
            category=pl.col("category").drop_nulls().first().over("sentence", "number").fill_null("_"),
        )
        .unique(["mwe", "word"])
        .sort("mwe", "word")
    )


def rewrite(mwes: Mwes, scoring: Scoring) -> Treebank:
    """The trees as --mwe flattened, structured or labeled scores them."""
    treebank, unit, top = mwes.treebank, mwes.unit, mwes.top
    flat = unit >= 0
    if scoring.mwe != "flattened":
        joined = joins(treebank, DEFAULT_MWE_RELATIONS, scoring) & (take(unit, treebank.parent, -1) == unit)
        flat &= ~np.isin(unit, unit[mwes.inside & ~joined])
    words = np.arange(len(treebank), dtype=np.int32)
    is_first = unit == words
    source = np.where(flat & is_first, top, words)
    parent = treebank.parent[source]
    parent = np.where(take(flat, parent, False), take(unit, parent, -1), parent)
    parent = np.where(flat & ~is_first, unit, parent)
    label = pl.when(pl.Series(flat & ~is_first)).then(pl.lit("mwe")).otherwise(VALUE)
    if scoring.mwe == "labeled":
        inner = ~flat & (unit >= 0) & (take(unit, treebank.parent, -1) == unit)
        label = (
            pl.when(pl.Series(inner)).then(VALUE.str.replace("^[^:]*", "${0}" + MWE_SUFFIX)).otherwise(label)
        )
    labels = treebank.words["deprel"].gather(source).cast(pl.String).to_frame("value")
    return treebank.with_arcs(parent, labels.select(label.cast(dictionary("deprel"))).to_series())
