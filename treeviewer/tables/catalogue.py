"""Every analysis, declared once: the window makes its tabs from this list, and the commands their --table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.scoring.lacking import lacking_columns
from treeviewer.tables import answers, contexts, mwes, suspects, training
from treeviewer.tables.across.kinds import KindsAcross
from treeviewer.tables.across.recurring import peculiar_sheet, recurring_sheet
from treeviewer.tables.analysis import BASELINE, Analysis, Request, TableOption
from treeviewer.tables.breakdowns import keyed_counts
from treeviewer.tables.breakdowns.features import feature_sheet
from treeviewer.tables.breakdowns.overviews import cause_sheet, relation_sheet
from treeviewer.tables.findings import CAUSE, GROUP_BY, kind_sheet
from treeviewer.tables.kind_listing import Listing
from treeviewer.tables.metrics import kappa_sheet, tree_sheet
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
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.systems import comparisons as systems
from treeviewer.tables.systems.average_ranking import average_ranking_sheet
from treeviewer.tables.systems.curve import average_curve_sheet, curve_sheet
from treeviewer.tables.systems.matrix import MANY_SYSTEMS
from treeviewer.tables.systems.oracle import oracle_sheet
from treeviewer.tables.systems.treebanks import collection_sheet
from treeviewer.tables.systems.wins import wins_sheet
from treeviewer.tables.table_options import (
    ANY_MEASURE,
    COUNT_OPTIONS,
    CURVE_OPTIONS,
    FACTOR_OPTIONS,
    MEASURE,
    METHOD,
    METRIC,
    ROLE_OPTIONS,
    SYSTEMS,
    TEST,
    UPPER,
)
from treeviewer.workspace.evaluation import Evaluation

_Compute = Callable[[Request], Sheet]
_PAIR = ("system", "versus")


def _tag_confusions(column: str) -> Analysis:
    tags = Need(
        lambda w: all(column not in lacking_columns(one.comparison) for one in w.evaluations),
        f"{column.upper()} in the gold file and in each system's",
    )
    return Analysis(
        f"{column}-confusions", "Confusions", column.upper(), answers.confusions(column), (SYSTEM, tags)
    )


def _of_mwes(name: str, title: str, sheet: Callable[[Evaluation], Sheet]) -> Analysis:
    return Analysis(name, "MWEs", title, lambda r: sheet(r.evaluation), (SYSTEM, MWES), selective=False)


def _relations(name: str, title: str, *, subtypes: bool) -> Analysis:
    return Analysis(
        name,
        "Relations",
        title,
        lambda r: relation_sheet(r.evaluation, r.rows, r.systems.measure, subtypes=subtypes),
        (SYSTEM, GOLD_LABELS),
        (BASELINE, MEASURE),
        counter=partial(answers.count_relations, subtypes=subtypes),
        across=partial(answers.relations_by_treebank, subtypes=subtypes),
    )


def _of_systems(name: str, title: str, compute: _Compute, *options: TableOption, **more: Any) -> Analysis:
    return replace(Analysis(name, "Systems", title, compute, (SEVERAL,), options, "compare"), **more)


def _of_errors(name: str, title: str, compute: _Compute, reads: tuple[str, ...] = _PAIR) -> Analysis:
    """A table of which systems get which words wrong."""
    return _of_systems(name, title, compute, needs=(SEVERAL, LABELLED_ALIKE), reads=reads)


def _of_treebanks(name: str, title: str, compute: _Compute, *options: TableOption, **more: Any) -> Analysis:
    plain = Analysis(name, "Treebanks", title, compute, (MANY_TREEBANKS,), options, None, reads=())
    return replace(plain, covers="treebanks", **more)


def _of_kinds(name: str, title: str, sheet: Callable[[KindsAcross], Sheet]) -> Analysis:
    by = replace(GROUP_BY, label="Group the mistakes by")
    return _of_treebanks(name, title, lambda r: sheet(KindsAcross.of(r)), by, reads=("system",))


def _of_roles(name: str, title: str, sheet: Callable[..., Sheet]) -> Analysis:
    return Analysis(
        name, "Roles", title, lambda r: sheet(r.evaluation.roles, r.role_rows), (ROLES,), (), "roles"
    )


_BUILT_IN = (
    Analysis(
        "findings",
        "Findings",
        "Kinds of mistake",
        lambda r: kind_sheet(r.evaluation, r.rows, Listing.of(r.options)),
        options=(GROUP_BY, CAUSE, BASELINE),
        counter=lambda r: partial(keyed_counts.by_kind, listing=Listing.of(r.options)),
        across=lambda r: recurring_sheet(KindsAcross.of(r)),
    ),
    Analysis(
        "counts",
        "Counts",
        "Counts",
        answers.counts,
        (),
        COUNT_OPTIONS,
        command=None,
        offered=lambda w: not w.runs,
    ),
    _relations("relations", "Relations", subtypes=False),
    _relations("subtypes", "With subtypes", subtypes=True),
    Analysis(
        "causes",
        "Findings",
        "Causes",
        lambda r: cause_sheet(r.evaluation, r.rows),
        options=(BASELINE,),
        counter=lambda _: keyed_counts.by_cause,
        across=answers.causes_by_treebank,
    ),
    Analysis("confusions", "Confusions", "Relations", answers.confusions("rel"), (SYSTEM, LABELS)),
    _tag_confusions("upos"),
    _tag_confusions("xpos"),
    Analysis(
        "factors",
        "Factors",
        "Factors",
        answers.factors,
        options=(*FACTOR_OPTIONS, BASELINE, MEASURE),
        counter=answers.count_factors,
        command=None,
        seeded=True,
        across=answers.factors_by_treebank,
    ),
    Analysis(
        "queries",
        "Factors",
        "Saved queries",
        query_sheet,
        options=(*QUERY_OPTIONS, METRIC),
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
    Analysis(
        "metrics",
        "Measures",
        "Official metrics",
        answers.metrics,
        options=(BASELINE,),
        counter=lambda r: partial(keyed_counts.by_metric, measure=r.systems.measure),
    ),
    Analysis(
        "features",
        "Measures",
        "Morphological features",
        lambda r: feature_sheet(r.evaluation, r.rows, r.evaluation.name, r.evaluation.sides.say("the gold")),
        options=(BASELINE,),
        counter=lambda _: keyed_counts.by_feature,
    ),
    Analysis("kappa", "Measures", "Cohen's kappa", lambda r: kappa_sheet(r.evaluation, r.rows)),
    Analysis("trees", "Measures", "Whole trees", lambda r: tree_sheet(r.evaluation, r.rows), slow=True),
    _of_systems(
        "ranking",
        "Ranking",
        lambda r: systems.ranking_sheet(r.systems, answers.upper(r)),
        METRIC,
        UPPER,
        covers="systems",
        seeded=True,
        across=lambda r: average_ranking_sheet(answers.collection(r), answers.upper(r)),
    ),
    _of_systems(
        "pairs",
        "Significance",
        answers.pairs,
        METRIC,
        TEST,
        needs=(RIVALS,),
        offered=lambda w: len(w.systems) < MANY_SYSTEMS,
        reads=_PAIR,
        seeded=True,
    ),
    _of_systems(
        "matrix",
        "Significance",
        answers.matrix,
        METRIC,
        TEST,
        needs=(RIVALS,),
        covers="systems",
        seeded=True,
        offered=lambda w: len(w.systems) >= MANY_SYSTEMS,
    ),
    _of_errors("changes", "Changes by relation", lambda r: systems.change_sheet(r.systems, "gold.rel")),
    _of_errors(
        "change-causes", "Changes by cause", lambda r: systems.change_sheet(r.systems, "change.cause")
    ),
    _of_errors("agreement", "Agreement", lambda r: systems.agreement_sheet(r.systems), reads=()),
    _of_systems(
        "curve",
        "Curve",
        lambda r: curve_sheet(r.systems, *answers.axis_options(r)),
        METRIC,
        *CURVE_OPTIONS,
        covers="systems",
        seeded=True,
        across=lambda r: average_curve_sheet(answers.collection(r), *answers.axis_options(r)),
    ),
    _of_systems("oracle", "Oracle", lambda r: oracle_sheet(r.systems), METRIC, needs=(CANDIDATES,)),
    _of_treebanks(
        "treebanks",
        "Scores",
        lambda r: collection_sheet(answers.collection(r)),
        METRIC,
        needs=(TREEBANKS,),
        seeded=True,
    ),
    _of_treebanks(
        "wins",
        "Wins and gaps",
        lambda r: wins_sheet(answers.collection(r)),
        METRIC,
        needs=(MANY_TREEBANKS, RIVALS_IN_TREEBANKS),
        command="compare",
        seeded=True,
    ),
    _of_kinds("recurring", "Recurring mistakes", recurring_sheet),
    _of_kinds("peculiar", "Peculiar mistakes", peculiar_sheet),
    _of_treebanks("causes-by-treebank", "Causes", answers.causes_by_treebank, SYSTEMS),
    _of_treebanks("relations-by-treebank", "Relations", answers.relations_by_treebank, SYSTEMS, ANY_MEASURE),
    _of_treebanks(
        "factors-by-treebank", "Factors", answers.factors_by_treebank, *FACTOR_OPTIONS, SYSTEMS, ANY_MEASURE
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
        (METHOD,),
        command=None,
    ),
    Analysis(
        "thresholds",
        "Suspects",
        "Thresholds",
        lambda r: suspects.threshold_sheet(r.evaluation, r.evaluation.suspect_scores),
        (TRAINING, SYSTEM),
        (METHOD,),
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
        ROLE_OPTIONS,
        "roles",
        seeded=True,
    ),
    Analysis(
        "role-pairs",
        "Roles",
        "Significance",
        lambda r: systems.pair_sheet(
            answers.role_pairs(r), r.systems.signature, r.options["test"], systems=r.workspace.systems
        ),
        (ROLES, RIVALS),
        (TEST,),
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
