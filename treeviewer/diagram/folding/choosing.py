"""Choosing the words that stay out of the folds, for every layout and the terminal."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from treeviewer.diagram.folding.priorities import Priorities, Step

Reach = Literal["mistake", "errors", "all"]
"""How much is unfolded if there is room."""

_MOST_REFUSALS = 30


def choose(
    priorities: Priorities,
    kept: Step,
    fits: Callable[[Step, float], bool],
    mistakes: Sequence[Step],
    others: Sequence[Step],
    give: float = 1,
) -> list[Step]:
    """Ever more words, from `kept`: the function words, the mistakes and the others, while they fit.

    `fits` is told how many times larger than its room the picture may be. Only the function words and the
    selected word's own mistake get `give`.
    """
    history = [kept]

    def alone(words: Step) -> set[int]:
        """The words that have a fold to themselves, which saves next to nothing."""
        ends = {-1, priorities.size, *words}
        return {at + 1 for at in ends if at + 2 in ends and at + 1 not in ends}

    def add(steps: Iterable[Step], give: float = 1, *, leave_none_alone: bool = False) -> None:
        refusals = 0
        for step in steps:
            if step <= history[-1]:
                continue
            wider = history[-1] | step
            if leave_none_alone:
                wider |= alone(wider) - alone(history[-1])
            if fits(wider, give):
                history.append(wider)
            elif (refusals := refusals + 1) > _MOST_REFUSALS:
                return

    add(priorities.needed_to_judge(), give)
    add(priorities.own_mistake(), give)
    add(mistakes)
    if others:
        add([Step({column}) for column in sorted(alone(history[-1]))])
        add(others, leave_none_alone=True)
    return history
