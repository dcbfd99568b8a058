"""The figures that the metrics panel leads with, which depend on what the files are about."""

import dataclasses

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.gui.state.view_state import ViewState
from treeviewer.query.building import conjoin
from treeviewer.query.syntax import unparse
from treeviewer.query.word_table import SIDES
from treeviewer.scoring.counts import Counts, titled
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
    aside: str = ""
    """A remark after the title."""


def _scored(title: str, counts: Counts, query: str, meaning: str, below: str = "") -> ScoreFigure:
    if counts.lacking:
        reason = lacking_note({"the system": counts.lacking})
        return ScoreFigure(title, score(None), query, f"{meaning}.\n{reason}")
    help = (
        f"{meaning}.\n{counts.correct:,} correct, of {counts.gold:,} in the gold and {counts.system:,} "
        f"predicted.\n{precision_and_recall(counts).capitalize()}.\nClick to see the errors."
    )
    below = below or f"P {score(counts.precision)}  R {score(counts.recall)}"
    return ScoreFigure(title, score(counts.score), query, help, below)


def _metric(state: ViewState, name: str, title: str = "", below: str = "") -> ScoreFigure:
    return _scored(title or name, state.corpus.metrics[name], METRICS[name].losses, METRICS[name].help, below)


def _of_subject(state: ViewState, name: str, counts: Counts) -> ScoreFigure:
    """The large score of a relation is its recall, so that UAS and LAS are of the same words."""
    query = conjoin(state.subject, METRICS[name].losses)
    if state.is_of_relation and counts.measure != "precision":
        counts, relation = dataclasses.replace(counts, measure="recall"), state.about.relation
        lost = conjoin(unparse(relation.term("gold")), METRICS[name].losses)
        query = conjoin(state.subject, relation.errors("gold") if name == "LAS" else lost)
    below = f"{score(state.corpus.metrics[name].f1)} on all words"
    return _scored(titled(name, counts.measure), counts, query, METRICS[name].help, below)


def heading(state: ViewState) -> tuple[str, str]:
    """Whose scores these are, and of how many words."""
    name = state.evaluation.name
    if not (state.selected and state.lead.name == "arcs"):
        return name, f"{state.corpus.metrics['LAS'].gold:,} words"
    counts = state.selected.metrics["LAS"]
    words = (
        f"{counts.system:,} predicted" if counts.measure == "precision" else f"{counts.gold:,} in the gold"
    )
    relation = state.about.relation
    is_one = len(relation.relations) == 1 and not relation.all_but
    return f"{relation.title if is_one else 'Selection'} · {name}", state.evaluation.sides.say(words)


def attachment(state: ViewState, name: str) -> ScoreFigure:
    if state.selected:
        return _of_subject(state, name, state.selected.metrics[name])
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
    count, (query, help) = (state.selected or state.corpus).counts[name], WORD_COUNTS[name]
    return ScoreFigure(name, f"{count:,}", conjoin(state.subject, query), help)


def side_titles(state: ViewState) -> dict[str, str]:
    """What a relation's errors are called on each side."""
    sides = state.evaluation.sides
    titles = (f"Only {sides.gold}", f"Only {sides.system}") if sides.are_neutral else ("Missed", "False")
    return dict(zip(SIDES, titles, strict=True))


def _of_relation(state: ViewState, counts: Counts) -> list[ScoreFigure]:
    relation, found = state.about.relation, []
    if counts.measure == "f1":
        predicted = conjoin(state.subject, unparse(relation.term("system")))
        figure = _scored("Precision · F1", counts, predicted, METRICS["LAS"].help)
        help = figure.help.replace("the errors", "the predicted words")
        found.append(replace(figure, value=f"{score(counts.precision)} · {figure.value}", help=help))
    for (side, errors), joint in zip(state.side_errors.items(), ("as", "were"), strict=True):
        meaning = (
            f"Words with this relation in the {side} tree, and a different head or label in the other tree"
        )
        instead = f"{errors.times:,} {joint} {errors.instead}" if errors.times else ""
        query = conjoin(state.subject, relation.errors(side))
        found.append(
            ScoreFigure(side_titles(state)[side], f"{errors.count:,}", query, meaning, aside=instead)
        )
    return found


def _kappas(state: ViewState) -> list[ScoreFigure]:
    return [
        ScoreFigure(
            f"Kappa of {name if name.isupper() else name.lower()}",
            f"{one.kappa:.3f}",
            differing(name),
            f"Cohen's kappa. The two sides agree on {one.same:,} of the {one.words:,} words that both "
            "have.\nClick to see the other words.",
        )
        for name, one in state.kappas.items()
        if one.kappa is not None and not one.lacking
    ]


def further_figures(state: ViewState) -> list[ScoreFigure]:
    """The most telling first, since a low panel shows only some."""
    if state.selected and state.lead.name == "arcs":
        if state.is_of_relation:
            return _of_relation(state, state.selected.metrics["LAS"])
        return [_count(state, name) for name in ("Wrong heads", "Wrong labels only")]
    metrics, found = state.corpus.metrics, _kappas(state)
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
    cuts = [_metric(state, name, f"{name} F1") for name in ("Words", "Sentences") if least < 100]
    found += _roles(state) + (cuts + wrong if least < _POOR_SEGMENTATION else wrong + cuts)
    return found + [
        _metric(state, name) for name in ("UPOS", "CLAS", "MLAS", "BLEX") if not metrics[name].lacking
    ]
