"""Reading a file of any format into a treebank."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Struct

from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.base.options import Option
from treeviewer.base.records import replace
from treeviewer.formats.checks import check_trees, drop_unusable_deps
from treeviewer.formats.conll.column_names import parse_columns
from treeviewer.formats.conll.column_reader import COLUMN_READER
from treeviewer.formats.content import Content
from treeviewer.formats.encoding import UndecodableLine
from treeviewer.formats.foreign import refuse_foreign
from treeviewer.formats.interface import ReadRequest
from treeviewer.formats.registry import input_formats, reader_for
from treeviewer.formats.source import Source
from treeviewer.treebank.problems import Problem, ProblemLog
from treeviewer.treebank.treebank import Treebank


class ReadOptions(Struct, frozen=True):
    """How the files are read, where that is not left to their content."""

    input_format: Annotated[
        str | None,
        Option(
            "give GOLD,SYSTEM for two different formats (default: detected from the content)",
            metavar="FORMAT",
        ),
    ] = None
    """One format for all files, or `GOLD,SYSTEM`; `auto` leaves one to be guessed."""
    columns: Annotated[
        str | None, Option("the columns of the system files, as in id,form,_,head,deprel", metavar="LIST")
    ] = None
    gold_columns: Annotated[
        str | None,
        Option("the columns of the gold file (default: detected from the content)", metavar="LIST"),
    ] = None
    encoding: Annotated[
        str | None, Option("the encoding of the system files, or of a single file (default: UTF-8)")
    ] = None
    gold_encoding: Annotated[
        str | None, Option("the encoding of the gold file and the training file", metavar="ENCODING")
    ] = None
    strict: Annotated[
        bool, Option("give the official scorer's numbers, and refuse the files that it refuses")
    ] = False
    k_best: Annotated[bool, Option("read consecutive sentences with the same words as a k-best list")] = False
    pool: Annotated[
        bool | None,
        Option(
            "join the files of each folder into one corpus; --no-pool keeps them as separate treebanks "
            "(default: separate, unless the project is pooled)"
        ),
    ] = None

    def encoding_of(self, is_gold: bool) -> str | None:
        return self.gold_encoding if is_gold else self.encoding

    def columns_of(self, is_gold: bool) -> tuple[str, ...]:
        named = [parse_columns(text) if text else () for text in (self.columns, self.gold_columns)]
        return named[is_gold]

    def format_of(self, is_gold: bool) -> str | None:
        names = (self.input_format or "auto").split(",")
        if len(names) > 2 or not set(names) <= {"auto", *input_formats()}:
            known = ", ".join(input_formats())
            raise TreeviewerError(f"Unknown format {quoted(self.input_format or '')}. Use one of {known}.")
        name = names[0 if is_gold else -1]
        return None if name == "auto" else name


def read_treebank(
    source: Source,
    *,
    is_gold: bool,
    options: ReadOptions | None = None,
    predicted: bool = False,
    gold: Callable[[], Treebank] | None = None,
    is_alone: bool = False,
) -> Treebank:
    """Gold must be whole, since every score rests on it. In a system file, what is lacking is wrong."""
    options = options or ReadOptions()
    log = ProblemLog(source.name)
    wanted = options.format_of(is_gold)
    columns = options.columns_of(is_gold)
    option = "--gold-encoding" if is_gold and not is_alone else "--encoding"
    content = Content(source, options.encoding_of(is_gold), log, option)
    refuse_foreign(content, wanted, log)
    try:
        treebank = reader_for(content, wanted).read(
            ReadRequest(content, wanted, is_gold, log, predicted, columns, gold)
        )
    except UndecodableLine as error:
        error.is_gold = is_gold
        raise
    if treebank.format != "conllu":
        log.irregular(None, f"The file is {input_formats()[treebank.format]}, not CoNLL-U.")
    treebank = drop_unusable_deps(treebank, log)
    check_trees(treebank, log)
    if options.strict and log.irregularity:
        raise strict_refusal(log.irregularity)
    return replace(treebank, problems=log.groups, irregularity=log.irregularity)


def holds_trees(source: Source) -> bool:
    """Whether a reader knows the file for its own. That of columns takes any, so it is not asked."""
    try:
        # With a name, a damaged byte does not hide the file here, and it is refused when it is read.
        content = Content(source, "utf-8", ProblemLog(source.name))
    except InputError:
        return False
    reader = reader_for(content, None)
    return reader is not COLUMN_READER and reader.holds_trees(content)


def strict_refusal(problem: Problem) -> InputError:
    remedy = "The official scorer refuses such a file. Correct the file, or leave out --strict."
    return InputError(problem.file, problem.line, problem.message, remedy)
