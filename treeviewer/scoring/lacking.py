"""What a file lacks that a metric needs. Such a metric has the official counts, but measures nothing."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from treeviewer.base.columns import VALUE, codes, distinct_values, holds
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.labels import has_ud_labels
from treeviewer.treebank.treebank import Treebank

UNIVERSAL_FEATURES = (
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity "
    "Polite Poss PronType Reflex Tense VerbForm Voice"
).split()
TAG_COLUMNS = ("upos", "xpos", "feats", "lemma")
_TITLES = {
    "head": "trees",
    "deprel": "labels",
    "ud_labels": "labels of Universal Dependencies v2",
    "upos": "UPOS",
    "upos_tagset": "UPOS of the gold's tagset",
    "xpos": "XPOS",
    "feats": "features",
    "universal_feats": "universal features",
    "lemma": "lemmas",
    "deps": "enhanced dependencies",
    "mwe": "marks of multiword expressions",
}
_IMPLIED_BY = {"universal_feats": "feats", "ud_labels": "deprel"}
_FEWEST_TAGGED = 50
_SHARED_TAGS = 0.25  # Two tagsets may well share a few names, such as those for punctuation.
_UNIVERSAL_FEATURE = rf"(?:^|\|)(?:{'|'.join(UNIVERSAL_FEATURES)})="


class Lack(Struct, frozen=True):
    side: str
    """gold or system"""
    what: str
    """A column, or another key of `_TITLES`."""


def _absent_from(treebank: Treebank) -> set[str]:
    columns = (treebank.words[name] for name in (*TAG_COLUMNS, "deprel", "deps"))
    absent = {
        one.name for one in columns if len(one) and one[0] == "_" and (codes(one) == codes(one)[0]).all()
    }
    if not holds(treebank.words["feats"], VALUE.str.contains(_UNIVERSAL_FEATURE)).any():
        absent.add("universal_feats")
    return absent


def _has_other_tagset(gold: Treebank, system: Treebank) -> bool:
    """As where the gold has Penn tags in the place of UPOS."""
    known = holds(system.words["upos"], VALUE.is_in(distinct_values(gold.words["upos"]).to_list()))
    return len(known) >= _FEWEST_TAGGED and bool(known.mean() < _SHARED_TAGS)


def _lacks(comparison: Comparison) -> frozenset[Lack]:
    def find() -> frozenset[Lack]:
        gold, system = comparison.gold.annotated, comparison.system.annotated
        in_gold = _absent_from(gold)
        if not gold.has_trees:
            in_gold.add("head")
        if not has_ud_labels(gold, comparison.scoring):
            in_gold.add("ud_labels")
        sides = {"gold": in_gold, "system": _absent_from(system)}
        if "upos" not in in_gold | sides["system"] and _has_other_tagset(gold, system):
            sides["system"].add("upos_tagset")
        return frozenset(Lack(side, what) for side, absent in sides.items() for what in absent)

    return cache.memoized(comparison, _lacks, cache.case, find)


def lacking(
    comparison: Comparison, needs: Collection[str], combines: Collection[str] = ()
) -> tuple[Lack, ...]:
    """What keeps a metric from measuring anything.

    Both files must have all that it `needs`. It can do without a column that it `combines` with others if
    both files lack that column, unless the system has no tags of any kind.
    """
    lacks = _lacks(comparison)
    is_untagged = all(Lack("system", column) in lacks for column in TAG_COLUMNS)
    found = [lack for lack in lacks if lack.what == "upos_tagset" and "upos" in (*needs, *combines)]
    for what, is_needed in (*((what, True) for what in needs), *((what, is_untagged) for what in combines)):
        sides = [side for side in ("gold", "system") if Lack(side, what) in lacks]
        if len(sides) == 1 or (sides and is_needed):
            # An empty column is the plainer reason. Where both files lack a thing, the gold is named.
            column = Lack(sides[0], _IMPLIED_BY.get(what, what))
            found.append(column if column in lacks else Lack(sides[0], what))
    return tuple(dict.fromkeys(found))


def lacking_columns(comparison: Comparison) -> set[str]:
    """The columns that either file leaves empty."""
    return {lack.what.removesuffix("_tagset") for lack in _lacks(comparison)}


def columns_note(
    comparison: Comparison, system: str, columns: Collection[str], gold: str = "the gold"
) -> str:
    """Why the figures of these columns are n/a, where either file leaves them empty."""
    return lacking_note({system: lacking(comparison, columns)}, gold)


def lacking_note(by_system: Mapping[str, Iterable[Lack]], gold: str = "the gold") -> str:
    """One sentence on why some figures are n/a. Nothing where none is."""
    files: dict[str, set[str]] = {gold: set()}
    for system, lacks in by_system.items():
        for lack in lacks:
            files.setdefault(gold if lack.side == "gold" else system, set()).add(lack.what)
    reasons = []
    for file, absent in files.items():
        if titles := [title for what, title in _TITLES.items() if what in absent]:
            reasons.append(f"{file} has no {' or '.join(filter(None, [', '.join(titles[:-1]), titles[-1]]))}")
    return f"n/a: {'; '.join(reasons)}." if reasons else ""
