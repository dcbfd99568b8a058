"""The keys under which tools and scripts keep CoNLL-U's columns."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from treeviewer.base.errors import quoted
from treeviewer.formats.shapes.errors import ShapeError

# Of two keys for one column, the earlier is taken.
_KEYS = {
    "id": "id ids token_id word_id index i",
    "form": "form forms words word tokens token text orth",
    "lemma": "lemma lemmas",
    "upos": "upos upostag upos_tags cpostag",
    "xpos": "xpos xpostag xpos_tags postag",
    "pos": "pos pos_tags",
    "tag": "tag tags",
    "feats": "feats feat morph morphs",
    "head": "head_token_id head_id head_ids head_index head_indices head_idx head_i head heads governor",
    "deprel": "deprel deprels dep_rel dep rel rels relation relations head_tags labels label dependencies",
    "deps": "deps",
    "misc": "misc",
    "space": "spaces space whitespace spaces_after space_after after",
    "start": "start_char characteroffsetbegin start",
    "end": "end_char characteroffsetend end",
    "span": "dspan span",
    "document": "doc_id document_id",
    "paragraph": "paragraph_id",
    "sentence": "sent_id sentence_id sentence_index sent_idx sent sentence",
}
_COLUMNS = {key: (name, rank) for name, keys in _KEYS.items() for rank, key in enumerate(keys.split())}
_PREDICTED = re.compile(
    r"^(?:pred|predicted|sys|system)_|_(?:pred|predicted|sys|system)$|^p(?=head$|deprel$)"
)
_GOLD = re.compile(r"^(?:gold|true)_|_(?:gold|true|gt)$")


class Keys(NamedTuple):
    of: Mapping[str, Any]
    """The key of each column."""
    two_trees: bool
    """Whether there are heads of the gold and predicted ones."""


@lru_cache(maxsize=1024)
def column_of(key: object) -> str | None:
    found = _COLUMNS.get(_GOLD.sub("", _PREDICTED.sub("", _spelled(key))))
    return found[0] if found else None


def _spelled(key: object) -> str:
    return re.sub(r"[ .-]", "_", str(key).lower()).strip("_")


@lru_cache(maxsize=1024)
def choose_keys(keys: tuple[Any, ...], is_gold: bool | None) -> Keys:
    """Where there are two trees, the gold takes its own and a system the predicted one."""
    given: dict[str, Any] = {}
    predicted: dict[str, Any] = {}

    def rank(key: object) -> tuple[bool, int]:
        name = _PREDICTED.sub("", _spelled(key))
        return bool(_GOLD.search(name)) != bool(is_gold), _COLUMNS[_GOLD.sub("", name)][1]

    for key in sorted(filter(column_of, keys), key=rank):
        side = predicted if _PREDICTED.search(_spelled(key)) else given
        side.setdefault(str(column_of(key)), key)
    heads = [key for key in keys if column_of(key) == "head"]
    two_trees = (
        len({(bool(_PREDICTED.search(name)), bool(_GOLD.search(name))) for name in map(_spelled, heads)}) > 1
    )
    if two_trees and is_gold is None:
        cause = f"There are two trees, in {' and '.join(quoted(str(key)) for key in heads)}."
        raise ShapeError(cause, "Hand over the one that is meant.")
    chosen = predicted | given if is_gold and "head" in given else given | predicted
    # Predicted heads with the gold's labels would score as a perfect labeller.
    label = _spelled(chosen.get("deprel", ""))
    if not is_gold and two_trees and (_GOLD.search(label) or ("head" in predicted) > ("deprel" in predicted)):
        chosen.pop("deprel", None)
    if "deprel" not in chosen and "deps" in chosen and not two_trees:  # As spaCy's Doc calls the labels.
        chosen["deprel"] = chosen.pop("deps")
    # A tag that does not say which kind it is serves as both, as in a format with one tag.
    pos, tag = chosen.pop("pos", None), chosen.pop("tag", None)
    for name, key in (("upos", pos or tag), ("xpos", tag or pos)):
        if key is not None:
            chosen.setdefault(name, key)
    return Keys(chosen, two_trees)
