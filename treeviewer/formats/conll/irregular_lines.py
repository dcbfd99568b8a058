"""Cutting one irregular line into cells, whatever stands between them."""

import csv
import re

from treeviewer.treebank.problems import ProblemKind, ProblemLog

ROW_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d?", re.ASCII)
NUMBER = re.compile(r"-?\d{1,9}(?:\.0)?", re.ASCII)
"""pandas writes 2.0 in a column that has an empty cell."""
EMPTY = ("_", "", "-", "NA")
BLANKS = " \t\f\v\x1a\xa0\u200b\u3000"
TORN_LINES = 12
"""How many line breaks a row may have in its cells."""
CONTINUATION = "\r"
"""Stands for a line that was joined to the row above. Decoding leaves no CR in the text."""

_COMMA_ROW = re.compile(r'"?(?:[\d.-]+|(?i:id) *)"?([,;])')
_SPACES = re.compile("[ \t]+")


def is_blank(text: str) -> bool:
    return not text.strip(BLANKS + ',;"')


def is_comment(text: str) -> bool:
    return text.lstrip(BLANKS + '"').startswith("#")


def note_torn_row(log: ProblemLog, line: int, size: int) -> None:
    message = f"A line break in a cell split this row into {size} lines. It was read as a space."
    log.repaired(ProblemKind.TORN_ROW, line, message)


def readings(text: str, has_tabs: bool = False) -> list[list[str]]:
    """The ways to cut a line, the most literal first. `has_tabs` is said of the file's other rows."""
    # The first cell may be empty, or a bar.
    if has_tabs and "\t" in text and text.split("\t")[0].strip(BLANKS) in ("", "|"):
        return [text.split("\t"), *readings(text)]
    body = text.lstrip(BLANKS)
    if body.startswith("|"):
        return _markdown(body.rstrip(BLANKS))
    spaced = _SPACES.split(body.rstrip(BLANKS))
    if "\t" in body.rstrip(BLANKS):
        tabbed = body.split("\t")
        return [tabbed, [cell for cell in tabbed if cell.strip()], spaced, *_comma_separated(body)]
    if cuts := _comma_separated(body):
        return [*cuts, spaced]
    return [spaced, re.split(" {2,}", body.rstrip(BLANKS))]


def _comma_separated(body: str) -> list[list[str]]:
    comma = _COMMA_ROW.match(body)
    cells = delimited(body, comma[1]) if comma and body.count(comma[1]) >= 3 else []
    return [cells] if cells else []


def delimited(text: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([text], delimiter=delimiter))
        if f"{delimiter} " not in text:
            return cells
        # One blank cell is a whitespace token, but a blank before most cells is padding.
        is_padded = 2 * sum(cell.startswith(" ") and cell != " " for cell in cells) >= len(cells)
        is_padded = is_padded and not text.startswith("[[")  # Lists in JSON are no table.
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)) if is_padded else cells
    except csv.Error:
        return []


def bare(cell: str) -> str:
    """A number or a column's name, without the padding and quotes that a spreadsheet adds."""
    return cell.strip(BLANKS + '"')


def extent(cells: list[str]) -> int:
    """The number of cells, less empty ones at the end."""
    size = len(cells)
    while size and not cells[size - 1].strip(BLANKS):
        size -= 1
    return size


def _markdown(body: str) -> list[list[str]]:
    inner = body[1:].removesuffix("|")
    # FEATS holds bars of its own, which a language model may not have escaped.
    cuts = (re.split(r"(?<=\s)\|(?=\s)", inner), re.split(r"(?<!\\)\|", inner))
    ordered = cuts if len(cuts[0]) >= 4 else cuts[::-1]
    return [[re.sub(r"\\([|_*])", r"\1", cell.strip()) for cell in cut] for cut in ordered]
