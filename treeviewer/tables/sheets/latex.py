"""A sheet as a booktabs table that keeps to a paper's column or page."""

import re
import unicodedata
from collections.abc import Sequence

from treeviewer.base.latex import Typesetting, latex_with_fonts
from treeviewer.base.text import visible
from treeviewer.project.printing import CENTIMETRES, Printing
from treeviewer.tables.sheets.printing import shown_table
from treeviewer.tables.sheets.sheet import Column, Sheet

# Lengths are in TeX's points, for \footnotesize in an 11 pt paper.
_POINTS_PER_CM = 28.45
_EM = 9.25
_GAP = 8
_NARROWEST_TEXT = 85
_BOLD = 1.16
# Letters of Computer Modern in ems, rounded up. Times is narrower, so what fits in the one fits in both.
_EMS = {
    character: ems
    for characters, ems in {
        "ijl.,:;!'|[]": 0.28,
        " -fI": 0.36,
        "rst()": 0.4,
        "cez†‡": 0.45,
        "0123456789ago/*": 0.5,
        "bdhknpquvxyJS_": 0.56,
        "w": 0.73,
        "m%": 0.84,
        "MW@→←…—": 1.03,
    }.items()
    for character in characters
}
_PLACES = {
    "column": "It fits an ACL column.",
    "page": "It takes the width of the page: put it in a table*.",
    "slide": "It fits a slide.",
}


def _width(text: str) -> float:
    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1
        return _EMS.get(unicodedata.normalize("NFD", character)[0], 0.79)

    return _EM * sum(map(ems, text))


class _TypesetColumn:
    """A column with the widths that it needs and gets, in points."""

    def __init__(self, column: Column, cells: list[str], bold: list[bool]) -> None:
        self.column, self.cells, self.bold = column, cells, bold
        title, self.is_text = self.column.title, self.column.kind == "text"
        distinct = set(zip(self.cells, self.bold, strict=True))
        self.body = max((_width(cell) * (_BOLD if is_bold else 1) for cell, is_bold in distinct), default=0)
        unbroken = self.body
        if self.is_text and self.body > _NARROWEST_TEXT:
            words = {word for cell, _ in distinct for word in cell.split()}
            unbroken = max(_NARROWEST_TEXT, *map(_width, words))
        self.least = max([unbroken, *map(_width, _words(title))])
        self.natural = max(self.body, _width(title))
        self.width = self.least

    @property
    def wraps(self) -> bool:
        return self.width < self.body

    @property
    def kind(self) -> str:
        return f"p{{{self.width:.0f}pt}}" if self.wraps else "l" if self.is_text else "r"

    def head(self) -> str:
        lines: list[str] = []
        for word in _words(self.column.title):
            if lines and _width(f"{lines[-1]} {word}") <= self.width + 0.01:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        text = r"\\".join(map(_escaped, lines))
        side = "l" if self.is_text else "r"
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text

    def cell(self, row: int) -> str:
        text = _escaped(self.cells[row])
        text = rf"\textbf{{{text}}}" if self.bold[row] else text
        if self.is_text:
            return rf"\raggedright {text}" if self.wraps else text
        text = re.sub(r"(?:\\d?dag\{\})+", r"\\textsuperscript{\g<0>}", text)
        text = re.sub(
            r"(\\textsuperscript\{(?:\\d?dag\{\})+\})(?=\}?$)", r"\\rlap{\1}", text
        )  # Digits line up.
        return text.replace(" ± ", r"\,$\pm$\,").replace("±", r"$\pm$")


def _escaped(text: str) -> str:
    """A Δ on its own is the sign for a difference, and needs no Greek font."""
    return r"$\Delta$".join(map(latex_with_fonts, re.split(r"(?<!\S)Δ(?!\S)", text)))


def _words(title: str) -> list[str]:
    """A sign stays with the words beside it, as in B − A."""
    return re.split(r"(?<![−±]) (?![−±])", title)


def _minus(text: str, column: Column) -> str:
    return text if column.kind == "text" else re.sub(r"(?<!\w)-(?=\d)", "−", text)


class LatexTable:
    def __init__(self, sheet: Sheet, printing: Printing) -> None:
        self._sheet = sheet = shown_table(sheet, printing, for_paper=True)
        self._printing, rows = printing, sheet.cells()
        self._columns = [
            _TypesetColumn(
                column,
                [_minus(visible(row[at]), column) for row in rows],
                [sheet.is_bold(row, column) for row in range(sheet.height)],
            )
            for at, column in enumerate(sheet.columns)
        ]
        least = sum(one.least for one in self._columns) + _GAP * (len(self._columns) - 1)
        widths = [printing.width] if printing.width else ["column", "page"]
        self.width = next((one for one in widths if least <= _points(one)), widths[-1])
        self.warning = (
            f"It is too wide for a {self.width}. Choose fewer columns, or shorter names."
            if least > _points(self.width)
            else None
        )
        self.place = _PLACES[self.width]
        _share(self._columns, _points(self.width) - least)

    def source(self) -> str:
        sheet, columns = self._sheet, self._columns

        def row(cells: Sequence[str]) -> str:
            return " & ".join(cells) + (r" \tabularnewline" if columns[-1].wraps else r" \\")

        signature = sheet.signature.replace("|", " | ") if self._printing.signed else ""
        lines = [
            rf"\begingroup\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}",
            r"\begin{tabular}{@{}" + "".join(one.kind for one in columns) + "@{}}",
            r"\toprule",
            row([one.head() for one in columns]),
            r"\midrule",
            *(row([one.cell(at) for one in columns]) for at in range(sheet.height)),
            r"\bottomrule",
            r"\end{tabular}",
            *(
                rf"\par\smallskip{{\scriptsize\sloppy {_escaped(text)}\par}}"
                for text in (sheet.note, signature)
                if text
            ),
            r"\endgroup",
        ]
        needs = Typesetting("\n".join(lines))
        advice = f" {needs.advice()}" if needs.needs_unicode else ""
        comments = [
            f"{sheet.title}. Needs the package booktabs.{advice}",
            self.warning or self.place,
            sheet.signature,
        ]
        return "\n".join([*(f"% {visible(one)}" for one in comments if one), *needs.macros(), *lines]) + "\n"


def _points(width: str) -> float:
    return CENTIMETRES[width] * _POINTS_PER_CM - 2


def _share(columns: Sequence[_TypesetColumn], room: float) -> None:
    """What room is left goes to the texts, and then to the titles; first to those that need least."""
    texts = sorted((one for one in columns if one.wraps), key=lambda one: one.body - one.width)
    for at, one in enumerate(texts):
        wider = min(one.body, one.width + max(room, 0) / (len(texts) - at))
        one.width, room = wider, room - (wider - one.width)
    for one in sorted(columns, key=lambda one: one.natural - one.width):
        if one.natural - one.width <= room:
            one.width, room = one.natural, room - (one.natural - one.width)


def as_latex(sheet: Sheet, printing: Printing | None = None) -> str:
    return LatexTable(sheet, printing or Printing()).source()
