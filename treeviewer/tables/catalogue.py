"""Every analysis, declared once: the window makes its tabs from this list, and the commands their --table."""

from collections.abc import Callable
from functools import partial
from typing import cast

from treeviewer.analysis.metric_breakdown import BY_ARCS
from treeviewer.analysis.suspects import METHODS
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.query.titles import field_words
from treeviewer.query.word_fields import WORD_FIELDS, attribute_names
from treeviewer.roles.scores import role_sample
from treeviewer.scoring.counts import MEASURES, Measure
from treeviewer.scoring.lacking import lacking_columns
from treeviewer.scoring.metrics import METRICS, metric_names
from treeviewer.scoring.statistics.significance import TESTS
from treeviewer.tables import contexts, mwes, suspects, training
from treeviewer.tables.across.breakdowns import breakdown_sheet
from treeviewer.tables.across.figures import CAUSES, FiguresAcross, TreebankBreakdown
from treeviewer.tables.across.kinds import KindsAcross
from treeviewer.tables.across.recurring import peculiar_sheet, recurring_sheet
from treeviewer.tables.analysis import BASELINE, Analysis, Request, TableOption
from treeviewer.tables.breakdowns import keyed_counts
from treeviewer.tables.breakdowns.factors import FACTORS, factor_sheet, metric_factor_sheet
from treeviewer.tables.breakdowns.features import feature_sheet
from treeviewer.tables.breakdowns.keyed_counts import Counter
from treeviewer.tables.breakdowns.overviews import CONFUSABLE, cause_sheet, confusion_sheet, relation_sheet
from treeviewer.tables.findings import CAUSE, GROUP_BY, kind_sheet
from treeviewer.tables.kind_listing import Listing
from treeviewer.tables.metrics import kappa_sheet, metric_sheet, tree_sheet
from treeviewer.tables.needs import (
    CANDIDATES,
    GOLD_LABELS,
    LABELLED_ALIKE,
    LABELS,
    MANY_TREEBANKS,
    MWES,
    RIVALS,
    RIVALS_IN_TREEBANKS,
    ROLES,
    SEVERAL,
    SYSTEM,
    TRAINING,
    TREEBANKS,
    TREES,
    Need,
)
from treeviewer.tables.queries import QUERY_OPTIONS, count_queries, query_sheet
from treeviewer.tables.roles import scores as roles
from treeviewer.tables.search import Matches
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.systems import comparisons as systems
from treeviewer.tables.systems.average_ranking import average_ranking_sheet
from treeviewer.tables.systems.curve import SCALES, average_curve_sheet, curve_sheet
from treeviewer.tables.systems.matrix import MANY_SYSTEMS, matrix_sheet
from treeviewer.tables.systems.oracle import oracle_sheet
from treeviewer.tables.systems.treebanks import Collection, collection_sheet, score_collection
from treeviewer.tables.systems.wins import wins_sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.fields import FIELDS
from treeviewer.workspace.study import Study
from treeviewer.workspace.system_comparison import Pair, all_pairs, pair_to_describe, pairs_of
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


def _factor_names(request: Request) -> list[str]:
    names = [name for name in (request.options["by"], *request.options["and"].split(",")) if name]
    if not names:
        raise TreeviewerError("Choose a field to break the scores down by.")
    return names


def _factors(request: Request) -> Sheet:
    if (metric := request.options["metric"]) not in BY_ARCS:
        names, measure = _factor_names(request), request.systems.measure
        return metric_factor_sheet(request.evaluation, names, request.rows, measure, metric, request.seed)
    return factor_sheet(
        request.evaluation,
        _factor_names(request),
        request.rows,
        request.systems.measure,
        labelled=metric == "LAS",
        seed=request.seed,
    )


def _measure(request: Request) -> Measure:
    """The one that was chosen, unless the selection has only a recall or a precision."""
    of_selection = request.systems.measure
    return cast(Measure, request.options["measure"]) if of_selection == "f1" else of_selection


