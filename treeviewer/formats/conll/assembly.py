"""From scanned rows to a treebank."""

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, dictionary, holds, per_value, respelled
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.formats.conll.column_names import PREDICTABLE
from treeviewer.formats.conll.counting import counted_from_one
from treeviewer.formats.conll.extras import extra_columns
from treeviewer.formats.conll.mending import mend_ids
from treeviewer.formats.conll.scanning import Scan
from treeviewer.formats.conll.sentences import SentenceFinder
from treeviewer.formats.conll.tidying import tidy_cells
from treeviewer.formats.interface import ReadRequest
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import TEXT_COLUMNS, Treebank

# What parsers write throughout a column of heads that they do not use.
_NO_HEADS = ("-", "-1", "0")


def assemble(scan: Scan, format_name: str, request: ReadRequest) -> Treebank:
    is_gold, log = request.is_gold, request.log
    rows, has_prediction = _standard_columns(scan.rows, request)
    rows = counted_from_one(rows, log)
    if not is_gold:
        rows = mend_ids(rows, log)
    if format_name == "corenlp":
        rows = rows.with_columns(deprel=respelled(rows["deprel"], pl.lit("root"), "^ROOT$"))
    wanted = ["mwe", "rest", *(["phead", "pdeprel"] if has_prediction else [])]
    extras = [name for name in wanted if name in rows.columns]
    tidied = tidy_cells(rows, [*TEXT_COLUMNS, *(name for name in extras if name == "mwe")], log)
    if "form" in tidied and (empty := holds(rows["form"], VALUE == "")).any():
        log.irregular(rows["line"][int(empty.argmax())], "The form is empty.")
    written = rows.select(name for name in tidied if name not in ("misc", "mwe"))
    rows = rows.with_columns(**tidied)
    found = SentenceFinder(rows, is_gold, log).result()
    words = rows.select(*TEXT_COLUMNS, *extras, "line")[found.word_rows].with_columns(head=found.head)
    if found.renumbered_deps is not None:
        words = words.with_columns(deps=found.renumbered_deps)
    as_written = {column.name: column.gather(found.word_rows) for column in written}
    if "form" in as_written:
        as_written["token"] = written["form"].gather(found.token_rows)
    tokens = rows.select("form", "feats", "misc")[found.token_rows]
    nodes = rows[found.node_rows].select(*TEXT_COLUMNS, id=pl.format("{}.{}", "number", "last"))
    last_lines = words["line"].to_numpy()[found.starts[1:] - 1]
    owner = np.searchsorted(last_lines, scan.comments["line"].to_numpy()).astype(np.int32)
    comments = scan.comments.select("text", sentence=pl.Series(owner))
    treebank = Treebank(
        file=log.file,
        format=format_name,
        words=words.rechunk(),
        starts=found.starts,
        multiword_tokens=tokens.with_columns(first=found.token_first, size=found.token_size),
        empty_nodes=nodes.with_columns(sentence=found.node_sentence),
        comments=comments.head(int(np.searchsorted(owner, len(last_lines)))),
        as_written=as_written,
        has_prediction=has_prediction,
    )
    words = extra_columns(treebank)
    if is_gold and "mwe" in words.columns:
        _warn_of_unannotated(words, log)
    return replace(treebank, words=words)


def _warn_of_unannotated(words: pl.DataFrame, log: ProblemLog) -> None:
    if (blank := holds(words["mwe"], VALUE == "_")).any():
        message = (
            f"The MWE column has _ for {counted(int(blank.sum()), 'word')}. That means not annotated, so a "
            "system's MWEs there are not scored. For a word that is in no MWE, write *."
        )
        log.advise(ProblemKind.MWES_NOT_ANNOTATED, words["line"][int(blank.argmax())], message)


def _standard_columns(rows: pl.DataFrame, request: ReadRequest) -> tuple[pl.DataFrame, bool]:
    """The rows with every CoNLL-U column, and whether they also hold a predicted tree."""

    def filled(name: str, *blanks: str) -> bool:
        return name in rows.columns and bool(
            holds(rows[name], ~VALUE.str.strip_chars().is_in(["_", "", *blanks])).any()
        )

    predicted = filled("phead", *_NO_HEADS)
    has_prediction = predicted and filled("head", *_NO_HEADS)
    if any(f"p{name}" in rows.columns for name in PREDICTABLE):
        prefer = predicted and not request.is_gold and (request.predicted or not has_prediction)
        if predicted and not request.is_gold:
            taken = _columns_taken(prefer, has_prediction, is_conll09="plemma" in rows.columns)
            request.log.advise(ProblemKind.HEAD_OR_PHEAD, None, taken)
        if predicted and "pdeprel" not in rows.columns:  # The gold's labels must not pass for the parser's.
            rows = rows.with_columns(pdeprel=pl.lit("_", dictionary("deprel")))
        twins = [
            name
            for name in ("lemma", "upos", "xpos", "feats")
            if filled(f"p{name}") and (prefer or not filled(name))
        ]
        twins += [name for name in ("head", "deprel") if prefer and f"p{name}" in rows.columns]
        rows = rows.with_columns(rows[f"p{name}"].alias(name) for name in twins)
    # A format with one tag gives it as both the coarse and the fine one.
    for name, other in (("upos", "xpos"), ("xpos", "upos")):
        if name not in rows.columns and other in rows.columns:
            rows = rows.with_columns(per_value(rows[other], VALUE.cast(dictionary(name))).alias(name))
    lacking = [name for name in (*TEXT_COLUMNS, "head") if name not in rows.columns]
    return rows.with_columns(pl.lit("_", dictionary(name)).alias(name) for name in lacking), has_prediction


def _columns_taken(predicted: bool, has_head: bool, *, is_conll09: bool) -> str:
    if not is_conll09:
        taken = "phead and pdeprel, the predicted one" if predicted else "head and deprel"
        return f"The file has columns for two trees. The parse was taken from {taken}."
    if not predicted:
        return "The parse was taken from HEAD and DEPREL, as in eval09.pl. PHEAD and PDEPREL are not used."
    reason = "holds the gold tree" if has_head else "is empty"
    return f"The parse was taken from PHEAD and PDEPREL, since HEAD {reason}."
