"""One named cause for each wrong gold word."""

from collections.abc import Callable

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, holds, named, per_value, take
from treeviewer.base.lazy import lazy
from treeviewer.query.fields import Field
from treeviewer.query.word_table import WordTable
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.treebank.shape import NO_HEAD, ROOT

# Labels of UD 1 and 2, SUD, Stanford and ClearNLP. A whole label is looked up before its cut one.
_CLASSES = {
    "punctuation": "punct p",
    "coordination": "conj cc preconj",
    "pp": "nmod obl prep pobj pcomp agent udep comp:obl",
    "clause": "advcl acl ccomp csubj xcomp parataxis list relcl rcmod vmod partmod infmod purpcl csubjpass",
    "argument": "nsubj obj iobj expl dobj nsubjpass attr dative acomp oprd subj comp",
    "np": "det amod compound nummod appos clf nmod:poss nmod:desc nn num number poss predet quantmod",
    "function": "case mark aux cop compound:prt auxpass prt possessive complm comp:aux",
    "adverbial": "advmod neg discourse vocative npadvmod tmod intj obl:tmod obl:npmod obl:unmarked mod",
}
_CLASS_OF = {label: name for name, labels in _CLASSES.items() for label in labels.split()}
_OTHER_KNOWN = [
    "root",
    "flat",
    "fixed",
    "mwe",
    "name",
    "dep",
    "unk",
    "goeswith",
    "orphan",
    "dislocated",
    "reparandum",
]
_KNOWN_SHARE = 0.8


def knows_labels(comparison: Comparison) -> bool:
    """Whether the gold's scheme is one whose labels the rules can read."""
    plain = VALUE.str.to_lowercase().str.replace("[:+@].*", "")
    labels = comparison.gold.annotated.words["deprel"]
    return bool(holds(labels, plain.is_in([*_CLASS_OF, *_OTHER_KNOWN])).mean() >= _KNOWN_SHARE)


class _WrongWords:
    """The tests that the rules of causes use, computed for the wrong gold words only, scored or not."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.rows: Ints = np.flatnonzero(comparison.in_gold & ~comparison.right)
        self.gold_head: Ints = comparison.gold_head[self.rows]
        self.system_head: Ints = comparison.system_head[self.rows]
        self.wrong_head: Mask = ~comparison.right_head[self.rows]

    @lazy
    def _known_scheme(self) -> bool:
        return knows_labels(self.comparison)

    @lazy
    def _classes(self) -> Ints:
        """Each word's place in _CLASSES by its gold label, or -1."""
        whole = VALUE.str.to_lowercase().str.replace("@.*", "")  # SUD adds its deep relation so.
        places = {label: list(_CLASSES).index(name) for label, name in _CLASS_OF.items()}
        place = whole.replace_strict(
            places, default=whole.str.replace("[:+@].*", "").replace_strict(places, default=-1)
        )
        return per_value(
            self.comparison.gold.trees.words["deprel"].gather(self.rows), place.cast(pl.Int8)
        ).to_numpy()

    def labelled(self, name: str) -> Mask:
        result: Mask = (self._classes == list(_CLASSES).index(name)) & self._known_scheme
        return result

    def made_conjunct(self) -> Mask:
        """A false `cc` is no such sign: it is mostly a function word with a wrong tag."""
        system = self.comparison.system
        labels = system.trees.relation.gather(np.maximum(system.word[self.rows], 0))
        return holds(labels, VALUE.str.to_lowercase() == "conj") & self._known_scheme

    def unparsed(self) -> Mask:
        result: Mask = self.comparison.missing[self.rows] | (
            self.comparison.aligned[self.rows] & (self.system_head == NO_HEAD)
        )
        return result | take(self.comparison.missing, self.gold_head, False)

    def head_unaligned(self) -> Mask:
        aligned = self.comparison.aligned
        return self.wrong_head & ~(
            take(aligned, self.gold_head, True) & take(aligned, self.system_head, True)
        )

    def split(self) -> Mask:
        comparison = self.comparison
        system_sentence = comparison.system.rows(comparison.system.trees.sentence, -1)
        cut = (self.gold_head >= 0) & (
            take(system_sentence, self.gold_head, -1) != system_sentence[self.rows]
        )
        joined = (self.system_head >= 0) & (
            take(comparison.sentence, self.system_head, -1) != comparison.sentence[self.rows]
        )
        result: Mask = self.wrong_head & (cut | joined)
        return result

    def punctuation(self) -> Mask:
        tagged = holds(self.comparison.gold.trees.words["upos"].gather(self.rows), VALUE == "PUNCT")
        return tagged | self.labelled("punctuation")

    def in_mwe(self) -> Mask:
        result = np.zeros(len(self.rows), bool)
        for side in (self.comparison.gold, self.comparison.system):
            unit = side.rows(side.mwes.unit, -1)
            expected, found = take(unit, self.gold_head, -1), take(unit, self.system_head, -1)
            result |= side.rows(side.mwes.inside, False)[self.rows]
            result |= self.wrong_head & (found >= 0) & ((found == expected) | (found == unit[self.rows]))
        return result

    def reversed(self) -> Mask:
        comparison = self.comparison
        result: Mask = take(comparison.gold_head, self.system_head, NO_HEAD) == self.rows
        result |= take(comparison.system_head, self.gold_head, NO_HEAD) == self.rows
        return result


