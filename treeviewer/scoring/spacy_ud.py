"""Rewriting the trees of spaCy's English models (ClearNLP's scheme) into Universal Dependencies.

The rules raise the object above its preposition and the predicate above its copula, attach all conjuncts to
the first, move conjunctions and punctuation to the phrases that they introduce, and rename the labels.
They follow UD's guidelines for English, and name no words but "be" and "to".
"""

import numpy as np
import polars as pl
from msgspec import Struct, field

from treeviewer.base import progress
from treeviewer.base.columns import VALUE, dictionary, holds
from treeviewer.treebank.treebank import Treebank

_RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
# MaltParser writes ROOT in any scheme.
_TELLING = sorted(set(_RENAMED) - {"ROOT"})
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET"}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re", "’m", "’s", "’re"}
_CORE = {
    "nsubj",
    "nsubj:pass",
    "csubj",
    "obj",
    "iobj",
    "xcomp",
    "aux",
    "aux:pass",
    "cop",
    "case",
    "det",
    "mark",
    "cc",
}


class _Word(Struct, eq=False):
    row: int
    lemma: str
    tag: str
    label: str
    head: "_Word | None" = None
    children: "list[_Word]" = field(default_factory=list)

    def attach(self, head: "_Word | None", label: str | None = None) -> None:
        if self.head:
            self.head.children.remove(self)
        if head:
            head.children.append(self)
        self.head, self.label = head, label or self.label

    def child(self, *labels: str) -> "_Word | None":
        """The last one with the first of these labels that any has."""
        for label in labels:
            if found := [child for child in self.children if child.label == label]:
                return max(found, key=lambda child: child.row)
        return None

    def give_way(self, child: "_Word", label: str) -> None:
        """A dependent takes this word's place and its other dependents, and has it under this label."""
        child.attach(self.head, self.label)
        for other in list(self.children):
            other.attach(child)
        self.attach(child, label)


def uses_spacy_labels(treebank: Treebank) -> bool:
    return bool(holds(treebank.words["deprel"], VALUE.is_in(_TELLING)).any())


def spacy_to_ud(treebank: Treebank) -> Treebank:
    """A sentence with a cycle or an unusable head only has its labels renamed."""
    lemma = (
        pl.when(pl.col("lemma") == "_")
        .then(pl.col("form").cast(pl.String))
        .otherwise(pl.col("lemma").cast(pl.String))
    )
    cells = treebank.words.select(lemma.str.to_lowercase(), "upos", "deprel")
    parents = treebank.parent.copy()
    labels: list[str] = []
    for sentence in progress.track(range(treebank.sentence_count), "Converting to UD"):
        span = treebank.span(sentence)
        words = [
            _Word(row, *cell)
            for row, cell in zip(span, cells.slice(span.start, len(span)).rows(), strict=True)
        ]
        if treebank.sound[sentence]:
            for word, parent in zip(words, parents[span.start : span.stop].tolist(), strict=True):
                word.attach(words[parent - span.start] if parent >= 0 else None)
            _rewrite(
                words, np.argsort(-treebank.forest.depth[span.start : span.stop], kind="stable").tolist()
            )
            parents[span.start : span.stop] = [word.head.row if word.head else -1 for word in words]
        labels += [_RENAMED.get(word.label, word.label) for word in words]
    return treebank.with_arcs(parents, pl.Series(labels, dtype=dictionary("deprel")))


def _rewrite(words: list[_Word], deepest_first: list[int]) -> None:
    for word in words:
        _conjunct(word)
        _relabel(word)
    for at in deepest_first:
        _preposition(words[at])
        _copula(words[at])
    for word in words:
        word.label = _RENAMED.get(word.label, word.label)
    for word in words:
        _introduce_conjunct(word)
    for word in words:
        _punctuation(word)


def _conjunct(word: _Word) -> None:
    """spaCy chains the conjuncts, and UD has them all on the first."""
    if word.label in ("conj", "cc", "punct") and word.head and word.head.label == "conj" and word.head.head:
        later = word.head.child("conj")
        if word.label == "conj" or (later and word.head.row < word.row < later.row):
            word.attach(word.head.head)


def _relabel(word: _Word) -> None:
    head = word.head
    if head is None:
        return
    if word.label == "aux" and word.lemma == "to":
        word.label = "mark"
    elif word.label == "attr" and head.child("expl"):
        word.label = "nsubj"
    elif word.label in ("nmod", "quantmod") and word.tag == "SYM" and head.tag == "NUM":
        head.give_way(word, "nummod")  # A currency sign is the head of its amount.
    elif word.label == "nmod":
        word.label = {"ADJ": "amod", "NUM": "nummod"}.get(word.tag, "compound")
    elif word.label == "npadvmod" and head.tag in _NOMINAL:
        word.label = "nmod:unmarked"


def _preposition(word: _Word) -> None:
    """In "out of town", the inner preposition has given way already, and left an oblique."""
    inner = word.child("pobj", "pcomp") or (
        word.child("obl") if word.label == "prep" and word.tag == "ADP" else None
    )
    if inner is None:
        return
    is_clause = inner.label == "pcomp" and not inner.child("case")
    of_noun = word.head is not None and word.head.tag in _NOMINAL
    if word.label in ("prep", "dative", "advmod"):
        word.label = ("acl" if of_noun else "advcl") if is_clause else "nmod" if of_noun else "obl"
    word.give_way(inner, "mark" if is_clause else "case")


def _copula(word: _Word) -> None:
    if word.lemma not in _BE or word.child("expl"):
        return
    after = [child for child in word.children if child.label == "obl" and child.row > word.row]
    if predicate := word.child("acomp", "attr") or min(after, key=lambda child: child.row, default=None):
        word.give_way(predicate, "cop")


def _introduce_conjunct(word: _Word) -> None:
    if word.label == "cc" and word.head:
        later = (child for child in word.head.children if child.label == "conj" and child.row > word.row)
        word.attach(min(later, key=lambda child: child.row, default=word.head))


def _punctuation(word: _Word) -> None:
    """A mark goes with the phrase that it sets off, which is the one on its side away from their head."""
    head = word.head
    if word.label != "punct" or head is None:
        return
    others = [child for child in head.children if child.label != "punct"]
    if word.row < head.row:
        beside = max((one for one in others if one.row < word.row), key=lambda one: one.row, default=None)
    else:
        beside = min((one for one in others if one.row > word.row), key=lambda one: one.row, default=None)
    if beside and beside.label not in _CORE:
        word.attach(beside)
