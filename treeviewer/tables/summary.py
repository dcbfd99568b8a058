"""The totals that the scores panel shows, of the corpus or of a selection."""

from msgspec import Struct

from treeviewer.scoring.counts import Counts
from treeviewer.tables.sheets.sheet import Column

# The counts of words, each with its query and its meaning. The first three add up to the wrong gold words.
WORD_COUNTS = {
    "Wrong heads": ("error=head", "Aligned words with a wrong head, whatever their label"),
    "Wrong labels only": ("error=label", "Words with the correct head and a wrong label"),
    "Not in the system": (
        "error=unaligned has(gold.form)",
        "Gold words that are missing from the system's output or tokenised differently",
    ),
    "Not in the gold": ("not has(gold.form)", "System words that are not aligned with a gold word"),
}
# The panel shows no other metric, and the enhanced ones would delay the first diagram.
PANEL_METRICS = "Sentences Words UPOS XPOS UFeats Lemmas UAS LAS CLAS MLAS BLEX".split()
_score = Column("", "", "score").show


class Totals(Struct, frozen=True):
    metrics: dict[str, Counts]
    counts: dict[str, int]
    roles: Counts | None


def precision_and_recall(counts: Counts) -> str:
    """Both as text, or the one of them that a selection has."""
    shares = {"precision": counts.precision, "recall": counts.recall}
    return ", ".join(
        f"{name} {_score(share)}" for name, share in shares.items() if counts.measure in ("f1", name)
    )
