"""Building the view of one sentence from the tables."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.wording import only_head_is_cut
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.records import replace
from treeviewer.base.text import is_right_to_left
from treeviewer.base.writing_systems import cjk_language
from treeviewer.diagram.sentence.cells import READING_AIDS, misc_cells, reading_aids
from treeviewer.diagram.sentence.enhanced import with_enhanced_graphs
from treeviewer.diagram.sentence.view import NO_ROW, Arc, Bracket, Mark, SentenceView, Status, Tree, Word
from treeviewer.project.notes import CORRECTION, Note
from treeviewer.scoring.comparison import Side
from treeviewer.scoring.lacking import lacking_columns
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.workspace.corrections import APPLIED, PENDING, described
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.verdicts import repeated_verdicts, state_of
from treeviewer.workspace.workspace import Workspace

# Gold words stop short of their neighbours, which leaves room for a word that only the system has.
_INSET = 0.01


def sentence_view(
    current: Evaluation,
    sentence: int,
    *,
    others: Sequence[Evaluation] = (),
    matches: Mask | None = None,
    enhanced: bool = False,
    notes: Sequence[Note] | None = None,
    corrected: Workspace | None = None,
) -> SentenceView:
    """A gold sentence with its trees and notes.

    With `corrected`, its trees are drawn. Mistakes and notes still go by the gold file.
    `notes` are drawn in place of the project's.
    """
    gold = current.gold
    shown = [] if current.is_alone else [current, *others]
    drawn = {one: corrected.evaluation(one.name) if corrected else one for one in (current, *shown)}
    builders = [
        _TreeBuilder(drawn[current], current, drawn[current].comparison.gold, sentence, matches, True)
    ]
    builders += [
        _TreeBuilder(drawn[one], one, drawn[one].comparison.system, sentence, matches, one is current)
        for one in shown
    ]
    trees = [builder.tree() for builder in builders]
    if enhanced:
        trees = with_enhanced_graphs(trees, [(one.evaluation, one.side, one.words) for one in builders])
    marks = list(
        _marks([current, *others], sentence, current.snapshot.project.notes if notes is None else notes)
    )
    return SentenceView(
        sentence,
        gold.name_of(sentence),
        tuple(trees),
        right_to_left=is_right_to_left(word.form for word in trees[0].words),
        marks=tuple(mark for mark in marks if mark.note.kind != "caption"),
        caption=next((mark.text for mark in reversed(marks) if mark.note.kind == "caption"), ""),
        translation=gold.translation(sentence),
        signature="" if current.is_alone else drawn[current].signature,
        cjk_language=_cjk_language(current, sentence),
        choices=tuple(mark for mark in marks if mark.note.kept),
        sides=replace(current.sides, system="the others") if others and current.sides.gold else current.sides,
        reading_aids=reading_aids(gold),
    )


def _cjk_language(current: Evaluation, sentence: int) -> str:
    """With the words around the sentence, since a Japanese headline may have no kana."""
    span, margin = current.gold.span(sentence), 200
    return cjk_language(
        current.gold.words["form"][max(span.start - margin, 0) : span.stop + margin].to_list()
    )


def _marks(systems: Sequence[Evaluation], sentence: int, notes: Sequence[Note]) -> Iterator[Mark]:
    """A note is on its own system's tree if that is shown, and else on the first."""
    current = systems[0]
    snapshot, span = current.snapshot, current.gold.span(sentence)
    placed = ((note, snapshot.anchors.place(note)) for note in notes)
    here = [(note, place) for note, place in placed if place and place.sentence == sentence]
    repeated = repeated_verdicts(snapshot, current.comparison, [note for note, _ in here])
    for note, place in here:
        if note.uid in repeated:
            continue
        if place.word is None:
            yield Mark(note, note.text)
            continue
        start = place.word - span.start
        if note.kind == CORRECTION:
            if (state := snapshot.corrections.states.get(note.uid, APPLIED)) != APPLIED:
                title = "Corrected" if state == PENDING else f"Correction ({state})"
                yield Mark(
                    replace(note, kind="arc"),
                    f"{title}: {described(note)}",
                    place.word,
                    start + _INSET,
                    start + 1 - _INSET,
                )
            continue
        at = next((at for at, one in enumerate(systems) if one.name == note.system), 0)
        is_right = bool(systems[at].comparison.right[place.word]) and not current.is_alone
        state = state_of(systems[at].run.alignment, note, place.word, is_right=is_right)
        if note.kind != "verdict" or not state:
            text = current.sides.text_of(note)
            text = f"{text} ({state})" if state else text
            end = min(start + note.length, len(span))
            yield Mark(note, text, place.word, start + _INSET, end - _INSET, at + 1)


