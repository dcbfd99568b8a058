"""treeviewer errors"""

import argparse

from treeviewer.base.errors import TreeviewerError, counted, quoted
from treeviewer.cli import options as shared
from treeviewer.cli.output import print_json, print_sheets, say
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.tables.analysis import signed
from treeviewer.tables.findings import sample_query
from treeviewer.tables.listings import error_rows, errors_json, notes_within, sample_sheet, word_sheet
from treeviewer.tables.tag_differences import cell_sheet, cells_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument("--notes", action="store_true", help="list a project's notes and verdicts instead")
    parser.add_argument(
        "--of",
        type=shared.name_list,
        metavar="LIST",
        help="list differences in these instead of arcs: lemma, upos, xpos, feats",
    )
    parser.add_argument(
        "--trees", action="store_true", help="say each mistake in one sentence, and draw it in its tree"
    )
    parser.add_argument(
        "--sample", type=shared.natural, metavar="N", help="only a random sample of N mistakes"
    )
    parser.add_argument("--seed", type=shared.natural, default=SEED, help=f"of the sample (default: {SEED})")
    shared.add_format(parser)
    shared.add_printing(parser, top="only the first N rows, or with --trees mistakes")
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _cells(options: argparse.Namespace) -> tuple[str, ...]:
    cells = tuple(dict.fromkeys(name.lower() for name in options.of or ()))
    if unknown := [name for name in cells if name not in CELLS]:
        raise TreeviewerError(f"--of takes {', '.join(CELLS)}, and not {quoted(unknown[0])}.")
    if cells and (options.trees or options.notes or options.sample is not None):
        raise TreeviewerError("--of lists words. Leave out --trees, --notes and --sample, or --of.")
    return cells


def run(options: argparse.Namespace) -> int:
    cells = _cells(options)
    if options.trees and (options.notes or options.format != "text"):
        raise TreeviewerError("--trees draws mistakes as text. Leave out --notes and --format, or --trees.")
    workspace, system = shared.load(options, least=0 if options.notes else 1)
    check_printing(
        options, tables=options.notes or (options.format != "json" and not options.trees), top=True
    )
    check_fields(options)
    if len(workspace.runs) > 1 and not options.system:
        say(f"these are the errors of {system.name}; --system names another.")
    only_for(options, "--seed", "--sample", options.sample is not None)
    if options.sample is not None:
        options.where = sample_query(system, options.where, options.sample, options.seed)
    rows = error_rows(system, options.where, cells)
    sentences = len(set(system.comparison.sentence[rows].tolist()))
    if options.trees:
        from treeviewer.cli.trees import print_mistakes

        print_mistakes(system, rows, options.top, options.where)
    elif options.notes:
        print_sheets(
            [signed(notes_within(system, options.where).top(options.top), "", options.where)],
            options,
            workspace.problems,
        )
    elif options.format == "json":
        document = {"signature": system.signature, "system": system.name, "sentences": sentences}
        listed = rows[: options.top]
        words = cells_json(system, listed, cells) if cells else errors_json(system, listed)
        print_json({**document, "words": words}, workspace.problems, options.where)
    else:
        title = f"{system.sides.errors}: {counted(len(rows), 'word')} in {counted(sentences, 'sentence')}"
        of_arcs = word_sheet if options.sample is None else sample_sheet
        sheet = cell_sheet(system, rows, cells, title) if cells else of_arcs(system, rows, title)
        print_sheets([signed(sheet.top(options.top), system.signature, options.where)], options)
    return 0
