"""What columns are called: in header rows, and in --columns."""

from collections.abc import Sequence

from treeviewer.base.errors import InputError, TreeviewerError, quoted, suggestion
from treeviewer.formats.vocabulary import look_up

PREDICTABLE = ("lemma", "upos", "xpos", "feats", "head", "deprel")
"""The columns that may have a predicted twin, such as `phead`."""
COLUMNS = (
    "id",
    "form",
    *PREDICTABLE,
    "deps",
    "misc",
    "sentence",
    "mwe",
    *(f"p{name}" for name in PREDICTABLE),
)


class UnclearColumns(InputError):
    """A table that can be read once the user names its columns."""

    rows: Sequence[Sequence[str]] = ()
    likeliest: Sequence[str] = ()
    is_gold = False


def meaning(name: str) -> tuple[str, int, str]:
    """The column (or ""), the rank of this name for it, and "gold" or "system" if the name says whose."""
    found = look_up(name)
    column, rank, side = found.column, found.rank, found.side
    if column in ("pos", "tag"):  # They give way to a name that says which kind of tag it is.
        column, rank = "upos" if column == "pos" else "xpos", rank + 50
    if side == "p":
        column, side = f"p{column}", ""
    return (column, rank, side) if column in COLUMNS else ("", 0, "")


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
        raise TreeviewerError(
            "The list of columns has no form or no head. Name both, as in id,form,_,head,deprel."
        )
    return tuple(columns)
