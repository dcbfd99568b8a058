"""One sentence for the opening of the findings."""

from typing import Any

from msgspec import Struct


class Statement(Struct, frozen=True):
    """It says only what the files bear out: "with a wrong tag" or "training has", never "because"."""

    text: str
    query: str
    """The words that it is about. A click opens their sentences."""
    words: int
    """How many words the query selects."""
    points: float
    """The points of the loss that it accounts for, by which statements are ranked."""
    system: str | None = None
    """The system that the query is asked of, where that is not the current one."""
    weight: float | None = None
    """What it is ranked by in place of its points, where it matters whatever the system does."""

    def to_json(self) -> dict[str, Any]:
        counts = {"words": self.words, "points": self.points}
        return {"text": self.text, "query": self.query, **counts, "system": self.system}
