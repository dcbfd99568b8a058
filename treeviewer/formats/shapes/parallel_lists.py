"""From lists under their keys to records. Token dictionaries, parallel lists and frames all come here."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from treeviewer.base.errors import counted, quoted
from treeviewer.formats.conll.ids import MAX_WORDS, TOO_LONG
from treeviewer.formats.records import Record
from treeviewer.formats.shapes.errors import NoTrees, ShapeError
from treeviewer.formats.shapes.values import Cells, cells_of, with_spacing
from treeviewer.treebank.treebank import CONLLU_FIELDS

Columns = Mapping[str, Sequence[Any]]
_GROUPING = ("document", "paragraph", "sentence")


def records_of(columns: Columns, comments: Sequence[str]) -> Iterator[Record]:
    """One sentence, or several where a column names them or the IDs start again."""
    if "head" not in columns:
        raise NoTrees("The words have no heads.", "Run a parser, and give its heads under the key head.")
    size = len(columns["form"])
    for name, values in columns.items():
        if len(values) != size:
            cause = f"It has {counted(size, 'word')}, but {counted(len(values), 'value')} for {name}."
            raise ShapeError(cause, "Give one for each word, with no padding and none for the root.")
    if "id" in columns:
        columns = {**columns, "id": cells_of("id", columns["id"])}
    starts = _starts(columns)
    if len(starts) == 1 and "sentence" not in columns:
        yield _record(columns, comments)
        return
    for start, stop in pairwise([*starts, size]):
        part = {name: values[start:stop] for name, values in columns.items()}
        yield _record(part, comments if len(starts) == 1 and comments else _naming(part))


def _naming(columns: Columns) -> list[str]:
    """The sent_id comment. A sentence's number, or its name within a document, is no unique id."""
    name = columns["sentence"][0] if columns.get("sentence") and "document" not in columns else None
    return [f"# sent_id = {name}"] if isinstance(name, str) and len(name.split()) == 1 else []


def _starts(columns: Columns) -> list[int]:
    starts = {0}
    if "sentence" in columns:
        names = list(zip(*(cells_of(n, columns[n]) for n in _GROUPING if n in columns), strict=True))
        # A sheet may name a sentence only in its first row.
        named = [row for row, name in enumerate(names) if name[-1]]
        starts |= {row for above, row in pairwise(named) if names[row] != names[above]}
    if "id" in columns:
        ids = columns["id"]
        first = "0" if ids[:1] == ["0"] else "1"
        if ids.count(first) > 1:
            for row in (row for row, text in enumerate(ids) if text == first):
                while row and str(ids[row - 1]).startswith((f"{first}-", "0.")):
                    row -= 1
                starts.add(row)
    return sorted(starts)


def _record(columns: Columns, comments: Sequence[str]) -> Record:
    cells = {name: cells_of(name, columns[name]) for name in CONLLU_FIELDS if name in columns}
    forms = cells["form"]
    if len(forms) > MAX_WORDS and sum(map(_is_word, cells.get("id") or ["1"] * len(forms))) > MAX_WORDS:
        raise ShapeError(TOO_LONG, "Split it.")
    if None in forms:
        remedy = (
            "Give every word a form. Without keep_default_na=False, pandas reads the word null as missing."
        )
        raise ShapeError(f"Word {forms.index(None) + 1} has no form.", remedy)
    if "id" in cells and forms:
        _check_first(cells["id"])
    _check_heads(cells["head"])
    if "ROOT" in cells.get("deprel", ()):  # As spaCy and CoreNLP write it, also when trained on UD.
        cells["deprel"] = ["root" if label == "ROOT" else label for label in cells["deprel"]]
    if misc := with_spacing(cells, columns):
        cells["misc"] = misc
    return Record(cells, comments)


def _is_word(text: str | None) -> bool:
    return bool(text and text.isdecimal())


def _check_first(ids: Cells) -> None:
    if (first := next(filter(_is_word, ids), ids[0])) not in ("0", "1"):
        remedy = "Count the words and heads of each sentence from 1, with 0 for the root."
        raise ShapeError(f"The first word has the ID {quoted(first or '')}.", remedy)


def _check_heads(heads: Cells) -> None:
    if not any(map(_is_word, heads)) and (odd := [h for h in heads if h and h not in ("_", "-1")]):
        cause = f"The heads are not word numbers; one is {quoted(odd[0])}."
        raise ShapeError(cause, "Count them from 1, with 0 for the root.")
