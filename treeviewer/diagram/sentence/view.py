"""One gold sentence with the systems' trees, as plain data for drawing."""

import math
from collections.abc import Mapping
from enum import Enum

from msgspec import Struct, field

from treeviewer.project.notes import Note
from treeviewer.workspace.sides import Sides

NO_ROW = -1


class Status(Enum):
    """In the order of the legend, by what it calls them."""

    MISSED = "gold arc missed"
    HEAD = "wrong head"
    LABEL = "wrong label"
    UNALIGNED = "unaligned"
    CORRECT = "correct"
    UNSCORED = "not scored"

    @property
    def is_error(self) -> bool:
        return self not in (Status.CORRECT, Status.UNSCORED)


class Fold(Struct, frozen=True):
    """A run of words that is drawn as one."""

    columns: range
    """Its gold words, from 0."""
    lines: tuple[str, ...]
    wrong: int
    """How many of this tree's errors it hides."""


class EmptyNode(Struct, frozen=True):
    """It has no row, and is reached through the word that it follows."""

    after: int
    """That word's row."""
    in_gold: bool
    id: str
    form: str
    heads: str
    """In words."""
    cells: tuple[tuple[str, str], ...]
    """Those that are filled, by their titles."""

    @property
    def statement(self) -> str:
        return f"Empty node {self.id}, “{self.form}”: {self.heads or 'no head'}."


class Word(Struct, frozen=True):
    row: int
    """Its row in the current system's comparison, which is the same in every tree for one gold word."""
    form: str
    start: float
    end: float
    """Its stretch on an axis that all trees share. Gold word n stands on n-1 to n."""
    status: Status = Status.CORRECT
    cells: Mapping[str, str] = field(default_factory=dict)
    differs: frozenset[str] = frozenset()
    matched: bool = False
    mistake: int | None = None
    """The row of its mistake's leading word. In the gold tree, that is the current system's mistake."""
    pale: bool = False
    """Whether it is wrong by another mistake than the one in focus."""
    fold: Fold | None = None
    node: EmptyNode | None = None


class Arc(Struct, frozen=True):
    dependent: int
    head: int | None
    """Both are places among the tree's words. No head is drawn for a root or a stub."""
    label: str
    status: Status
    stub: str = ""
    """What stands in for a head that is not in the picture."""
    on_path: bool = False
    pale: bool = False
    """As its dependent is."""
    chosen_by: tuple[str, ...] = ()
    """The systems that have it, where several are drawn as one tree."""

    @property
    def text(self) -> str:
        return f"{self.label} ← {self.stub}" if self.stub else self.label


class Bracket(Struct, frozen=True):
    """A multiword token, an MWE or a semantic role, under its words."""

    members: tuple[int, ...]
    label: str
    kind: str
    """token, mwe, role or predicate."""
    status: Status = Status.CORRECT


class Tree(Struct, frozen=True):
    name: str
    words: tuple[Word, ...]
    arcs: tuple[Arc, ...]
    brackets: tuple[Bracket, ...] = ()
    breaks: tuple[int, ...] = ()
    """The words before which the system starts a new sentence."""
    scores: str = ""


class Mark(Struct, frozen=True):
    """A note in its sentence, at a stretch of the shared axis unless it is on the whole."""

    note: Note
    text: str
    row: int | None = None
    start: float = 0
    end: float = 0
    system_tree: int = 1
    """The tree that carries it, unless it is on the gold."""


class SentenceView(Struct, frozen=True):
    sentence: int
    name: str
    trees: tuple[Tree, ...]
    """The gold first."""
    right_to_left: bool = False
    marks: tuple[Mark, ...] = ()
    caption: str = ""
    translation: str = ""
    signature: str = ""
    cjk_language: str = ""
    """Whose shapes the Han characters get; a key of `CJK_FONTS`, or empty."""
    selected: int | None = None
    """The row of the word whose mistake is in focus."""
    needed: tuple[int, ...] = ()
    """The rows of gold words that are never folded, such as a head that the review proposes."""
    judged: tuple[str, ...] = ()
    """The cells in which a difference is an error that is looked at. Their rows are always shown."""
    choices: tuple[Mark, ...] = ()
    """The notes and captions with which a choice of words for the figure is stored."""
    sides: Sides = field(default_factory=Sides)
    is_tight: bool = False
    """Whether the words stand closer than usual, to save a fold."""
    reading_aids: tuple[str, ...] = ()
    """The rows of glosses and transliterations that show unless other rows are chosen."""


def columns_of(word: Word, size: float = math.inf) -> range:
    """The places of the gold words, from 0, that a word stands on, in a sentence of this size."""
    first = int(min(max(word.start, 0), size - 1))
    return range(first, int(min(max(math.ceil(word.end), first + 1), size)))


def noted_columns(view: SentenceView) -> frozenset[int]:
    """The gold words, from 0, that a callout points at."""
    return frozenset(int(mark.start) for mark in view.marks if mark.text and mark.row is not None)


def gold_length(view: SentenceView) -> int:
    return sum(word.row != NO_ROW for word in view.trees[0].words)
