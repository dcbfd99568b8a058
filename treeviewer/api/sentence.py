"""One sentence: its trees as objects, and its figure."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.api.cells import NotebookCell
from treeviewer.api.contents import precedents_cell
from treeviewer.api.examples import ShownSentence
from treeviewer.api.figure import Figure, drawn
from treeviewer.api.pickling import packed, unpacked
from treeviewer.api.scored import Scored
from treeviewer.api.shown import ShownDict
from treeviewer.base.errors import TreeviewerError, check_word_id
from treeviewer.base.lazy import lazy
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.explanation import tree_graph
from treeviewer.diagram.sentence.for_figure import notes_for_figure
from treeviewer.formats.writing import token_list
from treeviewer.jobs.drawing import FigureJob, run_figure
from treeviewer.tables.precedents import precedents_at, precedents_json
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.evaluation import Selection
from treeviewer.workspace.explanations import explain_mistake
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx
    from conllu import TokenList

_EXPLAINED = 12


class Sentence(Scored):
    """A gold sentence with the system's analysis of it. Made by `Result.sentence`."""

    def __init__(self, workspace: Workspace, system: str, selection: Selection, index: int) -> None:
        super().__init__(workspace, system)
        self._selection, self._index = selection, index
        gold = workspace.gold
        self.number: int = index + 1
        self.sent_id: str | None = gold.sent_ids[index]
        self.text: str = gold.texts[index]

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (packed(self._workspace), self._evaluation.name, self._selection.query, self._index)

    def _side(self, side: str) -> tuple[Treebank, int]:
        alignment = self._evaluation.run.alignment
        if side == "gold":
            return alignment.gold, self._index
        if side != "system":
            raise TreeviewerError(f"The side must be 'gold' or 'system', not {side!r}.")
        system_sentences = np.unique(alignment.system.sentence[alignment.system_words(self._index)])
        if len(system_sentences) != 1 or alignment.system.lengths[system_sentences[0]] != len(
            alignment.system_words(self._index)
        ):
            raise TreeviewerError(
                f"No single system sentence matches sentence {self.number}: it is missing, or the system "
                f"split the text differently. Use where('sentence.number={self.number}').table() for its "
                "words."
            )
        return alignment.system, int(system_sentences[0])

    def to_networkx(self, side: str = "gold") -> "nx.DiGraph":
        """Nodes are word IDs, with 0 for the root; edges run from head to dependent and have `deprel`."""
        return tree_graph(*self._side(side))

    def to_conllu(self, side: str = "gold") -> "TokenList":
        return token_list(*self._side(side))

    def precedents(self, word: int) -> dict[str, Any] | None:
        """What the training file has of the arc of a gold ID. None for punctuation."""
        train, span = self._workspace.require_training(), self._workspace.gold.span(self._index)
        check_word_id(word, len(span))
        if obstacle := self._evaluation.training.obstacle:
            raise TreeviewerError(f"{obstacle} Precedents cannot be looked up.")
        found = precedents_at(self._evaluation, span[word - 1])
        if found is None:
            return None
        document = precedents_json(found, train)
        return ShownDict(document, partial(precedents_cell, document))

    def _job(self, options: FigureOptions, notes: Mapping[int, str], *, project_notes: bool) -> FigureJob:
        stored = notes_for_figure(self._workspace.project.notes, with_private=project_notes)
        system, where = self._evaluation.name, self._selection.query
        return FigureJob(
            self._index, options, system, where, notes=tuple(stored), callouts=tuple(notes.items())
        )

    def draw(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        layout: str = "stacked",
        rows: Iterable[str] | None = None,
        notes: Mapping[int, str] | None = None,
        project_notes: bool = False,
        caption: str | None = None,
        word: int | None = None,
        crop: str | int | Iterable[int] | None = None,
        width: str | None = None,
        legend: bool = True,
        scores: bool = True,
        title: bool = True,
        sentence_id: bool | None = None,
        signature: bool | None = None,
        translation: bool | None = None,
        highlight: bool | None = None,
        counts: bool = True,
        matches: bool = True,
        greyscale: bool = False,
        transparent: bool = False,
        dpi: int = 192,
        outlines: bool = True,
    ) -> Figure | None:
        """Save as PNG, SVG, PDF or TikZ, by the name's ending. Without a path, return the figure.

        `notes` has a text for gold word IDs.
        `crop="mistake"` folds around the gold ID `word`; a list of IDs folds all other words.
        `rows` are those of `--rows`: by default the tags, with any glosses and transliterations.
        The project's notes are drawn only with `project_notes`.
        It warns where the text is too small to read at the `width`.
        """
        options = FigureOptions.of(locals() | {"notes": True})
        job = self._job(options, notes or {}, project_notes=project_notes)
        view = run_figure(self._workspace, job)
        return drawn(view, job, self._workspace.protected, None if path is None else Path(path))

    def __repr__(self) -> str:
        return f"<Sentence {self.sent_id or self.number}: {self.text}>"

    @lazy
    def _example(self) -> ShownSentence:
        evaluation, span = self._evaluation, self._workspace.gold.span(self._index)
        job = self._job(FigureOptions(signature=False), {}, project_notes=True)
        numbers = [] if evaluation.is_alone else mistakes_of(evaluation.comparison).number[span].tolist()
        mistakes = sorted({number for number in numbers if number >= 0})
        statements = [explain_mistake(evaluation, number) for number in mistakes[:_EXPLAINED]]
        if len(mistakes) > _EXPLAINED:
            statements.append(f"{len(mistakes) - _EXPLAINED:,} more are not explained here.")
        return ShownSentence(run_figure(self._workspace, job), job.options, statements=statements)

    def _repr_html_(self) -> str:
        return NotebookCell(examples=lambda: [self._example]).html

    def _repr_svg_(self) -> str | None:
        """For programs that show no HTML, such as a notebook's export to PDF."""
        return self._example.picture.svg.decode() or None


def _restored(content: bytes, system: str, query: str, index: int) -> Sentence:
    workspace = unpacked(content)
    return Sentence(workspace, system, workspace.evaluation(system).select(query), index)
