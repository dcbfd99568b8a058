"""What the training file has: conventions that differ from the gold's, and constructions that it lacks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.breakdown import scored_gold_words
from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.analysis.training.constructions import CONSTRUCTION, RARER, lacking_constructions
from treeviewer.analysis.training.conventions import Answer, Convention
from treeviewer.analysis.training.keys import having, query_of
from treeviewer.analysis.training.wording import answer_texts, construction_text, situation_text
from treeviewer.base.columns import VALUE, Mask, holds
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, conjoin, equals, link_to, negate
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.syntax import Node, unparse
from treeviewer.scoring.counts import percent
from treeviewer.tables.analysis import Request
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.statement import Statement
from treeviewer.workspace.evaluation import Evaluation

_TESTED_CONFUSIONS = 15
_LEAST_POINTS = 0.25
_WIDESPREAD = 1.0
"""From this percentage of the gold's words, a difference is stated even if the system does not follow it."""


class Counted(Struct, frozen=True, eq=False):
    """A convention with its scored and selected words."""

    number: int
    convention: Convention
    words: int
    followed: int | None
    """Missing where there is no system, or it has no labels."""
    points: float | None

    @property
    def query(self) -> Node:
        return equals("convention", self.number)


def _given(answer: Answer) -> Node:
    return all_of(equals("system.rel", answer.label), equals("system.direction", answer.side))


def _selected(request: Request) -> Mask:
    return request.evaluation.select(request.where).rows


def training_link(values: Mapping[str, str | None]) -> Link:
    words = [] if "tag" in values else [negate(equals("gold.upos", "PUNCT"))]
    return replace(link_to(query_of(values), *words), in_training=True)


def _can_follow(evaluation: Evaluation) -> bool:
    return not evaluation.is_alone and evaluation.comparison.has_labels


def counted_conventions(request: Request) -> list[Counted]:
    """They are found in the whole gold, and counted within the selection. The costliest comes first."""
    evaluation, selected, found = request.evaluation, _selected(request), []
    scored = scored_gold_words(evaluation.comparison)
    for number, one in enumerate(evaluation.training.conventions.found, 1):
        words = one.words[selected[one.words]]
        followed = points = None
        if _can_follow(evaluation):
            is_given = holds(evaluation.column("system.rel").gather(words), VALUE.eq(one.train.label))
            is_given &= holds(evaluation.column("system.direction").gather(words), VALUE.eq(one.train.side))
            followed = int(np.count_nonzero(is_given))
            points = percent(int(np.count_nonzero(is_given & evaluation.comparison.wrong[words])), scored)
        if len(words):
            found.append(Counted(number, one, len(words), followed, points))
    return sorted(found, key=lambda one: (-(one.followed or 0), -one.words))


def training_json(request: Request) -> dict[str, Any]:
    """What the findings gain from a training file. A list is null where the files cannot be compared."""
    if request.workspace.train is None:
        return {}
    evaluation = request.evaluation
    comparable = not evaluation.training.obstacle
    return {
        "conventions": _conventions_json(request) if comparable else None,
        "constructions": _constructions_json(request) if comparable and not evaluation.is_alone else None,
    }


def _constructions_json(request: Request) -> list[dict[str, Any]]:
    sheet = construction_sheet(request)
    links = ((sheet.link(row, "words"), sheet.link(row, "train_words")) for row in range(sheet.height))
    return [
        record
        | {"query": conjoin(request.where, (gold and gold.query) or ""), "train_query": train and train.query}
        for record, (gold, train) in zip(sheet.records(), links, strict=True)
    ]


def _conventions_json(request: Request) -> list[dict[str, Any]]:
    def record(one: Counted) -> dict[str, Any]:
        convention = one.convention
        return {
            "title": _title(convention),
            "query": conjoin(request.where, unparse(one.query)),
            "words": one.words,
            "followed": one.followed,
            "points": one.points,
            "gold": convention.gold.label,
            "train": convention.train.label,
            "train_query": training_link(convention.answered(convention.train)).query,
            "gold_sentences": list(convention.gold_sentences),
            "train_sentences": list(convention.train_sentences),
            "p": convention.p,
        }

    return [record(one) for one in counted_conventions(request)]


def _title(convention: Convention) -> str:
    gold, train = answer_texts(convention)
    return f"{_capitalised(situation_text(convention.situation))}: the gold has {gold}, training has {train}"


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _training_cell(words: int, values: Mapping[str, str | None]) -> Cell:
    return Cell(words, training_link(values) if words else NO_LINK)


