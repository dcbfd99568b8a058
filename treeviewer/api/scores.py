"""A system's metrics."""

from collections.abc import Iterator, Mapping, Sequence

from treeviewer.api.cells import NotebookCell
from treeviewer.base.forks import require_threads
from treeviewer.scoring.counts import Counts
from treeviewer.tables.analysis import signed
from treeviewer.tables.metrics import metric_sheet
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.sheets.text import as_text


class Scores(Mapping[str, Counts]):
    """Each metric by its name, with the signature of the settings."""

    def __init__(
        self, name: str, metrics: Mapping[str, Counts], signature: str, query: str, remarks: Sequence[str]
    ) -> None:
        self.signature = signature
        self._name, self._metrics, self._query, self._remarks = name, dict(metrics), query, remarks

    @property
    def _sheet(self) -> Sheet:
        require_threads()
        return signed(metric_sheet({self._name: self._metrics}, self._remarks), self.signature, self._query)

    def __getitem__(self, name: str) -> Counts:
        return self._metrics[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def to_dict(self, prefix: str = "") -> dict[str, float]:
        """Each metric's `score`, for a logger. One that is n/a is left out."""
        return {prefix + name: float(one.score) for name, one in self.items() if one.score is not None}

    def __repr__(self) -> str:
        return as_text(self._sheet)

    def _repr_html_(self) -> str:
        return NotebookCell(sheets=[self._sheet]).html
