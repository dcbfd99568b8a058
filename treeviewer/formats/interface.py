"""What a reader of a file format is, and what it is handed."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field

from treeviewer.formats.content import Content
from treeviewer.treebank.problems import ProblemLog
from treeviewer.treebank.treebank import Treebank


class ReadRequest(Struct, frozen=True):
    content: Content
    format: str | None
    """The format that the user named, if any."""
    is_gold: bool
    log: ProblemLog
    predicted: bool = False
    """Whether to read the predicted tree of a file that also holds the gold one."""
    columns: tuple[str, ...] = ()
    """The columns that the user named, if any."""
    gold: Callable[[], Treebank] | None = None
    """Waits for the gold, whose forms tell a system's column of forms from its lemmas."""


class Reader(Struct, frozen=True):
    name: str
    title: str
    suffixes: tuple[str, ...]
    """As in `.cupt` or `.conll*`. They serve file dialogs and folders; the content alone picks the reader."""
    sniff: Callable[[Content], bool]
    """Whether the file is this reader's, by `first_text` or `first_bytes`."""
    read: Callable[[ReadRequest], Treebank]
    """Trees are checked, and the log's warnings attached, afterwards."""
    variants: Mapping[str, str] = field(default_factory=dict)
    """Names and titles, where the reader knows several formats."""
    holds_trees: Callable[[Content], bool] = lambda content: True
    """Tells a folder's treebanks from settings and logs with the same suffix, such as `.json`."""

    @property
    def formats(self) -> Mapping[str, str]:
        return self.variants or {self.name: self.title}
