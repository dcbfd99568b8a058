"""The formats that have a name, as lists of columns."""

from msgspec import Struct


class ColumnFormat(Struct, frozen=True):
    name: str
    title: str
    columns: tuple[str, ...]
    """Our names for the columns; empty for one that is not read."""
    open_ended: bool = False
    """Whether more columns follow. They are read as one, `rest`."""
    header: str | None = None
    """The line that named the columns, if one did."""
    header_line: int = 0
    """Its number. No word stands above it."""
    has_tabs: bool = False
    """Whether most rows have tabs between their cells."""
    prefers_prediction: bool = False
    """Whether a system's tree is in `phead` and `pdeprel`, whatever `head` holds."""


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
        _format("conll08", "CoNLL-2008", "id - - upos - form lemma pupos head deprel", open_ended=True),
        _format("malt-tab", "Malt-TAB", "form xpos head deprel"),
        _format("corenlp", "CoreNLP", "id form lemma xpos - head deprel"),
        _format("up", "Universal PropBank (English layout)", _TEN, open_ended=True),
        _format("up-other", "Universal PropBank", _EIGHT, open_ended=True),
    )
}


def table_of(columns: tuple[str, ...]) -> ColumnFormat:
    """The format of a file whose columns were named, or told by their content."""
    if columns == COLUMN_FORMATS["conllu"].columns:
        return COLUMN_FORMATS["conllu"]
    return ColumnFormat("cupt" if "mwe" in columns else "conllu-plus", "the table", columns)
