"""A system's metrics."""

from collections.abc import Iterator, Mapping

from treeviewer.base.forks import require_threads
from treeviewer.measures.counts import Counts
from treeviewer.sheets.sheet import Sheet
from treeviewer.sheets.text import as_text
from treeviewer.sheets.writing import as_html
from treeviewer.tables.analysis import signed
from treeviewer.tables.listings import metric_sheet


class Scores(Mapping[str, Counts]):
    """Each metric by its name, with the signature of the settings."""

    def __init__(self, name: str, metrics: Mapping[str, Counts], signature: str, query: str) -> None:
        self.signature = signature
        self._name, self._metrics, self._query = name, dict(metrics), query

    @property
    def _sheet(self) -> Sheet:
        require_threads()
        return signed(metric_sheet({self._name: self._metrics}), self.signature, self._query)

    def __getitem__(self, name: str) -> Counts:
        return self._metrics[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def to_dict(self, prefix: str = "") -> dict[str, float]:
        """Each metric's F1, for a logger. One that is undefined is left out."""
        return {prefix + name: float(counts.f1) for name, counts in self.items() if counts.f1 is not None}

    def __repr__(self) -> str:
        return as_text(self._sheet)

    def _repr_html_(self) -> str:
        return as_html(self._sheet)
