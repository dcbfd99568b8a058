"""A sheet as a booktabs table that keeps to a paper's column or page."""

import re
from collections.abc import Sequence

from treeviewer.base.latex import Typesetting, latex_with_fonts
from treeviewer.base.text import visible
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.fitting import BETWEEN_BLOCKS, DEVIATION, Page, SetColumn, TableBlock, fitted
from treeviewer.tables.sheets.printing import shown_table, with_selection_in_words
from treeviewer.tables.sheets.sheet import SUMMARY, Sheet

_PLACES = {
    "column": "It fits an ACL column.",
    "page": "It takes the width of the page: put it in a table*.",
    "slide": "It fits a slide.",
}
# A float cannot break, and longtable refuses two columns. So this ends the float and begins another.
_DEFINE_BREAK = (
    r"\makeatletter\gdef\nextTablePart{\par\let\next\relax\ifvmode"
    r"\@expandtwoargs\in@{,\@currenvir,}{,table,table*,}\ifin@"
    r"\edef\next{\noexpand\end{\@currenvir}\noexpand\begin{\@currenvir}[tp]\noexpand\centering}"
    r"\else\bigskip\noindent\fi\fi\next}\makeatother"
)
_MOST_FLOATS = 40
"""LaTeX stops where more than 52 wait for their place."""


def _escaped(text: str) -> str:
    """A Δ on its own is the sign for a difference, and needs no Greek font."""
    return r"$\Delta$".join(map(latex_with_fonts, re.split(r"(?<!\S)Δ(?!\S)", text)))


def _alignment(column: SetColumn) -> str:
    return f"p{{{column.width:.0f}pt}}" if column.wraps else "l" if column.is_text else "r"


def _heading(column: SetColumn) -> str:
    lines = column.title_lines
    text, side = r"\\".join(map(_escaped, lines)), "l" if column.is_text else "r"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text


def _cell(column: SetColumn, row: int) -> str:
    text = _escaped(column.cells[row])
    text = rf"\textbf{{{text}}}" if column.bold[row] else text
    if column.is_text:
        return rf"\raggedright {text}" if column.wraps else text
    text = re.sub(r"(?:\\d?dag\{\})+", r"\\textsuperscript{\g<0>}", text)
    text = re.sub(r"(\\textsuperscript\{(?:\\d?dag\{\})+\})(?=\}?$)", r"\\rlap{\1}", text)  # Digits line up.
    if column.small:
        text = DEVIATION.sub(r"\\textsubscript{±\1}", text)
    return text.replace(" ± ", r"\,$\pm$\,").replace("±", r"$\pm$")


def _tabular(block: TableBlock, sheet: Sheet, *, at_top: bool) -> str:
    columns = block.columns

    def row(cells: Sequence[str]) -> str:
        return " & ".join(cells) + (r" \tabularnewline" if columns[-1].wraps else r" \\")

    def rule_above(at: int) -> str:
        starts = at > block.rows.start and sheet.row_id(at) == SUMMARY != sheet.row_id(at - 1)
        return "\\midrule\n" if starts else ""

    start = r"\begin{tabular}[t]" if at_top else r"\begin{tabular}"
    return "\n".join(
        [
            start + "{@{}" + "".join(map(_alignment, columns)) + "@{}}",
            r"\toprule",
            row([_heading(one) for one in columns]),
            r"\midrule",
            *(rule_above(at) + row([_cell(one, at) for one in columns]) for at in block.rows),
            r"\bottomrule",
            r"\end{tabular}",
        ]
    )


class LatexTable:
    def __init__(self, sheet: Sheet, printing: Printing) -> None:
        self._selection = sheet.selection_note
        self._sheet = sheet = shown_table(with_selection_in_words(sheet), printing, for_paper=True)
        signature = sheet.signature.replace("|", " | ") if printing.signed else ""
        self.footer = [text for text in (sheet.note, signature) if text]
        self._fit = fit = fitted(sheet, printing, self.footer)
        self.width, self.pages, self.place = fit.width, fit.pages, _PLACES[fit.width]
        if len(fit.pages) > 1:
            self.place += f" It is longer than a page, so it is split into {len(fit.pages)} parts."
        self.warning = None
        if fit.is_too_wide:
            self.warning = f"It is too wide for a {fit.width}. Choose fewer columns, or shorter names."
        elif len(fit.pages) > _MOST_FLOATS:
            self.warning = f"Its {len(fit.pages)} parts are too many for a float. Choose fewer rows."

    def _part(self, page: Page) -> str:
        bands = (
            f"\\hspace{{{BETWEEN_BLOCKS}pt}}%\n".join(
                _tabular(one, self._sheet, at_top=len(band) > 1) for one in band
            )
            for band in page
        )
        notes = self.footer if page is self.pages[-1] else []
        return "\n".join(
            [
                rf"\begingroup\footnotesize\setlength{{\tabcolsep}}{{{self._fit.gap / 2:g}pt}}",
                "\n\\par\\medskip\\noindent\n".join(bands),
                *(rf"\par\smallskip{{\scriptsize\sloppy {_escaped(text)}\par}}" for text in notes),
                r"\endgroup",
            ]
        )

    def source(self) -> str:
        sheet, parts = self._sheet, [self._part(page) for page in self.pages]
        needs = Typesetting("\n".join(parts))
        advice = f" {needs.advice()}" if needs.needs_unicode else ""
        comments = [
            f"{sheet.title}. Needs the package booktabs.{advice}",
            self.warning or self.place,
            sheet.signature,
            self._selection,
        ]
        lines = [f"% {visible(one)}" for one in comments if one]
        in_floats = 1 < len(parts) <= _MOST_FLOATS
        if in_floats:
            lines.append(_DEFINE_BREAK)
        joint = "\n\\nextTablePart\n" if in_floats else "\n\\par\\bigskip\\noindent\n"
        return "\n".join([*lines, joint.join("\n".join([*needs.macros(), part]) for part in parts)]) + "\n"


def as_latex(sheet: Sheet, printing: Printing | None = None) -> str:
    return LatexTable(sheet, printing or Printing()).source()
