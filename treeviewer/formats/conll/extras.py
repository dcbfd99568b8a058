"""What some formats hold beside the tree: MWE marks and semantic roles.

MWE marks of every format become one column, `mwe`, in the notation of .cupt. Roles become `predicate`
(the roleset, or `_`) and `arguments` (one label for each predicate of the sentence).
"""

from collections import defaultdict

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, dictionary, distinct_values, holds, per_value
from treeviewer.formats.conll.lines import REST_SEPARATOR
from treeviewer.treebank.treebank import Treebank

_REST = VALUE.str.strip_chars_end(REST_SEPARATOR + " ").str.split(REST_SEPARATOR)
_ROLESET_AT = {"up": 0, "up-other": 1, "conll09": 1, "conll08": 0}


def _rest(index: int) -> pl.Expr:
    return _REST.list.get(index, null_on_oob=True).fill_null("_").replace("", "_")


def extra_columns(treebank: Treebank) -> pl.DataFrame:
    """The treebank's words with the extra columns that its format provides."""
    words = treebank.words
    if treebank.format in _ROLESET_AT:
        words = _with_roles(words, _ROLESET_AT[treebank.format])
    elif treebank.format == "conllulex":
        group, first = _rest(0).str.replace(":.*", ""), _rest(0).str.ends_with(":1")
        mark = pl.when(first).then(group + ":" + _rest(1)).otherwise(group.replace("_", "*"))
        words = words.with_columns(mwe=per_value(words["rest"], mark.cast(dictionary("mwe"))))
    elif "mwe" in words.columns:
        if not holds(words["mwe"], VALUE != "_").any():
            words = words.drop("mwe")
    elif marks := _spmrl_marks(treebank) or _streusle_marks(treebank):
        column = ["*"] * len(treebank)
        for word, memberships in marks.items():
            column[word] = ";".join(memberships)
        words = words.with_columns(mwe=pl.Series(column, dtype=dictionary("mwe")))
    return words.drop("rest", strict=False)


def _with_roles(words: pl.DataFrame, at: int) -> pl.DataFrame:
    roleset = _rest(at).replace("-", "_")
    if at:  # FILLPRED alone marks a predicate whose sense is not given.
        roleset = pl.when((roleset == "_") & (_rest(0) == "Y")).then(pl.lit("Y")).otherwise(roleset)
    predicate = per_value(words["rest"], roleset.cast(dictionary("predicate")))
    if not holds(predicate, VALUE != "_").any():
        return words
    labels = _REST.list.slice(at + 1).list.join(REST_SEPARATOR).cast(dictionary("arguments"))
    return words.with_columns(predicate=predicate, arguments=per_value(words["rest"], labels))


def _marked(column: pl.Series, key: str) -> list[tuple[int, str]]:
    """The words that have a key in FEATS or MISC, with its value."""
    if not distinct_values(column).str.contains(f"{key}=", literal=True).any():
        return []
    values = per_value(column, VALUE.str.extract(rf"(?:^|\|){key}=([^|]*)"))
    return [(word, values[word]) for word in values.is_not_null().arg_true()]


def _spmrl_marks(treebank: Treebank) -> dict[int, list[str]]:
    """Only features show regular MWEs. A file without them has all its MWEs in `dep_cpd` arcs."""
    feats = treebank.words["feats"]
    regular = _marked(feats, "regmwehead")
    if not regular:
        return {}
    inner = holds(feats, VALUE.str.contains(r"(?:^|\|)regcomponent="))
    inner |= holds(treebank.words["deprel"], VALUE.str.starts_with("dep_cpd"))
    tops = dict(_marked(feats, "mwehead") + regular)
    marks: dict[int, list[str]] = defaultdict(list)
    for word, category in tops.items():
        marks[word].append(f"{treebank.position[word]}:{category.rstrip('+')}")
    for word in np.flatnonzero(inner & (treebank.forest.depth > 1)).tolist():
        top = int(treebank.parent[word])
        while top not in tops and inner[top] and treebank.parent[top] >= 0:
            top = int(treebank.parent[top])
        marks[word].append(str(treebank.position[top]))
        if top not in tops and not marks[top]:
            marks[top].append(str(treebank.position[top]))
    return marks


def _streusle_marks(treebank: Treebank) -> dict[int, list[str]]:
    """The first word has the category and the span; `<2>` in the lemma stands for a gap of two words."""
    misc = treebank.words["misc"]
    categories = _marked(misc, "MWECat")
    lemmas, lengths = (dict(_marked(misc, key)) if categories else {} for key in ("MWELemma", "MWELen"))
    marks: dict[int, list[str]] = defaultdict(list)
    for first, category in categories:
        room = int(treebank.starts[treebank.sentence[first] + 1]) - first
        length = lengths.get(first, "")
        members = set(range(min(int(length), room) if length.isdecimal() and len(length) < 6 else 1))
        offset = 0
        for piece in lemmas.get(first, "").split():
            is_gap = piece[0] == "<" and piece[-1] == ">" and piece[1:-1].isdecimal() and len(piece) < 8
            width = int(piece[1:-1]) if is_gap else 1
            members -= set(range(offset, offset + width)) if is_gap else set()
            offset += width
        for member in members:
            marks[first + member].append(f"{treebank.position[first]}" + ("" if member else f":{category}"))
    return marks
