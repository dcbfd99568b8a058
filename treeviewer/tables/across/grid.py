"""One system's figures by key and treebank, and what all tables of such figures share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isnan
from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Floats, Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.query.link import NO_LINK, Link
from treeviewer.tables.sheets.chart import Dot, Series
from treeviewer.tables.systems.common import numbers
from treeviewer.treebank.problems import ProblemKind
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.signatures import settings_in
from treeviewer.workspace.study import Study, Visit

_NAMED = 5


class Grid(Struct, frozen=True):
    treebanks: Sequence[str]
    values: Floats
    """By key and treebank; NaN where there is no figure."""
    weights: Floats
    """From 0 to 1."""
    links: Callable[[int, int], Link | None]

    def mean(self, among: Iterable[str] | None = None) -> Floats:
        """For each key, over the treebanks that have a figure for it."""
        chosen = np.isin(self.treebanks, list(self.treebanks if among is None else among))
        weights = np.where(np.isnan(self.values) | ~chosen, 0, self.weights)
        total, whole = (np.nan_to_num(self.values) * weights).sum(axis=1), weights.sum(axis=1)
        means: Floats = np.divide(total, whole, out=np.full(len(whole), np.nan), where=whole > 0)
        return means

    @property
    def is_light(self) -> Mask:
        """The figures that do not weigh fully."""
        return ~np.isnan(self.values) & (self.weights < 1)

    def link(self, key: int, treebank: int) -> Link:
        return self.links(key, treebank) or NO_LINK

    def series(self, name: str, keys: Sequence[int], means: Floats) -> Series:
        def dots(key: int) -> list[Dot]:
            return [
                Dot(treebank, value, self.links(key, at), bool(self.weights[key, at] < 1))
                for at, (treebank, value) in enumerate(zip(self.treebanks, self.values[key], strict=True))
                if not np.isnan(value)
            ]

        return Series(name, numbers("", means[list(keys)]).to_list(), dots=list(map(dots, keys)))


def by_treebank(treebanks: Sequence[str], values: Floats) -> dict[str, float]:
    """Without those that have no figure."""
    return {name: value for name, value in zip(treebanks, values.tolist(), strict=True) if not isnan(value)}


def label_shortfall(evaluation: Evaluation) -> str:
    """Why its figures that depend on labels cannot stand beside those of other treebanks."""
    if not evaluation.comparison.has_labels:
        return "no labels"
    if any(group.kind == ProblemKind.DIFFERENT_LABEL_SETS for group in evaluation.problems):
        return "labels that differ from the gold's"
    return ""


def mildest(shortfalls: Iterable[str]) -> str:
    """The shortfall that is let pass. Where all treebanks lack the same, their figures are comparable."""
    found = list(shortfalls)
    return "" if "" in found else max(found, key=found.count, default="")


def left_out_note(reasons: Mapping[str, str]) -> str:
    """`reasons` has one for each treebank, or each system in a treebank, that has no figures."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        by_reason.setdefault(reason.rstrip("."), []).append(name)
    return " ".join(f"n/a for {some_of(names)}: {reason}." for reason, names in by_reason.items())


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def nothing_counted(reasons: Mapping[str, str]) -> TreeviewerError:
    return TreeviewerError(f"No treebank has these numbers. {left_out_note(reasons)}".strip())


def other_settings_note(signatures: Mapping[str, str], joint: str) -> str:
    """Names the treebanks that were scored otherwise than the signature says."""
    usual, by_parts = set(settings_in(joint).split("|")), dict[str, list[str]]()
    for name, signature in signatures.items():
        own = settings_in(signature).split("|")
        lacking = (f"not {part}" for part in sorted(usual - set(own)))
        if parts := ", ".join([part for part in own if part not in usual] or lacking):
            by_parts.setdefault(parts, []).append(name)
    return " ".join(f"Scored with {parts}: {some_of(names)}." for parts, names in by_parts.items())


def run_meant(study: Study, system: str | None) -> str:
    """The first run of a group, or of all. It need not have a file for the treebank that is open."""
    if system in study.runs:
        return system
    systems = study.inputs.lineup.systems(study.runs)
    if system is not None and system not in systems:
        raise TreeviewerError(f"No system is called {quoted(system)}. There are: {', '.join(systems)}.")
    return study.runs[0] if system is None else systems[system][0]


def why_unvisited(visit: Visit[Any]) -> str:
    """In short, and with no path. The warnings name the file."""
    return str(visit.refusal) if visit.refusal else "a file is missing or cannot be read"
