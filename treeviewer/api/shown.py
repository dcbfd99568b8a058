"""Dictionaries, lists and frames that a notebook shows as a `NotebookCell`, as long as they are unchanged."""

from collections.abc import Callable
from functools import cache
from typing import Any

import polars as pl

from treeviewer.api.cells import ROWS, NotebookCell
from treeviewer.base.records import replace
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.stacking import detached


class _Shown:
    """It is pickled and copied as a plain dictionary or list."""

    def __init__(self, items: Any, cell: Callable[[], NotebookCell] | None = None) -> None:
        """Libraries rebuild a dictionary or list by calling its type, and give no `cell`."""
        super().__init__(items)  # type: ignore[call-arg]
        self._original, self._cell = self._plain(), cell and cache(cell)

    def _plain(self: Any) -> Any:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self._original), (self._plain(),)

    def __repr__(self) -> str:
        return self._cell().text if self._cell and self == self._original else super().__repr__()

    def _repr_html_(self) -> str | None:
        return self._cell().html if self._cell and self == self._original else None


class ShownDict(_Shown, dict[str, Any]):
    pass


class ShownList(_Shown, list[dict[str, Any]]):
    pass


def shown_frame(sheet: Sheet) -> pl.DataFrame:
    """A plain frame with a display of its own. A subclass would pass that on to frames made from it."""
    frame = sheet.values()
    original = frame.clone()
    first_rows = replace(detached(sheet.top(ROWS)), treebank_note=sheet.treebank_note)

    def html() -> str:
        if not frame.equals(original):
            return pl.DataFrame._repr_html_(frame)
        return NotebookCell(sheets=[first_rows], with_keys=True).html

    vars(frame)["_repr_html_"] = html
    return frame
