"""The rules of UD 2 that hold in every language: what its validator calls an error, up to level 3."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

from msgspec import Struct

from treeviewer.analysis.review.tree import CheckedTree, TreeWord
from treeviewer.analysis.terms import TAGS
from treeviewer.scoring.labels import UD_RELATIONS
from treeviewer.treebank.enhanced import deps_items

FEATURE = r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
_LABEL = re.compile(rf"({'|'.join(UD_RELATIONS)})(:[a-z]+)?|_")
_SUBJECTS = ("nsubj", "csubj")
_NOMINAL_RELATIONS = "dislocated expl iobj nmod nsubj obj obl vocative".split()
_OF_ANY_WORD = "conj fixed goeswith punct reparandum"


class Rule(Struct, frozen=True):
    name: str
    """The validator's name for the error."""
    statement: str
    is_broken: Callable[[CheckedTree, TreeWord], object]
    labelled: Collection[str] = ()
    under: Collection[str] = ()
    """If given, the rule is only for words with these relations, or whose heads have these."""
    needs: str = ""
    """What the file must have for the rule to apply: tags, features, graphs or empty nodes."""


def _listed(names: str) -> str:
    *some, last = sorted(names.split())
    return f"{', '.join(some)} or {last}" if some else last


def _never_tagged(relation: str, tags: str) -> Rule:
    statement, wrong = f"{relation} is not for a word tagged {_listed(tags)}", tags.split()
    return Rule(f"rel-upos-{relation}", statement, lambda _, word: word.tag in wrong, [relation])


def _only_tagged(relation: str, tags: str) -> Rule:
    """A tag that is not UD's says nothing about the label, and neither does that of a split adverb."""
    wrong = TAGS.keys() - tags.split()

    def is_broken(tree: CheckedTree, word: TreeWord) -> bool:
        return word.tag in wrong and not (relation == "advmod" and tree.children(word, "goeswith"))

    statement = f"{relation} is for a word tagged {_listed(tags)}"
    return Rule(f"rel-upos-{relation}", statement, is_broken, [relation])


def _leaf(name: str, noun: str, relations: str, dependents: str) -> Rule:
    allowed = dependents.split()

    def is_broken(tree: CheckedTree, word: TreeWord) -> bool:
        head = tree.head(word)
        negates = word.rel == "advmod" and word.upos in ("ADV", "PART") and word.feature("Polarity") == "Neg"
        is_of_possessor = word.rel in ("acl", "appos", "nmod") and head.feature("Poss") == "Yes"
        return not (
            word.rel in allowed
            or (negates and head.rel != "punct")
            or (is_of_possessor and head.rel == "det")
            or (word.rel == "punct" and not tree.is_projective(head))
        )

    return Rule(f"leaf-{name}", f"{noun} does not take such a dependent", is_broken, under=relations.split())


def _follows_head(relation: str) -> Rule:
    statement = f"{relation} follows its head"
    return Rule(f"right-to-left-{relation}", statement, lambda _, word: word.id < word.head, [relation])


@lru_cache(maxsize=4096)
def are_ud_features(feats: str) -> bool:
    """Whether a cell has only items such as Number=Plur, sorted and with nothing twice."""
    if feats == "_":
        return True
    items = feats.lower().split("|")
    values = (item.partition("=")[2].split(",") for item in items)
    return (
        all(re.fullmatch(FEATURE, item) for item in feats.split("|"))
        and items == sorted(items)
        and len({item.partition("=")[0] for item in items}) == len(items)
        and all(own == sorted(set(own)) for own in values)
    )


def _is_one_of_two_subjects(tree: CheckedTree, word: TreeWord) -> bool:
    inner = [
        one
        for one in tree.children(tree.head(word), *_SUBJECTS)
        if one.deprel != f"{one.rel}:outer" and one.misc_item("Subject") != "Outer"
    ]
    return len(inner) > 1 and word in inner


def _is_oblique_of_nominal(tree: CheckedTree, word: TreeWord) -> bool:
    head = tree.head(word)
    return head.upos in ("NOUN", "PRON", "PROPN") and not tree.children(head, "cop", *_SUBJECTS)


def _is_in_fixed_name(tree: CheckedTree, word: TreeWord) -> bool:
    return word.tag == "PROPN" and (word.rel == "fixed" or bool(tree.children(word, "fixed")))


def _makes_arcs_cross(tree: CheckedTree, mark: TreeWord) -> bool:
    """Whether an arc passes over the mark and not over its head, and comes from no word above the mark."""
    passing = [
        word.head
        for word in tree.words
        if (word.id < mark.id < word.head or 0 < word.head < mark.id < word.id)
        and not min(word.id, word.head) <= mark.head <= max(word.id, word.head)
    ]
    return mark.head >= 0 and bool(passing) and not tree.above(mark).issuperset(passing)


def _parts(tree: CheckedTree, word: TreeWord) -> list[TreeWord]:
    """The parts of the split word that starts here, if one does."""
    later = tree.children(word, "goeswith")
    return [word, *later] if later else []


def _has_gap(tree: CheckedTree, word: TreeWord) -> bool:
    return any(part.id != id for id, part in enumerate(_parts(tree, word), word.id))