class Cause(Struct, frozen=True):
    name: str
    title: str
    rule: str
    applies: Callable[[_WrongWords], Mask]


def _by_gold_label(name: str, title: str) -> Cause:
    rule = "The gold label is " + ", ".join(_CLASSES[name].split())
    return Cause(name, title, rule, lambda e: e.labelled(name))


# The first rule that applies names the cause.
CAUSES = (
    Cause(
        "unparsed",
        "No analysis",
        "The system lacks the word or its gold head, or gave no usable head",
        _WrongWords.unparsed,
    ),
    Cause(
        "tokenisation",
        "Tokenisation",
        "The word is unaligned, or its head is wrong and one of the two heads is unaligned",
        lambda e: ~e.comparison.aligned[e.rows] | e.head_unaligned(),
    ),
    Cause(
        "split",
        "Sentence split",
        "One file has a sentence boundary between the word and its head in the other file",
        _WrongWords.split,
    ),
    Cause(
        "punctuation",
        "Punctuation",
        "The gold tag is PUNCT, or the gold label is punct or p",
        _WrongWords.punctuation,
    ),
    Cause(
        "mwe",
        "Multiword expression",
        "The arc is inside an MWE in either tree, or goes to the wrong member",
        _WrongWords.in_mwe,
    ),
    Cause("label", "Label only", "The head is correct", lambda e: ~e.wrong_head),
    Cause(
        "root",
        "Choice of root",
        "The word is a root in one tree",
        lambda e: (e.gold_head == ROOT) | (e.system_head == ROOT),
    ),
    Cause(
        "reversed",
        "Head and dependent reversed",
        "The word's head in one tree is its dependent in the other",
        _WrongWords.reversed,
    ),
    Cause(
        "coordination",
        "Coordination",
        "The gold label is conj, cc or preconj, or the system made the word a conjunct",
        lambda e: e.labelled("coordination") | e.made_conjunct(),
    ),
    _by_gold_label("pp", "Prepositional or nominal attachment"),
    _by_gold_label("clause", "Clause attachment"),
    _by_gold_label("argument", "Argument attachment"),
    _by_gold_label("np", "Inside a noun phrase"),
    _by_gold_label("function", "Function word"),
    _by_gold_label("adverbial", "Adverbial"),
    Cause("other", "Other", "None of the above", lambda e: np.ones(len(e.rows), bool)),
)
CAUSE_NAMES = tuple(cause.name for cause in CAUSES)
CAUSE_TITLES = {cause.name: cause.title for cause in CAUSES}


@cache.per_comparison
def causes(comparison: Comparison) -> Ints:
    """Each row's place in CAUSES; -1 for all but the wrong gold words."""
    found = cache.memoized(comparison, _find, cache.arcs_and_mwes, lambda: _find(comparison))
    result: Ints = (found + 1) * comparison.scored - 1
    return result


def _find(comparison: Comparison) -> Ints:
    evidence = _WrongWords(comparison)
    result = np.full(len(comparison), -1, np.int8)
    result[evidence.rows] = np.argmax([cause.applies(evidence) for cause in CAUSES], axis=0)
    return result


CAUSE_FIELDS: list[Field[WordTable]] = [
    Field(
        "cause",
        "Why a gold word is wrong",
        lambda table, _: named(causes(table.comparison), CAUSE_NAMES),
        values=CAUSE_NAMES,
        uses_system=True,
    ),
]
