"""A table for people. The window, the commands and the report all show the same sheets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from treeviewer.base.lazy import lazy

Kind = Literal["text", "count", "score", "difference", "p", "number", "figure"]
"""A figure is a number that is already written out, for a column that mixes counts and scores."""
_TYPES: dict[Kind, type[pl.DataType]] = {"text": pl.String, "figure": pl.String, "count": pl.Int64}


@dataclass(frozen=True)
class Link:
    """What a click on a number opens."""

    query: str | None = None
    system: str | None = None
    treebank: str | None = None
    versus: str | None = None
    """The system that `change` is measured from."""


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    kind: Kind = "text"
    help: str = ""

    def show(self, value: Any) -> str:
        if value is None:
            return "" if self.kind in ("text", "figure") else "n/a"
        if self.kind == "p":
            return f"{value:.4f}" if value >= 0.0001 else "<0.0001"
        return format(
            value, {"count": ",", "score": ".2f", "difference": "+.2f", "number": ".4g"}.get(self.kind, "")
        )


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    links: Sequence[Link | None] = ()
    intervals: Sequence[tuple[float, float] | None] = ()


@dataclass(frozen=True)
class Chart:
    """In a heat map, each series is a row."""

    kind: Literal["bars", "dots", "lines", "heatmap"]
    labels: Sequence[str]
    series: Sequence[Series]
    label_axis: str
    value_axis: str
    sizes: Sequence[int] = ()
    """How many words stand behind each label."""


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[Column]
    frame: pl.DataFrame
    """The columns by their keys. Beside them, `@` is a row's query and `@KEY` a cell's own
    (empty for none); `@@system`,
    `@@treebank` and `@@versus` complete the link; `!KEY` makes a cell bold and `+KEY` follows its number."""
    note: str = ""
    signature: str = ""
    chart: Chart | None = None
    refine: "Callable[[], Sheet] | None" = None
    """The same sheet with what is slow to compute, such as intervals, filled in."""

    @classmethod
    def of(
        cls, title: str, columns: Sequence[Column], rows: Iterable[Mapping[str, Any]], **more: Any
    ) -> "Sheet":
        records = list(rows)
        types: dict[str, Any] = {column.key: _TYPES.get(column.kind, pl.Float64) for column in columns}
        extras = {key for record in records for key in record if key[0] in "@!+"}
        types |= {key: pl.Boolean if key[0] == "!" else pl.String for key in sorted(extras)}
        frame = pl.DataFrame(
            {key: pl.Series([r.get(key) for r in records], dtype=kind) for key, kind in types.items()}
        )
        return cls(title, columns, frame, **more)

    def complete(self) -> "Sheet":
        return self.refine() if self.refine else self

    @lazy
    def _series(self) -> dict[str, pl.Series]:
        return self.frame.to_dict()

    def _hidden(self, key: str, row: int) -> Any:
        return self._series[key][row] if key in self._series else None

    def text(self, row: int, column: Column) -> str:
        return column.show(self._series[column.key][row]) + (self._hidden(f"+{column.key}", row) or "")

    def is_bold(self, row: int, column: Column) -> bool:
        return bool(self._hidden(f"!{column.key}", row))

    def link(self, row: int, key: str = "") -> Link | None:
        own = self._hidden(f"@{key}", row)
        parts = (
            self._hidden(f"@@{name}:{key}", row) or self._hidden(f"@@{name}", row)
            for name in ("system", "treebank", "versus")
        )
        link = Link(self._hidden("@", row) if own is None else own, *parts)
        return None if link == Link() or own == "" else link

    def extra(self, row: int, name: str) -> str | None:
        """What a row carries beside its cells, such as a `note` of its own."""
        value: str | None = self._hidden(f"@@{name}", row)
        return value

    def records(self) -> list[dict[str, Any]]:
        return self.frame.select(column.key for column in self.columns).to_dicts()

    def cells(self) -> list[list[str]]:
        """Every cell as it is shown, row by row."""
        shown = []
        for column in self.columns:
            texts = [column.show(value) for value in self.frame[column.key].to_list()]
            if f"+{column.key}" in self.frame.schema:
                texts = [
                    text + (mark or "")
                    for text, mark in zip(texts, self.frame[f"+{column.key}"], strict=True)
                ]
            shown.append(texts)
        return [list(row) for row in zip(*shown, strict=True)]