def _count_factors(request: Request) -> Counter:
    metric, measure = request.options["metric"], _measure(request)
    names, within = _factor_names(request), request.systems.measure
    return partial(keyed_counts.by_fields, names=names, metric=metric, measure=measure, within=within)


def _relations(name: str, title: str, *, subtypes: bool) -> Analysis:
    return _breakdown(
        Analysis(
            name,
            "Relations",
            title,
            lambda r: relation_sheet(r.evaluation, r.rows, r.systems.measure, subtypes=subtypes),
            (SYSTEM, GOLD_LABELS),
            across=partial(_relations_by_treebank, subtypes=subtypes),
        ),
        partial(_count_relations, subtypes=subtypes),
        _MEASURE,
    )


def _breakdown(analysis: Analysis, counter: Callable[[Request], Counter], *options: TableOption) -> Analysis:
    """An analysis that can also set the systems side by side."""
    return replace(analysis, counter=counter, options=(*analysis.options, BASELINE, *options))


def _count_choices(workspace: Workspace) -> dict[str, str]:
    """The gold's fields, whose side need not be named. Each feature is one."""
    features = (f"feats.{name}" for name in attribute_names(workspace.gold, "feats"))
    names = ["rel", "upos", *(entry.name for entry in WORD_FIELDS if entry.name.islower()), *features]
    return {name: name for name in (*names, "head.upos", "head.lemma", "sentence.length_bin", "sentence.doc")}


def _counts(request: Request) -> Sheet:
    if not (names := [name for key in ("by", "and") if (name := request.options[key])]):
        raise TreeviewerError("Choose a field to count the words by.")
    sheet = Matches(request.evaluation, request.where, names).sheet()
    return replace(sheet, subject=f"Counts by {' and '.join(map(field_words, names))}")


def _confusions(name: str) -> Callable[[Request], Sheet]:
    def compute(request: Request) -> Sheet:
        evaluation = request.evaluation
        rows = evaluation.select(request.where).rows
        return confusion_sheet(evaluation, name, CONFUSABLE[name], rows, evaluation.comparison.right_head)

    return compute


def _official(request: Request) -> Sheet:
    compared, name = request.systems, request.evaluation.name
    return metric_sheet({name: compared.metrics(name)}, compared.remarks([name]), request.evaluation.sides)


def _pairs(request: Request) -> Sheet:
    pairs = all_pairs(request.systems)
    about = pair_to_describe(request.systems, pairs)
    compared, test = request.systems, request.options["test"]
    return systems.pair_sheet(
        pairs, compared.signature, test, about, compared.meant, request.workspace.systems
    )


def _matrix(request: Request) -> Sheet:
    return matrix_sheet(request.systems, all_pairs(request.systems), request.options["test"])


def _axis_options(request: Request) -> list[str]:
    return [request.options[key] for key in ("axis", "scale", "axis_title")]


def _upper(request: Request) -> float | None:
    return float(upper) if (upper := request.options["upper"]) else None


def _collection(request: Request) -> Collection:
    study = Study.of(request.workspace)
    return score_collection(study, request.options["metric"], request.where, request.seed)


def _count_relations(request: Request, *, subtypes: bool) -> Counter:
    return partial(keyed_counts.by_relation, measure=_measure(request), subtypes=subtypes)


def _relations_by_treebank(request: Request, *, subtypes: bool = False) -> Sheet:
    breakdown = TreebankBreakdown(partial(_count_relations, subtypes=subtypes), ("rel",))
    return breakdown_sheet(FiguresAcross.of(request, breakdown))


def _causes_by_treebank(request: Request) -> Sheet:
    return breakdown_sheet(FiguresAcross.of(request, CAUSES))


def _factors_by_treebank(request: Request) -> Sheet:
    fields, reads_labels = tuple(_factor_names(request)), "deprel" in METRICS[request.options["metric"]].needs
    return breakdown_sheet(FiguresAcross.of(request, TreebankBreakdown(_count_factors, fields, reads_labels)))


