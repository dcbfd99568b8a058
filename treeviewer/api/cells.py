"""What a notebook shows in one cell, as HTML and as plain text. Its size is bounded."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

from treeviewer.api.examples import ShownSentence
from treeviewer.base.lazy import lazy
from treeviewer.base.terminal import wrapped
from treeviewer.base.text import visible
from treeviewer.jobs.pages import Section, page
from treeviewer.scoring.counts import Counts
from treeviewer.tables.loss import Loss
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.sheets.text import as_text
from treeviewer.tables.statement import Statement
from treeviewer.treebank.problems import ProblemGroup

ROWS = 40
_WARNINGS = 8
_PICTURE_BYTES = 2_000_000
_LONGEST_TEXT = 1500
_TEXT_WIDTH = 110


class NotebookCell(Struct, frozen=True, dict=True):
    """The parts are shown in this order. Plain text has no headline, bars, pictures or further tables."""

    title: str = ""
    headline: Mapping[str, Counts] = field(default_factory=dict)
    opening: Sequence[Statement] = ()
    bars: Sequence[Loss] = ()
    sheets: Sequence[Sheet] = ()
    examples_title: str = ""
    examples: Callable[[], Sequence[ShownSentence]] = tuple
    further_examples: int = 0
    """How many more there are."""
    further: Callable[[], Sequence[Sheet]] = tuple
    """Tables that are closed at first."""
    hint: str = ""
    problems: Sequence[ProblemGroup] = ()
    rows: int = ROWS
    """The most that a table shows."""
    sheets_are_closed: bool = False
    """Whether HTML has the sheets among the further tables."""
    with_keys: bool = False
    """Whether the headings also have the names of a frame's columns."""

    @property
    def _warnings(self) -> list[str]:
        shown = [f"Warning: {group.summary()}" for group in self.problems[:_WARNINGS]]
        if len(self.problems) > _WARNINGS:
            shown.append(f"Warning: {len(self.problems) - _WARNINGS:,} more are in result.problems.")
        return shown

    def _drawn(self, examples: Sequence[ShownSentence]) -> list[ShownSentence]:
        """As many as fit. Right-to-left text is drawn as outlines, which take much more space."""
        drawn, size = [], 0
        for example in examples:
            if (size := size + len(example.picture.svg)) > _PICTURE_BYTES:
                break
            drawn.append(example)
        return drawn

    @lazy
    def html(self) -> str:
        examples = self.examples()
        drawn = self._drawn(examples)
        sections = [Section.of(sheet, self.rows) for sheet in self.sheets]
        further = [Section.of(sheet, ROWS // 2) for sheet in self.further()]
        return page(
            "cell.html",
            _LONGEST_TEXT,
            cell=self,
            sections=[] if self.sheets_are_closed else sections,
            examples=drawn,
            undrawn=self.further_examples + len(examples) - len(drawn),
            obstacles=[one.picture.obstacle for one in drawn if one.picture.obstacle][:1],
            further=sections + further if self.sheets_are_closed else further,
            warnings=self._warnings,
        )

    @property
    def text(self) -> str:
        def paragraph(text: str) -> str:
            return "\n".join(wrapped(visible(text[:_LONGEST_TEXT]), _TEXT_WIDTH))

        parts = [paragraph(text) for text in (self.title, *(one.text for one in self.opening)) if text]
        parts += [as_text(sheet.top(self.rows), _TEXT_WIDTH).rstrip() for sheet in self.sheets]
        if not self.sheets:
            for one in self.examples():
                parts.append(paragraph(f"{one.place}: {' '.join(one.statements) or one.text}"))
            if self.further_examples:
                parts.append(f"And {self.further_examples:,} more.")
        if self.hint:
            parts.append(paragraph(self.hint))
        return "\n\n".join([*parts, *self._warnings])
