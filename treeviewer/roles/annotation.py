"""The predicates and arguments of one file, from its role columns."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, distinct, holds
from treeviewer.base.errors import InputError, counted
from treeviewer.formats.conll.lines import REST_SEPARATOR
from treeviewer.treebank.problems import ProblemGroup, ProblemKind, ProblemLog, merged_by_folder
from treeviewer.treebank.treebank import Treebank

ROLE = dictionary("role")
NO_SENSE = "Y"
"""In the `predicate` column: a predicate whose roleset is not given."""

_EMPTY = ["", "_", "-"]
_PREDICATE_MARKS = ["V", "C-V"]


class Roles(Struct, frozen=True, eq=False):
    predicates: Ints
    """The words that are predicates, in order."""
    rolesets: pl.Series
    """Each predicate's roleset, or NO_SENSE."""
    arguments: pl.DataFrame
    """predicate and word, both words of the file, and role. A word with two roles has two rows."""
    annotated: Mask
    """The sentences whose arguments are known: not `no-up`, and with one column for each predicate."""
    problems: tuple[ProblemGroup, ...] = ()


def has_roles(treebank: Treebank) -> bool:
    return "predicate" in treebank.words.columns


def follows_conll09(treebank: Treebank) -> bool:
    """Whether, as a gold file, it is scored by the rules of eval09.pl."""
    return treebank.format == "conll09"


def read_roles(treebank: Treebank, gold: Treebank | None = None) -> Roles:
    """`V` and `C-V` are no arguments. A role on the predicate's own word is one if the gold is CoNLL-2009."""
    own_word_counts = follows_conll09(treebank if gold is None else gold)
    if not has_roles(treebank):
        raise InputError(
            treebank.file,
            None,
            "The file has no semantic roles: no word is marked as a predicate.",
            "Give a Universal PropBank or CoNLL-2009 file with its predicate column filled.",
        )
    skipped = holds(treebank.comment("propbank"), VALUE == "no-up")
    marked = holds(treebank.words["predicate"], VALUE != "_") & ~skipped[treebank.sentence]
    predicates = np.flatnonzero(marked).astype(np.int32)
    counts = treebank.per_sentence(marked)
    labels, widths = _labels(treebank)

    wanted = counts[treebank.sentence]
    labelled = np.zeros(len(treebank), bool)
    labelled[labels["word"].to_numpy()] = True
    # Without a predicate, a spare column of blanks can mislead nobody.
    odd = (widths != wanted) & ((wanted > 0) | labelled) & ~skipped[treebank.sentence]
    annotated = ~skipped & (treebank.per_sentence(odd) == 0)

    labels = labels.filter(annotated[treebank.sentence[labels["word"].to_numpy()]])
    first = (np.cumsum(counts) - counts)[treebank.sentence[labels["word"].to_numpy()]]
    arguments = (
        labels.with_columns(predicate=predicates[first + labels["column"].to_numpy()])
        .filter(~pl.col("role").is_in(_PREDICATE_MARKS))
        .filter((pl.col("predicate") != pl.col("word")) | own_word_counts)
        .sort("predicate", "word", "role")
        .select("predicate", "word", pl.col("role").cast(ROLE))
    )
    rolesets = treebank.words["predicate"].gather(predicates)
    return Roles(predicates, rolesets, arguments, annotated, _mismatches(treebank, odd, widths, wanted))


def _labels(treebank: Treebank) -> tuple[pl.DataFrame, Ints]:
    """Every label with its word and column, and how many columns each word has."""
    values, slots = distinct(treebank.words["arguments"])
    cells = values.fill_null("").to_frame("value").with_row_index("slot")
    widths = cells.select(VALUE.str.count_matches(REST_SEPARATOR) + (VALUE != "")).to_series()
    labels = (
        cells.select("slot", role=VALUE.str.split(REST_SEPARATOR))
        .with_columns(column=pl.int_ranges(pl.col("role").list.len()))
        .explode("role", "column")
        .filter(~pl.col("role").is_in(_EMPTY))
        .with_columns(pl.col("role").str.split("|"))
        .explode("role")
        .with_columns(pl.col("role").str.strip_chars())
        .filter(~pl.col("role").is_in(_EMPTY))
        .unique()
    )
    words = pl.DataFrame({"word": np.arange(len(treebank), dtype=np.int32), "slot": slots})
    return words.join(labels, on="slot"), widths.to_numpy()[slots]


def _mismatches(treebank: Treebank, odd: Mask, widths: Ints, wanted: Ints) -> tuple[ProblemGroup, ...]:
    words = np.flatnonzero(odd)
    words = words[np.unique(treebank.sentence[words], return_index=True)[1]]
    log = ProblemLog(treebank.file)
    for word in words.tolist():
        log.about(treebank.file_of(word)).repaired(
            ProblemKind.ARGUMENT_COLUMNS,
            int(treebank.words["line"][word]),
            f"The row has {counted(int(widths[word]), 'argument column')}, but its sentence has "
            f"{counted(int(wanted[word]), 'predicate')}. The tree is kept and the arguments are left out; "
            "give every row one column for each predicate.",
        )
    return merged_by_folder(log.groups)


def read_arguments(treebank: Treebank, remedy: str) -> Roles:
    """As `read_roles`, for a file that is of no use without arguments."""
    roles = read_roles(treebank)
    if roles.arguments.is_empty():
        first = roles.problems[0].examples[0] if roles.problems else None
        file, line = (first.file, first.line) if first else (treebank.file, None)
        why = ": the argument columns do not match the predicates" if roles.problems else ""
        raise InputError(file, line, f"The file has predicates, but no arguments{why}.", remedy)
    return roles
