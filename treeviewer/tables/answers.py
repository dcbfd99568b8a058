"""From a request and its options to the arguments of a table's builder or counter."""

from collections.abc import Callable
from functools import partial
from typing import cast

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.query.titles import field_words
from treeviewer.roles.scores import role_sample
from treeviewer.scoring.counts import Measure
from treeviewer.scoring.metrics import METRICS
from treeviewer.tables.across.breakdowns import breakdown_sheet
from treeviewer.tables.across.figures import CAUSES, FiguresAcross, TreebankBreakdown
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import keyed_counts
from treeviewer.tables.breakdowns.factors import factor_sheet
from treeviewer.tables.breakdowns.keyed_counts import Counter
from treeviewer.tables.breakdowns.overviews import CONFUSABLE, confusion_sheet
from treeviewer.tables.metrics import metric_sheet
from treeviewer.tables.search import Matches
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.systems import comparisons as systems
from treeviewer.tables.systems.matrix import matrix_sheet
from treeviewer.tables.systems.treebanks import Collection, score_collection
from treeviewer.workspace.study import Study
from treeviewer.workspace.system_comparison import Pair, all_pairs, pair_to_describe, pairs_of


def _factor_names(request: Request) -> list[str]:
    names = [name for name in (request.options["by"], *request.options["and"].split(",")) if name]
    if not names:
        raise TreeviewerError("Choose a field to break the scores down by.")
    return names


def factors(request: Request) -> Sheet:
    names, metric = _factor_names(request), request.options["metric"]
    return factor_sheet(
        request.evaluation, names, request.rows, request.systems.measure, metric, request.seed
    )


def _measure(request: Request) -> Measure:
    """The one that was chosen, unless the selection has only a recall or a precision."""
    of_selection = request.systems.measure
    return cast(Measure, request.options["measure"]) if of_selection == "f1" else of_selection


def count_factors(request: Request) -> Counter:
    metric, measure = request.options["metric"], _measure(request)
    names, within = _factor_names(request), request.systems.measure
    return partial(keyed_counts.by_fields, names=names, metric=metric, measure=measure, within=within)


def count_relations(request: Request, *, subtypes: bool) -> Counter:
    return partial(keyed_counts.by_relation, measure=_measure(request), subtypes=subtypes)


def relations_by_treebank(request: Request, *, subtypes: bool = False) -> Sheet:
    breakdown = TreebankBreakdown(partial(count_relations, subtypes=subtypes), ("rel",))
    return breakdown_sheet(FiguresAcross.of(request, breakdown))


def causes_by_treebank(request: Request) -> Sheet:
    return breakdown_sheet(FiguresAcross.of(request, CAUSES))


def factors_by_treebank(request: Request) -> Sheet:
    fields, reads_labels = tuple(_factor_names(request)), "deprel" in METRICS[request.options["metric"]].needs
    return breakdown_sheet(FiguresAcross.of(request, TreebankBreakdown(count_factors, fields, reads_labels)))


def counts(request: Request) -> Sheet:
    if not (names := [name for key in ("by", "and") if (name := request.options[key])]):
        raise TreeviewerError("Choose a field to count the words by.")
    sheet = Matches(request.evaluation, request.where, names).sheet()
    return replace(sheet, subject=f"Counts by {' and '.join(map(field_words, names))}")


def confusions(name: str) -> Callable[[Request], Sheet]:
    def compute(request: Request) -> Sheet:
        evaluation = request.evaluation
        rows = evaluation.select(request.where).rows
        return confusion_sheet(evaluation, name, CONFUSABLE[name], rows, evaluation.comparison.right_head)

    return compute


def metrics(request: Request) -> Sheet:
    compared, name = request.systems, request.evaluation.name
    return metric_sheet({name: compared.metrics(name)}, compared.remarks([name]), request.evaluation.sides)


def pairs(request: Request) -> Sheet:
    tested = all_pairs(request.systems)
    about = pair_to_describe(request.systems, tested)
    compared, test = request.systems, request.options["test"]
    return systems.pair_sheet(
        tested, compared.signature, test, about, compared.meant, request.workspace.systems
    )


def matrix(request: Request) -> Sheet:
    return matrix_sheet(request.systems, all_pairs(request.systems), request.options["test"])


def axis_options(request: Request) -> list[str]:
    return [request.options[key] for key in ("axis", "scale", "axis_title")]


def upper(request: Request) -> float | None:
    return float(text) if (text := request.options["upper"]) else None


def collection(request: Request) -> Collection:
    study = Study.of(request.workspace)
    return score_collection(study, request.options["metric"], request.where, request.seed)


def role_pairs(request: Request) -> list[Pair]:
    compared = request.systems
    samples = {
        one.name: role_sample(one.roles, replace(request, system=one.name).role_rows)
        for one in compared.systems
    }
    return pairs_of(
        samples,
        "Roles",
        request.workspace.systems,
        seed=compared.seed,
        reason=compared.bias or None,
    )
