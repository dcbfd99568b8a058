"""The keys under which tools and scripts keep CoNLL-U's columns."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from msgspec import Struct

from treeviewer.base.errors import quoted
from treeviewer.formats.shapes.errors import ShapeError
from treeviewer.formats.shapes.parallel_lists import Columns
from treeviewer.formats.vocabulary import look_up


class Keys(Struct, frozen=True):
    of: Mapping[str, Any]
    """The key of each column."""
    two_trees: bool
    """Whether there are heads of the gold and predicted ones."""


@lru_cache(maxsize=1024)
def column_of(key: object) -> str | None:
    column = look_up(str(key)).column
    return column if column not in ("", "mwe") else None


@lru_cache(maxsize=1024)
def unknown_head_keys(keys: tuple[Any, ...]) -> list[Any]:
    return [key for key in keys if "head" in str(key).lower() and not column_of(key)]


def _side(key: object) -> str:
    side = look_up(str(key)).side
    return "system" if side == "p" else side


@lru_cache(maxsize=1024)
def choose_keys(keys: tuple[Any, ...], is_gold: bool | None) -> Keys:
    """Where there are two trees, the gold takes its own and a system the predicted one."""
    given: dict[str, Any] = {}
    predicted: dict[str, Any] = {}

    def rank(key: object) -> tuple[bool, int]:
        return (_side(key) == "gold") != bool(is_gold), look_up(str(key)).rank

    for key in sorted(filter(column_of, keys), key=rank):
        side = predicted if _side(key) == "system" else given
        side.setdefault(str(column_of(key)), key)
    heads = [key for key in keys if column_of(key) == "head"]
    two_trees = len(set(map(_side, heads))) > 1
    if two_trees and is_gold is None:
        cause = f"There are two trees, in {' and '.join(quoted(str(key)) for key in heads)}."
        raise ShapeError(cause, "Give only the tree that should be scored.")
    chosen = predicted | given if is_gold and "head" in given else given | predicted
    # Predicted heads with the gold's labels would score as a perfect labeller.
    is_golds = _side(chosen.get("deprel", "")) == "gold"
    if not is_gold and two_trees and (is_golds or ("head" in predicted) > ("deprel" in predicted)):
        chosen.pop("deprel", None)
    if is_gold and two_trees and "deprel" not in given:
        chosen.pop("deprel", None)
    if "deprel" not in chosen and "deps" in chosen and not two_trees:  # As spaCy's Doc calls the labels.
        chosen["deprel"] = chosen.pop("deps")
    # A tag that does not say which kind it is serves as both, as in a format with one tag.
    pos, tag = chosen.pop("pos", None), chosen.pop("tag", None)
    for name, key in (("upos", pos or tag), ("xpos", tag or pos)):
        if key is not None:
            chosen.setdefault(name, key)
    return Keys(chosen, two_trees)


def without_namesakes(columns: Columns, keys: Mapping[str, Any]) -> Columns:
    """As in a table, a vague name counts only if the content fits: spaCy's `idx` counts letters."""
    kept = dict(columns)
    if keys.get("id") in ("idx", "position", "no", "nr", "n") and not _counts_words(kept["id"]):
        del kept["id"]
    if keys.get("feats") == "features" and not all(
        isinstance(v, str | Mapping | None) for v in kept["feats"]
    ):
        del kept["feats"]
    return kept


def _counts_words(values: Sequence[Any]) -> bool:
    numbers = [int(text) for text in map(str, values) if text.isdecimal() and len(text) < 9]
    starts = numbers[:1]
    return starts in ([0], [1]) and all(this in (above + 1, *starts) for above, this in pairwise(numbers))
