"""Warnings about a file, grouped by kind so that a million alike stay small."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, unique
from itertools import islice
from pathlib import PurePath

from msgspec import Struct, field

from treeviewer.base.errors import InputError, place

EXAMPLES = 200


@unique
class ProblemKind(Enum):
    """Code tests the member. The value is the title that users see, and may be reworded."""

    # Reading a file
    INVALID_BYTES = "Invalid bytes for the encoding"
    STRAY_TEXT = "Text around the trees"
    MARKDOWN_TABLE = "Markdown table"
    SPREADSHEET = "Saved by a spreadsheet"
    QUOTED_CELLS = "Quoted cells"
    ROW_CUT_SHORT = "Row cut short"
    SPARE_FIELD = "Row with too many fields"
    TORN_ROW = "Line break in a cell"
    WRONG_ID = "Wrong word number"
    COLUMNS = "Columns"
    COUNTING = "Nonstandard numbering"
    ODD_RANGE = "Odd range"
    GAP_IN_IDS = "Gap in the word numbers"
    NO_BLANK_LINE = "No blank line between sentences"
    BREAK_IN_SENTENCE = "Break inside a sentence"
    INCOMPLETE_TOKEN = "Incomplete multiword token"
    WHITESPACE_TOKEN = "Whitespace token"
    OMITTED_WORD = "Token for an omitted word"
    UNUSABLE_HEAD = "Unusable head"
    UNUSABLE_DEPS = "Unusable enhanced dependency"
    CYCLE = "Cycle"
    SEVERAL_ROOTS = "Several roots"
    HEAD_OR_PHEAD = "HEAD or PHEAD"
    MWES_NOT_ANNOTATED = "MWEs not annotated"

    # Aligning a system with the gold
    MISSING_SENTENCE = "Missing sentence"
    EXTRA_SENTENCE = "Extra sentence"
    MISSING_FILE = "File missing from a system"
    EXTRA_FILE = "File missing from the gold"
    FILE_LEFT_OUT = "File left out"
    SENTENCE_CUT_SHORT = "Sentence cut short"
    SENTENCES_REORDERED = "Sentences in another order"
    CHANGED_TEXT = "Changed text"
    CHANGED_FORM = "Changed form"
    TOKEN_LINE_DROPPED = "Multiword-token line dropped"
    OVERLAPPING_TOKENS = "Overlapping multiword tokens"
    CELLS_SPELLED_DIFFERENTLY = "Cells spelled differently"

    # Scoring
    SAME_FILE = "Same file"
    EQUAL_RUNS = "Equal runs"
    SAME_ARCS = "Every arc is the gold's"
    NO_LABELS = "No labels"
    NOT_SCORED = "Not scored"
    NO_PUNCTUATION = "No punctuation found"
    LABEL_CASE = "Labels differ in case"
    SUD_LABELS = "SUD labels shortened at the colon"
    NOTHING_CONVERTED = "Nothing to convert"
    DIFFERENT_LABEL_SETS = "Different label sets"

    # Semantic roles
    PREDICATE_MISSED = "Predicate missed"
    PREDICATE_SPURIOUS = "Predicate spurious"
    ARGUMENT_COLUMNS = "Argument columns do not match the predicates"


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    message: str


class Offer(Struct, frozen=True):
    """A scoring option that answers a problem, which the window sets in one click."""

    label: str
    option: str
    value: str | bool


class ProblemGroup(Struct):
    """Problems of one kind in one file: all are counted, the first are kept."""

    file: str
    kind: ProblemKind
    repair: bool
    offer: Offer | None = None
    count: int = 0
    examples: list[Problem] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.kind.value

    def summary(self) -> str:
        first = self.examples[0]
        more = f" ({self.count - 1:,} more like it)" if self.count > 1 else ""
        return f"{place(first.file, first.line)}: {first.message}{more}"

    def listed(self) -> list[Problem]:
        rest = self.count - len(self.examples)
        return self.examples + ([Problem(self.file, None, f"{self.title}: {rest:,} more.")] if rest else [])


def merged_by_folder(groups: Iterable[ProblemGroup]) -> tuple[ProblemGroup, ...]:
    """One group for each kind, however many files of a folder have it. Each example still names its file."""
    merged: dict[tuple[str, ProblemKind], ProblemGroup] = {}
    for group in groups:
        key = str(PurePath(group.examples[0].file).parent), group.kind
        if earlier := merged.get(key):
            repair, offer = earlier.repair or group.repair, earlier.offer or group.offer
            examples = (earlier.examples + group.examples)[:EXAMPLES]
            merged[key] = ProblemGroup(*key, repair, offer, earlier.count + group.count, examples)
        else:
            merged[key] = group
    return tuple(merged.values())


class EmptyFileError(InputError):
    """A file with no sentences."""


class ProblemLog:
    """Collects one file's warnings, and the first reason why the official scorer would refuse it."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.irregularity: Problem | None = None
        self._groups: dict[tuple[str, ProblemKind], ProblemGroup] = {}

    @property
    def groups(self) -> tuple[ProblemGroup, ...]:
        return tuple(self._groups.values())

    def about(self, file: str) -> "ProblemLog":
        """The same log, for warnings that point into another file."""
        other = ProblemLog(file)
        other._groups = self._groups
        return other

    def irregular(self, line: int | None, cause: str) -> None:
        """Note a harmless departure from CoNLL-U, which only --strict minds."""
        if self.irregularity is None:
            self.irregularity = Problem(self.file, line, cause)

    def repaired(self, kind: ProblemKind, line: int | None, message: str) -> None:
        self.repaired_all(kind, 1, [(line, message)])

    def repaired_all(
        self,
        kind: ProblemKind,
        count: int,
        cases: Iterable[tuple[int | None, str]],
        offer: Offer | None = None,
    ) -> None:
        """Warn of `count` repairs. Only as many cases are drawn as are kept."""
        if count:
            group = self._groups.setdefault((self.file, kind), ProblemGroup(self.file, kind, True, offer))
            group.count += count
            kept = islice(cases, EXAMPLES - len(group.examples))
            group.examples += [Problem(self.file, line, message) for line, message in kept]
            self.irregular(group.examples[0].line, f"{group.title}.")

    def advise(
        self,
        kind: ProblemKind,
        line: int | None,
        message: str,
        offer: Offer | None = None,
        *,
        repair: bool = False,
    ) -> None:
        """Warn of something that the official scorer accepts, but that may not be what the user meant."""
        group = self._groups.setdefault((self.file, kind), ProblemGroup(self.file, kind, repair, offer))
        group.count += 1
        if len(group.examples) < EXAMPLES:
            group.examples.append(Problem(self.file, line, message))

    def refusal(self, line: int | None, cause: str, remedy: str) -> InputError:
        return InputError(self.file, line, cause, remedy)

    def empty_file(self) -> InputError:
        return EmptyFileError(
            self.file, None, "The file is empty: it has no sentences.", "Check that it was written in full."
        )


def not_scored(error: InputError) -> tuple[ProblemGroup, ...]:
    """The warning for a file that a table of treebanks goes on without."""
    log = ProblemLog(error.file)
    log.advise(ProblemKind.NOT_SCORED, error.line, f"{error.cause} {error.remedy}")
    return tuple(log.groups)
