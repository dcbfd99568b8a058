"""Reading a file of any format into a treebank."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, dictionary, holds, per_value
from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.formats.checks import check_trees, drop_unusable_deps
from treeviewer.formats.conll.column_formats import COLUMN_FORMATS, ColumnFormat, detect_format
from treeviewer.formats.conll.extras import extra_columns
from treeviewer.formats.conll.scanning import Scan, Scanner
from treeviewer.formats.conll.sentences import find_sentences
from treeviewer.formats.conll.tidying import tidy_cells
from treeviewer.formats.decoding import decode
from treeviewer.formats.source import Source
from treeviewer.treebank.problems import Problem, ProblemLog
from treeviewer.treebank.treebank import TEXT_COLUMNS, Treebank


@dataclass(frozen=True)
class ReadOptions:
    """What overrides the guesses about a file."""

    input_format: str | None = None
    """One format for all files, or `GOLD,SYSTEM`; `auto` leaves one to be guessed."""
    encoding: str | None = None
    strict: bool = False

    def format_of(self, is_gold: bool) -> str | None:
        names = (self.input_format or "auto").split(",")
        if len(names) > 2 or not set(names) <= {"auto", *COLUMN_FORMATS}:
            known = ", ".join(COLUMN_FORMATS)
            raise TreeviewerError(f"Unknown format {quoted(self.input_format or '')}. Use one of {known}.")
        name = names[0 if is_gold else -1]
        return None if name == "auto" else name


def read_treebank(source: Source, *, is_gold: bool, options: ReadOptions | None = None) -> Treebank:
    """Gold must be whole, since every score rests on it. In a system file, what is lacking is wrong."""
    options = options or ReadOptions()
    log = ProblemLog(source.name)
    column_format, scan = _scan(source, is_gold, options, log)
    treebank = drop_unusable_deps(_assemble(scan, column_format, is_gold, log), log)
    check_trees(treebank, log)
    if options.strict and log.irregularity:
        raise strict_refusal(log.irregularity)
    words = extra_columns(treebank)
    return replace(treebank, words=words, problems=log.groups, irregularity=log.irregularity)


def strict_refusal(problem: Problem) -> InputError:
    remedy = "The official scorer refuses this. Correct it, or leave out --strict."
    return InputError(problem.file, problem.line, problem.message, remedy)


def _scan(source: Source, is_gold: bool, options: ReadOptions, log: ProblemLog) -> tuple[ColumnFormat, Scan]:
    wanted = options.format_of(is_gold)
    column_format, scanner = None, None
    for first_line, block in decode(source, options.encoding, log):
        column_format = column_format or (
            detect_format(block, first_line, wanted, log) if block.strip() else None
        )
        if column_format:
            scanner = scanner or Scanner(column_format, is_gold, log)
            scanner.feed(first_line, block)
    if column_format is None or scanner is None:
        raise log.refusal(
            None, "The file is empty: it has no sentences.", "Check that it was written in full."
        )
    scan = scanner.finish()
    if scan is None:
        raise log.refusal(
            1, f"No line is a row of {column_format.title}.", "Check the file and --input-format."
        )
    if column_format.name != "conllu":
        log.irregularity = log.irregularity or Problem(
            source.name, None, f"The file is {column_format.title}, not CoNLL-U."
        )
    return column_format, scan


def _assemble(scan: Scan, column_format: ColumnFormat, is_gold: bool, log: ProblemLog) -> Treebank:
    rows, has_prediction = _standard_columns(scan.rows, is_gold)
    extras = [name for name in ("mwe", "rest") if name in rows.columns]
    tidied = tidy_cells(rows, [*TEXT_COLUMNS, *(name for name in extras if name == "mwe")], log)
    if "form" in tidied and (empty := holds(rows["form"], VALUE == "")).any():
        log.irregular(rows["line"][int(empty.argmax())], "The form is empty.")
    written = rows.select(name for name in tidied if name not in ("misc", "mwe"))
    rows = rows.with_columns(**tidied)
    found = find_sentences(rows, is_gold, log)
    words = rows.select(*TEXT_COLUMNS, *extras, "line")[found.word_rows].with_columns(head=found.head)
    if found.renumbered_deps is not None:
        words = words.with_columns(deps=found.renumbered_deps)
    as_written = {column.name: column.gather(found.word_rows) for column in written}
    if "form" in as_written:
        as_written["token"] = written["form"].gather(found.token_rows)
    tokens = rows.select("form", "misc")[found.token_rows]
    nodes = rows[found.node_rows].select(*TEXT_COLUMNS, id=pl.format("{}.{}", "number", "last"))
    last_lines = words["line"].to_numpy()[found.starts[1:] - 1]
    owner = np.searchsorted(last_lines, scan.comments["line"].to_numpy()).astype(np.int32)
    comments = scan.comments.select("text", sentence=pl.Series(owner))
    return Treebank(
        file=log.file,
        format=column_format.name,
        words=words.rechunk(),
        starts=found.starts,
        multiword_tokens=tokens.with_columns(first=found.token_first, size=found.token_size),
        empty_nodes=nodes.with_columns(sentence=found.node_sentence),
        comments=comments.head(int(np.searchsorted(owner, len(last_lines)))),
        as_written=as_written,
        has_prediction=has_prediction,
    )


def _standard_columns(rows: pl.DataFrame, is_gold: bool) -> tuple[pl.DataFrame, bool]:
    """The rows with every CoNLL-U column, and whether they also hold a predicted tree."""

    def filled(name: str) -> bool:
        return name in rows.columns and bool(
            holds(rows[name], ~VALUE.str.strip_chars().is_in(["_", ""])).any()
        )

    predicted = "plemma" in rows.columns and filled("phead")
    has_prediction = predicted and filled("head")
    if "plemma" in rows.columns:
        prefer = predicted and not is_gold
        twins = [
            name for name in ("lemma", "upos", "feats") if filled(f"p{name}") and (prefer or not filled(name))
        ]
        twins += [name for name in ("head", "deprel") if prefer and f"p{name}" in rows.columns]
        rows = rows.with_columns(rows[f"p{name}"].alias(name) for name in twins)
    # A format with one tag gives it as both the coarse and the fine one.
    for name, other in (("upos", "xpos"), ("xpos", "upos")):
        if name not in rows.columns and other in rows.columns:
            rows = rows.with_columns(per_value(rows[other], VALUE.cast(dictionary(name))).alias(name))
    lacking = [name for name in (*TEXT_COLUMNS, "head") if name not in rows.columns]
    return rows.with_columns(pl.lit("_", dictionary(name)).alias(name) for name in lacking), has_prediction
