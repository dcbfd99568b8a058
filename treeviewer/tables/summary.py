"""The table in the metrics panel: each figure for the corpus, the selection and the sentence."""

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.query.building import conjoin, equals, link_to
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.syntax import parse
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.metrics import METRICS, metric_names
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.workspace.sides import Sides

# The counts of words, each with its query and its meaning. The first three add up to the wrong gold words.
WORD_COUNTS = {
    "Wrong heads": ("error=head", "Aligned words with a wrong head, whatever their label"),
    "Wrong labels only": ("error=label", "Words with the right head and a wrong label"),
    "Not in the system": (
        "error=unaligned has(gold.form)",
        "Gold words that the system lacks or splits otherwise",
    ),
    "Not in the gold": ("not has(gold.form)", "The system's words that have no gold partner"),
}
_METRIC_TITLES = {"UEM": "Exact, UEM", "LEM": "Exact, LEM"}
_score = Column("", "", "score").show


class Totals(Struct, frozen=True):
    metrics: dict[str, Counts]
    counts: dict[str, int]
    roles: Counts | None

    def figure(self, name: str) -> str | None:
        if name in WORD_COUNTS:
            return f"{self.counts[name]:,}"
        counts = self.metrics.get(name, self.roles)
        return _score(counts.score) if counts else None


def precision_and_recall(counts: Counts) -> str:
    """Or the one of them that a selection has."""
    shares = {"precision": counts.precision, "recall": counts.recall}
    return ", ".join(
        f"{name} {_score(share)}" for name, share in shares.items() if counts.measure in ("f1", name)
    )


def summary_sheet(title: str, scopes: dict[str, tuple[Totals, str]], signature: str, sides: Sides) -> Sheet:
    """Each scope has its totals and its query."""
    corpus = scopes["Corpus"][0]
    shown = [name for at, name in enumerate(WORD_COUNTS) if at < 2 or corpus.counts[name]]
    others = [name for name in metric_names() if name in corpus.metrics and name not in ("UAS", "LAS")]
    roles = [] if corpus.roles is None else ["Roles"]
    names = [*roles, "UAS", "LAS", *shown, *others]
    columns = [Column("name", ""), *(Column(scope, scope, "figure") for scope in scopes)]
    note = "".join(f"The selection is {query}." for _, query in scopes.values() if query)
    return Sheet.of(
        title, columns, (_row(name, scopes, sides) for name in names), note=note, signature=signature
    )


def _row(name: str, scopes: dict[str, tuple[Totals, str]], sides: Sides) -> Row:
    if name in METRICS:
        query, meaning = METRICS[name].losses, METRICS[name].help
    else:
        query, meaning = WORD_COUNTS.get(name, ("role.error=any", "Labelled F1 of the semantic roles"))
    cells = {"name": Cell(sides.say(_METRIC_TITLES.get(name, name)))}
    corpus = scopes["Corpus"][0].metrics
    notes = [meaning]
    if name in corpus and corpus[name].lacking:
        notes.append(lacking_note({sides.system: corpus[name].lacking}))
    for title, (totals, scope) in scopes.items():
        figure = None
        # Whole sentences say nothing of a selection of words.
        if not (scope and name in METRICS and METRICS[name].whole_sentences):
            figure = totals.figure(name)
            if (counts := totals.metrics.get(name)) and not counts.lacking:
                notes.append(f"{title}: {precision_and_recall(counts)}")
        cells[title] = Cell(figure, Link(conjoin(scope, query)))
    return Row(cells, Link(query), "\n".join(notes), id=name)


def with_sentence(sheet: Sheet, totals: Totals, sentence: int) -> Sheet:
    def link(row: int) -> Link:
        query = (sheet.link(row) or NO_LINK).query or ""
        return link_to(equals("sentence.number", sentence + 1), parse(query))

    cells = (Cell(totals.figure(sheet.row_id(row) or "")) for row in range(sheet.height))
    wider = sheet.with_column(Column("Sentence", "Sentence", "figure", links=link), cells)
    return replace(wider, own_note=f"{sheet.own_note} The sentence is number {sentence + 1}.".strip())
