"""Finding a word again in a sentence whose tokens or spelling have changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

_LONGEST = 2000  # Comparing two texts takes time in the square of their lengths.


def are_alike(first: str, second: str, least: float = 0.6) -> bool:
    return SequenceMatcher(None, first[:_LONGEST], second[:_LONGEST], autojunk=False).ratio() >= least


def same_word(before: Sequence[str], index: int, now: Sequence[str]) -> int | None:
    """The index of the word that begins at the same letter, if it has the same form or was respelled."""
    old, new = (["".join(form.split()) for form in forms] for forms in (before, now))
    if old == new:
        return index
    old_text, new_text = "".join(old), "".join(new)
    old_start = sum(map(len, old[:index]))
    start = old_start if old_text == new_text else _same_letter(old_text, old_start, new_text)
    starts = list(accumulate(map(len, new), initial=0))[:-1]
    if start is None or start not in starts:
        return None
    found = starts.index(start)
    was_respelled = old_text != new_text and are_alike(old[index], new[found])
    return found if new[found] == old[index] or was_respelled else None


def _same_letter(old: str, at: int, new: str) -> int | None:
    matcher = SequenceMatcher(None, old[:_LONGEST], new[:_LONGEST], autojunk=False)
    for edit, start, stop, new_start, _ in matcher.get_opcodes():
        if start <= at < stop and (edit == "equal" or (edit == "replace" and at == start)):
            return new_start + at - start
    return None
