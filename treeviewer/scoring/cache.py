"""A cache, keyed by the scoring options that each result reads.

Results are kept with the alignment, so that leaving out punctuation, say, does not judge every arc again.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.scoring.options import Scoring

T = TypeVar("T")
Basis = Callable[[Scoring], object]

_KEPT = 2  # Enough for switching an option back and forth.


def nothing(scoring: Scoring) -> object:
    return None


def case(scoring: Scoring) -> object:
    return scoring.ignore_case


def mwe_names(scoring: Scoring) -> object:
    return scoring.mwe_relations, scoring.ignore_case


def trees(scoring: Scoring) -> object:
    """`exclude` and `only` choose among the arcs, and leave them as they are."""
    return None if scoring.mwe in ("annotated", "exclude", "only") else (scoring.mwe, mwe_names(scoring))


def relations(scoring: Scoring) -> object:
    """Which class a label is in does not depend on its subtype."""
    return trees(scoring), scoring.ignore_case


def arcs(scoring: Scoring) -> object:
    return relations(scoring), scoring.labels


def punctuation(scoring: Scoring) -> object:
    return relations(scoring), scoring.punct


def memoized(alignment: Alignment, name: object, basis: object, compute: Callable[[], T]) -> T:
    kept: Recent[T] = alignment.results.setdefault(name, Recent(_KEPT))
    return kept.get(basis, compute)


def cached(basis: Basis) -> Callable[[Callable[[Any], T]], lazy[T]]:
    """A lazy property of an object that has an `alignment` and a `scoring`, and perhaps a `name`."""

    def decorate(compute: Callable[[Any], T]) -> lazy[T]:
        def get(owner: Any) -> T:
            name = compute, getattr(owner, "name", None)
            return memoized(owner.alignment, name, basis(owner.scoring), lambda: compute(owner))

        get.__name__, get.__doc__ = compute.__name__, compute.__doc__
        return lazy(get)

    return decorate
