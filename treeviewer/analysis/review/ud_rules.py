"""The rules of UD 2 that hold in every language. Each is a query for the words that break it."""

import numpy as np
from msgspec import Struct

from treeviewer.alignment.build import align
from treeviewer.analysis.terms import TAGS
from treeviewer.base.columns import VALUE, Ints, holds
from treeviewer.comparison.comparison import Comparison
from treeviewer.comparison.labels import UD_RELATIONS
from treeviewer.comparison.scoring import Scoring
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable
from treeviewer.treebank.treebank import Treebank

_UD_SHARE = 0.9
_OF_OTHER_SCHEMES = ["dobj", "nsubjpass", "auxpass", "pobj", "comp", "subj"]
"""UD 1, Stanford dependencies and SUD share many labels with UD 2, but not its rules."""
_NO_EXPRESSION = "not gold.child(rel=fixed,goeswith) not has(gold.feats.ExtPos)"
_OF_ANY_WORD = "conj,fixed,goeswith,punct,reparandum"


class Rule(Struct, frozen=True):
    statement: str
    query: str


def _never_tagged(relation: str, tags: str) -> Rule:
    *some, last = tags.split()
    return Rule(
        f"{relation} is not for a word tagged {', '.join(some)} or {last}",
        f"gold.rel={relation} gold.upos={','.join(tags.split())} {_NO_EXPRESSION}",
    )


def _only_tagged(relation: str, tags: str) -> Rule:
    """Tags that are not UD's break no rule."""
    *some, last = tags.split()
    allowed = f"{', '.join(some)} or {last}" if some else last
    others = ",".join(tag for tag in TAGS if tag not in tags.split())
    return Rule(
        f"{relation} is for a word tagged {allowed}",
        f"gold.rel={relation} gold.upos={others} {_NO_EXPRESSION}",
    )


UD_RULES = [
    Rule("the label is one of the universal relations", f"gold.rel!={','.join(UD_RELATIONS)},_"),
    Rule(
        "the top word, and no other, is labelled root",
        "(gold.head=0 gold.rel!=root,_) or (gold.head>0 gold.rel=root)",
    ),
    Rule(
        "a word has one subject at most",
        "gold.rel=nsubj,csubj gold.rel!=nsubj:outer,csubj:outer "
        "gold.sibling(rel=nsubj,csubj rel!=nsubj:outer,csubj:outer)",
    ),
    Rule("a word has one object at most", "gold.rel=obj gold.sibling(rel=obj)"),
    Rule(
        "appos, conj, fixed, flat and goeswith follow their head",
        "gold.rel=appos,conj,fixed,flat,goeswith gold.direction=right",
    ),
    Rule(
        "a case marker or subordinator does not take such a dependent",
        f"gold.head.rel=case,mark gold.rel!=advmod,cc,obl,{_OF_ANY_WORD}",
    ),
    Rule(
        "an auxiliary or copula does not take such a dependent",
        f"gold.head.rel=aux,cop gold.rel!=cc,{_OF_ANY_WORD} not gold.feats.Polarity=Neg",
    ),
    Rule(
        "a coordinator does not take such a dependent",
        f"gold.head.rel=cc gold.rel!={_OF_ANY_WORD} not gold.feats.Polarity=Neg",
    ),
    Rule(
        "dependents go on the first word of a fixed expression or a split word",
        "gold.head.rel=fixed,goeswith gold.rel!=conj,goeswith,punct,reparandum",
    ),
    Rule("only punctuation depends on punctuation", "gold.head.rel=punct gold.rel!=punct"),
    _only_tagged("advmod", "ADV ADJ CCONJ DET PART SYM"),
    _only_tagged("aux", "AUX"),
    _only_tagged("cop", "AUX DET PRON SYM"),
    _only_tagged("det", "DET PRON"),
    _only_tagged("expl", "DET PART PRON"),
    _only_tagged("nummod", "NUM NOUN SYM"),
    _only_tagged("punct", "PUNCT"),
    _never_tagged("case", "ADJ AUX DET NUM PRON PROPN"),
    _never_tagged("mark", "ADJ AUX DET INTJ NOUN NUM PRON PROPN"),
    _never_tagged("cc", "ADJ AUX DET INTJ NOUN NUM PRON PROPN VERB"),
    Rule("a word tagged PUNCT is labelled punct", "gold.upos=PUNCT gold.rel!=punct,root,_"),
    Rule("punctuation is attached projectively", "gold.rel=punct gold.degree>0"),
]


def is_ud(treebank: Treebank) -> bool:
    def labelled(names: list[str]) -> float:
        return float(holds(treebank.relation, VALUE.str.to_lowercase().is_in(names)).mean())

    return labelled(UD_RELATIONS) >= _UD_SHARE and labelled(_OF_OTHER_SCHEMES) < (1 - _UD_SHARE) / 10


def broken_rules(gold: Treebank, sentence: int | None = None) -> Ints:
    """For each word, of all or of one sentence, the place in UD_RULES of the first that it breaks, or -1."""
    part = gold if sentence is None else gold.select(np.array([sentence]))
    broken = np.full(len(part), -1, np.int8)
    if is_ud(gold):
        table = WordTable(Comparison(align(part, part), Scoring(ignore_case=True)))
        for number, rule in enumerate(UD_RULES):
            broken[select(table, rule.query) & (broken < 0)] = number
    return broken
