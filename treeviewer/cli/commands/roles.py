"""treeviewer roles score, and treeviewer roles label"""

import argparse
from pathlib import Path

from treeviewer.base.files import protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import warn
from treeviewer.cli.unused import PURPOSES, warn_of_unread
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.jobs.job import Output
from treeviewer.roles.features import FEATURES
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import ARGUMENTS, DISTRIBUTION_COUNTS, METHODS, LabellerOptions
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.tables.roles.labeller import distribution_sheet, identification_sheet, signed_by
from treeviewer.workspace.inputs import Inputs

_TABLES = {"distributions": distribution_sheet, "threshold": identification_sheet}
_PURPOSES = PURPOSES | {
    "format": "--table",
    "chart": "--table threshold",
    "text": "--clusters",
    "threshold": "--arguments find",
    **dict.fromkeys(["distributions", "without", "clusters"], "the methods other than baseline"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{score,label}")
    scorer = commands.add_parser("score", help="score semantic roles", allow_abbrev=False)
    shared.add_files(scorer)
    scorer.add_argument(
        "--by",
        metavar="FIELD",
        action="append",
        default=[],
        help="break the scores down by a field, such as role.path",
    )
    tables.add_table(scorer, "roles")
    shared.add_format(scorer)
    shared.add_printing(scorer)
    shared.add_comparing(scorer)
    scorer.set_defaults(run=score)

    labeller = commands.add_parser(
        "label", help="train the reference labeller and label a file", allow_abbrev=False
    )
    labeller.add_argument("train", metavar="TRAIN", help="a training treebank with semantic roles")
    labeller.add_argument("input", metavar="INPUT", help="the trees to label, with their predicates marked")
    shared.add_output(labeller, "the file to write: a copy of INPUT with new argument columns")
    labeller.add_argument(
        "--arguments",
        choices=list(ARGUMENTS),
        default="gold",
        help="use the arguments that INPUT marks (gold, the default), or let the labeller find them (find)",
    )
    labeller.add_argument(
        "--method",
        choices=list(METHODS),
        default="backoff",
        help="how the distributions are combined (default: backoff)",
    )
    labeller.add_argument(
        "--distributions",
        type=int,
        choices=DISTRIBUTION_COUNTS,
        default=10,
        help="how many distributions are combined (default: 10)",
    )
    labeller.add_argument(
        "--without",
        metavar="FEATURE",
        action="append",
        default=[],
        help=f"do not use this feature: {', '.join(FEATURES)}",
    )
    labeller.add_argument(
        "--clusters", type=int, default=0, metavar="N", help="cluster the nouns into N classes with EM"
    )
    labeller.add_argument(
        "--text",
        metavar="FILE",
        action="append",
        default=[],
        help="additional parsed text for clustering the nouns",
    )
    labeller.add_argument(
        "--threshold",
        type=shared.number,
        default=0.5,
        help="with --arguments find, the lowest probability that makes a word an argument (default: 0.5)",
    )
    labeller.add_argument(
        "--table",
        choices=list(_TABLES),
        help="also print this table, which evaluates the labeller on the roles in INPUT",
    )
    labeller.add_argument("--chart", type=Path, metavar="FILE", help="save the chart of --table threshold")
    shared.add_format(labeller)
    shared.add_printing(labeller)
    shared.add_reading(labeller)
    labeller.set_defaults(run=label)


def score(options: argparse.Namespace) -> int:
    return tables.print_job("roles score", options)


def _read_by_labeller(options: argparse.Namespace) -> set[str]:
    read = set()
    if options.table:
        read |= {"format", "chart", "threshold"}
    if options.clusters:
        read.add("text")
    if options.arguments == "find":
        read.add("threshold")
    if options.method != "baseline" or options.table == "distributions":
        read |= {"distributions", "without", "clusters"}
    return read


def label(options: argparse.Namespace) -> int:
    settings = LabellerOptions(
        options.method,
        options.arguments,
        options.distributions,
        tuple(options.without),
        options.clusters,
        options.threshold,
    )
    sources = [Source.of(name) for name in (options.train, options.input, *options.text)]
    inputs = Inputs(sources[0], tuple(sources[1:]))
    protect_inputs(options.output, inputs.protected)
    # The input is read as a system file, so that CoNLL-2009 with an empty HEAD is labelled on PHEAD.
    reading = shared.read_options(options)
    train, given, *text = (read_treebank(s, is_gold=s is not sources[1], options=reading) for s in sources)
    labeller = Labeller(train, settings, text)
    labelling = labeller.label(given)
    problems = [*train.problems, *labeller.problems, *given.problems, *labelling.problems]
    warn(problems)
    sheet = _TABLES[options.table](labeller, given) if options.table else None
    write_output(options.output, write_roles(sources[1], given, labelling, options.encoding))
    if sheet:
        output = replace(
            Output.of(signed_by(labeller, sheet), tables.printing_of(options)), problems=problems
        )
        tables.print_output(output, options, inputs.protected, _read_by_labeller(options), _PURPOSES)
    else:
        warn_of_unread(options, _read_by_labeller(options), _PURPOSES)
    return 0
