"""A cache, keyed by the scoring options that each result reads.

Results are kept with the alignment, so that leaving out punctuation, say, does not judge every arc again.
A basis, such as `arcs`, gives what a result reads of the options in `_ACCOUNTED_FOR`. Every other option is
in every key, so a new one is never served stale.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.lazy import lazy
from treeviewer.base.options import options_of
from treeviewer.base.recent import Recent
from treeviewer.scoring.options import Scoring

T = TypeVar("T")
Basis = Callable[[Scoring], object]

_KEPT = 2  # Enough for switching an option back and forth.
_ACCOUNTED_FOR = {"punct", "mwe", "mwe_relations", "labels", "ignore_case", "convert", "sentences", "exclude"}
_IN_EVERY_KEY = [name for name in options_of(Scoring) if name not in _ACCOUNTED_FOR]


class Owner(Protocol):
    @property
    def alignment(self) -> Alignment: ...

    @property
    def scoring(self) -> Scoring: ...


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


def arcs_and_mwes(scoring: Scoring) -> object:
    return arcs(scoring), mwe_names(scoring)


def conversion(scoring: Scoring) -> object:
    return scoring.convert


def memoized(owner: Owner, name: object, basis: Basis, compute: Callable[[], T]) -> T:
    kept: Recent[T] = owner.alignment.results.setdefault(name, Recent(_KEPT))
    scoring = owner.scoring
    return kept.get((basis(scoring), *(getattr(scoring, option) for option in _IN_EVERY_KEY)), compute)


def per_comparison(compute: Callable[[Any], T]) -> Callable[[Any], T]:
    """A function of a `Comparison` that reads any option, and so is kept with the comparison."""

    @wraps(compute)
    def get(comparison: Any) -> T:
        result: T = comparison.results.get(get, lambda: compute(comparison))
        return result

    return get


def cached(basis: Basis) -> Callable[[Callable[[Any], T]], lazy[T]]:
    """A lazy property of an `Owner`. Owners with different names keep their results apart."""

    def decorate(compute: Callable[[Any], T]) -> lazy[T]:
        def get(owner: Any) -> T:
            name = compute, getattr(owner, "name", None)
            return memoized(owner, name, basis, lambda: compute(owner))

        get.__name__, get.__doc__ = compute.__name__, compute.__doc__
        return lazy(get)

    return decorate