def _system_choices(workspace: Workspace) -> dict[str, str]:
    inputs = workspace.inputs
    return {"": "All systems"} | {name: name for name in inputs.lineup.systems(inputs.all_names)}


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


_PAIR = ("system", "versus")
_METRIC = TableOption("metric", "Score", lambda _: {name: name for name in metric_names()})
_TEST = TableOption("test", "Test", lambda _: TESTS)
_MEASURE = TableOption(
    "measure", "Measure", lambda _: {str(name): title for name, title in MEASURES.items()}, of_systems=True
)
_ANY_MEASURE = replace(_MEASURE, of_systems=False)
_SYSTEMS = TableOption("systems", "Systems", _system_choices)
_CURVE_OPTIONS = (
    TableOption("scale", "Scale", lambda _: SCALES),
    TableOption("axis", "Values", takes="text"),
    TableOption("axis_title", "Title", takes="text"),
)
_METHOD = TableOption("suspect_method", "Method", lambda _: METHODS, setting=True)
_FACTOR_OPTIONS = (
    TableOption("by", "By", _factor_choices, "field"),
    TableOption("and", "and", lambda workspace: {"": ""} | _factor_choices(workspace), "field"),
    _METRIC,
)


def _tag_confusions(column: str) -> Analysis:
    tags = Need(
        lambda w: all(column not in lacking_columns(one.comparison) for one in w.evaluations),
        f"{column.upper()} in the gold file and in each system's",
    )
    return Analysis(f"{column}-confusions", "Confusions", column.upper(), _confusions(column), (SYSTEM, tags))


def _of_mwes(name: str, title: str, sheet: Callable[[Evaluation], Sheet]) -> Analysis:
    return Analysis(name, "MWEs", title, lambda r: sheet(r.evaluation), (SYSTEM, MWES), selective=False)


def _of_errors(name: str, title: str, compute: Callable[[Request], Sheet]) -> Analysis:
    """A table of which systems get which words wrong."""
    return replace(_of_systems(name, title, compute), needs=(SEVERAL, LABELLED_ALIKE), reads=_PAIR)


def _of_systems(
    name: str, title: str, compute: Callable[[Request], Sheet], *options: TableOption
) -> Analysis:
    return Analysis(name, "Systems", title, compute, (SEVERAL,), options, "compare")


def _of_treebanks(
    name: str, title: str, compute: Callable[[Request], Sheet], *options: TableOption
) -> Analysis:
    return Analysis(
        name, "Treebanks", title, compute, (MANY_TREEBANKS,), options, None, "treebanks", reads=()
    )


def _of_kinds(name: str, title: str, sheet: Callable[[KindsAcross], Sheet]) -> Analysis:
    by = replace(GROUP_BY, label="Group the mistakes by")
    return replace(_of_treebanks(name, title, lambda r: sheet(KindsAcross.of(r)), by), reads=("system",))


def _of_roles(name: str, title: str, sheet: Callable[..., Sheet]) -> Analysis:
    return Analysis(
        name, "Roles", title, lambda r: sheet(r.evaluation.roles, r.role_rows), (ROLES,), (), "roles"
    )


