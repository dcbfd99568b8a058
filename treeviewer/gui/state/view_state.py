"""All that the window shows for one workspace, query and order of sentences, computed in one go."""

from typing import Literal

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.mistakes.grouping import Mistakes, mistakes_of
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.errors import counted
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.faults import false_mwe_rows
from treeviewer.gui.state.relations import RelationEntry, SideErrors, relation_entries, side_errors
from treeviewer.gui.state.topics import Topic, topic_of, topic_of_files
from treeviewer.gui.state.walks import Walk
from treeviewer.query.building import conjuncts
from treeviewer.query.relation_filter import RELATION
from treeviewer.query.syntax import field_names
from treeviewer.query.word_table import SIDES, error_kinds
from treeviewer.roles.scores import role_metrics
from treeviewer.scoring.counts import Counts, Measure
from treeviewer.scoring.measures.kappa import Kappa, kappas
from treeviewer.scoring.measures.mwe_recognition import mwe_scores
from treeviewer.scoring.metrics import Rows
from treeviewer.scoring.mwes import what_makes_mwes
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.tag_differences import wrong_cells
from treeviewer.tables.listings import in_text_order, sentence_frame
from treeviewer.tables.summary import PANEL_METRICS, WORD_COUNTS, Totals
from treeviewer.treebank.text import running_text
from treeviewer.workspace.evaluation import Evaluation, Selection
from treeviewer.workspace.verdicts import ARC, current_verdicts, repeated_verdicts
from treeviewer.workspace.workspace import Workspace

_OF_THE_SCORES = (
    "_kinds",
    "corpus",
    "other_punctuation",
    "sentences",
    "mistakes",
    "lead",
    "mwes",
    "kappas",
    "mwe_note",
)
_OF_THE_SELECTION = ("selected", "side_errors", "rank", "words", "verdicts", "judged", "repeated")
_OF_RELATIONS = {RELATION, "gold.rel", "system.rel"}

Way = Literal["next", "mistakes", "errors", "matches"]
"""What a step goes by. The first is one of the others, whichever suits the query."""


