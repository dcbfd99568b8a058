"""Results go to standard output, and warnings to standard error."""

import shutil
import sys
from collections.abc import Iterable

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import is_closed_pipe
from treeviewer.base.text import visible
from treeviewer.cli.progress_bar import clear_progress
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
