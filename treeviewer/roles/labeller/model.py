"""The reference labeller, after Gildea and Jurafsky (2002)."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.lazy import lazy
from treeviewer.roles.annotation import ROLE, read_arguments, read_roles
from treeviewer.roles.features import Syntax
from treeviewer.roles.labeller.clustering import ClusteredDistribution, NounClasses
from treeviewer.roles.labeller.distributions import (
    LEXICAL,
    Distribution,
    RoleEstimate,
    combined,
    consulted,
    lattice,
    likeliest,
)
from treeviewer.roles.labeller.identification import Identifier, candidates
from treeviewer.roles.labeller.options import METHODS, LabellerOptions
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.treebank.treebank import Treebank

_ARGUMENTS_AT_ONCE = 20_000


class Labelling(Struct, frozen=True, eq=False):
    predicates: Ints
    """The input's predicates, as words of the file."""
    arguments: pl.DataFrame
    """predicate and word, both words of the file, and role"""
    problems: tuple[ProblemGroup, ...] = ()
    """What was wrong with the input's argument columns, where they were needed."""


class Labeller:
    def __init__(
        self, train: Treebank, options: LabellerOptions | None = None, extra_text: Sequence[Treebank] = ()
    ) -> None:
        self.options = options = options or LabellerOptions()
        if extra_text and not options.clusters:
            raise TreeviewerError(
                "Extra text is used only to cluster nouns. Give --clusters too, such as 16."
            )
        progress.report("Training the role labeller")
        self._training = read_arguments(train, "Train on a file with roles in its argument columns.")
        self.problems = self._training.problems
        self._train = self._explained = Syntax(train)
        arguments = self._training.arguments
        counts = arguments.group_by(pl.col("role").cast(pl.String)).len()
        self.roles: list[str] = counts.sort("len", "role", descending=[True, False])["role"].to_list()
        """Commonest first, which is how ties are broken."""
        features = self._train.features(arguments["predicate"].to_numpy(), arguments["word"].to_numpy())
        examples = features, self.numbers(arguments["role"]), len(self.roles)
        self._distributions: list[Distribution | ClusteredDistribution] = [
            Distribution(variables, *examples)
            for variables in progress.track(lattice(options.distributions, options.without), "Counting roles")
        ]
        if options.clusters:
            classes = NounClasses([self._train, *map(Syntax, extra_text)], options.clusters, options.seed)
            variables = tuple(name for name in LEXICAL if name not in options.without)
            self._distributions.append(ClusteredDistribution(classes, variables, *examples))

    @lazy
    def identifier(self) -> Identifier:
        return Identifier(self._train, self._training)

    def numbers(self, roles: pl.Series) -> Ints:
        """Each role's place in `roles`, or -1."""
        places = range(len(self.roles))
        return roles.cast(pl.String).replace_strict(self.roles, places, default=-1).to_numpy()

    def estimates(
        self, syntax: Syntax, pairs: pl.DataFrame
    ) -> Iterator[tuple[pl.DataFrame, list[RoleEstimate]]]:
        """Pairs of predicate and word in batches, each with what the distributions say of it."""
        for start in progress.track(range(0, pairs.height, _ARGUMENTS_AT_ONCE), "Labelling roles"):
            batch = pairs.slice(start, _ARGUMENTS_AT_ONCE)
            features = syntax.features(batch["predicate"].to_numpy(), batch["word"].to_numpy())
            yield batch, [distribution.estimate(features) for distribution in self._distributions]

    def label(self, input: Treebank) -> Labelling:
        """Of the input's argument columns, at most the places of the labels are used."""
        syntax, find = Syntax(input), self.options.arguments == "find"
        if find:
            roles = read_roles(input)
            pairs = self._found(syntax, roles.predicates)
        else:
            roles = read_arguments(input, "Let the labeller find them, with --arguments find.")
            pairs = roles.arguments.select("predicate", "word").unique(maintain_order=True)
        chosen: list[Ints] = [np.zeros(0, np.int64)]
        for batch, estimates in self.estimates(syntax, pairs):
            chosen.append(
                likeliest(combined(estimates, self.options.method, (batch.height, len(self.roles))))
            )
        labels = pl.Series(self.roles, dtype=ROLE).gather(np.concatenate(chosen))
        return Labelling(roles.predicates, pairs.with_columns(role=labels), () if find else roles.problems)

    def _found(self, syntax: Syntax, predicates: Ints) -> pl.DataFrame:
        identifier, threshold = self.identifier, self.options.threshold
        return pl.concat(
            pl.DataFrame({"predicate": predicate, "word": word}).filter(
                identifier.probabilities(syntax, predicate, word) >= threshold
            )
            for predicate, word in candidates(syntax.treebank, predicates, "Finding arguments")
        )

    def explain(self, treebank: Treebank, predicate_word: int, argument_word: int) -> list[str]:
        """The role that a word gets, and why. Both words are counted from 0 through the file."""
        syntax = self._explained
        if syntax.treebank is not treebank:  # The inspector asks about one file many times over.
            syntax = self._explained = Syntax(treebank)
        pair = np.array([predicate_word]), np.array([argument_word])
        features, method = syntax.features(*pair), self.options.method
        estimates = [distribution.estimate(features) for distribution in self._distributions]
        used = [e for e, mask in zip(estimates, consulted(estimates, method), strict=True) if mask[0]]
        if used:
            verdict = self._best(combined(estimates, method, (1, len(self.roles))))
            lines = [f"{METHODS[method]}: {verdict}"]
        else:
            lines = [f"Nothing similar was seen in training: {self.roles[0]}, the most frequent role"]
        lines += [
            f"{e.name}: {self._best(e.probabilities)}, from {counted(int(e.support[0]), 'example')}"
            for e in used
        ]
        values = features.row(0, named=True).items()
        lines.append(", ".join(f"{name} {value or 'none'}" for name, value in values))
        return lines + (self._explain_finding(syntax, *pair) if self.options.arguments == "find" else [])

    def _best(self, probabilities: Floats) -> str:
        """The likeliest two roles of one argument."""
        row = probabilities[0].round(9)
        best = np.argsort(-row, kind="stable")[:2]
        return ", ".join(f"{self.roles[role]} {row[role]:.2f}" for role in best if row[role] >= 0.005)

    def _explain_finding(self, syntax: Syntax, predicate: Ints, word: Ints) -> list[str]:
        probability, threshold = (
            self.identifier.probabilities(syntax, predicate, word)[0],
            self.options.threshold,
        )
        verdict = "Taken" if probability >= threshold else "Not taken"
        return [f"{verdict} as an argument: {probability:.2f} against the threshold {threshold:g}"] + [
            f"P(argument | {', '.join(variables)}): "
            + ("unseen" if np.isnan(share[0]) else f"{share[0]:.2f}")
            for variables, share in self.identifier.shares(syntax, predicate, word).items()
        ]
