"""The options of the catalogue's tables, and their choices."""

from collections.abc import Callable

from treeviewer.analysis.suspects import METHODS
from treeviewer.base.records import replace
from treeviewer.query.word_fields import WORD_FIELDS, attribute_names
from treeviewer.scoring.counts import MEASURES
from treeviewer.scoring.metrics import metric_names
from treeviewer.scoring.statistics.significance import TESTS
from treeviewer.tables.analysis import TableOption
from treeviewer.tables.breakdowns.factors import FACTORS
from treeviewer.tables.roles import scores as roles
from treeviewer.tables.systems.curve import SCALES
from treeviewer.workspace.fields import FIELDS
from treeviewer.workspace.workspace import Workspace


def _factor_choices(workspace: Workspace) -> dict[str, str]:
    factors = {
        name: title for name, title in FACTORS.items() if workspace.train or not name.startswith("frequency")
    }
    table = workspace.evaluation()
    names = [entry.name for entry in WORD_FIELDS] + [
        entry.name for entry in FIELDS if entry.name.count(".") < 2 and entry.applies(table)
    ]
    return factors | {name: name for name in names if name not in factors and name.islower()}


def _count_choices(workspace: Workspace) -> dict[str, str]:
    """The gold's fields, whose side need not be named. Each feature is one."""
    features = (f"feats.{name}" for name in attribute_names(workspace.gold, "feats"))
    names = ["rel", "upos", *(entry.name for entry in WORD_FIELDS if entry.name.islower()), *features]
    return {name: name for name in (*names, "head.upos", "head.lemma", "sentence.length_bin", "sentence.doc")}


def _system_choices(workspace: Workspace) -> dict[str, str]:
    inputs = workspace.inputs
    return {"": "All systems"} | {name: name for name in inputs.lineup.systems(inputs.all_names)}


def _fields(choices: Callable[[Workspace], dict[str, str]]) -> tuple[TableOption, TableOption]:
    """A field to group by, and perhaps a second."""
    second = TableOption("and", "and", lambda workspace: {"": ""} | choices(workspace), "field")
    return TableOption("by", "By", choices, "field"), second


METRIC = TableOption("metric", "Score", lambda _: {name: name for name in metric_names()})
TEST = TableOption("test", "Test", lambda _: TESTS)
MEASURE = TableOption(
    "measure", "Measure", lambda _: {str(name): title for name, title in MEASURES.items()}, of_systems=True
)
ANY_MEASURE = replace(MEASURE, of_systems=False)
SYSTEMS = TableOption("systems", "Systems", _system_choices)
CURVE_OPTIONS = (
    TableOption("scale", "Scale", lambda _: SCALES),
    TableOption("axis", "Values", takes="text"),
    TableOption("axis_title", "Title", takes="text"),
)
METHOD = TableOption("suspect_method", "Method", lambda _: METHODS, setting=True)
FACTOR_OPTIONS = (*_fields(_factor_choices), METRIC)
COUNT_OPTIONS = _fields(_count_choices)
ROLE_OPTIONS = _fields(lambda _: roles.BREAKDOWNS)
UPPER = TableOption("upper", "Upper bound", takes="number")
