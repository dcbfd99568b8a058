"""The spans of words and tokens in a file's running text."""

import re

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, per_value, respelled
from treeviewer.base.lazy import lazy
from treeviewer.treebank.treebank import Treebank

_ESCAPES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_ESCAPES |= {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": "''", "\\/": "/", "\\*": "*"}
# Every quote becomes one or two apostrophes, so that it does not matter where a tokeniser cut.
_ESCAPES |= dict.fromkeys("`‘’", "'") | dict.fromkeys('"“”„«»', "''") | {"…": "..."}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def without_spaces(forms: pl.Series) -> pl.Series:
    """Forms as the official scorer compares them."""
    return respelled(forms, VALUE.str.replace_all(r"\p{Zs}", ""), r"\p{Zs}")


def loosely(forms: pl.Series) -> pl.Series:
    """Forms with case, spaces and escapes set aside."""

    def loose(form: str) -> str:
        return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], "".join(form.casefold().split())) or form

    return respelled(forms, VALUE.map_elements(loose, pl.String), r"[^a-z0-9.,]")


class Spans(Struct, frozen=True):
    """Words in the order of the text. Each word of a multiword token has the whole token's span."""

    start: Ints
    end: Ints
    multiword: Mask
    form: pl.Series

    def __getitem__(self, words: Ints) -> "Spans":
        return Spans(self.start[words], self.end[words], self.multiword[words], self.form.gather(words))


class RunningText:
    """A treebank's tokens joined without spaces, straight across sentence ends."""

    def __init__(self, treebank: Treebank, tokens: pl.Series, forms: pl.Series) -> None:
        self.treebank = treebank
        self.tokens = tokens
        self._forms = forms

    @classmethod
    def exact(cls, treebank: Treebank) -> "RunningText":
        return cls(treebank, without_spaces(treebank.token_column("form")), treebank.words["form"])

    @lazy
    def text(self) -> bytes:
        step = 500_000  # Strings take four times the room of codes, so not all at once.
        pieces = (
            self.tokens.slice(at, step).cast(pl.String).str.join("")
            for at in range(0, len(self.tokens), step)
        )
        return b"".join(piece.cast(pl.Binary).item() for piece in pieces)

    @lazy
    def spans(self) -> Spans:
        sizes = per_value(self.tokens, VALUE.str.len_bytes().cast(pl.Int32)).to_numpy()
        ends = np.cumsum(sizes, dtype=np.int32)
        token = np.cumsum(self.treebank.opens_token, dtype=np.int32) - 1
        return Spans((ends - sizes)[token], ends[token], self.treebank.multiword_token >= 0, self._forms)

    @lazy
    def bounds(self) -> Ints:
        """Where each sentence starts, and at the end where the text ends."""
        return np.append(self.spans.start[self.treebank.starts[:-1]], self.spans.end[-1])

    def same_as(self, other: "RunningText") -> bool:
        return self.tokens.equals(other.tokens) or self.text == other.text
