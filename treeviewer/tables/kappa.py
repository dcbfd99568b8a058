"""Cohen's kappa as a sheet."""

from treeviewer.base.columns import Mask
from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.lacking import columns_note
from treeviewer.scoring.measures.kappa import COLUMNS, kappas
from treeviewer.scoring.metrics import METRICS
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.workspace.evaluation import Evaluation

_METRICS = {"Labels": "LA", "UPOS": "UPOS", "XPOS": "XPOS"}


def differing(name: str) -> str:
    """The query for the words that lower a kappa."""
    return f"{METRICS[_METRICS[name]].losses} error!=unaligned"


def kappa_sheet(evaluation: Evaluation, rows: Mask | None) -> Sheet:
    columns = [
        Column("name", "Of"),
        Column("kappa", "Kappa", "number", "1 is full agreement, and 0 what chance gives"),
        Column("observed", "Agreement", "score", "The percentage of words with the same value"),
        Column("expected", "By chance", "score", "That percentage, were each side's values dealt at random"),
        Column("words", "Words", "count", "The scored words that both sides have", links=lambda _: NO_LINK),
    ]
    found = kappas(evaluation.comparison, rows)
    records = (Row({"name": name, **one.to_json()}, Link(differing(name))) for name, one in found.items())
    note = columns_note(
        evaluation.comparison, evaluation.name, COLUMNS.values(), evaluation.sides.say("the gold")
    )
    return Sheet.of("Cohen's kappa", columns, records, note=note)
