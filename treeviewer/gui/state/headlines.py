"""The figures that the metrics panel leads with, which depend on what the files are about."""

from msgspec import Struct

from treeviewer.gui.state.view_state import ViewState
from treeviewer.query.building import conjoin
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.measures.mwe_recognition import MWE_MEASURES
from treeviewer.scoring.metrics import METRICS
from treeviewer.tables.metrics import differing
from treeviewer.tables.sheets.sheet import Column
from treeviewer.tables.summary import WORD_COUNTS, precision_and_recall

score = Column("", "", "score").show
_WRONG_MWES = "mwe.found=partial,missed,spurious"
_TAG_METRICS = ("UPOS", "XPOS", "UFeats", "Lemmas")
_POOR_SEGMENTATION = 95


class ScoreFigure(Struct, frozen=True):
    title: str
    value: str
    query: str
    help: str
    below: str = ""


def _scored(title: str, counts: Counts, query: str, meaning: str, below: str = "") -> ScoreFigure:
    if counts.lacking:
        reason = lacking_note({"the system": counts.lacking})
        return ScoreFigure(title, score(None), query, f"{meaning}.\n{reason}")
    help = (
        f"{meaning}.\n"
        f"{counts.correct:,} right, of {counts.gold:,} in the gold and {counts.system:,} predicted.\n"
        f"{precision_and_recall(counts).capitalize()}.\nClick to see the errors."
    )
    below = below or f"P {score(counts.precision)}  R {score(counts.recall)}"
    return ScoreFigure(title, score(counts.score), query, help, below)


def _metric(state: ViewState, name: str, title: str = "", below: str = "") -> ScoreFigure:
    return _scored(title or name, state.corpus.metrics[name], METRICS[name].losses, METRICS[name].help, below)


def attachment(state: ViewState, name: str) -> ScoreFigure:
    other = "without" if state.workspace.scoring.punct == "include" else "with"
    return _metric(state, name, below=f"{score(state.other_punctuation[name].f1)} {other} punct.")


def _roles(state: ViewState) -> list[ScoreFigure]:
    counts = state.corpus.roles
    return (
        [] if counts is None else [_scored("Roles F1", counts, "role.error=any", "Labelled semantic roles")]
    )


def other_headlines(state: ViewState) -> list[ScoreFigure]:
    """In place of UAS and LAS, where all arcs are right and something else is not."""
    if state.lead.name == "mwes":
        return [
            _scored(title, state.mwes[name], _WRONG_MWES, MWE_MEASURES[name])
            for title, name in (("MWE F1", "Expressions"), ("By token", "Tokens"))
        ]
    if state.lead.name == "tags":
        metrics = state.corpus.metrics
        wrong = [
            name
            for name in _TAG_METRICS
            if metrics[name].correct < metrics[name].gold and not metrics[name].lacking
        ]
        word = state.evaluation.sides.say("wrong")
        return [
            _metric(state, name, below=f"{metrics[name].gold - metrics[name].correct:,} {word}")
            for name in wrong[:2]
        ]
    return _roles(state) if state.lead.name == "roles" else []


def _count(state: ViewState, name: str) -> ScoreFigure:
    return ScoreFigure(name, f"{state.corpus.counts[name]:,}", *WORD_COUNTS[name])


def _kappas(state: ViewState) -> list[ScoreFigure]:
    return [
        ScoreFigure(
            f"Kappa of {name if name.isupper() else name.lower()}",
            f"{one.kappa:.3f}",
            differing(name),
            f"Cohen's kappa. {one.same:,} of the {one.words:,} words that both sides have agree.\n"
            "Click to see the others.",
        )
        for name, one in state.kappas.items()
        if one.kappa is not None and not one.lacking
    ]


def further_figures(state: ViewState) -> list[ScoreFigure]:
    """The most telling first, since a low panel shows only some."""
    metrics, query, found = state.corpus.metrics, state.selection.query, []
    if state.selected and state.lead.name == "arcs":
        found = [
            _scored(
                f"{name} of the selection",
                state.selected.metrics[name],
                conjoin(query, METRICS[name].losses),
                METRICS[name].help,
            )
            for name in ("LAS", "UAS")
        ]
    found += _kappas(state)
    if state.lead.name == "mwes":
        counts = state.mwes["Expressions"]
        found += [
            ScoreFigure(
                "MWEs found", f"{counts.correct:,}", "mwe.found=exact", "With exactly the gold's words"
            ),
            ScoreFigure("In the gold", f"{counts.gold:,}", "has(mwe.gold)", "The gold's expressions"),
            ScoreFigure("Predicted", f"{counts.system:,}", "has(mwe.system)", "The system's expressions"),
        ]
    if state.lead.name != "arcs":
        return [*found, _metric(state, "LAS")]
    wrong = [_count(state, name) for name in ("Wrong heads", "Wrong labels only")]
    least = min(metrics[name].f1 or 0 for name in ("Words", "Sentences"))
    cuts = [_metric(state, name, f"{name} found") for name in ("Words", "Sentences") if least < 100]
    found += _roles(state) + (cuts + wrong if least < _POOR_SEGMENTATION else wrong + cuts)
    return found + [
        _metric(state, name) for name in ("UPOS", "CLAS", "MLAS", "BLEX") if not metrics[name].lacking
    ]
