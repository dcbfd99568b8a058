"""One sentence: its trees as objects, and its figure."""

import os
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from treeviewer.api.hosting import with_qt
from treeviewer.api.pickling import packed, unpacked
from treeviewer.api.scored import Scored
from treeviewer.base.errors import TreeviewerError, check_word_id
from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.explanation import tree_graph
from treeviewer.diagram.sentence.for_figure import notes_for_figure
from treeviewer.formats.writing import token_list
from treeviewer.jobs.drawing import FigureJob, run_figure, write_figure
from treeviewer.jobs.writing import Rendered
from treeviewer.tables.precedents import precedents_at, precedents_json
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.evaluation import Selection
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx
    from conllu import TokenList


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
            raise TreeviewerError(f"The side is 'gold' or 'system', not {side!r}.")
        system_sentences = np.unique(alignment.system.sentence[alignment.system_words(self._index)])
        if len(system_sentences) != 1 or alignment.system.lengths[system_sentences[0]] != len(
            alignment.system_words(self._index)
        ):
            raise TreeviewerError(
                f"The system has no one sentence for sentence {self.number}: it lacks it, or split the text "
                f"differently. Use where('sentence.number={self.number}').table() for its words."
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
        return None if found is None else precedents_json(found, train)

    def _render(
        self, kind: str, options: FigureOptions, notes: Mapping[int, str], *, project_notes: bool
    ) -> Rendered:
        stored = notes_for_figure(self._workspace.project.notes, with_private=project_notes)
        system, where = self._evaluation.name, self._selection.query
        job = FigureJob(
            self._index, options, system, where, notes=tuple(stored), callouts=tuple(notes.items())
        )
        return with_qt(partial(write_figure, run_figure(self._workspace, job), job, kind))

    def draw(
        self,
        path: str | os.PathLike[str],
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
    ) -> None:
        """Save as PNG, SVG, PDF or TikZ, by the name's ending. `notes` has a text for gold word IDs.

        `crop="mistake"` folds around the gold ID `word`; a list of IDs folds all other words.
        `rows` are those of `--rows`: by default the tags, with any glosses and transliterations.
        The project's notes are drawn only with `project_notes`.
        It warns where the text is too small to read at the `width`.
        """
        options = FigureOptions.of(locals() | {"notes": True})
        kind = format_of(Path(path), ("png", "svg", "pdf", "tex"))
        made = self._render(kind, options, notes or {}, project_notes=project_notes)
        write_output(Path(path), made.content, inputs=self._workspace.protected)
        if made.warning:
            warnings.warn(made.warning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Sentence {self.sent_id or self.number}: {self.text}>"

    def _repr_svg_(self) -> str:
        # A notebook keeps every figure in its file, and outlines of letters are most of a figure's size.
        return self._render("svg", FigureOptions(outlines=False), {}, project_notes=True).text


def _restored(content: bytes, system: str, query: str, index: int) -> Sentence:
    workspace = unpacked(content)
    return Sentence(workspace, system, workspace.evaluation(system).select(query), index)
