"""The formats, as lists of columns, and telling them apart by content."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

from treeviewer.formats.conll.cells import BLANKS, NUMBER, ROW_ID, bare, extent, readings
from treeviewer.treebank.problems import ProblemLog


@dataclass(frozen=True)
class ColumnFormat:
    name: str
    title: str
    columns: tuple[str, ...]
    """Our names for the columns; empty for one that is not read."""
    open_ended: bool = False
    """Whether more columns follow. They are read as one, `rest`."""
    header: str | None = None
    """The line that named the columns, if one did."""


def _format(name: str, title: str, columns: str, *, open_ended: bool = False) -> ColumnFormat:
    return ColumnFormat(name, title, tuple(column.strip("-") for column in columns.split()), open_ended)


_EIGHT = "id form lemma upos xpos feats head deprel"
_TEN = f"{_EIGHT} deps misc"
_CONLL09 = "id form lemma plemma upos pupos feats pfeats head phead deprel pdeprel"
COLUMN_FORMATS = {
    column_format.name: column_format
    for column_format in (
        _format("conllu", "CoNLL-U", _TEN),
        _format("conllu-plus", "CoNLL-U Plus", _TEN, open_ended=True),
        _format("cupt", "PARSEME .cupt", f"{_TEN} mwe"),
        _format("conllulex", "STREUSLE .conllulex", _TEN, open_ended=True),
        _format("conllx", "CoNLL-X", f"{_EIGHT} - -"),
        _format("conll09", "CoNLL-2009", _CONLL09, open_ended=True),
        _format("malt-tab", "Malt-TAB", "form xpos head deprel"),
        _format("corenlp", "CoreNLP", "id form lemma xpos - head deprel"),
        _format("up", "Universal PropBank (English layout)", _TEN, open_ended=True),
        _format("up-other", "Universal PropBank", _EIGHT, open_ended=True),
    )
}
_COLUMN_NAMES = {name: name for name in f"{_TEN} {_CONLL09}".split()} | {
    "word": "form",
    "token": "form",
    "upostag": "upos",
    "cpostag": "upos",
    "pos": "upos",
    "ppos": "pupos",
    "xpostag": "xpos",
    "postag": "xpos",
    "feat": "feats",
    "pfeat": "pfeats",
    "relation": "deprel",
    "rel": "deprel",
    "parseme:mwe": "mwe",
}
_GLOBAL_COLUMNS = re.compile(r'"?#\s*global\.columns\s*=(.*)')
_CUPT_MARK = re.compile(r"\*|\d+(?::[^;]+)?(?:;\d+(?::[^;]+)?)*")
_SAMPLE_LINES = 500


def detect_format(block: bytes, first_line: int, wanted: str | None, log: ProblemLog) -> ColumnFormat | None:
    """The format of a file from its start. None where that holds only blank lines and comments."""
    start = re.search(rb"(?m)^[^#\n]", block)
    end = len(block) if start is None else start.start() + (1 << 18)
    lines = block[:end].decode(errors="ignore").split("\n")
    numbered = ((n, text) for n, text in enumerate(lines, first_line) if text.strip(BLANKS))
    plain = ((n, text) for n, text in numbered if not text.lstrip(BLANKS + '"').startswith("#"))
    content = list(islice(plain, _SAMPLE_LINES))
    if not content:
        return None
    if wanted in (None, "conllu-plus", "cupt"):
        for number, text in enumerate(lines[:100], first_line):
            if declared := _GLOBAL_COLUMNS.match(text.lstrip(BLANKS)):
                return _declared(bare(declared[1]).split(), number, log)
    rows = [readings(text)[0] for _, text in content]
    guess = _guess([[bare(cell) for cell in row] for row in rows])
    if wanted:
        return guess if guess and guess.name == wanted else COLUMN_FORMATS[wanted]
    for (number, text), row in zip(content[:20], rows, strict=False):
        names = [bare(cell).strip("*") for cell in row[: extent(row)]]
        columns = _known(names)
        if {"form", "head", "deprel"} <= set(columns) and len(names) <= 2 * sum(map(bool, columns)):
            agrees = guess and all(
                c in (g, "") or not g for c, g in zip(columns, guess.columns, strict=False)
            )
            return replace(guess if guess and agrees else _declared(names, number, log), header=text)
    if guess is None:
        raise log.refusal(content[0][0], *_not_a_treebank(block))
    return guess


def _known(names: list[str]) -> tuple[str, ...]:
    columns = [_COLUMN_NAMES.get(name.lower(), "") for name in names]
    return tuple("" if column in columns[:index] else column for index, column in enumerate(columns))


def _declared(names: list[str], line: int, log: ProblemLog) -> ColumnFormat:
    columns = _known(names)
    if "form" not in columns or not {"head", "mwe"} & set(columns):
        raise log.refusal(
            line, "The columns named here lack FORM or HEAD.", "Export the words and trees too."
        )
    if columns == COLUMN_FORMATS["conllu"].columns:
        return COLUMN_FORMATS["conllu"]
    base = COLUMN_FORMATS["cupt" if "mwe" in columns else "conllu-plus"]
    return replace(base, columns=columns, open_ended=False)


def _guess(lines: list[list[str]]) -> ColumnFormat | None:
    rows = [row for row in lines if len(row) >= 6 and ROW_ID.fullmatch(row[0])]
    short = [row for row in lines if extent(row) == 4 and NUMBER.fullmatch(row[2])]
    if len(short) > len(rows):
        is_table = 2 * len(short) > len(lines) and not all(NUMBER.fullmatch(row[3]) for row in short)
        return COLUMN_FORMATS["malt-tab"] if is_table else None
    words = [row for row in rows if NUMBER.fullmatch(row[0])]
    if not words:
        return None

    def cells(index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in words]

    def numeric(index: int) -> bool:
        return 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells(index)) > len(words)

    width = max(Counter(map(len, words)).items(), key=lambda entry: entry[::-1])[0]
    filled = sorted(map(extent, words))[len(words) // 2]
    if filled <= 7 and numeric(5) and not numeric(6):
        return COLUMN_FORMATS["corenlp"]
    if width >= 12 and not numeric(6) and (numeric(8) or numeric(9)):
        return COLUMN_FORMATS["conll09"]
    like_heads = sum(cell in ("_", "") or bool(NUMBER.fullmatch(cell)) for cell in cells(6))
    if width < 8 or 2 * like_heads <= len(words) or (numeric(7) and numeric(1)):
        return None
    if "Y" in cells(8) and set(cells(8)) <= {"Y", "_", ""}:
        return COLUMN_FORMATS["up-other"]
    if filled > 10 or any(cell not in ("", "_") for cell in cells(10)) and width > 10:  # noqa: RUF021
        return _wide(width, {cell for cell in cells(10) if cell not in ("", "_")})
    # Rows that lost their empty last cells are narrower than the format.
    if width < 10 and not any(len(row) == 10 for row in words):
        return replace(COLUMN_FORMATS["conllx"], columns=COLUMN_FORMATS["conllx"].columns[:width])
    return COLUMN_FORMATS[
        "conllx" if any(NUMBER.fullmatch(cell) for cell in cells(8)) and numeric(8) else "conllu"
    ]


def _wide(width: int, eleventh: set[str]) -> ColumnFormat:
    if width == 19 and all(re.fullmatch(r"\d+:\d+", cell) for cell in eleventh):
        return COLUMN_FORMATS["conllulex"]
    if eleventh and all(_CUPT_MARK.fullmatch(cell) for cell in eleventh):
        return COLUMN_FORMATS["cupt"]
    if 2 * sum(bool(re.fullmatch(r"\D.*\.\w+", cell)) for cell in eleventh) > len(eleventh):
        return COLUMN_FORMATS["up"]
    return COLUMN_FORMATS["conllu-plus"]


def _not_a_treebank(start: bytes) -> tuple[str, str]:
    text = start.lstrip()
    looks = {
        (b"{", b"["): "JSON",
        (b"<",): "XML or HTML",
        (b"(",): "bracketed trees",
        (b"PK",): "a zip archive or a workbook",
        (b"%PDF",): "a PDF",
    }
    kind = next((f"; it looks like {name}" for marks, name in looks.items() if text.startswith(marks)), "")
    return (
        f"This is not a dependency treebank{kind}.",
        "Give a file with one word on each line and a HEAD column, such as CoNLL-U, "
        "or name its format with --input-format.",
    )
