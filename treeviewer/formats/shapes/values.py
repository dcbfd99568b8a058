"""From the values that programs hold to the text of CoNLL-U's cells."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from treeviewer.base.errors import quoted
from treeviewer.formats.shapes.errors import ShapeError

Cells = list[str | None]
_TEXT = {str, type(None)}
_WHOLE = {int, type(None)}
_PLAIN = (str, int, list, dict)


def plain(value: Any) -> Any:
    """An array, tensor or series as a list, and one of their scalars as Python's."""
    if type(value) in _PLAIN:
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "to_list") and not hasattr(value, "columns"):
        return value.to_list()
    return list(value) if isinstance(value, tuple | range) else value


def cells_of(name: str, values: Sequence[Any]) -> Cells:
    types = set(map(type, values))
    if types <= _TEXT:
        return list(values)
    if types <= _WHOLE and name != "deprel":
        return [None if value is None else str(value) for value in values]
    if name == "id":
        return _ids(values)
    return [_cell(name, value) for value in values]


def _cell(name: str, value: Any) -> str | None:
    value = plain(value)
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and value != value:
        return None
    if isinstance(value, int | float) and name == "deprel":
        raise ShapeError(f"A label is the number {value}.", "Give the labels by their names, such as nsubj.")
    if isinstance(value, float) and name in ("id", "head") and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float) and not (name == "head" and isinstance(value, bool | float)):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping) and name in ("feats", "misc"):
        return "|".join(str(key) if item is None else f"{key}={item}" for key, item in value.items())
    if isinstance(value, list) and name == "deps" and all(_is_pair(item) for item in value):
        return "|".join(f"{_ids([head])[0]}:{label}" for label, head in value)
    wanted = "one whole number" if name == "head" else "one text"
    raise ShapeError(f"A word's {name} is {quoted(repr(value), 40)}.", f"Give {wanted} for each word.")


def _is_pair(item: object) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2


def _ids(values: Sequence[Any]) -> Cells:
    """conllu has (1, "-", 2). Stanza's (1, 2) is a range where word 1 follows, and else an empty node."""
    ids: Cells = []
    for value, following in pairwise([*values, None]):
        if type(value) is int:
            ids.append(str(value))
        elif not isinstance(value := plain(value), list):
            ids.append(_cell("id", value))
        elif len(value) == 2:
            is_range = plain(following) in (value[0], value[:1]) and value[1] not in (1, value[0])
            ids.append(f"{value[0]}{'-' if is_range else '.'}{value[1]}")
        else:
            ids.append("".join(map(str, value)))
    return ids


def with_spacing(cells: Mapping[str, Cells], values: Mapping[str, Sequence[Any]]) -> Cells | None:
    """MISC with SpaceAfter=No, from what follows each token or else from the tokens' offsets."""
    misc = cells.get("misc")
    if "space" in values:
        joined = [row for row, after in enumerate(values["space"]) if plain(after) in ("", False)]
    elif "span" in values or ("start" in values and "end" in values):
        spans = values.get("span") or list(zip(values["start"], values["end"], strict=True))
        rows = _token_rows(cells["id"]) if "id" in cells else range(len(spans))
        known = [spans[row] if _is_pair(spans[row]) else (None, None) for row in rows]
        pairs = zip(rows, known, known[1:], strict=False)
        joined = [row for row, (_, end), (start, _) in pairs if isinstance(end, int) and end == start]
    else:
        return misc
    misc = misc or [None] * len(cells["form"])
    for row in joined:
        if (cell := misc[row]) in (None, "", "_"):
            misc[row] = "SpaceAfter=No"
        elif "SpaceAfter=" not in str(cell):
            misc[row] = f"{cell}|SpaceAfter=No"
    return misc


def _token_rows(ids: Cells) -> list[int]:
    rows, covered = [], -1
    for row, text in enumerate(ids):
        first, dash, last = (text or "").partition("-")
        if dash and last.isdecimal() and len(last) < 9:
            rows.append(row)
            covered = int(last)
        elif first.isdecimal() and len(first) < 9 and int(first) > covered:
            rows.append(row)
    return rows
