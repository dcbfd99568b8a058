"""Files that people bring but that are not read. Each is refused by its name, with the way out."""

import re

from treeviewer.formats.content import Content
from treeviewer.treebank.problems import ProblemLog

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_GRAPH_REMEDY = "Only trees are scored. Give the syntactic trees of these sentences, as CoNLL-U."
# The pattern of the file's start, the cause and the remedy.
_TEXT_FORMATS = (
    (
        r"#SDP 2015|#\d{8}\s*\n1\t(?:[^\t\n]*\t){3}[+-]\t[+-]\s",
        "These are semantic graphs in SemEval's SDP format.",
        _GRAPH_REMEDY,
    ),
    (
        r"(?:#.*\n|\s*?\n)*+\(\w+ / \w",
        "These are semantic graphs in PENMAN notation, as used for AMR.",
        _GRAPH_REMEDY,
    ),
    (
        r"#FORMAT=WebAnno",
        "This is WebAnno TSV, an export of INCEpTION or WebAnno.",
        "Export the document again, in the format CoNLL-U.",
    ),
    (
        r"(?:#.*\n)*+\* (?:0 )?-?\d+[DPAI]\s",
        "This is the format of CaboCha or KNP, whose arcs join phrases (bunsetsu) and not words.",
        "Give a table with a head on each row. CaboCha writes one with -f4.",
    ),
    (
        r"(?:.*\n){0,200}?input \d+: .*\nprediction: +\{",
        "This is what AllenNLP prints to the terminal.",
        "Run allennlp predict with --output-file, and give that file.",
    ),
    (
        r"(?:#.*\n|\d+-\d+\t.*\n)*+1\t(?:[^\t\n]*\t){5}\d+=\d[\d.e-]*[|\t]",
        "HEAD holds candidates with probabilities, as in MaChAmp's top-n output.",
        "Run MaChAmp's predict.py without --topn.",
    ),
    (
        r"[\[(\s]*\{\s*'[^'\t\n]*'\s*:",
        "This is Python's print() of a result, which is not JSON.",
        "Save the result with json.dump(result, file).",
    ),
    (
        r'(?:(?:```|//|#).*\n\s*+)++[\[\s]*\{\s*"[^"\t\n]*"\s*:',
        "This is JSON below a comment or inside a code fence.",
        "Remove the lines around the JSON.",
    ),
)


def refuse_foreign(content: Content, input_format: str | None, log: ProblemLog) -> None:
    start = content.first_bytes
    if start.startswith(_OLD_OFFICE) or (
        start.startswith(_ZIP) and (b"xl/" in start or b"opendocument.spreadsheet" in start)
    ):
        remedy = "Save the sheet as CSV UTF-8 or as tab-separated text, and open that file."
        raise log.refusal(None, "This is a workbook, not text.", remedy)
    if start.startswith((_ZIP, b"%PDF-")):
        kind = "a zip archive" if start.startswith(_ZIP) else "a PDF"
        remedy = "Give a file with one word on each line and a HEAD column, such as CoNLL-U."
        raise log.refusal(None, f"This is not a dependency treebank; it looks like {kind}.", remedy)
    if input_format:
        return
    text = content.first_text.lstrip()
    for pattern, cause, remedy in _TEXT_FORMATS:
        if re.match(pattern, text):
            raise log.refusal(None, cause, remedy)
    if _is_mst(text):
        raise log.refusal(
            None,
            "This is MSTParser's layout, with a line each for a sentence's forms, tags, labels and heads.",
            "Run MSTParser with format:CONLL, or convert the file with its mst2conll.py.",
        )


def _is_mst(text: str) -> bool:
    """Three or four lines of one width, of which only the last is all numbers."""
    lines = [line.strip() for line in text.split("\n", 5)[:5]]
    rows = [line.split("\t") for line in lines[: [*lines, ""].index("")]]
    return (
        len(rows) in (3, 4)
        and len(set(map(len, rows))) == 1
        and "0" in rows[-1]
        and all(cell.isdecimal() for cell in rows[-1])
        and not any(cell.isdecimal() for cell in rows[-2])
    )
