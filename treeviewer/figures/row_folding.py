"""Which rows of a vertical picture stay, where the sentence is too tall for its room."""

from collections.abc import Iterator, Sequence

from treeviewer.figures.rows import Rows

_FUNCTION_WORDS = ("case", "mark", "cc", "cop")


def rows_that_fit(
    table: Rows, word: int | None, heights: Sequence[float], fold: float, room: float
) -> set[int]:
    """The word with its heads and the rows with notes, whatever they take; then more while there is room.

    A run of other rows takes the height `fold`.
    """
    count = len(table.rows)
    if sum(heights) <= room:
        return set(range(count))
    wrong = [at for at, row in enumerate(table.rows) if row.is_wrong]
    here = next((at for at, row in enumerate(table.rows) if row.word.row == word), (wrong or [0])[0])
    kept: set[int] = set()
    used = fold

    def cost(at: int) -> float:
        folded_beside = sum(0 <= other < count and other not in kept for other in (at - 1, at + 1))
        return heights[at] + fold * (folded_beside - 1)

    noted = {mark.row for mark in table.view.marks if mark.text}
    for at in {here, *table.heads(here), *(at for at, row in enumerate(table.rows) if row.word.row in noted)}:
        used += cost(at)
        kept.add(at)
    for at in _by_interest(table, here, frozenset(kept)):
        if at not in kept and used + cost(at) <= room:
            used += cost(at)
            kept.add(at)
    # To fold one row saves nothing.
    return kept | {at for at in range(count) if at not in kept and cost(at) <= 0}


def _by_interest(table: Rows, here: int, needed: frozenset[int]) -> Iterator[int]:
    """The word's function words, the rest of its mistake with their heads, then the rows around all that."""
    nearest = sorted(range(len(table.rows)), key=lambda at: abs(at - here))
    for at in nearest:
        labels = (arc.label.partition(":")[0] for arc in table.rows[at].arcs[0])
        if here in table.heads(at) and any(label in _FUNCTION_WORDS for label in labels):
            yield at
    mistake = table.rows[here].word.mistake
    for at in nearest:
        if mistake is not None and table.rows[at].word.mistake == mistake:
            yield at
            yield from table.heads(at)
    yield from sorted(nearest, key=lambda at: min(abs(at - other) for other in needed))
