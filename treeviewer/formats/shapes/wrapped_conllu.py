"""CoNLL-U text inside a JSON string, as web services such as UDPipe's return it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from treeviewer.base.errors import counted, quoted
from treeviewer.formats.records import Record
from treeviewer.formats.shapes.errors import ShapeError
from treeviewer.treebank.treebank import CONLLU_FIELDS

_FIRST_WORD = re.compile(r"(?m)^1\t(?:[^\t\n]*\t){5}\d+\t")


def conllu_keys(value: Mapping[Any, Any]) -> list[Any]:
    return [key for key, text in value.items() if isinstance(text, str) and _FIRST_WORD.search(text)]


def wrapped_records(text: str) -> Iterator[Record]:
    for block in re.split(r"\n\s*\n", text.replace("\r\n", "\n")):
        lines = [line for line in block.split("\n") if line.strip()]
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        if odd := next((row for row in rows if len(row) != len(CONLLU_FIELDS)), None):
            cause = f"The row {quoted(' '.join(odd))} has {counted(len(odd), 'field')} where CoNLL-U has 10."
            raise ShapeError(cause, "Save the CoNLL-U text in a file of its own, where rows are repaired.")
        if rows:
            columns = dict(zip(CONLLU_FIELDS, zip(*rows, strict=True), strict=True))
            yield Record(columns, [line for line in lines if line.startswith("#")])
