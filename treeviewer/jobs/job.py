"""A job and its output. Commands, Python, the window and kept exports share both records."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from treeviewer.project.printing import Printing
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.treebank.problems import ProblemGroup

Document = dict[str, Any]


class Job(Struct, frozen=True):
    """One table of the catalogue, or all that a command prints."""

    table: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """A table alone refuses an option that it does not declare. A command gives each table its own."""
    system: str | None = None
    where: str = ""
    seed: int = SEED
    printing: Printing = field(default_factory=Printing)
    sort: str | None = None
    """The column that orders the rows of a table alone."""
    descending: bool = False
    command: str | None = None

    @property
    def by(self) -> list[str]:
        """The fields of a breakdown. A command has a list of them, and a table has `by` and `and`."""
        by = self.options.get("by", [])
        return by if isinstance(by, list) else [name for name in (by, self.options.get("and")) if name]


class Table(Struct, frozen=True):
    """A table that is computed only if the format has it."""

    sheet: Callable[[int | None], Sheet]
    """Takes the number of rows that will be printed, so that a long list can stop there."""
    reads: Collection[str] = ()
    """The options that change it."""
    not_in: Collection[str] = ()
    """The formats that leave it out. CSV is for programs, which expect one table."""
    rows_as_text: int | None = None
    """The default of --top in text. Other formats have all rows."""
    first_of_several: str | None = None
    """Its system, where the other systems have such a table too."""
    about: Hashable = None
    """The analysis and the systems that it is of. Treebanks' tables are joined where it is equal."""
    is_of_study: bool = False
    """Whether it is of all the treebanks as it is."""
    is_stacked: bool = False
    """Whether it has each treebank's rows, to which --top applies one by one."""


class Output(Struct, frozen=True):
    job: Job
    tables: Sequence[Table]
    document: Callable[[], Document] | None = None
    """The command's own JSON. Without one, JSON has the rows of the tables."""
    document_reads: Collection[str] = ()
    reads: Collection[str] = ()
    """The options that change it in every format."""
    notice: str = ""
    """Which of several systems it is of, where the job named none."""
    problems: Sequence[ProblemGroup] = ()
    """Over many treebanks, they are known only once the output has been written."""
    opening: Callable[[], Sequence[str]] = tuple
    """The sentences that stand above the tables in text and Markdown."""
    system: str | None = None
    """The system that all of it is of, if any."""
    treebank: str | None = None
    """The treebank that it is of, where that is one of several."""
    is_of_study: bool = False
    """Whether its tables, document and opening are of all the treebanks as they are."""

    @classmethod
    def of(cls, sheet: Sheet, printing: Printing) -> "Output":
        """For a sheet that is computed already."""
        return cls(Job(printing=printing), [Table(lambda _: sheet)])

    def tables_in(self, kind: str) -> list[Table]:
        return [table for table in self.tables if kind not in table.not_in]

    @property
    def sheet(self) -> Sheet:
        """The first table, which is also the one that is charted."""
        return self.tables[0].sheet(self.job.printing.top)
