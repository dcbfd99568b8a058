"""The parts of the sweep. Each gives the runs for one treebank."""

from tests.sweep.commands import command_runs, layout_runs
from tests.sweep.explanations import explanation_runs
from tests.sweep.scores import official_runs, twin_runs
from tests.sweep.tables import table_runs
from tests.sweep.window import window_runs

PARTS = {
    "official": official_runs,
    "commands": command_runs,
    "layouts": layout_runs,
    "tables": table_runs,
    "twins": twin_runs,
    "explanations": explanation_runs,
    "window": window_runs,
}