class ViewRequest(Struct, frozen=True):
    workspace: Workspace
    system: str | None = None
    query: str = ""
    search: str = ""
    errors_only: bool | None = None
    """None leaves it to the query: a relation's lists open on its errors."""
    sort: str = "number"
    descending: bool = False
    scope: str | None = None
    """Where a click narrowed the lists, the query as it was before."""
    overview: bool = False
    """Whether the tables over all treebanks are in view, and not the one treebank that is open."""
    chosen: tuple[str, ...] = ()
    """The treebanks of the overview, where not all. The workspace has only the open one chosen."""

    @property
    def treebank(self) -> str | None:
        """The one in view, where there is a table of them."""
        inputs = self.workspace.inputs
        return inputs.chosen[0] if inputs.treebanks and inputs.chosen and not self.overview else None

    @property
    def study(self) -> Workspace:
        """The workspace for a table over the treebanks of the overview."""
        return replace(self.workspace, inputs=replace(self.workspace.inputs, chosen=self.chosen))

    @property
    def scoring(self) -> Scoring:
        """Of what is in view, since the open treebank may have a scoring of its own."""
        return (self.workspace.table_scoring if self.overview else None) or self.workspace.scoring

    @property
    def subject(self) -> str:
        """What the tables and scores are about."""
        parts = set(conjuncts(self.query))
        if self.scope is None:
            return self.query.strip()
        return self.scope if parts.issuperset(conjuncts(self.scope)) else ""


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
            (request.scope, request.overview, workspace.table_scoring),
        )
        if earlier and earlier.key == self.key:
            vars(self).update(vars(earlier) | vars(self))
            del self.verdicts, self.judged, self.repeated, self.corrected
            return
        self.selection: Selection = self.evaluation.select(request.query)
        self.subject = request.subject
        self.about = self.evaluation.about(self.subject)
        self.is_of_relation = bool(self.about.relation) and not self.evaluation.is_alone
        self.errors_only = self.is_of_relation if request.errors_only is None else request.errors_only
        if earlier and earlier.scores_key == self.scores_key:
            vars(self).update({name: getattr(earlier, name) for name in _OF_THE_SCORES})

    def warm(self) -> "ViewState":
        """Compute now, off the window's thread, what it will ask for."""
        for name in (*_OF_THE_SCORES, *_OF_THE_SELECTION):
            getattr(self, name)
        _ = self.corrected, self.workspace.problems, self.first_sentence, running_text(self.workspace.gold, 0)
        return self

    @lazy
    def _kinds(self) -> Ints:
        """Each row's place in WORD_COUNTS, from 1; 0 where it is right or not scored."""
        comparison = self.evaluation.comparison
        return (error_kinds(comparison) + ~comparison.in_gold) * comparison.scored

    def totals(self, rows: Rows, arguments: Mask | None = None, measure: Measure = "f1") -> Totals:
        kinds = np.bincount(self._kinds[rows], minlength=len(WORD_COUNTS) + 1).tolist()[1:]
        table, roles = self.evaluation.compared_roles, None
        if table is not None:
            words = np.zeros(len(self._kinds), bool)
            words[rows] = True
            roles = role_metrics(table, words[table.word_row] if arguments is None else arguments)["Roles"]
        scores = (self.evaluation if isinstance(rows, slice) else self.about).scores
        counts = dict(zip(WORD_COUNTS, kinds, strict=True))
        return Totals(scores.all(rows, PANEL_METRICS, measure), counts, roles)

    @lazy
    def corpus(self) -> Totals:
        return self.totals(slice(None))

    @lazy
    def sentences(self) -> pl.DataFrame:
        return sentence_frame(self.evaluation)

    @lazy
    def _subject_words(self) -> Selection:
        is_listed = self.subject == self.selection.query
        return self.selection if is_listed else self.evaluation.select(self.subject)

    @lazy
    def selected(self) -> Totals | None:
        """The totals of the subject, if there is one."""
        if not self.subject:
            return None
        words, measure = self._subject_words, self.evaluation.measure_of(self.subject)
        sparse = 8 * words.count < len(words.rows)
        return self.totals(np.flatnonzero(words.rows) if sparse else words.rows, words.role_rows, measure)

    @lazy
    def side_errors(self) -> dict[str, SideErrors]:
        sides = SIDES if self.is_of_relation else ()
        return {side: side_errors(self.about, side, self._subject_words.rows) for side in sides}

    @lazy
    def other_punctuation(self) -> dict[str, Counts]:
        return self.evaluation.other_punctuation.all(names=["UAS", "LAS"])

    @lazy
    def corrected(self) -> dict[str, Counts]:
        """UAS and LAS against the corrected gold, where there is one."""
        if (workspace := self.workspace.corrected) is self.workspace:
            return {}
        return workspace.evaluation(self.evaluation.name).scores.all(names=["UAS", "LAS"])

    @lazy
    def relations(self) -> list[RelationEntry]:
        return relation_entries(self.evaluation)

    @lazy
    def mwe_note(self) -> str:
        comparison = self.evaluation.comparison
        note = what_makes_mwes(self.workspace.gold, comparison.scoring)
        false = int(np.count_nonzero(false_mwe_rows(comparison)))
        return f"{note} Shown, but not scored: {counted(false, 'false MWE')}." if false else note

    @lazy
    def mistakes(self) -> Mistakes:
        return mistakes_of(self.evaluation.comparison)

    @lazy
    def lead(self) -> Topic:
        """What the files are about."""
        return topic_of_files(self.evaluation)

    @lazy
    def topic(self) -> Topic:
        """What is being looked at."""
        return topic_of(self.evaluation, self.selection, self.lead)

    @lazy
    def mwes(self) -> dict[str, Counts]:
        """The scores of MWEs, where the files are about those."""
        return mwe_scores(self.evaluation.comparison) if self.lead.name == "mwes" else {}

    @lazy
    def kappas(self) -> dict[str, Kappa]:
        """Only where the two sides have neutral names, as for two annotators."""
        evaluation = self.evaluation
        return (
            kappas(evaluation.comparison) if evaluation.sides.are_neutral and not evaluation.is_alone else {}
        )

    @lazy
    def errors(self) -> Mask:
        """The errors within the selection. Unaligned system words are among them only where asked for."""
        wrong = self.topic.wrong
        if self.is_of_relation and self.topic.name == "arcs":
            wrong = ~self.about.hits
        elif self.selection.query and self.topic.name == "arcs":
            wrong = wrong | ~self.evaluation.comparison.right
        elif self.topic.name == "tags":  # A word that is split otherwise costs its tags too.
            wrong = wrong | ~self.evaluation.comparison.aligned
        errors = self.selection.rows & wrong
        return errors if self.selection.query else errors | false_mwe_rows(self.evaluation.comparison)

    @lazy
    def marked(self) -> Mask:
        """The words that are listed: the matches of a query, or else the errors."""
        return self.selection.rows if self.selection.query and not self.errors_only else self.errors

    def _mistake_walk(self) -> Walk:
        comparison, mistakes, errors = self.evaluation.comparison, self.mistakes, self.errors
        if self.topic.name != "arcs":
            noun = {"mwes": "wrong MWE", "tags": "wrong tag", "roles": "wrong role"}[self.topic.name]
            noun = {"lemma": "wrong lemma", "feats": "wrong feature set"}.get(
                ",".join(self.topic.cells), noun
            )
            return Walk(self.evaluation.sides.say(noun), comparison, errors)
        stops = errors & (mistakes.number < 0) & comparison.in_gold  # Wrong roles and MWEs.
        stops[mistakes.stops(errors)] = True
        return Walk(
            self.evaluation.sides.say("mistake"), comparison, stops if stops.any() else errors, mistakes
        )

    @lazy
    def walks(self) -> dict[Way, Walk]:
        """Next goes by mistake, unless a query other than the relation filter asks for right words."""
        comparison, selection = self.evaluation.comparison, self.selection
        mistakes, errors = self._mistake_walk(), Walk("error", comparison, self.errors)
        matches = Walk("match", comparison, selection.rows) if selection.query else errors
        asks_for_right = (self.marked & ~self.errors).any() and (
            self.evaluation.is_alone or _OF_RELATIONS.isdisjoint(field_names(selection.query))
        )
        following = matches if asks_for_right else mistakes
        return {"next": following, "mistakes": mistakes, "errors": errors, "matches": matches}

    def _places(self, way: Way) -> Ints:
        """The places in the list that have something to step to."""
        return np.flatnonzero(self.walks[way].per_sentence[self.order])

    @lazy
    def verdicts(self) -> dict[int, str]:
        """The tags, by row."""
        return {
            row: note.text
            for cell in (*ARC, *self.topic.cells)
            for row, note in current_verdicts(self.evaluation.snapshot, self.evaluation.run.alignment, [cell])
            if cell in self.cells_at(row)
        }

    def cells_at(self, row: int) -> tuple[str, ...]:
        """What a verdict on a word is about: its wrong cells among those looked at, or else its arc."""
        comparison = self.evaluation.comparison
        return tuple(cell for cell in self.topic.cells if wrong_cells(comparison, cell)[row]) or ARC

    @lazy
    def repeated(self) -> set[str]:
        return repeated_verdicts(self.evaluation.snapshot, self.evaluation.comparison)

    def mistake_rows(self, row: int) -> list[int]:
        """The words of a row's mistake, the leading one first; or else the row alone."""
        if (number := int(self.mistakes.number[row])) < 0:
            return [row]
        gold, leader = self.workspace.gold, int(self.mistakes.leader[number])
        rows = self.mistakes.words(number, gold.span(int(gold.sentence[row])))
        return sorted(rows, key=lambda other: other != leader)

    def verdict_on(self, row: int) -> str | None:
        """A word's own verdict, or else that of another word of its mistake."""
        rows = [row, *self.mistake_rows(row)] if self.verdicts and self.topic.name == "arcs" else [row]
        return next((self.verdicts[other] for other in rows if other in self.verdicts), None)

    @lazy
    def judged(self) -> int:
        """How many of the listed mistakes have a verdict."""
        stops, rows = self.listed_mistakes, np.array(list(self.verdicts), np.int32)
        numbers, has_one = self.mistakes.number[rows], np.isin(stops, rows)
        if self.topic.name != "arcs":
            return int(np.count_nonzero(has_one))
        return int(np.count_nonzero(has_one | np.isin(self.mistakes.number[stops], numbers[numbers >= 0])))

    @lazy
    def listed_mistakes(self) -> Ints:
        stops = self.walks["mistakes"].stops
        if self.request.search.strip():
            return stops[np.append(self.rank, [-1])[self.evaluation.comparison.sentence[stops]] >= 0]
        return stops

    @lazy
    def order(self) -> Ints:
        """The sentences that are listed, in their order."""
        request, frame, comparison = self.request, self.sentences, self.evaluation.comparison
        listed = self.selection.per_sentence > 0 if self.selection.query else comparison.kept_sentences
        if comparison.scoring.mwe == "only" and not self.selection.query:
            listed = listed & (comparison.per_sentence(comparison.scored | self.errors) > 0)
        if self.errors_only:
            listed = listed & (comparison.per_sentence(self.errors) > 0)
        if text := request.search.strip():
            found = pl.col("text", "id").str.contains(f"(?i){pl.escape_regex(text[:500])}")
            listed = listed & frame.select(pl.any_horizontal(found)).to_series().to_numpy()
        frame = frame.with_columns(mistakes=self.walks["mistakes"].per_sentence)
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
            rows = rows & (np.append(self.rank, [-1])[self.evaluation.comparison.sentence] >= 0)
        return in_text_order(self.evaluation, rows)

    @property
    def first_sentence(self) -> int:
        """Where all arcs are right, the first with an error, lest the files seem to have none."""
        places = self._places("next")
        first = places[0] if len(places) and self.lead.name != "arcs" else 0
        return int(self.order[first]) if len(self.order) else 0

    def place_from(self, sentence: int, direction: int) -> int:
        """The place in the list after or before a sentence, which itself need not be listed."""
        if self.rank[sentence] >= 0:
            return int(self.rank[sentence]) + direction
        in_file_order = self.request.sort == "number" and not self.request.descending
        return int(np.searchsorted(self.order, sentence)) - (direction < 0) if in_file_order else 0

    def step(self, sentence: int, row: int | None, direction: int, way: Way) -> tuple[int, int] | None:
        """The next or previous word to look at, with its sentence. The list wraps around."""
        walk = self.walks[way]
        if (ahead := walk.after(sentence, row, direction)) is not None:
            return sentence, ahead
        if not len(places := self._places(way)):
            return None
        start = self.place_from(sentence, direction)
        index = (
            np.searchsorted(places, start) if direction > 0 else np.searchsorted(places, start, "right") - 1
        )
        found = int(self.order[places[index % len(places)]])
        return found, walk.stops_in(found)[::direction][0]
