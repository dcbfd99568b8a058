"""The rows of cells under the words: the lemma and the tags, and the items of MISC."""

import re
from collections.abc import Iterable

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.treebank.treebank import Treebank

READING_AIDS = {"translit": "Transliteration", "gloss": "Gloss"}
"""They stand right under the words, as in an interlinear text, and show by themselves."""
ROW_TITLES = READING_AIDS | CELLS | {"id": "Gold ID"}
USUAL_ROWS = ("upos",)
_SHORT_NAMES = {"misc.Translit": "translit", "misc.Gloss": "gloss"}


def misc_row(key: str) -> str:
    return _SHORT_NAMES.get(f"misc.{key}", f"misc.{key}")


def is_row(name: str) -> bool:
    return name in ROW_TITLES or bool(re.fullmatch(r"misc\.[^=|]+", name))


def checked_rows(names: str | Iterable[str]) -> tuple[str, ...]:
    """As they are typed or passed. Each row has one name afterwards."""
    names = names.split(",") if isinstance(names, str) else names
    rows = tuple(dict.fromkeys(_SHORT_NAMES.get(name, name) for name in names if name not in ("", "none")))
    if unknown := [name for name in rows if not is_row(name)]:
        raise TreeviewerError(
            f"{quoted(unknown[0])} is not the name of a row. Use {', '.join(ROW_TITLES)}, or misc.KEY for "
            "an item of MISC."
        )
    return rows


def misc_cells(misc: str) -> dict[str, str]:
    items = (item.partition("=") for item in misc.split("|"))
    return {misc_row(key): value for key, _, value in items if value}


def misc_rows(treebank: Treebank) -> list[str]:
    return [misc_row(key) for key in treebank.misc_counts]


def reading_aids(gold: Treebank) -> tuple[str, ...]:
    """Those that most words have."""
    common = (misc_row(key) for key, count in gold.misc_counts.items() if 2 * count > len(gold))
    return tuple(name for name in common if name in READING_AIDS)
