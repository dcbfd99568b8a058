"""From a JSON or .spacy file to records, with errors that name the line and the sentence."""

from collections.abc import Iterator

from treeviewer.base.errors import InputError, quoted
from treeviewer.formats.content import Content
from treeviewer.formats.interface import ReadRequest
from treeviewer.formats.records import Record
from treeviewer.formats.shapes.errors import NoTrees, ShapeError
from treeviewer.formats.shapes.json_text import JsonText
from treeviewer.formats.shapes.spacy_documents import from_doc_bin
from treeviewer.formats.shapes.walking import Walker, with_tokens_joined
from treeviewer.treebank.problems import ProblemKind, ProblemLog


def json_records(request: ReadRequest) -> Iterator[Record]:
    log, walker, number = request.log, Walker(request.is_gold), 1
    for line, value in with_tokens_joined(JsonText(request.content, log).values()):
        try:
            for record in walker.records(value):
                yield Record(record.columns, record.comments, line)
                number += bool(record.columns["form"])
        except ShapeError as error:
            raise log.refusal(line, f"Sentence {number}: {error.cause}", error.remedy) from error
        except RecursionError:
            raise log.refusal(line, "The JSON is nested too deeply.", "Check that it holds trees.") from None
    if walker.head_taken:
        message = f"The file has gold and predicted heads; those in {quoted(walker.head_taken)} were taken."
        log.advise(ProblemKind.HEAD_OR_PHEAD, None, message)


def json_holds_trees(content: Content) -> bool:
    """By its first value. A faulty sentence counts, so that the file is refused and not passed over."""
    try:
        _, value = next(JsonText(content, ProblemLog("")).values(), (1, []))
        return next(Walker(True).records(value), None) is not None
    except (NoTrees, InputError, RecursionError):
        return False
    except ShapeError:
        return True


def doc_bin_records(request: ReadRequest) -> Iterator[Record]:
    try:
        yield from from_doc_bin(b"".join(request.content.chunks))
    except ShapeError as error:
        raise request.log.refusal(None, error.cause, error.remedy) from error
