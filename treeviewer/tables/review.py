"""The review of a workspace's gold, as a sheet and as JSON."""

from typing import Any

from treeviewer.analysis.review.ranking import Case, Review, review_of
from treeviewer.base.errors import counted
from treeviewer.editing.proposals import Proposer
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.word_lists import FILE, PLACE, WORD
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.workspace import Workspace

_COLUMNS = [
    *PLACE,
    WORD,
    Column("gold", "Gold"),
    Column("proposal", "Proposal"),
    Column("reason", "Reason"),
]


def review_gold(workspace: Workspace) -> Review:
    """The ranked cases. A group has one vote, which its first run casts."""
    own = [run.name for run in workspace.own_runs]
    voters = [runs[0] for runs in workspace.systems.values() if runs[0] in own]
    alignments = {run: workspace.evaluation(run).comparison.alignment for run in voters}
    proposer = Proposer(workspace, voters)
    return review_of(proposer.validator, alignments, workspace.train, workspace.scoring, proposer.complete)


def arc_in_words(gold: Treebank, word: int, head: int, rel: str) -> str:
    """As in: obl of “read” (4)."""
    if head <= 0:
        return f"{rel}, with no head" if head else rel if rel.lower() == "root" else f"{rel} at the top"
    return f"{rel} of “{gold.words['form'][word - int(gold.position[word]) + head]}” ({head})"


def _other_arcs(case: Case) -> list[tuple[int, int, str]]:
    """The word, head and label of each further arc of the proposal."""
    arcs = case.proposal.arcs if case.proposal else {}
    return [(row, int(arcs[row]["head"]), arcs[row]["deprel"]) for row in sorted(arcs) if row != case.word]


def _proposal_in_words(gold: Treebank, case: Case) -> str | None:
    if case.proposal is None:
        return None
    others = (
        f"“{gold.words['form'][row]}” {arc_in_words(gold, row, head, rel)}"
        for row, head, rel in _other_arcs(case)
    )
    return "; ".join([arc_in_words(gold, case.word, case.proposal.head, case.proposal.rel), *others])


def review_json(review: Review, top: int | None = None) -> dict[str, Any]:
    gold, words = review.gold, []
    for case in map(review.case, range(len(review))[:top]):
        word, proposal, sentence = case.word, case.proposal, int(gold.sentence[case.word])
        words.append(
            {
                "sentence": sentence + 1,
                **({"file": gold.files[sentence]} if gold.parts else {}),
                "sent_id": gold.sent_ids[sentence],
                "id": int(gold.position[word]),
                "form": gold.words["form"][word],
                "gold": {"head": gold.words["head"][word], "rel": gold.words["deprel"][word]},
                "reason": case.reason,
                "proposal": proposal and {"head": proposal.head, "rel": proposal.rel},
                "also": [
                    {"id": int(gold.position[row]), "head": head, "rel": rel}
                    for row, head, rel in _other_arcs(case)
                ],
            }
        )
    return {"cases": len(review), "words": words}


def review_sheet(review: Review, top: int | None = None) -> Sheet:
    gold, rows = review.gold, []
    columns = [FILE, *_COLUMNS] if gold.parts else _COLUMNS
    for case in map(review.case, range(len(review))[:top]):
        word = case.word
        cells: list[str | int | None] = [
            *([gold.files[int(gold.sentence[word])]] if gold.parts else []),
            gold.name_of(int(gold.sentence[word])),
            int(gold.position[word]),
            gold.words["form"][word],
            arc_in_words(gold, word, gold.words["head"][word], gold.words["deprel"][word]),
            _proposal_in_words(gold, case),
            case.reason,
        ]
        rows.append(Row({column.key: cell for column, cell in zip(columns, cells, strict=True)}))
    cut = f"The first {len(rows):,} of {len(review):,}; --top lists more." if len(rows) < len(review) else ""
    return Sheet.of(f"Worth a look: {counted(len(review), 'word')} of the gold", columns, rows, note=cut)
