"""Verdicts on errors, which hold as long as the arcs or values that they judged, and the state of a note."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

from treeviewer.alignment.alignment import Alignment
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.records import replace
from treeviewer.project.change import Change
from treeviewer.project.notes import GOLD_IS_WRONG, Note, Place
from treeviewer.scoring.comparison import Comparison
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.workspace.snapshot import Snapshot

FIXED, STILL_WRONG, WRONG_OTHERWISE = "fixed", "still wrong", "wrong otherwise"
ARC = ("",)
"""In place of cells: a verdict on an arc names none."""


def arcs_of(alignment: Alignment, row: int) -> tuple[str, str]:
    """A gold word's two arcs as annotated, each as head:label. A head is its gold ID where it has one."""
    gold, system = alignment.gold, alignment.system
    gold_arc = f"{gold.words['head'][row]}:{gold.words['deprel'][row]}"
    word = int(alignment.partner[row])
    if word < 0:
        return gold_arc, "unaligned"
    parent = int(system.parent[word])
    if parent < 0:
        head = {ROOT: "0", NO_HEAD: "_"}[parent]
    elif (partner := alignment.gold_partner[parent]) >= 0 and gold.sentence[partner] == gold.sentence[row]:
        head = str(gold.position[partner])
    else:
        head = f"'{system.words['form'][parent]}'"
    return gold_arc, f"{head}:{system.words['deprel'][word]}"


def judged_in(alignment: Alignment, row: int, cell: str) -> tuple[str, str]:
    """A gold word's two values in that column, or with none its two arcs."""
    if not cell:
        return arcs_of(alignment, row)
    word = int(alignment.partner[row])
    return alignment.gold.words[cell][row], "unaligned" if word < 0 else alignment.system.words[cell][word]


def with_arcs(note: Note, alignment: Alignment, row: int) -> Note:
    """A note that remembers the error it was made on."""
    gold_arc, system_arc = judged_in(alignment, row, note.column)
    return replace(note, gold_arc=gold_arc, system_arc=system_arc)


def is_current(alignment: Alignment, note: Note, row: int) -> bool:
    """Whether a verdict's arcs are still there. "Gold is wrong" needs only the gold's."""
    gold_arc, system_arc = judged_in(alignment, row, note.column)
    return note.gold_arc == gold_arc and (note.text == GOLD_IS_WRONG or note.system_arc == system_arc)


def state_of(alignment: Alignment, note: Note, row: int, *, is_right: bool) -> str:
    """Fixed, outdated, or empty where the note stands as it was made."""
    is_verdict = note.kind == "verdict"
    if is_verdict and is_current(alignment, note, row):
        return ""
    gold_arc, system_arc = judged_in(alignment, row, note.column)
    is_right = gold_arc == system_arc if note.column else is_right
    if is_verdict and note.gold_arc != gold_arc:
        return "outdated"
    if is_right and note.system_arc and (note.gold_arc, note.system_arc) != (gold_arc, system_arc):
        return "fixed"
    return "outdated" if is_verdict else ""


def fate_of(alignment: Alignment, note: Note, row: int, *, is_right: bool) -> str:
    """What became of the parser's error that a note was made on. Empty for any other note."""
    if not note.system_arc or (note.kind == "verdict" and note.text == GOLD_IS_WRONG):
        return ""
    arcs = judged_in(alignment, row, note.column)
    if arcs[0] == arcs[1] if note.column else is_right:
        return "" if arcs == (note.gold_arc, note.system_arc) else FIXED
    return STILL_WRONG if arcs[1] == note.system_arc else WRONG_OTHERWISE


def _holding(
    snapshot: Snapshot,
    alignment: Alignment,
    among: Sequence[Note] | None = None,
    cells: Collection[str] = ARC,
) -> Iterator[tuple[int, Note]]:
    for note in snapshot.verdicts if among is None else (one for one in among if one.kind == "verdict"):
        place = snapshot.anchors.place(note) if note.column in cells else None
        if place and place.word is not None and is_current(alignment, note, place.word):
            yield place.word, note


def current_verdicts(
    snapshot: Snapshot, alignment: Alignment, cells: Collection[str] = ARC
) -> Iterator[tuple[int, Note]]:
    """Each judged word's verdict. "Gold is wrong" goes first, so that it is the same for all systems."""
    holding = sorted(
        _holding(snapshot, alignment, cells=cells), key=lambda found: found[1].text == GOLD_IS_WRONG
    )
    return iter(dict(holding).items())


def by_mistake(
    snapshot: Snapshot, comparison: Comparison, among: Sequence[Note] | None = None
) -> list[list[Note]]:
    """The verdicts that hold, with equal ones on one mistake together, the leading word's first."""
    holding = sorted(_holding(snapshot, comparison.alignment, among), key=lambda found: found[0])
    if not holding:
        return []
    mistakes, groups = mistakes_of(comparison), dict[tuple[int, str], list[Note]]()
    for row, note in holding:
        leader = int(mistakes.leader[number]) if (number := mistakes.number[row]) >= 0 else row
        group = groups.setdefault((leader, note.text), [])
        group.insert(0 if row == leader else len(group), note)
    return list(groups.values())


def repeated_verdicts(
    snapshot: Snapshot, comparison: Comparison, among: Sequence[Note] | None = None
) -> set[str]:
    """The uids of those that say again what another word of their mistake shows."""
    return {note.uid for group in by_mistake(snapshot, comparison, among) for note in group[1:]}


def judge(
    snapshot: Snapshot,
    alignment: Alignment,
    rows: Collection[int],
    tag: str | None,
    cells: Collection[str] = ARC,
) -> Change:
    """Give gold words a verdict, or take it away. Verdicts on other systems' arcs stay."""
    notes: dict[str, Note | None] = {
        note.uid: None for word, note in _holding(snapshot, alignment, cells=cells) if word in rows
    }
    for row, cell in product(rows, cells) if tag else ():
        place = Place(int(snapshot.gold.sentence[row]), row)
        note = with_arcs(
            replace(snapshot.anchors.note("verdict", tag or "", place), column=cell), alignment, row
        )
        notes[note.uid] = note
    return Change(notes)
