"""What columns are called: in header rows, and in --columns."""

import re
from collections.abc import Sequence

from treeviewer.base.errors import InputError, TreeviewerError, quoted, suggestion

# Where a header has several names of one column, the earliest here is meant.
_USUAL_NAMES = {
    "id": "id tokenid wordid tokid tid tokenindex wordindex tokenidx wordidx i index idx position no nr n #",
    "form": "form word token wordform tokentext wordtext text orth surface words tokens",
    "lemma": "lemma lemmas",
    "upos": "upos upostag cpostag cpos pos universalpos postags partofspeech",
    "xpos": "xpos xpostag postag tag tags finepos",
    "feats": "feats feat features morph morphology ufeats",
    "head": "head headid headtokenid headi headindex headidx heads governor gov parent parentid dephead",
    "deprel": "deprel relation rel dep deplabel label dependency dependencyrelation deptype deprels labels",
    "deps": "deps",
    "misc": "misc",
    "sentence": "sentenceid sentid sid sentenceindex sentidx sentenceno sentno sentnum sent sentence",
    "mwe": "parsememwe mwe",
    "plemma": "plemma",
    "pupos": "pupos ppos",
    "pfeats": "pfeats pfeat",
    "phead": "phead",
    "pdeprel": "pdeprel",
}
_MEANINGS = {
    name: (column, rank) for column, names in _USUAL_NAMES.items() for rank, name in enumerate(names.split())
}
_PREDICTED = re.compile(r"^(?:predicted|prediction|pred|system|sys)|(?:predicted|pred|system|sys)$")
_GOLD = re.compile(r"^(?:gold|true|ref)|(?:gold|true|ref)$")
PREDICTABLE = ("lemma", "upos", "xpos", "feats", "head", "deprel")
"""The columns that may have a predicted twin, such as `phead`."""
COLUMNS = (*_USUAL_NAMES, "pxpos")


class UnclearColumns(InputError):
    """A table that can be read once the user names its columns."""

    rows: Sequence[Sequence[str]] = ()
    likeliest: Sequence[str] = ()
    is_gold = False


def meaning(name: str) -> tuple[str, int, str]:
    """The column (or ""), the rank of this name for it, and "gold" or "system" if the name says whose."""
    key = re.sub(r"[^\w#]|_", "", name.lower())
    for side, bare in (("", key), ("system", _PREDICTED.sub("", key)), ("gold", _GOLD.sub("", key))):
        if bare in _MEANINGS:
            return (*_MEANINGS[bare], side)
    return "", 0, ""


def column_list(columns: Sequence[str]) -> str:
    return ",".join(column or "_" for column in columns)


def parse_columns(text: str) -> tuple[str, ...]:
    columns = []
    for name in (name.strip() for name in (text.split(",") if "," in text else text.split())):
        column, _, side = meaning(name)
        column = f"p{column}" if side == "system" and column in PREDICTABLE else column
        column = name if name in COLUMNS else column
        if not column and name not in ("_", "-", ""):
            raise TreeviewerError(
                f"No column is called {quoted(name)}.{suggestion(name, COLUMNS)} "
                f"Use {', '.join(COLUMNS)}, or _ for one that is not read."
            )
        if column and column in columns:
            raise TreeviewerError(f"Two columns are called {column}. Write _ for the one that is not read.")
        columns.append(column)
    if "form" not in columns or not {"head", "phead", "mwe"} & set(columns):
        raise TreeviewerError("The columns lack form or head. Name both, as in id,form,_,head,deprel.")
    return tuple(columns)