def cell_differs(name: str, gold: str, system: str) -> bool:
    """As `wrong_cells` judges it: a gold lemma of `_` allows any, and features any order."""
    if name == "feats":
        return sorted(gold.split("|")) != sorted(system.split("|"))
    return gold not in (system, "_" if name == "lemma" else "")


def _other_features(gold: str, system: str) -> str:
    """The system's features that the gold lacks, and `Name=_` for each of the gold's that it left out."""
    expected, found = ([item for item in cell.split("|") if item != "_"] for cell in (gold, system))
    names = [{item.partition("=")[0] for item in items} for items in (expected, found)]
    return "|".join(sorted({*found} - {*expected} | {f"{name}=_" for name in names[0] - names[1]})) or system


def status_of(evaluation: Evaluation, row: int, *, in_gold: bool) -> Status:
    comparison = evaluation.comparison
    if not comparison.scored[row]:
        return Status.UNSCORED
    if comparison.right[row] or evaluation.is_alone:
        return Status.CORRECT
    if not comparison.aligned[row]:
        return Status.UNALIGNED
    return Status.MISSED if in_gold else Status.LABEL if comparison.right_head[row] else Status.HEAD


class _TreeBuilder:
    def __init__(
        self,
        evaluation: Evaluation,
        by_file: Evaluation,
        side: Side,
        sentence: int,
        matches: Mask | None,
        current: bool,
    ) -> None:
        self.evaluation, self.side, self.sentence, self.matches = evaluation, side, sentence, matches
        self.current, self.by_file = current, by_file
        comparison = evaluation.comparison
        self.is_gold = side is comparison.gold
        self.span = evaluation.gold.span(sentence)
        self.words: Ints = (
            np.array(self.span) if self.is_gold else comparison.alignment.system_words(sentence)
        )
        self.rows: list[int] = (self.words if self.is_gold else comparison.system_row[self.words]).tolist()
        self.cells: list[dict[str, Any]] = side.trees.words[self.words].to_dicts()
        self.index = {word: index for index, word in enumerate(self.words.tolist())}

    def tree(self) -> Tree:
        statuses = [status_of(self.evaluation, row, in_gold=self.is_gold) for row in self.rows]
        gold_cells = self.evaluation.gold.words.slice(self.span.start, len(self.span)).to_dicts()
        stretches = self._stretches([len(cells["form"]) for cells in gold_cells])
        # A system that predicts no tags has not got each of them wrong.
        judged = CELLS.keys() - lacking_columns(self.evaluation.comparison)
        words = []
        for row, cells, status, stretch in zip(self.rows, self.cells, statuses, stretches, strict=True):
            expected = gold_cells[row - self.span.start] if row in self.span else cells
            differs = frozenset(name for name in judged if cell_differs(name, expected[name], cells[name]))
            # A parser seldom copies the glosses, and they are as true of its words.
            aids = {name: cell for name, cell in misc_cells(expected["misc"]).items() if name in READING_AIDS}
            if row in self.span:
                aids["id"] = str(row - self.span.start + 1)
            if "feats" in differs:
                cells = cells | {"feats": _other_features(expected["feats"], cells["feats"])}
            key = row if self.current or row in self.span else NO_ROW
            matched = self.matches is not None and key != NO_ROW and bool(self.matches[key])
            words.append(
                Word(
                    key,
                    cells["form"],
                    *stretch,
                    status,
                    {name: cells[name] for name in CELLS} | misc_cells(cells["misc"]) | aids,
                    differs,
                    matched,
                    self._mistake(row, stretch[0]) if status.is_error else None,
                )
            )
        arcs = tuple(self._arc(index, status) for index, status in enumerate(statuses))
        name = self.evaluation.sides.say("Gold") if self.is_gold else self.evaluation.name
        return Tree(name, tuple(words), arcs, tuple(self._brackets()), self._breaks(), self._scores())

    def _mistake(self, row: int, start: float) -> int | None:
        """A system's own token goes with the gold word on whose text it starts."""
        row = row if row in self.span else self.span[min(int(start), len(self.span) - 1)]
        mistakes = mistakes_of(self.by_file.comparison)
        if (number := mistakes.number[row]) >= 0:
            return int(mistakes.leader[number])
        return row if self.evaluation.comparison.wrong[row] else None  # A correction made it wrong.

    def _stretches(self, gold_sizes: list[int]) -> list[tuple[float, float]]:
        """An aligned word stands on its gold word. The others share out the gold text between those."""
        first, size = self.span.start, len(self.span)
        result: list[tuple[float, float]] = []
        for aligned, group in groupby(range(len(self.rows)), lambda index: self.rows[index] in self.span):
            run = list(group)
            if aligned:
                result += [(self.rows[i] - first + _INSET, self.rows[i] - first + 1 - _INSET) for i in run]
                continue
            low = self.rows[run[0] - 1] - first + 1 if run[0] else 0
            high = max(self.rows[run[-1] + 1] - first if run[-1] + 1 < len(self.rows) else size, low)
            covered = [0, *accumulate(gold_sizes[low:high])]
            cuts = np.array([0, *accumulate(len(self.cells[i]["form"]) for i in run)], float)
            if low == high:
                edges, inset = low - _INSET / 2 + _INSET * cuts / cuts[-1], 0.0
            else:
                edges = np.interp(cuts * covered[-1] / cuts[-1], covered, range(low, high + 1))
                inset = min(_INSET, float(np.diff(edges).min()) / 4)
            result += [
                (start + inset, end - inset)
                for start, end in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True)
            ]
        return result

    def _arc(self, index: int, status: Status) -> Arc:
        trees, word = self.side.trees, int(self.words[index])
        if status.is_error and only_head_is_cut(self.evaluation.comparison, self.rows[index]):
            status = Status.UNALIGNED
        parent, arc = int(trees.parent[word]), Arc(index, None, self.cells[index]["deprel"], status)
        if parent == ROOT:
            return arc
        if parent in (NO_HEAD, word):
            return replace(arc, stub="no head" if parent == NO_HEAD else "itself")
        if parent in self.index:
            return replace(arc, head=self.index[parent])
        form = trees.words["form"][parent]
        return replace(arc, stub=f"{form} (earlier)" if parent < word else f"{form} (later)")

    def _brackets(self) -> Iterator[Bracket]:
        annotated = self.side.annotated
        tokens = annotated.multiword_token[self.words].tolist()
        for token, members in groupby(range(len(tokens)), tokens.__getitem__):
            if token >= 0:
                yield Bracket(tuple(members), annotated.multiword_tokens["form"][token], "token")
        units = self.side.mwes.unit[self.words].tolist()
        inside = sorted((index for index, unit in enumerate(units) if unit >= 0), key=units.__getitem__)
        for _, group in groupby(inside, units.__getitem__):
            words = tuple(group)
            yield Bracket(words, self.side.mwes.category[int(self.words[words[0]])] or "MWE", "mwe")

    def _breaks(self) -> tuple[int, ...]:
        opens = self.side.trees.position[self.words] == 1
        return tuple(index for index in np.flatnonzero(opens).tolist() if index)

    def _scores(self) -> str:
        if self.is_gold:
            return ""
        rows = self.evaluation.comparison.sentence_rows(self.sentence)
        scores = {name: self.evaluation.scores.counts(name, rows).f1 for name in ("UAS", "LAS")}
        return "  ".join(f"{name} {score:.1f}" for name, score in scores.items() if score is not None)
