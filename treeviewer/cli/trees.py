"""Trees in the terminal, for `draw -o -` and `errors --trees`."""

import io
import sys
from collections.abc import Iterable, Iterator

import numpy as np
from rich.console import Console
from rich.text import Text

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.columns import Ints
from treeviewer.base.errors import counted
from treeviewer.cli.output import terminal_width, write
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.mistake import mistake_at
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.terminal import as_lines, legend_lines, paragraph
from treeviewer.tables.precedents import in_words, precedents_at
from treeviewer.workspace.evaluation import Evaluation

_ROWS = 16  # With its statement, a mistake then fits a screen of 24 lines.
_MOST_ROWS = 150  # A longer sentence has so many lanes of arcs that no terminal shows it.


def plain(lines: Iterable[Text]) -> str:
    return "".join(f"{line.plain}\n" for line in lines)


def print_lines(lines: Iterable[Text]) -> None:
    """In colour where there is a terminal, unless NO_COLOR is set."""
    is_terminal = Console(file=sys.stdout).is_terminal
    console = Console(file=(painted := io.StringIO()), force_terminal=is_terminal, soft_wrap=True)
    if is_terminal:
        console.print(Text("\n").join(lines))
    write(painted.getvalue() if is_terminal else plain(lines))


def figures(
    views: Iterable[SentenceView], options: FigureOptions, width: int | None, *, whole: bool = True
) -> Iterator[Text]:
    height = None if whole or options.crop is not None else _MOST_ROWS
    for number, view in enumerate(views):
        if number:
            yield Text()
        yield from as_lines(view, options, width, height)


def print_mistakes(system: Evaluation, rows: Ints, top: int | None, where: str) -> None:
    """The mistakes that these wrong words belong to, each in one sentence and with its tree."""
    mistakes, width = mistakes_of(system.comparison), terminal_width()
    numbers = mistakes.number[rows]
    leaders = np.unique(mistakes.leader[numbers[numbers >= 0]])
    shown = leaders[:top].tolist()
    part = f"the first {len(shown):,} of " if len(shown) < len(leaders) else ""
    print_lines(
        paragraph(
            f"{system.sides.errors}: {part}{counted(len(leaders), system.sides.say('mistake'))}",
            width,
            "bold",
        )
    )
    options = FigureOptions(legend=False, scores=False)
    views: list[SentenceView] = []
    for row in shown:
        view = in_focus(sentence_view(system, int(system.comparison.sentence[row])), row)
        print_lines([Text(), *_words_on(system, view, row, width), *as_lines(view, options, width, _ROWS)])
        views.append(view)
    footer = f"{system.signature.replace('|', ' | ')}{f' | where: {where}' if where else ''}"
    print_lines([Text(), *legend_lines(views, width), *paragraph(footer, width, "dim")])


def _words_on(system: Evaluation, view: SentenceView, row: int, width: int | None) -> Iterator[Text]:
    if mistake := mistake_at(system, row):
        place = f"Sentence {view.name}, word {system.gold.position[row]}"
        size = (
            f", {counted(len(mistake.rows), system.sides.say('wrong word'))}" if len(mistake.rows) > 1 else ""
        )
        yield from paragraph(place + size, width, "dim")
        yield from paragraph(mistake.statement, width, "bold")
    if precedents := precedents_at(system, row):
        yield from paragraph(in_words(precedents), width)
    words = (f"»{word.form}«" if word.row == row else word.form for word in view.trees[0].words)
    yield from paragraph(" ".join(words), width)
