"""Relative frequencies of roles, and the ways to combine them (Gildea and Jurafsky 2002)."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Floats, Ints, Mask

Variables = tuple[str, ...]

# The paper's eight, and two that need no predicate, which a small training set has often never seen.
LATTICE: tuple[Variables, ...] = (
    ("head", "phrase", "predicate"),
    ("phrase", "path", "predicate"),
    ("phrase", "position", "voice", "predicate"),
    ("head", "predicate"),
    ("phrase", "predicate"),
    ("phrase", "position", "voice"),
    ("head",),
    ("predicate",),
    ("phrase", "path", "voice"),
    ("head", "path"),
)
LEXICAL = LATTICE[0]
BASELINE = ("predicate",)

_FLOOR = 0.001
_TIE_DECIMALS = 9


def lattice(size: int, without: Sequence[str]) -> list[Variables]:
    """The first distributions, less some variables. Those that become the same are merged."""
    reduced = (tuple(name for name in variables if name not in without) for variables in LATTICE[:size])
    return [variables for variables in dict.fromkeys(reduced) if variables]


class RoleEstimate(Struct, frozen=True):
    """One distribution's probabilities of the roles, for some arguments."""

    variables: Variables
    probabilities: Floats
    """A row for each argument and a column for each role; zeros where the values were never seen."""
    support: Ints
    """How many training arguments stand behind each row."""
    clustered: bool = False

    @property
    def seen(self) -> Mask:
        return self.support > 0

    @property
    def name(self) -> str:
        shown = ("cluster" if self.clustered and name == "head" else name for name in self.variables)
        return f"P(role | {', '.join(shown)})"


class Contexts:
    """The combinations of values that some variables had in training, numbered."""

    def __init__(self, features: pl.DataFrame, variables: Variables) -> None:
        self.variables = variables
        self._known = features.select(variables).drop_nulls().unique(maintain_order=True).with_row_index()

    def __len__(self) -> int:
        return self._known.height

    def find(self, features: pl.DataFrame) -> Ints:
        """Each row's number; one past the last for values that were never seen."""
        joined = features.select(self.variables).join(
            self._known, on=self.variables, how="left", maintain_order="left"
        )
        return joined["index"].fill_null(len(self)).to_numpy().astype(np.int64)


class Distribution:
    """P(role | variables), without smoothing. Roles are numbers below `size`."""

    def __init__(self, variables: Variables, features: pl.DataFrame, roles: Ints, size: int) -> None:
        from scipy.sparse import csr_array

        self._contexts = contexts = Contexts(features, variables)
        context = contexts.find(features)
        weight = (context < len(contexts)).astype(np.int32)
        self._counts = csr_array((weight, (context, roles)), shape=(len(contexts) + 1, size))

    def estimate(self, features: pl.DataFrame) -> RoleEstimate:
        counts = self._counts[self._contexts.find(features)].toarray()
        return RoleEstimate(self._contexts.variables, normalised(counts), counts.sum(axis=1))


def normalised(weights: Floats, axis: int = 1) -> Floats:
    """Summing to 1, or else left at 0."""
    totals = weights.sum(axis=axis, keepdims=True)
    result: Floats = weights / np.where(totals > 0, totals, 1)
    return result


def likeliest(probabilities: Floats) -> Ints:
    """Roles are numbered commonest first, so a tie, or knowing nothing, gives the commoner."""
    result: Ints = probabilities.round(_TIE_DECIMALS).argmax(axis=1)
    return result


def consulted(estimates: Sequence[RoleEstimate], method: str) -> list[Mask]:
    """For each estimate, the arguments for which the method listens to it."""
    plain = [estimate for estimate in estimates if not estimate.clustered]
    result = []
    for estimate in estimates:
        used, own = estimate.seen, set(estimate.variables)
        if method == "baseline":
            used &= estimate.variables == BASELINE
        elif estimate.clustered or method.startswith("backoff"):
            for other in plain:
                # Clusters stand in for the head word, so they give way to that alone.
                if own == set(other.variables) if estimate.clustered else own < set(other.variables):
                    used &= ~other.seen
        result.append(used)
    return result


def combined(estimates: Sequence[RoleEstimate], method: str, shape: tuple[int, int]) -> Floats:
    """The probability of each role for each argument, with equal weights."""
    geometric = method.endswith("geometric")
    total, voices = np.zeros(shape), np.zeros((shape[0], 1))
    for estimate, used in zip(estimates, consulted(estimates, method), strict=True):
        probabilities = estimate.probabilities[used]
        total[used] += np.log(np.maximum(probabilities, _FLOOR)) if geometric else probabilities
        voices[used] += 1
    mean = total / np.maximum(voices, 1)
    return normalised(np.exp(mean) * (voices > 0)) if geometric else mean
