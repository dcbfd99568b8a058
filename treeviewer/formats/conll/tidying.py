"""Undoing what editors and spreadsheets do to cells: padding, quotes, empty cells, NFD and colour codes."""

import polars as pl

from treeviewer.base.columns import VALUE, distinct_values, holds, respelled
from treeviewer.treebank.problems import ProblemKind, ProblemLog

_QUOTED = r'^"(?:[^"]|"")*"$'
_UNTIDY = r'^ | $|^$|"|\x1b|[^\x01-\x{2ff}]'
# A terminal's colours, and the NULs of a fixed-width export, would make a tag or label wrong unseen.
_INVISIBLE = r"\x1b\[[0-9;]*[mK]|\x00"
_NOTHING = ["-", "NA"]
_FREE_TEXT = ("form", "lemma", "misc")
_CELL = VALUE.str.strip_chars(" ")


def tidy_cells(rows: pl.DataFrame, names: list[str], log: ProblemLog) -> dict[str, pl.Series]:
    """Those of the named columns that tidying changes, tidied."""
    values = {name: distinct_values(rows[name]) for name in names}
    odd = {name: one.filter(one.str.contains(_UNTIDY)).to_frame("value") for name, one in values.items()}
    cell = _CELL
    if _was_quoted(pl.concat(odd.values()).filter(VALUE.str.contains('"')), log):
        unquoted = _CELL.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"')
        cell = pl.when(_CELL.str.contains(_QUOTED)).then(unquoted).otherwise(_CELL)
        marked = (holds(rows[name], _CELL.str.contains(_QUOTED)) for name in names)
        line = min(rows["line"][int(mask.argmax())] for mask in marked if mask.any())
        log.advise(
            ProblemKind.QUOTED_CELLS,
            line,
            "Removed the quotes that a spreadsheet put around cells.",
            repair=True,
        )
    changed = {}
    for name in (name for name in names if odd[name].height):
        # A form of only blanks is a whitespace token, which is dealt with as such.
        text = cell if name in _FREE_TEXT else cell.str.replace_all(_INVISIBLE, "")
        if name in ("form", "lemma"):
            text = text.str.replace("^\ufeff(.)", "$1")
        known = pl.when(text != "").then(text.str.normalize("NFC")).when(_CELL == VALUE).then(pl.lit("_"))
        tidy = known.otherwise(VALUE if name == "form" else pl.lit("_"))
        if odd[name].select((tidy != VALUE).any()).item():
            changed[name] = respelled(rows[name], tidy, _UNTIDY)
    for name in (name for name in names if name != "form"):
        column = changed.get(name, rows[name])
        found = distinct_values(column) if name in changed else values[name]
        # A dash may be a lemma or a tag, unless there is no other.
        if (name in ("feats", "deps", "misc") or len(found) == 1 < len(rows)) and found.is_in(_NOTHING).any():
            changed[name] = respelled(column, pl.lit("_"), f"^(?:{'|'.join(_NOTHING)})$")
            if name == "deps":
                log.irregular(None, "An empty DEPS is not written as _.")
    return changed


def _was_quoted(with_quotes: pl.DataFrame, log: ProblemLog) -> bool:
    """A spreadsheet leaves no bare quote, and quotes a cell for a reason. `"yes"` may be a real form."""
    if with_quotes.is_empty() or not with_quotes.select(_CELL.str.contains(_QUOTED).all()).item():
        return False
    has_reason = with_quotes.select(_CELL.str.contains(r'^".*(?:""|[,;]).*"$|^"_"$').any()).item()
    return bool(has_reason) or any(group.kind == ProblemKind.SPREADSHEET for group in log.groups)
