"""The settings of the reference labeller."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import force_setattr

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.roles.features import FEATURES

# The values of each option, the default first, with what the window calls them.
METHODS = {
    "backoff": "Backoff, linear interpolation",
    "backoff-geometric": "Backoff, geometric mean",
    "linear": "Linear interpolation",
    "geometric": "Geometric mean",
    "baseline": "Most frequent role of the predicate",
}
ARGUMENTS = {"gold": "Those marked in the input", "find": "Found by the labeller"}
DISTRIBUTION_COUNTS = (10, 8)
MAX_CLUSTERS = 256

_PAPER_NAMES = {"t": "predicate", "h": "head", "pt": "phrase", "gf": "path"}


class LabellerOptions(Struct, frozen=True):
    method: str = "backoff"
    arguments: str = "gold"
    distributions: int = 10
    without: tuple[str, ...] = ()
    """The FEATURES that no role distribution may use; the paper's t, h, pt and gf are understood."""
    clusters: int = 0
    """How many classes of nouns to learn; 0 for none."""
    threshold: float = 0.5
    """The probability from which a word is taken as an argument."""
    seed: int = 1
    """Where the clustering starts."""

    def __post_init__(self) -> None:
        force_setattr(self, "without", tuple(_PAPER_NAMES.get(name, name) for name in self.without))
        _check("method", self.method, METHODS)
        _check("way to get the arguments", self.arguments, ARGUMENTS)
        _check("number of distributions", self.distributions, DISTRIBUTION_COUNTS)
        for name in self.without:
            _check("feature", name, FEATURES)
        if not 0 <= self.threshold <= 1:
            raise TreeviewerError(f"The threshold {self.threshold} is not a probability. Use 0 to 1.")
        if not 0 <= self.clusters <= MAX_CLUSTERS:
            raise TreeviewerError(f"There cannot be {self.clusters} clusters. Use 0 to {MAX_CLUSTERS}.")
        if self.seed < 0:
            raise TreeviewerError(f"The seed {self.seed} is negative. Use 0 or more.")
        if self.clusters and {"head", "phrase"} & set(self.without):
            raise TreeviewerError(
                "Clusters replace the heads of noun phrases. Keep the features head and phrase, or leave "
                "out --clusters."
            )


def _check(what: str, value: object, known: Collection[object]) -> None:
    if value not in known:
        raise TreeviewerError(
            f"{quoted(str(value))} is not a known {what}. Use {', '.join(map(str, known))}."
        )
