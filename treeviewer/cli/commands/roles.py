"""treeviewer roles score, and treeviewer roles label"""

import argparse
from pathlib import Path
from typing import Any

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json, print_sheets, warn
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.roles.features import FEATURES
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import ARGUMENTS, DISTRIBUTION_COUNTS, METHODS, LabellerOptions
from treeviewer.roles.labeller.sheets import distribution_sheet, identification_sheet, signed_by
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.roles.scores import reported_metrics
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import role_pairs
from treeviewer.workspace.inputs import Inputs

_TABLES = {"distributions": distribution_sheet, "threshold": identification_sheet}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{score,label}")
    scorer = commands.add_parser("score", help="score semantic roles", allow_abbrev=False)
    shared.add_files(scorer)
    scorer.add_argument(
        "--by", metavar="FIELD", action="append", default=[], help="break down by a field, such as role.path"
    )
    tables.add_table(scorer, "roles")
    shared.add_format(scorer)
    shared.add_printing(scorer)
    shared.add_comparing(scorer)
    scorer.set_defaults(run=score)

    labeller = commands.add_parser(
        "label", help="train the reference labeller and label a file", allow_abbrev=False
    )
    labeller.add_argument("train", metavar="TRAIN", help="a treebank with roles")
    labeller.add_argument("input", metavar="INPUT", help="trees with their predicates marked")
    shared.add_output(labeller, "INPUT with new argument columns")
    labeller.add_argument(
        "--arguments", choices=list(ARGUMENTS), default="gold", help="take the input's, or find them"
    )
    labeller.add_argument("--method", choices=list(METHODS), default="backoff", help="default: backoff")
    labeller.add_argument(
        "--distributions", type=int, choices=DISTRIBUTION_COUNTS, default=10, help="default: 10"
    )
    labeller.add_argument(
        "--without", metavar="FEATURE", action="append", default=[], help=f"one of {', '.join(FEATURES)}"
    )
    labeller.add_argument(
        "--clusters", type=int, default=0, metavar="N", help="learn N classes of nouns by EM"
    )
    labeller.add_argument(
        "--text", metavar="FILE", action="append", default=[], help="more parsed text for the clusters"
    )
    labeller.add_argument(
        "--threshold", type=shared.number, default=0.5, help="for finding arguments (default: 0.5)"
    )
    labeller.add_argument(
        "--table", choices=list(_TABLES), help="also print this table, on the input's own roles"
    )
    labeller.add_argument("--chart", type=Path, metavar="FILE", help="save the chart of --table threshold")
    shared.add_format(labeller)
    shared.add_printing(labeller)
    shared.add_reading(labeller)
    labeller.set_defaults(run=label)


def score(options: argparse.Namespace) -> int:
    if len(options.by) > 2:
        raise TreeviewerError("Roles are broken down by one field or two. Leave out the third --by.")
    workspace, current = shared.load(options)
    check_fields(options)
    only_for(options, "--by", "the table role-factors", options.table in (None, "role-factors"))
    only_for(options, "--system", "the tables of one system", options.table != "role-pairs")
    name = options.table or ("role-factors" if options.by else "roles")
    systems, several = workspace.evaluations, len(workspace.systems) > 1
    printed = options.table or options.format != "json"
    check_printing(options, tables=printed)
    shown = [current] if options.system or name == "role-pairs" else systems
    sheets = {
        one.name: tables.sheet_for(name, workspace, one, options) for one in shown if printed or options.chart
    }
    if options.chart:
        charted = tables.with_all_charts(sheets[shown[0].name], sheets, options)
        tables.save_chart(charted, options, workspace.inputs)
    if printed:
        pairs = (
            [tables.sheet_for("role-pairs", workspace, current, options)]
            if several and name == "roles"
            else []
        )
        print_sheets([*sheets.values(), *pairs], options, workspace.problems)
        return 0
    entries: dict[str, dict[str, Any]] = {}
    for system in systems:
        metrics = reported_metrics(system.roles, Request(workspace, system.name, options.where).role_rows)
        entries[system.name] = {"name": system.name, "file": system.run.source.name}
        entries[system.name]["metrics"] = {name: counts.to_json() for name, counts in metrics.items()}
        entries[system.name]["boundaries"] = tables.sheet_for(
            "role-boundaries", workspace, system, options
        ).records()
        if options.by:
            entries[system.name]["groups"] = tables.sheet_for(
                "role-factors", workspace, system, options
            ).records()
    document = {
        "signature": workspace.signature(),
        "metrics": entries[current.name]["metrics"],
        "systems": list(entries.values()),
    }
    if several:
        request = Request(workspace, current.name, options.where)
        document |= {
            "signature": request.systems.signature,
            "pairs": [pair.to_json() for pair in role_pairs(request)],
        }
    print_json(document, workspace.problems, options.where)
    return 0


def label(options: argparse.Namespace) -> int:
    check_printing(options, tables=options.table)
    only_for(options, "--format", "--table", options.table)
    only_for(options, "--chart", "--table threshold", options.table)
    only_for(options, "--text", "--clusters", options.clusters)
    only_for(options, "--threshold", "--arguments find", options.arguments == "find" or options.table)
    combines = options.method != "baseline" or options.table == "distributions"
    only_for(options, "--distributions --without --clusters", "the methods other than baseline", combines)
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
        sheet = signed_by(labeller, sheet)
        tables.save_chart(sheet, options, inputs)
        print_sheets([sheet], options, problems)
    return 0
