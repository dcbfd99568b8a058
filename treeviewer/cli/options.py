"""The arguments that several commands share."""

import argparse
import math
import os
from collections.abc import Sequence
from pathlib import Path

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.options import natural as natural
from treeviewer.base.options import options_of, values_in
from treeviewer.base.records import replace
from treeviewer.cli.flags import add_flags
from treeviewer.cli.output import say, warn
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.registry import input_formats
from treeviewer.project.printing import Printing
from treeviewer.query.building import conjoin
from treeviewer.query.relation_filter import relation_query, split_query
from treeviewer.query.syntax import parse
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.opening import Opening, treebank_taken
from treeviewer.workspace.study import Study
from treeviewer.workspace.workspace import Workspace

FORMATS = ("text", "json", "csv", "markdown", "latex")


def number(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value


class _Narrowing(argparse.Action):
    """A query given twice must hold both times."""

    def __call__(self, _: object, options: argparse.Namespace, query: object, __: object = None) -> None:
        options.where = conjoin(getattr(options, "where", ""), str(query))


class _Relations(argparse.Action):
    """Relations given twice are all looked at."""

    def __call__(self, _: object, options: argparse.Namespace, names: object, __: object = None) -> None:
        earlier, rest = split_query(getattr(options, "where", ""))
        if earlier.all_but:
            raise TreeviewerError("Give either --relation, or relation!= in --where.")
        options.where = conjoin(relation_query([*earlier.relations, *str(names).split(",")]), rest)


def name_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def add_files(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    gold = "the gold file, a project, or a folder of gold files; - is standard input"
    parser.add_argument("gold", metavar="GOLD", nargs="?" if optional else None, help=gold)
    parser.add_argument(
        "systems", metavar="SYSTEM", nargs="*", help="a parser's output, or a folder of outputs"
    )


def add_reading(parser: argparse.ArgumentParser, *, k_best: bool = False) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("reading")
    # A program may register a reader, so the formats are listed only now.
    helps = {"input_format": f"{', '.join(input_formats())}; {options_of(ReadOptions)['input_format'].help}"}
    add_flags(group, ReadOptions, helps=helps if k_best else helps | {"k_best": "", "pool": ""})
    return group


def add_comparing(parser: argparse.ArgumentParser, *, train: bool = True) -> None:
    reading = add_reading(parser, k_best=True)
    if train:
        reading.add_argument(
            "--train", metavar="FILE", help="the training treebank, to compare with the gold"
        )
        reading.add_argument("--treebank", metavar="NAME,...", help="use only these treebanks of a folder")
        reading.add_argument(
            "--treebank-group",
            metavar="NAME=A,B",
            action="append",
            help="a group of treebanks that gets its own average, as in small=br_keb,fo_*; may be repeated",
        )
        naming = parser.add_argument_group("systems")
        naming.add_argument(
            "--names", metavar="A,B", type=name_list, help="the names of the systems, in order"
        )
        naming.add_argument(
            "--sides",
            metavar="A,B",
            type=name_list,
            help="neutral names for GOLD and SYSTEM, such as two annotators; neither is then called wrong",
        )
        naming.add_argument(
            "--group",
            metavar=("NAME", "FILE"),
            nargs="+",
            action="append",
            help="treat several runs, such as seeds, as one system; may be repeated",
        )
    group = parser.add_argument_group("scoring (the defaults are the official scorer's)")
    add_flags(group, Scoring, overriding=True)
    group = parser.add_argument_group("selection")
    group.add_argument(
        "--where",
        metavar="QUERY",
        default="",
        action=_Narrowing,
        help="select only the words that match this query, as in gold.rel=obl",
    )
    group.add_argument(
        "--relation",
        dest="where",
        metavar="A,B",
        default="",
        action=_Relations,
        help="select only the words with one of these relations in either tree, subtypes included",
    )
    group.add_argument(
        "--system", metavar="NAME", help="the system that queries refer to (default: the first)"
    )
    group.add_argument(
        "--versus",
        metavar="NAME",
        help="the system that the query field `change` compares with (default: the first)",
    )


def add_output(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=help)


def add_baseline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--baseline", metavar="NAME", help="show the systems side by side, and test them against this one"
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="the output format (default: text)")


def add_printing(parser: argparse.ArgumentParser, *, top: str = "show only the first N rows") -> None:
    """`top` is the help of --top."""
    add_flags(parser.add_argument_group("tables and charts"), Printing, helps={"top": top})


def read_options(options: argparse.Namespace) -> ReadOptions:
    return ReadOptions(**values_in(vars(options), ReadOptions))


def scoring_overrides(options: argparse.Namespace) -> dict[str, object]:
    return values_in(vars(options), Scoring)


def opening(options: argparse.Namespace) -> Opening:
    groups = {name: files for name, *files in options.group or ()}
    if len(groups) < len(options.group or ()):
        raise TreeviewerError("Two groups have the same name. Give each --group a different name.")
    if slips := [name for name in groups if os.path.isfile(name) and "." in name]:
        raise TreeviewerError(f"{slips[0]} is a file. Give --group a name first, and then the files.")
    return Opening(
        options.gold,
        options.systems,
        options.train,
        read_options(options),
        scoring_overrides(options),
        options.treebank,
        options.names or (),
        groups,
        getattr(options, "baseline", None),
        sides=getattr(options, "sides", None) or (),
        treebank_groups=_treebank_groups(getattr(options, "treebank_group", None) or ()),
    )


def _treebank_groups(arguments: Sequence[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for argument in arguments:
        name, sign, members = argument.partition("=")
        if not sign:
            raise TreeviewerError(
                f"--treebank-group {quoted(argument)}: write NAME=A,B, as in small=br_keb,fo_oft."
            )
        groups.setdefault(name.strip(), []).extend(filter(None, name_list(members)))
    return groups


def load(
    options: argparse.Namespace, *, least: int = 1, of_one: bool = False
) -> tuple[Workspace, Evaluation]:
    """The files, with at `least` so many systems, and the current one.

    It warns of their problems, unless they are a study's, which turn up as its treebanks are read.
    `of_one` is for a command that works on one treebank.
    """
    parse(options.where)  # A slip in the query should not wait for large files.
    workspace = opening(options).load()
    is_study = workspace.inputs.is_study
    if is_study and least and workspace.inputs.all_names and not workspace.runs:
        # Visiting the treebanks tells what is wrong with each.
        warn(group for visit in Study.of(workspace).results(bool) for group in visit.problems)
        raise TreeviewerError("No pair of files could be scored; the warnings say why.")
    workspace.require_systems(least)
    workspace = replace(
        workspace,
        versus=None if options.versus is None else workspace.system_named(options.versus),
        suspect_method=getattr(options, "method", workspace.suspect_method),
    )
    if is_study and of_one and (taken := treebank_taken(workspace)):
        say(f"this is {taken}; --treebank names another.")
    if of_one or not is_study:
        warn(workspace.problems)
    return workspace, workspace.evaluation(options.system)
