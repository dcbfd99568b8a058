"""treeviewer, with no command: the window."""

import argparse
import importlib
import os
import re
import signal
import sys
from pathlib import Path

from treeviewer.base.errors import TreeviewerError, suggestion
from treeviewer.base.packaged import SAMPLES
from treeviewer.base.tuning import remove_import_hook
from treeviewer.cli import options as shared
from treeviewer.cli import output
from treeviewer.cli.flags import add_flags
from treeviewer.cli.main import COMMANDS
from treeviewer.cli.output import say, warn
from treeviewer.cli.unused import warn_of_unread
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.qt.display import display_problem, require_qt
from treeviewer.diagram.style import Style
from treeviewer.gui.state.loading import Read, read_if_small
from treeviewer.gui.state.preferences import Preferences
from treeviewer.jobs import running
from treeviewer.jobs.job import Job
from treeviewer.jobs.writing import write

_LEAST, _MOST = (900, 600), 8000


def _word(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a word ID; IDs start at 1")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})\s*[x×]\s*(\d{1,5})", text.strip().lower())
    width, height = map(int, found.groups()) if found else (0, 0)
    if not (_LEAST[0] <= width <= _MOST and _LEAST[1] <= height <= _MOST):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a size between {_LEAST[0]}x{_LEAST[1]} and {_MOST}x{_MOST}"
        )
    return width, height


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sample", action="store_true", help="open the English sample if no file is given")
    parser.add_argument("--sentence", metavar="S", help="start at the sentence with this sent_id or number")
    parser.add_argument(
        "--word", type=_word, metavar="ID", help="select the gold word with this ID, and its mistake"
    )
    parser.add_argument(
        "--layout",
        choices=list(LAYOUTS),
        help="how the trees are arranged (default: the last layout used, or side-by-side)",
    )
    add_flags(
        parser,
        Style,
        helps={"rows": "the rows under the words, as for `treeviewer draw` (default: the last rows used)"},
    )
    parser.add_argument(
        "--size", type=_size, metavar="WxH", help="the window's size in pixels, as in 1280x720"
    )
    parser.add_argument(
        "--screenshot",
        type=Path,
        metavar="FILE.png",
        help="save a picture of the window and exit; this needs no display",
    )
    shared.add_baseline(parser)
    shared.add_comparing(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser, optional=True)
    add_options(parser)
    parser.set_defaults(run=run)


def _read_early(options: argparse.Namespace) -> list[Read]:
    found = options.gold and read_if_small(shared.opening(options), Preferences.load())
    return [found] if found else []


def _import_window() -> None:
    remove_import_hook()
    importlib.import_module("treeviewer.gui.application")


def run(options: argparse.Namespace) -> int:
    if options.gold:
        warn_of_unread(options, (), {"sample": "starting without files"})
    elif not options.sample:
        of_files = dict.fromkeys(options.given, "starting with files")
        warn_of_unread(options, ("screenshot", "layout", "rows", "size"), of_files)
    if options.gold is None and options.sample:
        options.gold, options.systems = (
            str(SAMPLES / "english.gold.conllu"),
            [str(SAMPLES / "english.udpipe.conllu")],
        )
    if options.gold and options.gold.isalpha() and not os.path.exists(options.gold):
        raise TreeviewerError(
            f"{options.gold} is neither a file nor a command.{suggestion(options.gold, COMMANDS)}"
        )
    rows = Style(rows=options.rows).rows
    read = [] if options.screenshot else _read_early(options)
    if options.screenshot:
        require_qt()
    elif problem := display_problem(_import_window):
        return without_window(options, problem)
    from treeviewer.gui.application import Start, run_window, save_screenshot

    start = Start(
        shared.opening(options) if options.gold else None,
        options.sentence,
        options.where,
        options.system,
        options.versus,
        options.word,
        options.layout,
        rows,
        options.size,
        read,
    )
    if options.screenshot:
        warn(save_screenshot(start, options.screenshot))
        return 0
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Every note is saved already.
    return run_window(start.open_in)


def without_window(options: argparse.Namespace, problem: str) -> int:
    print(f"treeviewer: cannot open the window. {problem}", file=sys.stderr)
    print(
        "treeviewer: for pictures without a display, use --screenshot FILE.png or `treeviewer draw`.",
        file=sys.stderr,
    )
    if options.gold is None:
        print(
            "treeviewer: `treeviewer score GOLD SYSTEM` prints the scores; --help lists the commands.",
            file=sys.stderr,
        )
        return 0
    workspace, current = shared.load(options, least=0)
    if current.is_alone:
        say(f"{options.gold} has {current.gold.sentence_count:,} sentences. Give a system file to score it.")
    else:
        scores = running.run(workspace, Job(system=options.system, where=options.where, command="score"))
        output.write(write(scores, "text", output.terminal_width()).text)
    return 0
