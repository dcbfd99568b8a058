"""Undoing what editors and spreadsheets do to cells: padding, quotes, empty cells and NFD."""

import polars as pl

from treeviewer.base.columns import VALUE, holds, per_value
from treeviewer.treebank.problems import ProblemLog

_QUOTED = r'^"(?:[^"]|"")*"$'
_CELL = VALUE.str.strip_chars(" ")


def tidy_cells(rows: pl.DataFrame, names: list[str], log: ProblemLog) -> dict[str, pl.Series]:
    """Those of the named columns that tidying changes, tidied."""
    values = {name: rows[name].unique().cast(pl.String).to_frame("value") for name in names}
    cell = _CELL
    if _was_quoted(pl.concat(frame.filter(VALUE.str.contains('"')) for frame in values.values()), log):
        unquoted = _CELL.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"')
        cell = pl.when(_CELL.str.contains(_QUOTED)).then(unquoted).otherwise(_CELL)
        line = min(
            int(rows["line"][int(marked.argmax())])
            for name in names
            if (marked := holds(rows[name], _CELL.str.contains(_QUOTED))).any()
        )
        message = "Removed the quotes that a spreadsheet put around cells."
        log.advise("Quoted cells", line, message, repair=True)
    changed = {}
    for name, frame in values.items():
        # A form of only blanks is a whitespace token, which is dealt with as such.
        blank = VALUE if name == "form" else pl.lit("_")
        known = pl.when(cell != "").then(cell.str.normalize("NFC")).when(_CELL == VALUE).then(pl.lit("_"))
        tidy = known.otherwise(blank)
        if frame.select((tidy != VALUE).any()).item():
            changed[name] = per_value(rows[name], tidy.cast(rows[name].dtype)).alias(name)
    return changed


def _was_quoted(with_quotes: pl.DataFrame, log: ProblemLog) -> bool:
    """A spreadsheet leaves no bare quote, and quotes a cell for a reason. `"yes"` may be a real form."""
    if with_quotes.is_empty() or not with_quotes.select(_CELL.str.contains(_QUOTED).all()).item():
        return False
    has_reason = with_quotes.select(_CELL.str.contains(r'^".*(?:""|[,;]).*"$|^"_"$').any()).item()
    return bool(has_reason) or any(group.kind == "Saved by a spreadsheet" for group in log.groups)