_BUILT_IN = (
    _breakdown(
        Analysis(
            "findings",
            "Findings",
            "Kinds of mistake",
            lambda r: kind_sheet(r.evaluation, r.rows, Listing.of(r.options)),
            options=(GROUP_BY, CAUSE),
            across=lambda r: recurring_sheet(KindsAcross.of(r)),
        ),
        lambda r: partial(keyed_counts.by_kind, listing=Listing.of(r.options)),
    ),
    Analysis(
        "counts",
        "Counts",
        "Counts",
        _counts,
        (),
        (
            TableOption("by", "By", _count_choices, "field"),
            TableOption("and", "and", lambda workspace: {"": ""} | _count_choices(workspace), "field"),
        ),
        command=None,
        offered=lambda w: not w.runs,
    ),
    _relations("relations", "Relations", subtypes=False),
    _relations("subtypes", "With subtypes", subtypes=True),
    _breakdown(
        Analysis(
            "causes",
            "Findings",
            "Causes",
            lambda r: cause_sheet(r.evaluation, r.rows),
            across=_causes_by_treebank,
        ),
        lambda _: keyed_counts.by_cause,
    ),
    Analysis("confusions", "Confusions", "Relations", _confusions("rel"), (SYSTEM, LABELS)),
    _tag_confusions("upos"),
    _tag_confusions("xpos"),
    _breakdown(
        Analysis(
            "factors",
            "Factors",
            "Factors",
            _factors,
            options=_FACTOR_OPTIONS,
            command=None,
            seeded=True,
            across=_factors_by_treebank,
        ),
        _count_factors,
        _MEASURE,
    ),
    Analysis(
        "queries",
        "Factors",
        "Saved queries",
        query_sheet,
        options=(*QUERY_OPTIONS, _METRIC),
        counter=count_queries,
        offered=lambda w: bool(w.project.queries),
        seeded=True,
        reads_project=True,
    ),
    Analysis("contexts", "Findings", "Hard contexts", contexts.context_sheet),
    Analysis("conventions", "Training", "Conventions that differ", training.convention_sheet, (TRAINING,)),
    Analysis(
        "constructions", "Training", "Constructions it lacks", training.construction_sheet, (TRAINING, SYSTEM)
    ),
    Analysis(
        "context-differences",
        "Findings",
        "Where systems differ",
        contexts.difference_sheet,
        (SEVERAL, LABELLED_ALIKE),
        command="compare",
        reads=_PAIR,
    ),
    Analysis(
        "mwes",
        "MWEs",
        "Scores",
        lambda r: mwes.mwe_summary_sheet(r.evaluation, r.evaluation.name, r.evaluation.sides.say("the gold")),
        selective=False,
    ),
    _of_mwes("mwe-categories", "By category", mwes.mwe_category_sheet),
    _of_mwes("mwe-errors", "Missed and spurious", mwes.mwe_list_sheet),
    _breakdown(
        Analysis("metrics", "Measures", "Official metrics", _official),
        lambda r: partial(keyed_counts.by_metric, measure=r.systems.measure),
    ),
    _breakdown(
        Analysis(
            "features",
            "Measures",
            "Morphological features",
            lambda r: feature_sheet(
                r.evaluation, r.rows, r.evaluation.name, r.evaluation.sides.say("the gold")
            ),
        ),
        lambda _: keyed_counts.by_feature,
    ),
    Analysis("kappa", "Measures", "Cohen's kappa", lambda r: kappa_sheet(r.evaluation, r.rows)),
    Analysis("trees", "Measures", "Whole trees", lambda r: tree_sheet(r.evaluation, r.rows), slow=True),
    replace(
        _of_systems(
            "ranking",
            "Ranking",
            lambda r: systems.ranking_sheet(r.systems, _upper(r)),
            _METRIC,
            TableOption("upper", "Upper bound", takes="number"),
        ),
        covers="systems",
        seeded=True,
        across=lambda r: average_ranking_sheet(_collection(r), _upper(r)),
    ),
    replace(
        _of_systems("pairs", "Significance", _pairs, _METRIC, _TEST),
        needs=(RIVALS,),
        offered=lambda w: len(w.systems) < MANY_SYSTEMS,
        reads=_PAIR,
        seeded=True,
    ),
    replace(
        _of_systems("matrix", "Significance", _matrix, _METRIC, _TEST),
        needs=(RIVALS,),
        covers="systems",
        seeded=True,
        offered=lambda w: len(w.systems) >= MANY_SYSTEMS,
    ),
    _of_errors("changes", "Changes by relation", lambda r: systems.change_sheet(r.systems, "gold.rel")),
    _of_errors(
        "change-causes", "Changes by cause", lambda r: systems.change_sheet(r.systems, "change.cause")
    ),
    replace(_of_errors("agreement", "Agreement", lambda r: systems.agreement_sheet(r.systems)), reads=()),
    replace(
        _of_systems(
            "curve", "Curve", lambda r: curve_sheet(r.systems, *_axis_options(r)), _METRIC, *_CURVE_OPTIONS
        ),
        covers="systems",
        seeded=True,
        across=lambda r: average_curve_sheet(_collection(r), *_axis_options(r)),
    ),
    replace(
        _of_systems("oracle", "Oracle", lambda r: oracle_sheet(r.systems), _METRIC),
        needs=(CANDIDATES,),
    ),
    replace(
        _of_treebanks("treebanks", "Scores", lambda r: collection_sheet(_collection(r)), _METRIC),
        needs=(TREEBANKS,),
        seeded=True,
    ),
    replace(
        _of_treebanks("wins", "Wins and gaps", lambda r: wins_sheet(_collection(r)), _METRIC),
        needs=(MANY_TREEBANKS, RIVALS_IN_TREEBANKS),
        command="compare",
        seeded=True,
    ),
    _of_kinds("recurring", "Recurring mistakes", recurring_sheet),
    _of_kinds("peculiar", "Peculiar mistakes", peculiar_sheet),
    _of_treebanks("causes-by-treebank", "Causes", _causes_by_treebank, _SYSTEMS),
    _of_treebanks("relations-by-treebank", "Relations", _relations_by_treebank, _SYSTEMS, _ANY_MEASURE),
    _of_treebanks(
        "factors-by-treebank", "Factors", _factors_by_treebank, *_FACTOR_OPTIONS, _SYSTEMS, _ANY_MEASURE
    ),
    Analysis(
        "suspects",
        "Suspects",
        "Ranked arcs",
        lambda r: suspects.suspect_sheet(
            r.evaluation,
            r.evaluation.suspect_scores,
            with_gold=not r.evaluation.is_alone,
            rows=r.rows,
            ties=r.evaluation.suspect_scores_by("bigram"),  # A fifth of the arcs can share the lowest score.
        ),
        (TRAINING,),
        (_METHOD,),
        command=None,
    ),
    Analysis(
        "thresholds",
        "Suspects",
        "Thresholds",
        lambda r: suspects.threshold_sheet(r.evaluation, r.evaluation.suspect_scores),
        (TRAINING, SYSTEM),
        (_METHOD,),
        command=None,
        selective=False,
    ),
    _of_roles("roles", "Scores", roles.summary_sheet),
    _of_roles("role-errors", "Errors", roles.role_error_sheet),
    replace(_of_roles("role-boundaries", "Boundaries", roles.boundary_sheet), needs=(ROLES, TREES)),
    _of_roles("role-confusions", "Confusions", roles.role_confusion_sheet),
    Analysis(
        "role-factors",
        "Roles",
        "Breakdown",
        lambda r: roles.role_breakdown_sheet(
            r.evaluation.roles, r.options["by"], r.role_rows, r.options["and"], r.seed
        ),
        (ROLES,),
        (
            TableOption("by", "By", lambda _: roles.BREAKDOWNS, "field"),
            TableOption("and", "and", lambda _: {"": "", **roles.BREAKDOWNS}, "field"),
        ),
        "roles",
        seeded=True,
    ),
    Analysis(
        "role-pairs",
        "Roles",
        "Significance",
        lambda r: systems.pair_sheet(
            role_pairs(r), r.systems.signature, r.options["test"], systems=r.workspace.systems
        ),
        (ROLES, RIVALS),
        (_TEST,),
        "roles",
        reads=(),
        seeded=True,
    ),
)
ANALYSES = {analysis.name: analysis for analysis in _BUILT_IN}


def analysis_named(name: str) -> Analysis:
    if not isinstance(name, str) or name not in ANALYSES:
        raise TreeviewerError(f"There is no analysis {name!r}. There are: {', '.join(ANALYSES)}.")
    return ANALYSES[name]
