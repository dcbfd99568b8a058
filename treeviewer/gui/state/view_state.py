"""All that the window shows for one workspace, query and order of sentences, computed in one go."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, distinct
from treeviewer.base.lazy import lazy
from treeviewer.measures.counts import Counts
from treeviewer.measures.official import Rows
from treeviewer.query.word_table import error_kinds
from treeviewer.roles.scores import role_metrics
from treeviewer.sheets.sheet import Sheet
from treeviewer.tables.listings import in_text_order, sentence_frame
from treeviewer.tables.summary import WORD_COUNTS, Totals, summary_sheet, with_sentence
from treeviewer.workspace.evaluation import Evaluation, Selection
from treeviewer.workspace.workspace import Workspace

_OF_THE_SCORES = ("_kinds", "corpus", "other_punctuation", "sentences")


@dataclass(frozen=True)
class ViewRequest:
    workspace: Workspace
    system: str | None = None
    query: str = ""
    search: str = ""
    errors_only: bool = False
    sort: str = "number"
    descending: bool = False


class ViewState:
    def __init__(self, request: ViewRequest, earlier: "ViewState | None" = None) -> None:
        """Whatever an earlier state computed from the same things is taken over."""
        workspace = request.workspace
        self.request, self.workspace = request, workspace
        self.evaluation: Evaluation = workspace.evaluation(request.system)
        self.scores_key = workspace.key(), self.evaluation.name
        self.key = (
            workspace.key([request.query]),
            (self.evaluation.name, workspace.versus, workspace.suspect_method),
            (request.query, request.search, request.errors_only, request.sort, request.descending),
        )
        if earlier and earlier.key == self.key:
            vars(self).update(vars(earlier) | vars(self))
            return
        self.selection: Selection = self.evaluation.select(request.query)
        if earlier and earlier.scores_key == self.scores_key:
            vars(self).update({name: getattr(earlier, name) for name in _OF_THE_SCORES})

    def warm(self) -> "ViewState":
        """Compute now, off the window's thread, what it will ask for."""
        for name in ("corpus", "selected", "other_punctuation", "_summary", "rank", "words", "_stops"):
            getattr(self, name)
        _ = self.workspace.problems
        return self

    @lazy
    def _kinds(self) -> Ints:
        """Each row's place in WORD_COUNTS, from 1; 0 where it is right or not scored."""
        comparison = self.evaluation.comparison
        return (error_kinds(comparison) + ~comparison.in_gold) * comparison.scored

    def totals(self, rows: Rows, arguments: Mask | None = None) -> Totals:
        kinds = np.bincount(self._kinds[rows], minlength=len(WORD_COUNTS) + 1).tolist()[1:]
        table, roles = self.evaluation.compared_roles, None
        if table is not None:
            words = np.zeros(len(self._kinds), bool)
            words[rows] = True
            roles = role_metrics(table, words[table.word_row] if arguments is None else arguments)["Roles"]
        return Totals(self.evaluation.scores.all(rows), dict(zip(WORD_COUNTS, kinds, strict=True)), roles)

    @lazy
    def corpus(self) -> Totals:
        return self.totals(slice(None))

    @lazy
    def sentences(self) -> pl.DataFrame:
        return sentence_frame(self.evaluation)

    @lazy
    def selected(self) -> Totals | None:
        rows = self.selection.rows
        sparse = 8 * self.selection.count < len(rows)
        return (
            self.totals(np.flatnonzero(rows) if sparse else rows, self.selection.role_rows)
            if self.selection.query
            else None
        )

    @lazy
    def other_punctuation(self) -> dict[str, Counts]:
        return self.evaluation.other_punctuation.all(names=["UAS", "LAS"])

    @lazy
    def relations(self) -> list[tuple[str, dict[str, int]]]:
        """Each relation with its scored words in the gold, in the system's output, and in either."""
        comparison = self.evaluation.comparison
        labels, slots = distinct(pl.concat([comparison.gold.label, comparison.system.label]))
        places = np.split(slots + 1, [len(comparison.gold.label)])
        gold, system = (
            side.rows(at, 0) * comparison.scored
            for side, at in zip((comparison.gold, comparison.system), places, strict=True)
        )
        counts = [
            np.bincount(side, minlength=len(labels) + 1)[1:].tolist()
            for side in (gold, system, gold * (gold == system))
        ]
        found = [
            (label, {"gold": in_gold, "system": in_system, "either": in_gold + in_system - both})
            for label, in_gold, in_system, both in zip(labels.to_list(), *counts, strict=True)
            if in_gold + in_system
        ]
        return sorted(found, key=lambda entry: entry[0])

    @lazy
    def errors(self) -> Mask:
        """The errors within the selection. Unaligned system words are among them only where asked for."""
        comparison = self.evaluation.comparison
        wrong = ~comparison.right if self.selection.query else comparison.wrong.copy()
        if (roles := self.evaluation.compared_roles) is not None:
            wrong[roles.word_row[~roles.right]] = True
        return self.selection.rows & wrong

    @lazy
    def marked(self) -> Mask:
        """What Next walks through: the matches of a query, or else the errors."""
        return self.selection.rows if self.selection.query and not self.request.errors_only else self.errors

    @lazy
    def _stops(self) -> dict[bool, Ints]:
        """The places in the list that have something to step to: errors (True), or marked words."""
        count = self.evaluation.comparison.per_sentence
        return {
            only: np.flatnonzero(count(rows)[self.order])
            for only, rows in ((True, self.errors), (False, self.marked))
        }

    @lazy
    def order(self) -> Ints:
        """The sentences that are listed, in their order."""
        request, frame, comparison = self.request, self.sentences, self.evaluation.comparison
        listed = self.selection.per_sentence > 0 if self.selection.query else comparison.kept_sentences
        if request.errors_only:
            listed = listed & (comparison.per_sentence(self.errors) > 0)
        if text := request.search.strip():
            found = pl.col("text", "id").str.contains(f"(?i){pl.escape_regex(text[:500])}")
            listed = listed & frame.select(pl.any_horizontal(found)).to_series().to_numpy()
        ordered = frame.select("number", key=request.sort).filter(listed)
        ordered = ordered.sort("key", descending=request.descending, nulls_last=True, maintain_order=True)
        return (ordered["number"] - 1).to_numpy()

    @lazy
    def rank(self) -> Ints:
        """Each sentence's place in the list, or -1."""
        rank = np.full(self.workspace.gold.sentence_count, -1)
        rank[self.order] = np.arange(len(self.order))
        return rank

    @lazy
    def words(self) -> Ints:
        """The rows of the word list."""
        rows = (
            self.evaluation.visible if self.evaluation.is_alone and not self.selection.query else self.marked
        )
        if self.request.search.strip():
            rows = rows & (np.append(self.rank, -1)[self.evaluation.comparison.sentence] >= 0)
        return in_text_order(self.evaluation, rows)

    def stops_in(self, sentence: int, *, errors: bool = False) -> list[int]:
        rows = self.evaluation.comparison.sentence_rows(sentence)
        found: list[int] = rows[(self.errors if errors else self.marked)[rows]].tolist()
        return found

    def place_from(self, sentence: int, direction: int) -> int:
        """The place in the list after or before a sentence, which itself need not be listed."""
        if self.rank[sentence] >= 0:
            return int(self.rank[sentence]) + direction
        in_file_order = self.request.sort == "number" and not self.request.descending
        return int(np.searchsorted(self.order, sentence)) - (direction < 0) if in_file_order else 0

    def step(
        self, sentence: int, row: int | None, direction: int, *, errors: bool = False
    ) -> tuple[int, int] | None:
        """The next or previous word to look at, with its sentence. The list wraps around."""
        here = self.stops_in(sentence, errors=errors)[::direction]
        if ahead := [stop for stop in here if row is None or (stop - row) * direction > 0]:
            return sentence, ahead[0]
        places = self._stops[errors]
        if not len(places):
            return None
        start = self.place_from(sentence, direction)
        index = (
            np.searchsorted(places, start) if direction > 0 else np.searchsorted(places, start, "right") - 1
        )
        found = int(self.order[places[index % len(places)]])
        return found, self.stops_in(found, errors=errors)[::direction][0]

    @lazy
    def _summary(self) -> Sheet:
        scopes = {"Corpus": (self.corpus, "")}
        if self.selected:
            scopes["Selection"] = (self.selected, self.selection.query)
        return summary_sheet(f"Scores of {self.evaluation.name}", scopes, self.evaluation.signature)

    def summary(self, sentence: int) -> Sheet:
        """The metrics of the corpus, the selection and one sentence, side by side."""
        return with_sentence(
            self._summary, self.totals(self.evaluation.comparison.sentence_rows(sentence)), sentence
        )
