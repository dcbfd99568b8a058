"""treeviewer export"""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.cli.output import say, warn, write
from treeviewer.jobs.kept import Exporter, described
from treeviewer.project.change import Change
from treeviewer.project.file import SUFFIX, is_project
from treeviewer.project.store import Store

NOT_ALL_WRITTEN = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help=f"a {SUFFIX} file")
    parser.add_argument("files", metavar="FILE", nargs="*", help="write only these exports (default: all)")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="list the kept exports, and write nothing")
    instead.add_argument(
        "--forget",
        action="store_true",
        help="remove these exports from the project; their files are not deleted",
    )
    instead.add_argument(
        "--force", action="store_true", help="also replace files that treeviewer did not write"
    )
    parser.set_defaults(run=run)


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def run(options: argparse.Namespace) -> int:
    if not is_project(options.project):
        raise TreeviewerError(f"{options.project} is not a project. `treeviewer keep --project` makes one.")
    store = Store.open(Path(options.project))
    exports = store.project.exports
    if not exports:
        raise TreeviewerError(
            f"{options.project} keeps no exports. Add some with `treeviewer keep`, "
            "`treeviewer draw --keep`, or Keep in the project in the window."
        )
    paths = [Path(os.path.abspath(name)) for name in options.files] or list(exports)
    if unknown := [path for path in paths if path not in exports]:
        raise TreeviewerError(f"The project does not keep {_shown(unknown[0])}. --list shows what it keeps.")
    if options.list:
        write("".join(visible(f"{_shown(path)}  {described(exports[path], path)}") + "\n" for path in paths))
        return 0
    if options.forget:
        if not options.files:
            raise TreeviewerError("Name the files to forget, after the project.")
        store.apply(Change(exports=dict.fromkeys(paths)))
        return 0
    exporter, status = Exporter(store), 0
    first = exports[paths[0]]
    with suppress(TreeviewerError):  # Each export that needs the file reports it.
        warn(replace(exporter.workspace(first.treebank), scoring=first.scoring).problems)
    for outcome in exporter.write(paths, force=options.force):
        if outcome.failure:
            say(f"error: {_shown(outcome.path)} was not written: {outcome.failure}")
            status = NOT_ALL_WRITTEN
            continue
        write(visible(_shown(outcome.path)) + "\n")
        if outcome.warning:
            say(f"warning: {_shown(outcome.path)}: {outcome.warning}")
    return status
