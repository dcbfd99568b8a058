"""treeviewer compare"""

import argparse

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.scoring.metrics import metric_names
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.statistics.significance import TESTS
from treeviewer.tables.systems.curve import SCALES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--metric",
        choices=metric_names(),
        default="LAS",
        help="the metric to compare the systems by (default: LAS)",
    )
    parser.add_argument(
        "--test",
        choices=list(TESTS),
        default="permutation",
        help="the significance test whose result is explained in words (default: permutation)",
    )
    parser.add_argument(
        "--seed", type=shared.natural, default=SEED, help=f"the random seed for resampling (default: {SEED})"
    )
    parser.add_argument(
        "--upper",
        metavar="SCORE",
        type=shared.number,
        help="the best possible score. Each system's gain over the first system is then also shown as a "
        "percentage of the possible gain",
    )
    curve = parser.add_argument_group("learning curve (--table curve)")
    curve.add_argument(
        "--axis", metavar="1,2,4", help="each system's value on the x-axis (default: a number in its name)"
    )
    curve.add_argument(
        "--scale",
        choices=list(SCALES),
        help="the scale of the x-axis (default: auto, which is log if the values cover a wide range)",
    )
    curve.add_argument("--axis-title", metavar="TEXT", help="the title of the x-axis, such as Epochs")
    tables.add_table(parser, "compare")
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    return tables.print_job("compare", options)
