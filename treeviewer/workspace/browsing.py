"""All that the window shows for one workspace, query and order of sentences, computed in one go."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, codes
from treeviewer.base.lazy import lazy
from treeviewer.measures.counts import Counts
from treeviewer.measures.official import METRICS, Rows
from treeviewer.query.syntax import all_of
from treeviewer.query.words import error_kinds
from treeviewer.roles.scores import role_metrics
from treeviewer.sheets.sheet import Column, Sheet
from treeviewer.workspace.evaluation import Evaluation, Selection
from treeviewer.workspace.listings import in_text_order
from treeviewer.workspace.workspace import Workspace

# The counts of words, each with its query and its meaning. The first three add up to the wrong gold words.
_COUNTS = {
    "Wrong heads": ("error=head", "Aligned words with a wrong head, whatever their label"),
    "Labels only": ("error=label", "Words with the right head and a wrong label"),
    "Unaligned": ("error=unaligned has(gold.form)", "Gold words that the system lacks or cut differently"),
    "Own words": ("not has(gold.form)", "The system's words that have no gold partner"),
}
_METRIC_TITLES = {"UEM": "Exact, UEM", "LEM": "Exact, LEM"}
# For each metric, the words that cost it points.
_LOSSES = {
    "UAS": "error=head,unaligned",
    "LAS": "error=any",
    "UEM": "error=head,unaligned",
    "LEM": "sentence.errors>0",
    "LA": "gold.rel!=system.rel",
    "CLAS": "error=any not gold.rel=aux,case,cc,clf,cop,det,mark,punct",
    "MLAS": "error=any or gold.upos!=system.upos or gold.feats!=system.feats",
    "BLEX": "error=any or gold.lemma!=system.lemma",
    "UPOS": "gold.upos!=system.upos",
    "XPOS": "gold.xpos!=system.xpos",
    "UFeats": "gold.feats!=system.feats",
    "AllTags": "gold.upos!=system.upos or gold.xpos!=system.xpos or gold.feats!=system.feats",
    "Lemmas": "gold.lemma!=system.lemma",
    "Words": "error=unaligned",
    "Tokens": "error=unaligned",
    "Sentences": "cause=split",
    "ELAS": "gold.deps!=system.deps",
    "EULAS": "gold.deps!=system.deps",
}


@dataclass(frozen=True)
class Wish:
    workspace: Workspace
    system: str | None = None
    query: str = ""
    search: str = ""
    errors_only: bool = False
    sort: str = "number"
    descending: bool = False


@dataclass(frozen=True)
class Totals:
    metrics: dict[str, Counts]
    counts: dict[str, int]
    roles: Counts | None


class State:
    def __init__(self, wish: Wish, earlier: "State | None" = None) -> None:
        """What does not depend on the query is taken over from an earlier state of the same system."""
        self.wish, self.workspace = wish, wish.workspace
        self.evaluation: Evaluation = wish.workspace.evaluation(wish.system)
        self.selection: Selection = self.evaluation.select(wish.query)
        if earlier and earlier.evaluation is self.evaluation:
            vars(self).update({name: getattr(earlier, name) for name in ("_kinds", "corpus", "relations")})

    def warm(self) -> "State":
        """Compute now, off the window's thread, what it will ask for."""
        for name in ("corpus", "selected", "other_punctuation", "relations", "rank", "words", "_stops"):
            getattr(self, name)
        _ = self.workspace.problems
        return self

    @lazy
    def _kinds(self) -> Ints:
        """Each row's place in _COUNTS, from 1; 0 where it is right or not scored."""
        table = self.evaluation.comparison
        return (error_kinds(table) + ~table.in_gold) * table.scored

    def totals(self, rows: Rows, arguments: Mask | None = None) -> Totals:
        kinds = np.bincount(self._kinds[rows], minlength=len(_COUNTS) + 1).tolist()[1:]
        table, roles = self.evaluation.compared_roles, None
        if table is not None:
            words = np.zeros(len(self._kinds), bool)
            words[rows] = True
            roles = role_metrics(table, words[table.word_row] if arguments is None else arguments)["Roles"]
        return Totals(self.evaluation.scores.all(rows), dict(zip(_COUNTS, kinds, strict=True)), roles)

    @lazy
    def corpus(self) -> Totals:
        return self.totals(slice(None))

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
        return self.evaluation.other_punctuation.scores.all(names=["UAS", "LAS"])

    @lazy
    def relations(self) -> list[tuple[str, dict[str, int]]]:
        """Each relation with its scored words in the gold, in the system's output, and in either."""
        table = self.evaluation.comparison
        labels = pl.concat([table.gold.label.unique(), table.system.label.unique()]).unique()
        used = codes(labels).astype(np.int64)
        gold, system = (
            side.rows(codes(side.label).astype(np.int64) + 1, 0)[table.scored]
            for side in (table.gold, table.system)
        )
        counts = [
            np.bincount(side, minlength=used.max() + 2)[used + 1].tolist()
            for side in (gold, system, gold[gold == system])
        ]
        found = [
            (label, {"gold": ours, "system": theirs, "either": ours + theirs - both})
            for label, ours, theirs, both in zip(labels.to_list(), *counts, strict=True)
            if ours + theirs
        ]
        return sorted(found, key=lambda entry: entry[0])

    @lazy
    def errors(self) -> Mask:
        """The errors within the selection. Unaligned system words are among them only where asked for."""
        table = self.evaluation.comparison
        wrong = ~table.right if self.selection.query else table.wrong.copy()
        if (roles := self.evaluation.compared_roles) is not None:
            wrong[roles.word_row[~roles.right]] = True
        return self.selection.rows & wrong

    @lazy
    def marked(self) -> Mask:
        """What Next walks through: the matches of a query, or else the errors."""
        return self.selection.rows if self.selection.query and not self.wish.errors_only else self.errors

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
        wish, frame, table = self.wish, self.evaluation.sentences, self.evaluation.comparison
        listed = self.selection.per_sentence > 0 if self.selection.query else table.kept_sentences
        if wish.errors_only:
            listed = listed & (table.per_sentence(self.errors) > 0)
        if text := wish.search.strip():
            found = pl.col("text", "id").str.contains(f"(?i){pl.escape_regex(text[:500])}")
            listed = listed & frame.select(pl.any_horizontal(found)).to_series().to_numpy()
        ordered = frame.select("number", key=wish.sort).filter(listed)
        ordered = ordered.sort("key", descending=wish.descending, nulls_last=True, maintain_order=True)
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
        if self.wish.search.strip():
            rows = rows & (np.append(self.rank, -1)[self.evaluation.comparison.sentence] >= 0)
        return in_text_order(self.evaluation, rows)

    def stops_in(self, sentence: int, *, errors: bool = False) -> list[int]:
        rows = self.evaluation.sentence_rows(sentence)
        found: list[int] = rows[(self.errors if errors else self.marked)[rows]].tolist()
        return found

    def place_from(self, sentence: int, direction: int) -> int:
        """The place in the list after or before a sentence, which itself need not be listed."""
        if self.rank[sentence] >= 0:
            return int(self.rank[sentence]) + direction
        in_file_order = self.wish.sort == "number" and not self.wish.descending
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

    def summary(self, sentence: int) -> Sheet:
        """The metrics of the corpus, the selection and one sentence, side by side."""
        scopes = {"Corpus": (self.corpus, "")}
        if self.selected:
            scopes["Selection"] = (self.selected, self.selection.query)
        scopes["Sentence"] = (
            self.totals(self.evaluation.sentence_rows(sentence)),
            f"sentence.number={sentence + 1}",
        )
        shown = [name for at, name in enumerate(_COUNTS) if at < 2 or self.corpus.counts[name]]
        names = [*["Roles"] * (self.corpus.roles is not None), "UAS", "LAS", *shown, *list(_LOSSES)[2:]]
        records = [_record(name, scopes) for name in names]
        columns = [Column("name", ""), *(Column(title, title, "figure") for title in scopes)]
        note = (
            self.selection.query
            and f"The selection is {self.selection.query}; the sentence is number {sentence + 1}."
        )
        return Sheet.of(
            f"Scores of {self.evaluation.name}",
            columns,
            records,
            note=note,
            signature=self.evaluation.signature,
        )


def _record(name: str, scopes: dict[str, tuple[Totals, str]]) -> dict[str, Any]:
    score = Column("", "", "score").show
    if name in METRICS:
        query, meaning = _LOSSES[name], METRICS[name].help
    else:
        query, meaning = _COUNTS.get(name, ("role.error=any", "Labelled F1 of the semantic roles"))
    record, notes = {"name": _METRIC_TITLES.get(name, name), "@": query}, [meaning]
    for title, (totals, scope) in scopes.items():
        counts = totals.metrics.get(name, totals.roles)
        record[f"@{title}"] = all_of(scope, query)
        if name in _COUNTS:
            record[title] = f"{totals.counts[name]:,}"
        # Whole sentences say nothing of a selection of words.
        elif counts and not (title == "Selection" and name in METRICS and METRICS[name].whole_sentences):
            record[title] = score(counts.f1)
            notes.append(
                f"{title}: precision {score(counts.precision)}, recall {score(counts.recall)}, F1 shown"
            )
    return record | {"@@note": "\n".join(notes)}
