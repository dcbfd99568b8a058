"""What LaTeX needs to set a text: the engine, and a font for each script."""

import re
from collections.abc import Iterator

from treeviewer.base.text import is_right_to_left, latex
from treeviewer.base.writing_systems import CJK, cjk_language, noto_font, script_name, script_runs, scripts_in

# pdfLaTeX's T1 encoding has the Latin letters up to U+017F, but for a few, such as Maltese h with a stroke.
_BEYOND_PDFLATEX = re.compile(
    "[^\x00-\u017f–—‘’“”„•€‹›]|[\u0126\u0127\u0138\u013f\u0140\u0149\u0166\u0167\u017f]"
)


def latex_with_fonts(text: str) -> str:
    """Escaped, and with each run of another script in its macro, such as \\tvtamil."""
    escaped = latex(text)
    if escaped.isascii():
        return escaped
    return "".join(f"{_macro(script)}{{{run}}}" if script else run for script, run in script_runs(escaped))


def _macro(script: str) -> str:
    return "\\tv" + script_name(script).replace(" ", "").lower()


class Typesetting:
    """The needs of some LaTeX source whose texts came from `latex_with_fonts`."""

    def __init__(self, source: str, language: str = "") -> None:
        self._source, self._language = source, language or cjk_language([source])
        self._scripts = scripts_in(source)
        self.needs_unicode = bool(_BEYOND_PDFLATEX.search(source))

    def advice(self) -> str:
        """For a comment above a snippet."""
        if not self.needs_unicode:
            return "pdfLaTeX with T1 fonts is enough."
        fonts = (
            f" {_macro(script)}{{TEXT}} uses {noto_font(script, self._language)} unless you define it."
            for script in self._scripts
        )
        return "Compile with XeLaTeX and the package fontspec." + "".join(fonts)

    def macros(self) -> Iterator[str]:
        """For a snippet. Without fontspec or the font, the text stays in the document's own."""
        for script in self._scripts:
            font = noto_font(script, self._language)
            choice = rf"\IfFontExistsTF{{{font}}}{{{self._tags(script)}\fontspec{self._font(script)}}}{{}}"
            text = self._directed(script, r"\ifdefined\XeTeXversion\ifnum\TeXXeTstate>0 {}\fi\fi ")
            yield rf"\providecommand{{{_macro(script)}}}[1]{{{{\ifdefined\fontspec{choice}\fi {text}}}}}%"

    def preamble(self) -> Iterator[str]:
        """For a whole document, which should fail where it lacks a font."""
        if not self.needs_unicode:
            yield r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
            return
        yield r"\usepackage{fontspec}\setmainfont{Noto Sans}\TeXXeTstate=1"
        for script in self._scripts:
            macro, text = _macro(script), self._directed(script, "{} ")
            yield rf"{self._tags(script)}\newfontfamily{macro}font{self._font(script)}"
            yield rf"\newcommand{{{macro}}}[1]{{{{{macro}font {text}}}}}"

    @staticmethod
    def _tags(script: str) -> str:
        """fontspec knows only some scripts by name, so it is told each one's OpenType tags."""
        from fontTools.unicodedata import ot_tags_from_script

        if script == CJK:
            return ""
        return rf"\newfontscript{{tv{script}}}{{{','.join(ot_tags_from_script(script))}}}"

    def _font(self, script: str) -> str:
        return f"[{'' if script == CJK else f'Script=tv{script}'}]{{{noto_font(script, self._language)}}}"

    def _directed(self, script: str, switch: str) -> str:
        if not is_right_to_left(run for code, run in script_runs(self._source) if code == script):
            return "#1"
        return switch.format(r"\beginR") + "#1" + switch.format(r"\endR")