def convention_sheet(request: Request) -> Sheet:
    evaluation = request.evaluation
    evidence, found = evaluation.training, counted_conventions(request)
    by_label = evidence.train.partition_by("label", as_dict=True) if found else {}

    def in_training(convention: Convention, answer: Answer) -> Cell:
        values, labelled = convention.answered(answer), by_label.get((answer.label,))
        return _training_cell(0 if labelled is None else having(labelled, values).height, values)

    def row(one: Counted) -> Row:
        convention = one.convention
        labels = convention.gold.label, convention.train.label
        gold, train = labels if labels[0] != labels[1] else answer_texts(convention)
        followed, own = (
            link_to(one.query, _given(convention.train)),
            in_training(convention, convention.train),
        )
        cells: dict[str, Cell | str | float | None] = {
            "title": _capitalised(situation_text(convention.situation)),
            "gold": gold,
            "train": Cell(train, own.link),
            "words": one.words,
            "followed": Cell(one.followed, followed),
            "points": Cell(one.points, followed),
            "train_words": own,
            "train_exceptions": in_training(convention, convention.gold),
        }
        return Row(cells, link_to(one.query), f"{_title(convention)}.")

    of_system = [
        Column(
            "followed",
            "Followed",
            "count",
            "The words to which the system gave the training file's annotation",
        ),
        Column(
            "points",
            "LAS lost",
            "score",
            "The words where the system follows the training file, as a percentage of all scored gold words",
        ),
    ]
    columns = [
        Column("title", "Situation"),
        Column("gold", "Gold", help="What the gold has"),
        Column("train", "Training", help="What the training file has"),
        Column("words", "Words", "count", "Gold words in this situation that have the gold's annotation"),
        *(of_system if _can_follow(evaluation) else ()),
        Column("train_words", "In training", "count", "Training words that have the other annotation"),
        Column(
            "train_exceptions",
            "Exceptions",
            "count",
            "Training words that have the gold's annotation",
            detail=True,
        ),
    ]
    return Sheet.of("Conventions that differ", columns, map(row, found), note=_note(request, len(found)))


def _note(request: Request, listed: int) -> str:
    evidence = request.evaluation.training
    situations = counted(evidence.conventions.compared, "situation")
    if evidence.obstacle:
        return f"{evidence.obstacle} Conventions cannot be compared."
    if not evidence.conventions.compared:
        return "The gold and the training file have too little in common to compare their conventions."
    if not evidence.conventions.found:
        return (
            f"Good news: in the {situations} that both files have often enough, "
            "no convention of the training file was found to differ from the gold's."
        )
    if not listed:
        return "Conventions differ, but in none of these words."
    return (
        f"Of {situations} that both files have often enough, these are annotated differently. "
        "It may be a convention, a dialect or a genre."
    )


class Preferred(Struct, frozen=True):
    """The label that the system gave in a kind of mistake, where the training file prefers it too."""

    label: str
    link: Link


def preferred_labels(evaluation: Evaluation) -> dict[str, Preferred]:
    """By the names of kinds, for the commonest confusions of labels in the whole corpus."""
    if evaluation.snapshot.train is None:
        return {}
    kinds, found = kinds_of(evaluation.comparison), {}
    times = np.bincount(kinds.number, minlength=len(kinds.kinds)).tolist()
    ranked = sorted(zip(times, kinds.kinds, strict=True), key=lambda pair: (-pair[0], pair[1].name))
    confusions = [kind for _, kind in ranked if kind.type == Type.LABEL]
    for kind in confusions[:_TESTED_CONFUSIONS]:
        gold, given = str(kind.gold_label), str(kind.system_label)
        if preference := evaluation.training.prefers(given, gold):
            found[kind.name] = Preferred(given, training_link({**preference.situation, "label": given}))
    return found


def construction_sheet(request: Request) -> Sheet:
    evaluation = request.evaluation
    evidence = evaluation.training
    found = lacking_constructions(evidence, _selected(request), evaluation.comparison.wrong)

    def row(one: dict[str, Any]) -> Row:
        values = {name: one[name] for name in CONSTRUCTION}
        cells: dict[str, Any] = one | {
            "title": _capitalised(construction_text(**values)),
            "words": Cell(one["words"], link_to(query_of(values))),
            "train_words": _training_cell(one["train_words"], values),
        }
        return Row(cells, link_to(query_of(values), equals("error", "any")))

    columns = [
        Column("title", "Construction"),
        Column("words", "Words", "count", "Gold words with this tag, label and head's tag"),
        Column("wrong", "Wrong", "count", "Such words with a wrong head or label", bar=True),
        Column("train_words", "In training", "count", "Such words in the training file"),
    ]
    if evidence.obstacle:
        note = f"{evidence.obstacle} Constructions cannot be compared."
    elif found.is_empty():
        note = "No construction is frequent in the gold, almost absent from training, and mostly wrong."
    else:
        note = f"Each is mostly wrong, and at least {RARER} times as frequent in the gold as in training."
    return Sheet.of("Constructions that training lacks", columns, map(row, found.to_dicts()), note=note)


def convention_statements(request: Request) -> Iterator[Statement]:
    """One for each pair of annotations, since a label that was changed shows in many situations."""
    if request.workspace.train is None or not _can_follow(request.evaluation):
        return
    scored = scored_gold_words(request.evaluation.comparison)
    alike: dict[tuple[str, str], list[Counted]] = {}
    for one in counted_conventions(request):
        alike.setdefault(answer_texts(one.convention), []).append(one)
    for (gold, train), group in alike.items():
        words, followed = sum(one.words for one in group), sum(one.followed or 0 for one in group)
        points, share = sum(one.points or 0.0 for one in group), 100 * words / scored
        if points < _LEAST_POINTS and share < _WIDESPREAD:
            continue
        where = situation_text(group[0].convention.situation)
        if len(group) > 1:
            where = f"{len(group):,} situations, such as {where}"
        cost = f", which costs {points:.2f} points" if followed else ""
        yield Statement(
            f"Training has {train} where the gold has {gold}, {'in' if len(group) > 1 else 'for'} {where}. "
            f"The system follows training on {followed:,} of these {words:,} words{cost}.",
            unparse(equals("convention", *sorted(one.number for one in group))),
            words,
            points,
            weight=share if share >= _WIDESPREAD else None,
        )
