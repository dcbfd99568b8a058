"""A chart as data. `tables.charts` draws it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from treeviewer.query.link import Link

DOTS_NOTE = "A dot is a treebank, and a vertical line is the mean."


class Dot(Struct, frozen=True):
    """One of the figures behind a mean."""

    name: str
    value: float
    link: Link | None = None
    is_hollow: bool = False


class Series(Struct, frozen=True):
    name: str
    values: Sequence[float | None]
    links: Sequence[Link | None] = ()
    intervals: Sequence[tuple[float, float] | None] = ()
    column: str = ""
    """The key of the column that it shows, if any."""
    dots: Sequence[Sequence[Dot]] = ()
    """In a spread, those behind each value."""


class Chart(Struct, frozen=True):
    """In a heat map, each series is a row. A spread has means, each among its dots."""

    kind: Literal["bars", "dots", "lines", "heatmap", "spread"]
    labels: Sequence[str]
    series: Sequence[Series]
    label_axis: str
    value_axis: str
    sizes: Sequence[int] = ()
    """How many words stand behind each label."""
    positions: Sequence[float] = ()
    """For lines, where each label stands on a numeric axis."""
    logarithmic: bool = False

    @property
    def whiskers_note(self) -> str:
        return "Whiskers are 95% intervals." if any(any(one.intervals) for one in self.series) else ""
