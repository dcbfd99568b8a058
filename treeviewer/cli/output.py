"""Results go to standard output, and warnings to standard error."""

import argparse
import json
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import is_closed_pipe
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.cli.progress_bar import clear_progress
from treeviewer.tables.sheets.latex import LatexTable
from treeviewer.tables.sheets.printing import ALL, Printing
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.sheets.text import as_text
from treeviewer.tables.sheets.writing import written
from treeviewer.treebank.problems import ProblemGroup


def warn(groups: Iterable[ProblemGroup]) -> None:
    for group in groups:
        say(f"warning: {group.summary()}")


def say(message: str) -> None:
    clear_progress()
    print(f"treeviewer: {visible(message)}", file=sys.stderr)


def terminal_width() -> int | None:
    """None for a pipe or a file, whose lines are never broken."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def write(text: str) -> None:
    clear_progress()
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # After a closed pipe, the exit status still tells of --fail-under.
        if not is_closed_pipe(error):
            raise TreeviewerError(f"The output cannot be written ({error.strerror}).") from error


def print_json(document: Mapping[str, Any], problems: Iterable[ProblemGroup], where: str = "") -> None:
    listed = [asdict(problem) for group in problems for problem in group.listed()]
    write(
        json.dumps(
            {**document, **({"where": where} if where else {}), "problems": listed},
            indent=1,
            ensure_ascii=False,
        )
        + "\n"
    )


def printing_of(options: argparse.Namespace) -> Printing:
    return Printing(options.show, options.top, options.width, options.signed)


def top_of(options: argparse.Namespace, as_text: int) -> int | None:
    """--top, which has a default only for text: a program that reads the output expects all rows."""
    return as_text if options.top is None and options.format == "text" else options.top


def print_sheets(
    sheets: Sequence[Sheet], options: argparse.Namespace, problems: Iterable[ProblemGroup] = ()
) -> None:
    """Where there are several, --show is for the first."""
    kind, first = options.format, printing_of(options)
    others = first if first.show == (ALL,) else replace(first, show=())
    asked = [(sheet, others if at else first) for at, sheet in enumerate(sheets)]
    if kind == "json":
        cut = (how.table(sheet) for sheet, how in asked)
        tables = [{"title": sheet.title, "note": sheet.note, "rows": sheet.records()} for sheet in cut]
        print_json({"signature": sheets[0].signature, "tables": tables}, problems)
    elif kind == "text":
        write("\n".join(as_text(how.table(sheet), terminal_width()) for sheet, how in asked))
    elif kind == "latex":
        typeset = [LatexTable(sheet, how) for sheet, how in asked]
        for warning in (table.warning for table in typeset if table.warning and options.width):
            say(f"warning: --width: {warning}")
        write("\n".join(table.source() for table in typeset))
    else:
        write("\n".join(written(sheet, kind, how) for sheet, how in asked))
