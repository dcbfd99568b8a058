"""Every analysis, declared once: the window makes its tabs from this list, and the commands their --table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from treeviewer.analysis import mwes, suspects
from treeviewer.analysis.factors import FACTORS, factor_sheet
from treeviewer.analysis.overviews import CONFUSABLE, cause_sheet, confusion_sheet, relation_sheet
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.comparison.scoring import COMPARED_METRICS
from treeviewer.measures.features import feature_sheet
from treeviewer.measures.resampling import SEED
from treeviewer.measures.significance import TESTS, Sample
from treeviewer.query.selection import select
from treeviewer.query.word_fields import WORD_FIELDS
from treeviewer.roles import sheets as roles
from treeviewer.roles.annotation import has_roles
from treeviewer.roles.scores import per_sentence
from treeviewer.sheets.sheet import Column, Link, Row, Sheet
from treeviewer.tables import systems
from treeviewer.tables.listings import metric_sheet
from treeviewer.tables.treebanks import collection_sheet, score_collection
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.fields import FIELDS, pair_of
from treeviewer.workspace.system_comparison import BIASED, Pair, SystemComparison, all_pairs, pairs_of
from treeviewer.workspace.workspace import Workspace


@dataclass(frozen=True)
class Request:
    evaluation: Evaluation
    where: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def rows(self) -> Mask | None:
        return self.evaluation.select(self.where).filter

    @property
    def role_rows(self) -> Mask | None:
        return select(self.evaluation.roles, self.where) if self.where else None

    @property
    def contest(self) -> SystemComparison:
        return SystemComparison(
            self.evaluation,
            self.where,
            self.options.get("metric", "LAS"),
            int(self.options.get("seed", SEED)),
        )


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    choices: Callable[[Workspace], Mapping[str, str]]
    """Values with their titles, the default first."""
    editable: bool = False


def _all_systems(evaluation: Evaluation) -> object:
    workspace = evaluation.workspace
    verdicts_count = "verdict" in (workspace.scoring.exclude or "")
    return workspace.anchors, workspace.scoring, verdicts_count and evaluation.workspace


def _this_system(evaluation: Evaluation) -> object:
    workspace = evaluation.workspace
    return _all_systems(evaluation), evaluation.name, workspace.versus, workspace.suspect_method


def _all_treebanks(evaluation: Evaluation) -> object:
    workspace = evaluation.workspace
    files = (path for path in workspace.inputs.protected if path.exists())
    changed = max((path.stat().st_mtime_ns for path in files), default=0)
    return workspace.inputs.treebanks, workspace.table_scoring or workspace.scoring, changed


@dataclass(frozen=True)
class Analysis:
    name: str
    tab: str
    title: str
    compute: Callable[[Request], Sheet]
    applies: Callable[[Workspace], bool] = lambda workspace: bool(workspace.runs)
    options: tuple[Option, ...] = ()
    selective: bool = True
    """Whether it can be taken within a selection."""
    slow: bool = False
    """Whether the window waits to be asked for it."""
    basis: Callable[[Evaluation], object] = _this_system
    """What it is computed from. While that stays equal, the window keeps the result."""

    def sheet(self, request: Request) -> Sheet:
        workspace = request.evaluation.workspace
        if request.where and not self.selective:
            raise TreeviewerError(f"The table {self.name} is of the whole corpus. Leave out --where.")
        defaults = {option.key: next(iter(option.choices(workspace)), "") for option in self.options}
        sheet = self.compute(replace(request, options=defaults | dict(request.options)))
        signature = workspace.signature() if self.tab == "Systems" else request.evaluation.signature
        return signed(sheet, signature, request.where)


def signed(sheet: Sheet, signature: str, where: str = "") -> Sheet:
    """A sheet that says how it was scored, and of which words it is."""
    refine = sheet.refine
    note = " ".join(filter(None, [sheet.note, where and f"Within the selection {where}"]))
    return replace(
        sheet,
        note=note,
        signature=sheet.signature or signature,
        refine=refine and (lambda: signed(refine(), signature, where)),
    )


def _factor_choices(workspace: Workspace) -> dict[str, str]:
    factors = {
        name: title for name, title in FACTORS.items() if workspace.train or not name.startswith("frequency")
    }
    names = [entry.name for entry in WORD_FIELDS] + [
        entry.name for entry in FIELDS if entry.name.count(".") < 2
    ]
    return factors | {name: name for name in names if name not in factors and name.islower()}


def _factors(request: Request) -> Sheet:
    names = [name for key in ("by", "and") if (name := request.options[key].strip())]
    if not names:
        raise TreeviewerError("Choose a field to break the scores down by.")
    return factor_sheet(request.evaluation, names, request.rows, labelled=request.options["metric"] != "UAS")


def _confusions(name: str) -> Callable[[Request], Sheet]:
    def compute(request: Request) -> Sheet:
        table = request.evaluation
        return confusion_sheet(
            table, name, CONFUSABLE[name], table.select(request.where).rows, table.comparison.right_head
        )

    return compute


def _official(request: Request) -> Sheet:
    rows = request.rows
    return metric_sheet(
        {request.evaluation.name: request.evaluation.scores.all(slice(None) if rows is None else rows)}
    )


def _trees(request: Request) -> Sheet:
    from treeviewer.measures.trees import TREE_MEASURES, tree_scores

    columns = [
        Column("name", "Measure"),
        Column("score", "Score", "score"),
        Column("sentences", "Sentences", "count", "Those with the same words on both sides and no cycle"),
        Column("skipped", "Skipped", "count", "The others, and for edit distances those of over 200 words"),
        Column("help", "Meaning"),
    ]
    scores = tree_scores(request.evaluation.comparison, request.rows)
    records = (
        Row({"name": name, "help": TREE_MEASURES[name], **score.to_json()}, Link("sentence.errors>0"))
        for name, score in scores.items()
    )
    return Sheet.of(f"Measures on whole trees, {request.evaluation.name}", columns, records)


def _pairs(request: Request) -> Sheet:
    pairs = all_pairs(request.contest)
    names = {one.name for one in pair_of(request.evaluation)}
    about = next(pair for pair in pairs if {pair.a, pair.b} == names)
    return systems.pair_sheet(pairs, request.contest.signature, request.options["test"], about)


def _ranking(request: Request) -> Sheet:
    text = request.options["upper"].strip()
    try:
        return systems.ranking_sheet(request.contest, float(text) if text else None)
    except ValueError:
        raise TreeviewerError(f"The upper bound {quoted(text)} is not a number.") from None


def _treebanks(request: Request) -> Sheet:
    workspace = request.evaluation.workspace
    scoring = workspace.table_scoring or workspace.scoring
    return collection_sheet(
        score_collection(workspace.inputs, scoring, request.options["metric"], request.where)
    )


def role_pairs(request: Request) -> list[Pair]:
    contest = request.contest
    samples = {
        one.name: Sample(*per_sentence(one.roles, replace(request, evaluation=one).role_rows))
        for one in contest.systems
    }
    return pairs_of(samples, "Roles", seed=contest.seed, reason=BIASED if contest.is_biased else None)


def _several(workspace: Workspace) -> bool:
    return len(workspace.runs) > 1


def _trained(workspace: Workspace) -> bool:
    return workspace.train is not None


def _with_roles(workspace: Workspace) -> bool:
    return has_roles(workspace.gold) and any(has_roles(run.alignment.system) for run in workspace.runs)


def _of_roles(name: str, title: str, sheet: Callable[..., Sheet]) -> Analysis:
    return Analysis(name, "Roles", title, lambda r: sheet(r.evaluation.roles, r.role_rows), _with_roles)


_METRIC = Option("metric", "Score", lambda _: {name: name for name in COMPARED_METRICS})
_TEST = Option("test", "Test", lambda _: TESTS)
_METHOD = Option("suspect_method", "Method", lambda _: suspects.METHODS)
"""A setting of the workspace, since the field `suspect` follows it too."""
_FACTOR_OPTIONS = (
    Option("by", "By", _factor_choices, editable=True),
    Option("and", "and", lambda workspace: {"": ""} | _factor_choices(workspace), editable=True),
    Option("metric", "Score", lambda _: {"LAS": "LAS", "UAS": "UAS"}),
)

ANALYSES = (
    Analysis("relations", "Relations", "Relations", lambda r: relation_sheet(r.evaluation, r.rows)),
    Analysis(
        "subtypes",
        "Relations",
        "With subtypes",
        lambda r: relation_sheet(r.evaluation, r.rows, subtypes=True),
    ),
    Analysis("causes", "Causes", "Causes", lambda r: cause_sheet(r.evaluation, r.rows)),
    Analysis("confusions", "Confusions", "Relations", _confusions("rel")),
    Analysis("upos-confusions", "Confusions", "UPOS", _confusions("upos")),
    Analysis("xpos-confusions", "Confusions", "XPOS", _confusions("xpos")),
    Analysis("factors", "Factors", "Factors", _factors, options=_FACTOR_OPTIONS),
    Analysis("mwes", "MWEs", "Scores", lambda r: mwes.mwe_summary_sheet(r.evaluation), selective=False),
    Analysis(
        "mwe-categories",
        "MWEs",
        "By category",
        lambda r: mwes.mwe_category_sheet(r.evaluation),
        selective=False,
    ),
    Analysis(
        "mwe-errors",
        "MWEs",
        "Missed and spurious",
        lambda r: mwes.mwe_list_sheet(r.evaluation),
        selective=False,
    ),
    Analysis("metrics", "Measures", "Official metrics", _official),
    Analysis("features", "Measures", "Morphological features", lambda r: feature_sheet(r.evaluation, r.rows)),
    Analysis("trees", "Measures", "Whole trees", _trees, slow=True),
    Analysis(
        "ranking",
        "Systems",
        "Ranking",
        _ranking,
        _several,
        (_METRIC, Option("upper", "Upper bound", lambda _: {"": ""}, True)),
        basis=_all_systems,
    ),
    Analysis("pairs", "Systems", "Significance", _pairs, _several, (_METRIC, _TEST), basis=_all_systems),
    Analysis(
        "changes",
        "Systems",
        "Changes by relation",
        lambda r: systems.change_sheet(r.contest, "gold.rel"),
        _several,
    ),
    Analysis(
        "change-causes",
        "Systems",
        "Changes by cause",
        lambda r: systems.change_sheet(r.contest, "cause"),
        _several,
    ),
    Analysis("agreement", "Systems", "Agreement", lambda r: systems.agreement_sheet(r.contest), _several),
    Analysis(
        "curve",
        "Systems",
        "Curve",
        lambda r: systems.curve_sheet(r.contest),
        _several,
        (_METRIC,),
        basis=_all_systems,
    ),
    Analysis(
        "oracle",
        "Systems",
        "Oracle",
        lambda r: systems.oracle_sheet(r.contest),
        lambda w: _several(w) or w.inputs.k_best,
        (_METRIC,),
    ),
    Analysis(
        "treebanks",
        "Treebanks",
        "Treebanks",
        _treebanks,
        lambda w: bool(w.inputs.treebanks),
        (_METRIC,),
        basis=_all_treebanks,
    ),
    Analysis(
        "suspects",
        "Suspects",
        "Ranked arcs",
        lambda r: suspects.suspect_sheet(
            r.evaluation, r.evaluation.suspect_scores, with_gold=not r.evaluation.is_alone, rows=r.rows
        ),
        _trained,
        (_METHOD,),
    ),
    Analysis(
        "thresholds",
        "Suspects",
        "Thresholds",
        lambda r: suspects.threshold_sheet(r.evaluation, r.evaluation.suspect_scores),
        lambda w: _trained(w) and bool(w.runs),
        (_METHOD,),
        selective=False,
    ),
    _of_roles("roles", "Scores", roles.summary_sheet),
    _of_roles("role-errors", "Errors", roles.role_error_sheet),
    _of_roles("role-boundaries", "Boundaries", roles.boundary_sheet),
    _of_roles("role-confusions", "Confusions", roles.role_confusion_sheet),
    Analysis(
        "role-factors",
        "Roles",
        "Breakdown",
        lambda r: roles.role_breakdown_sheet(r.evaluation.roles, r.options["by"], r.role_rows),
        _with_roles,
        (Option("by", "By", lambda _: roles.BREAKDOWNS, editable=True),),
    ),
    Analysis(
        "role-pairs",
        "Roles",
        "Significance",
        lambda r: systems.pair_sheet(role_pairs(r), r.contest.signature, r.options["test"]),
        lambda w: _with_roles(w) and _several(w),
        (_TEST,),
    ),
)
BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
