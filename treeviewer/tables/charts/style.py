"""matplotlib's settings for a chart: its fonts, type size and colours."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib import style as styles

from treeviewer.base.colours import Theme
from treeviewer.base.writing_systems import (
    CJK_FONTS,
    cjk_language,
    has_cjk,
    no_font_for,
    noto_font,
    scripts_in,
)
from treeviewer.tables.sheets.chart import Chart

_FAMILIES = ["Noto Sans", "DejaVu Sans"]
# Fonts of Windows and macOS that have many scripts.
_FALLBACKS = ["Segoe UI", "Nirmala UI", "Ebrima", "Leelawadee UI", "Arial Unicode MS"]
TYPE = 8.5
"""The size in points for which a chart's lengths are given. They are in inches, and grow with the type."""


def _families(text: str) -> list[str]:
    """The installed fonts that this text needs, best first."""
    language, scripts = cjk_language([text]), scripts_in(text)
    wanted = [_FAMILIES[0], *(noto_font(script, language) for script in scripts), *_FAMILIES[1:]]
    if language:
        wanted += [*CJK_FONTS[language], *chain(*CJK_FONTS.values())]
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in dict.fromkeys(wanted + (_FALLBACKS if scripts else [])) if name in installed]


def _text(chart: Chart, footer: str) -> str:
    names = (series.name for series in chart.series)
    return " ".join([*chart.labels, *names, chart.label_axis, chart.value_axis, footer])


def require_fonts(chart: Chart, footer: str) -> None:
    """matplotlib would draw a box for a letter that no font has."""
    text = _text(chart, footer)
    families = (font_manager.FontProperties(family=[name]) for name in _families(text))
    fonts = [font_manager.get_font(font_manager.findfont(family)) for family in families]
    for letter in dict.fromkeys(filter(str.isalpha, text)):
        if not any(font.get_char_index(ord(letter)) for font in fonts):
            raise no_font_for(letter, cjk_language([text]))


@contextmanager
def styled(theme: Theme, chart: Chart, footer: str = "", scale: float = 1) -> Iterator[None]:
    text = _text(chart, footer)
    settings: Any = {
        "font.family": _families(text),
        "font.size": TYPE * scale,
        "lines.linewidth": 1.5 * scale,
        "text.parse_math": False,
        # Type 42 holds TrueType outlines only, which the CJK fonts of Noto and macOS do not have.
        "pdf.fonttype": 3 if has_cjk(text) else 42,
    }
    settings |= dict.fromkeys(
        ["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], theme["ink"]
    )
    settings |= dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], theme["arc"])
    settings |= dict.fromkeys(["figure.facecolor", "axes.facecolor", "savefig.facecolor"], theme["paper"])
    settings |= {
        "grid.color": theme["rule"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "svg.hashsalt": "treeviewer",
    }
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    # The user's own settings, such as text.usetex, are for their own plots.
    with styles.context("default"), rc_context(settings), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Lacking glyphs, or too little room for the layout.
        yield
