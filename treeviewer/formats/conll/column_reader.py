"""The column formats as one reader."""

from itertools import chain, pairwise

from treeviewer.base.records import replace
from treeviewer.formats.conll.assembly import assemble
from treeviewer.formats.conll.column_formats import COLUMN_FORMATS
from treeviewer.formats.conll.comma_separated import with_tabs
from treeviewer.formats.conll.detecting.choice import detect_format
from treeviewer.formats.conll.scanning import Scanner
from treeviewer.formats.interface import Reader, ReadRequest
from treeviewer.treebank.treebank import Treebank


def _read(request: ReadRequest) -> Treebank:
    log, column_format, scanner = request.log, None, None
    blocks = with_tabs(request.content.blocks(), log)
    for (first_line, block), (_, following) in pairwise(chain(blocks, [(0, b"")])):
        if column_format is None and block.strip():
            column_format = detect_format(block, first_line, request)
        if column_format:
            scanner = scanner or Scanner(column_format, request.is_gold, log)
            scanner.feed(first_line, block, following)
    if column_format is None or scanner is None:
        raise log.empty_file()
    scan = scanner.finish()
    if scan is None:
        raise log.refusal(
            1, f"No line is a row of {column_format.title}.", "Check the file and --input-format."
        )
    predicted = request.predicted or column_format.prefers_prediction
    treebank = assemble(scan, column_format.name, replace(request, predicted=predicted))
    return replace(treebank, file_columns=column_format.columns)


COLUMN_READER = Reader(
    name="columns",
    title="One word on each line",
    suffixes=(".conll*", ".cupt", ".tab"),
    sniff=lambda content: True,
    read=_read,
    variants={name: column_format.title for name, column_format in COLUMN_FORMATS.items()},
)