def _lacks_space(tree: CheckedTree, word: TreeWord) -> bool:
    return any(part.misc_item("SpaceAfter") == "No" for part in sorted(_parts(tree, word))[:-1])


def _enhanced(word: TreeWord) -> list[tuple[str, str]]:
    return [(head, label.partition(":")[0]) for head, label in deps_items(word.deps)]


PUNCTUATION_RULES = [
    Rule(
        "punct-is-nonproj",
        "punctuation is attached projectively",
        lambda tree, word: not tree.is_projective(word),
        ["punct"],
    ),
    Rule(
        "punct-causes-nonproj", "punctuation makes no other arc non-projective", _makes_arcs_cross, ["punct"]
    ),
]
UD_RULES = [
    Rule(
        "unknown-udeprel",
        "the label is a universal relation, with at most one subtype in small letters",
        lambda _, word: not _LABEL.fullmatch(word.deprel),
    ),
    Rule("unknown-upos", "UPOS is a universal tag", lambda _, word: word.upos not in TAGS, needs="tags"),
    Rule(
        "invalid-feature",
        "features are written as in Case=Nom, sorted, and each once",
        lambda _, word: not are_ud_features(word.feats),
        needs="features",
    ),
    Rule(
        "0-is-not-root",
        "the top word is labelled root",
        lambda _, word: word.head == 0 and word.rel not in ("root", "_"),
    ),
    Rule("root-is-not-0", "only the top word is labelled root", lambda _, word: word.head > 0, ["root"]),
    Rule("too-many-subjects", "a word has one subject at most", _is_one_of_two_subjects, _SUBJECTS),
    Rule(
        "too-many-objects",
        "a word has one object at most",
        lambda tree, word: len(tree.children(tree.head(word), "obj")) > 1,
        ["obj"],
    ),
    Rule(
        "obl-should-be-nmod",
        "a nominal that is no predicate takes nmod, not obl",
        _is_oblique_of_nominal,
        ["obl"],
        _NOMINAL_RELATIONS,
    ),
    *map(_follows_head, ["appos", "conj", "fixed", "flat", "goeswith"]),
    _leaf("mark-case", "a case marker or subordinator", "case mark", f"advmod cc obl {_OF_ANY_WORD}"),
    _leaf("aux-cop", "an auxiliary or copula", "aux cop", f"cc {_OF_ANY_WORD}"),
    _leaf(
        "det",
        "a determiner",
        "det",
        f"advmod case cc clf compound det discourse flat obl parataxis {_OF_ANY_WORD}",
    ),
    _leaf("clf", "a classifier", "clf", f"advmod cc obl {_OF_ANY_WORD}"),
    _leaf("cc", "a coordinator", "cc", _OF_ANY_WORD),
    _leaf("fixed", "a later word of a fixed expression", "fixed", "conj goeswith punct reparandum"),
    _leaf("goeswith", "a later part of a split word", "goeswith", ""),
    _leaf("punct", "punctuation", "punct", "punct"),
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
    Rule("rel-upos-fixed", "fixed is not for a word tagged PROPN", _is_in_fixed_name),
    Rule(
        "upos-rel-punct",
        "a word tagged PUNCT is labelled punct",
        lambda _, word: word.tag == "PUNCT" and word.rel not in ("punct", "root", "_"),
    ),
    Rule("goeswith-gap", "the parts of a split word are next to each other", _has_gap),
    Rule("goeswith-nospace", "the parts of a split word have spaces between them", _lacks_space),
    Rule(
        "goeswith-missing-typo",
        "the first part of a split word has Typo=Yes",
        lambda tree, word: _parts(tree, word) and word.feature("Typo") != "Yes",
        needs="features",
    ),
    Rule("goeswith-lemma", "goeswith has no lemma", lambda _, word: word.lemma != "_", ["goeswith"]),
    Rule(
        "goeswith-upos",
        "goeswith is for a word tagged X",
        lambda _, word: word.upos != "X",
        ["goeswith"],
        needs="tags",
    ),
    Rule("goeswith-feats", "goeswith has no features", lambda _, word: word.feats != "_", ["goeswith"]),
    Rule(
        "goeswith-edeps",
        "goeswith has only its basic arc in DEPS",
        lambda _, word: word.deps not in ("_", f"{word.head}:{word.deprel}"),
        ["goeswith"],
    ),
    Rule(
        "enhanced-0-is-not-root",
        "in DEPS, an arc from 0 is labelled root",
        lambda _, word: any(head == "0" and rel != "root" for head, rel in _enhanced(word)),
        needs="graphs",
    ),
    Rule(
        "enhanced-root-is-not-0",
        "in DEPS, only an arc from 0 is labelled root",
        lambda _, word: any(head != "0" and rel == "root" for head, rel in _enhanced(word)),
        needs="graphs",
    ),
    Rule(
        "unconnected-egraph",
        "in DEPS, a path leads from the root to every word",
        lambda tree, word: word.id == tree.first_unreached,
        needs="graphs",
    ),
    Rule(
        "eorphan-after-empty-node",
        "a treebank with empty nodes has no orphan in DEPS",
        lambda _, word: any(rel == "orphan" for _, rel in _enhanced(word)),
        needs="empty nodes",
    ),
    *PUNCTUATION_RULES,
]
