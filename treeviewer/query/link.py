"""The way from a number in a table or chart to its sentences."""

from msgspec import Struct


class Link(Struct, frozen=True):
    """What a click on a number opens."""

    query: str | None = None
    system: str | None = None
    treebank: str | None = None
    versus: str | None = None
    """The system that `change` is measured from."""
    word: int | None = None
    """The gold word to show first, where the row has an example."""
    in_training: bool = False
    """Whether the query and the word are those of the training file, viewed alone."""


NO_LINK = Link()
"""For a cell that opens nothing, though its row does."""
