"""The entry point. Only here are errors printed and the exit status chosen."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import TextIO

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import is_closed_pipe
from treeviewer.base.tuning import skip_last_collection, tune_process
from treeviewer.base.version import __version__
from treeviewer.cli.parsing import parse
from treeviewer.cli.patterns import expand_patterns
from treeviewer.cli.progress_bar import showing_progress

COMMANDS = {
    "score": "print the scores",
    "findings": "rank a parser's kinds of mistake by the LAS points that they cost",
    "errors": "list the wrong words",
    "search": "list or count the words that match a query",
    "review": "rank the gold words that may be annotated wrongly",
    "compare": "rank systems and test their differences",
    "draw": "draw sentences as PNG, SVG, PDF, TikZ or text",
    "keep": "write a table or chart, and keep it in a project",
    "export": "write a project's kept exports again, from the current files",
    "report": "write an HTML report",
    "suspects": "rank the arcs of an unchecked parse by how unusual they are",
    "correct": "write a corrected copy of the gold, or a patch",
    "roles": "score or label semantic roles",
    "setup": "print shell completion, or add a desktop entry",
}
BAD_INPUT = 2
_INTERRUPTED = 130


def parser_for(command: str) -> argparse.ArgumentParser:
    """The parser of one command, or of the window."""
    if command == "window":
        listing = "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "treeviewer",
            usage="%(prog)s [GOLD [SYSTEM ...]] [options]\n       %(prog)s COMMAND ...",
            description=f"commands, each with its own --help:\n{listing}\n\n"
            "Without a command, open the window on a gold file and any parser outputs.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.add_argument("--version", action="version", version=f"treeviewer {__version__}")
    else:
        summary = COMMANDS[command]
        parser = argparse.ArgumentParser(
            f"treeviewer {command}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
    importlib.import_module(f"treeviewer.cli.commands.{command}").add_arguments(parser)
    return parser


def _flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def _command_of(arguments: Sequence[str]) -> str:
    return arguments[0] if arguments and arguments[0] in COMMANDS else "window"


def main(arguments: Sequence[str]) -> int:
    command = _command_of(arguments)
    rest = arguments if command == "window" else arguments[1:]
    try:
        # Files may follow options, except where the command has commands of its own.
        options = parse(parser_for(command), rest, mixed=command not in ("roles", "setup"))
        expand_patterns(options)
        with nullcontext() if command == "window" else showing_progress():
            status: int = options.run(options)
        _flush(sys.stdout)
        return status
    except SystemExit as stop:
        return int(stop.code or 0)
    except TreeviewerError as error:
        print(f"treeviewer: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("treeviewer: error: Out of memory. Split the files, or close other programs.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader of a pipe, such as `head`, has had enough.
        return 0


def run() -> None:
    tune_process()
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # As under the launcher with no console on Windows.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    status = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError as error:
            status = status or (0 if is_closed_pipe(error) else BAD_INPUT)
            # Python would flush it again on exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if status == _INTERRUPTED or _command_of(sys.argv[1:]) == "window":
        os._exit(status)  # All is saved, and a cancelled worker may take long to notice.
    skip_last_collection()
    sys.exit(status)
