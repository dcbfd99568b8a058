"""Sheets that score the parts of the reference labeller on a file with gold roles."""

from collections import Counter

import numpy as np
from msgspec.structs import asdict

from treeviewer.base.records import replace
from treeviewer.base.version import __version__
from treeviewer.roles.annotation import read_arguments
from treeviewer.roles.features import Syntax
from treeviewer.roles.labeller.distributions import combined, likeliest
from treeviewer.roles.labeller.identification import judged_candidates
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import METHODS
from treeviewer.scoring.counts import Counts, percent
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.treebank.treebank import Treebank

THRESHOLDS = tuple(step / 20 for step in range(1, 21))
_REMEDY = "This table needs gold roles to compare with; give a file that has them."


def distribution_sheet(labeller: Labeller, test: Treebank) -> Sheet:
    """Each distribution alone and each way to combine them, on the gold arguments."""
    arguments = read_arguments(test, _REMEDY).arguments
    covered: Counter[str] = Counter()
    correct: Counter[str] = Counter()
    for batch, estimates in labeller.estimates(Syntax(test), arguments):
        gold = labeller.numbers(batch["role"])
        for estimate in estimates:
            covered[estimate.name] += int(estimate.seen.sum())
            correct[estimate.name] += int((estimate.seen & (likeliest(estimate.probabilities) == gold)).sum())
        for method, name in METHODS.items():
            chosen = likeliest(combined(estimates, method, (batch.height, len(labeller.roles))))
            covered[name] += batch.height
            correct[name] += int((chosen == gold).sum())
    used = METHODS[labeller.options.method]
    rows = [
        Row(
            {
                "key": name,
                "coverage": percent(covered[name], arguments.height),
                "accuracy": percent(correct[name], covered[name]),
                "performance": Cell(percent(correct[name], arguments.height), bold=name == used),
            }
        )
        for name in covered
    ]
    columns = [
        Column("key", "Distribution", help="What the role is conditioned on, or how all are combined"),
        Column("coverage", "Coverage", "score", "Arguments whose values were seen in training"),
        Column(
            "accuracy",
            "Accuracy",
            "score",
            "The share of these arguments whose most probable role is correct",
        ),
        Column("performance", "Performance", "score", "Coverage times accuracy"),
    ]
    note = (
        f"On {arguments.height:,} gold arguments. If no value was seen in training, a combination takes the "
        "most frequent role."
    )
    return Sheet.of("Role distributions", columns, rows, note=note)


def identification_sheet(labeller: Labeller, test: Treebank) -> Sheet:
    """Precision and recall of finding the arguments, over the threshold."""
    roles, syntax, identifier = read_arguments(test, _REMEDY), Syntax(test), labeller.identifier
    thresholds = sorted({*THRESHOLDS, labeller.options.threshold})
    found, correct = np.zeros((2, len(thresholds)), np.int64)
    gold = 0
    for predicates, words, hits in judged_candidates(test, roles, "Finding arguments"):
        taken = identifier.probabilities(syntax, predicates, words)[:, None] >= np.array(thresholds)
        found += taken.sum(axis=0)
        correct += taken[hits].sum(axis=0)
        gold += int(hits.sum())
    rows = [
        Row(
            {
                "threshold": Cell(threshold, bold=threshold == labeller.options.threshold),
                **Counts(int(correct[at]), gold, int(found[at])).to_json(),
            }
        )
        for at, threshold in enumerate(thresholds)
    ]
    scores = [
        Column("precision", "Precision", "score", "The share of the selected words that are gold arguments"),
        Column("recall", "Recall", "score", "The share of the gold arguments that are selected"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
    ]
    columns = [
        Column(
            "threshold",
            "Threshold",
            "number",
            "The lowest probability at which a word is selected as an argument",
        ),
        Column("system", "Found", "count", "Words selected as arguments"),
        Column("correct", "Correct", "count", "Selected words that are arguments in the gold"),
        *scores,
    ]
    sheet = Sheet.of("Finding the arguments", columns, rows, note=f"Of {gold:,} gold arguments.")
    series = [Series(column.title, sheet.frame[column.key].to_list()) for column in scores]
    chart = Chart("lines", [f"{value:g}" for value in thresholds], series, "Threshold", "Arguments (%)")
    return replace(sheet, chart=chart)


def signed_by(labeller: Labeller, sheet: Sheet) -> Sheet:
    """The sheet with the labeller's settings as its signature."""
    settings = {
        name: ",".join(v) if isinstance(v, tuple) else v for name, v in asdict(labeller.options).items() if v
    }
    parts = [f"{name}:{value}" for name, value in settings.items()]
    return replace(sheet, signature="|".join([*parts, f"version:{__version__}"]))
