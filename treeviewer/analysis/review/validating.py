"""Checking a treebank against the rules of UD, as it is or as corrections would make it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import starmap
from typing import Any

import polars as pl
from msgspec import Struct
from msgspec.structs import asdict

from treeviewer.analysis.review.tree import CheckedTree, TreeWord
from treeviewer.analysis.review.ud_rules import FEATURE, UD_RULES, Rule
from treeviewer.analysis.terms import TAGS
from treeviewer.base import progress
from treeviewer.base.columns import VALUE, holds
from treeviewer.scoring.labels import UD_RELATIONS
from treeviewer.treebank.treebank import Treebank

_UD_SHARE = 0.9
_OF_OTHER_SCHEMES = ["dobj", "nsubjpass", "auxpass", "pobj", "comp", "subj"]
"""UD 1, Stanford dependencies and SUD share many labels with UD 2, but not its rules."""


class Breach(Struct, frozen=True, order=True):
    word: int
    """Counted through the file."""
    rule: int
    """A place in UD_RULES."""

    @property
    def statement(self) -> str:
        return UD_RULES[self.rule].statement


def _share(column: pl.Series, test: pl.Expr) -> float:
    return float(holds(column, test).sum()) / max(len(column), 1)


def is_ud(treebank: Treebank) -> bool:
    def labelled(names: list[str]) -> float:
        return _share(treebank.relation, VALUE.str.to_lowercase().is_in(names))

    return labelled(UD_RELATIONS) >= _UD_SHARE and labelled(_OF_OTHER_SCHEMES) < (1 - _UD_SHARE) / 10


def _rules_for(gold: Treebank) -> list[tuple[int, Rule]]:
    """A file without tags, or with tags of its own, is not told so at every word."""
    if not is_ud(gold):
        return []
    feats = gold.words["feats"]
    has = {
        "": True,
        "tags": _share(gold.words["upos"], VALUE.is_in(list(TAGS))) >= _UD_SHARE,
        "features": _share(feats, VALUE.str.contains(f"^{FEATURE}")) > _share(feats, VALUE != "_") / 2,
        "graphs": gold.has_enhanced,
        "empty nodes": gold.empty_nodes.height > 0,
    }
    return [(number, rule) for number, rule in enumerate(UD_RULES) if has[rule.needs]]


class Validator:
    def __init__(self, gold: Treebank) -> None:
        self.gold, self._rules = gold, _rules_for(gold)
        self._by_relations: dict[tuple[str, str], list[tuple[int, Rule]]] = {}
        self._columns = gold.words.with_columns(id=gold.position, rel=gold.relation).select(
            TreeWord.__struct_fields__
        )
        self._empty_nodes: dict[int, dict[str, str]] = defaultdict(dict)
        for sentence, node, deps in gold.empty_nodes["sentence", "id", "deps"].rows():
            self._empty_nodes[sentence][node] = deps

    def tree(self, sentence: int, edits: Mapping[int, Mapping[str, str]]) -> CheckedTree:
        """With new cells, which are given by word and column."""
        span = self.gold.span(sentence)
        words = list(starmap(TreeWord, self._columns.slice(span.start, len(span)).rows()))
        for row in edits.keys() & span:
            cells: dict[str, Any] = asdict(words[row - span.start]) | dict(edits[row])
            cells |= {"head": int(cells["head"]), "rel": cells["deprel"].partition(":")[0]}
            words[row - span.start] = TreeWord(*(cells[name] for name in TreeWord.__struct_fields__))
        return CheckedTree(words, self._empty_nodes.get(sentence, {}))

    def _rules_at(self, rel: str, above: str) -> list[tuple[int, Rule]]:
        if (rel, above) not in self._by_relations:
            self._by_relations[rel, above] = [
                (number, rule)
                for number, rule in self._rules
                if (not rule.labelled or rel in rule.labelled) and (not rule.under or above in rule.under)
            ]
        return self._by_relations[rel, above]

    def breaches(self, sentence: int, edits: Mapping[int, Mapping[str, str]]) -> list[Breach]:
        """In the order of the words, and for each word in the order of the rules."""
        if not self._rules:
            return []
        tree, before = self.tree(sentence, edits), int(self.gold.starts[sentence]) - 1
        return [
            Breach(before + word.id, number)
            for word in tree.words
            for number, rule in self._rules_at(word.rel, tree.head(word).rel)
            if rule.is_broken(tree, word)
        ]

    def all_breaches(self) -> Iterator[Breach]:
        for sentence in progress.track(range(self.gold.sentence_count), "Checking the rules of UD"):
            yield from self.breaches(sentence, {})
