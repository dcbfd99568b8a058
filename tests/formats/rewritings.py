"""Ways in which a CoNLL-U text gets saved again. Each gives text or bytes."""

import bz2
import csv
import gzip
import io
import lzma
import re
import unicodedata

from tests.support import with_cells


def spreadsheet(delimiter="\t", quoting=csv.QUOTE_MINIMAL, width=10):
    def save(text):
        stream = io.StringIO()
        rows = [line.split("\t") for line in text.split("\n")[:-1]]
        csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(
            r + [""] * (width - len(r)) for r in rows
        )
        return stream.getvalue()

    return save


def markdown(text):
    def table(block):
        rows = [
            "| " + " | ".join(line.split("\t")) + " |" for line in block.split("\n") if line[:1].isdigit()
        ]
        header = (
            "| ID | FORM | LEMMA | UPOS | XPOS | FEATS | HEAD | DEPREL | DEPS | MISC |\n" + "|---" * 10 + "|"
        )
        return "\n".join([header, *rows])

    return "Here are the parses:\n\n" + "\n\n".join(map(table, text.strip().split("\n\n")))


def dates(text):
    months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
    return re.sub(r"(?m)^([1-9])-(\d+)\t", lambda m: f"{m[2]}-{months[int(m[1]) - 1]}\t", text)


SILENT = {
    "mark": lambda t: "\ufeff" + t,
    "marks after concatenation": lambda t: "\ufeff" + t.replace("\n\n", "\n\n\ufeff", 3),
    "mark after no final newline": lambda t: t.replace("\n\n", "\ufeff", 1),
    "utf-16": lambda t: t.encode("utf-16"),
    "utf-16 with no mark": lambda t: t.encode("utf-16-be"),
    "utf-32": lambda t: t.encode("utf-32"),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "cr cr lf": lambda t: t.replace("\n", "\r\r\n"),
    "no final newline": lambda t: t.rstrip("\n"),
    "extra blank lines": lambda t: "\n\n" + t.replace("\n\n", "\n\n\n\n"),
    "trailing blanks": lambda t: t.replace("\n", "  \n"),
    "trailing tabs": lambda t: t.replace("\n", "\t\t\n"),
    "indented": lambda t: "".join("    " + line + "\n" for line in t.split("\n")[:-1]),
    "spaces for tabs": lambda t: t.replace("\t", " "),
    "tab stops": lambda t: t.expandtabs(),
    "empty cells": lambda t: with_cells(
        t, lambda c: [*c[:5], *("" if cell == "_" else cell for cell in c[5:])]
    ),
    "nfd": lambda t: unicodedata.normalize("NFD", t),
    "no comments": lambda t: re.sub(r"(?m)^#.*\n", "", t),
    "gzip": lambda t: gzip.compress(t.encode()),
    "bzip2": lambda t: bz2.compress(t.encode()),
    "xz": lambda t: lzma.compress(t.encode("utf-16")),
    "commas": spreadsheet(","),
    "semicolons": spreadsheet(";"),
    "header": lambda t: "ID\tFORM\tLEMMA\tUPOS\tXPOS\tFEATS\tHEAD\tDEPREL\tDEPS\tMISC\n" + t,
}
REPAIRED = {
    "quoted and padded": spreadsheet(width=12),
    "all quoted": spreadsheet(quoting=csv.QUOTE_ALL),
    "dates for ranges": dates,
    "title": lambda t: "Parser output, run 3\n\n" + t,
    "chat": lambda t: (
        "Sure!\n```\n" + t.replace("\n\n", "\n```\n2 more to go.\n1. Next:\n```conllu\n") + "```"
    ),
    "markdown": markdown,
    "no blank lines": lambda t: t.replace("\n\n", "\n"),
}
