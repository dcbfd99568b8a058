"""The values of a JSON or JSON Lines file, one at a time and each with its line.

ijson is not used: it gives no line for a value or an error, and refuses the NaN that Python writes.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from treeviewer.formats.content import Content
from treeviewer.formats.shapes.walking import is_token
from treeviewer.formats.source import MAX_BYTES
from treeviewer.treebank.problems import ProblemLog

_BLANK = re.compile(r"\s*")
_FIRST_OBJECT = re.compile(r"\[\s*(?=\{)")
_LOOK_AHEAD = 1 << 16
_REMEDY = "Check that the file was written in full, and by json.dump rather than print."


class JsonText:
    """Only the block at hand is kept, or as many as one value spans."""

    def __init__(self, content: Content, log: ProblemLog) -> None:
        self._blocks = (block.decode() for _, block in content.blocks(max_line=MAX_BYTES))
        self._log = log
        self._decode = json.JSONDecoder().raw_decode
        self._text, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[tuple[int, Any]]:
        """An outermost array comes item by item, unless it is the tokens of a sentence."""
        while mark := self._peek():
            if mark == "[" and not self._opens_tokens():
                yield from self._items()
            else:
                yield self._line, self._value()

    def _opens_tokens(self) -> bool:
        if len(self._text) - self._at < _LOOK_AHEAD:
            self._read_more()
        if not (start := _FIRST_OBJECT.match(self._text, self._at)):
            return False
        try:
            return is_token(self._decode(self._text, start.end())[0])
        except (ValueError, RecursionError):
            return False

    def _items(self) -> Iterator[tuple[int, Any]]:
        self._at += 1
        mark = "]" if self._peek() == "]" else ","
        self._at += mark == "]"
        while mark == ",":
            self._peek()
            yield self._line, self._value()
            mark = self._peek()
            self._at += 1
        if mark != "]":
            cause = (
                "A comma or a closing bracket is missing in the JSON." if mark else "The JSON is cut short."
            )
            raise self._log.refusal(self._line - (not mark), cause, _REMEDY)

    def _peek(self) -> str:
        """The next character that is not blank; none at the end."""
        while True:
            if (mark := self._text[self._at : self._at + 1]) and not mark.isspace():
                return mark
            self._advance(_BLANK.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at == len(self._text) and not self._read_more():
                return ""

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # Blocks end with a line, so they never cut a string or a number.
                at_end = error.pos >= len(self._text)
                if at_end and self._read_more():
                    continue
                line = self._line + self._text.count("\n", self._at, min(error.pos, len(self._text) - 1))
                fault = "cut short" if at_end else f"not valid at column {error.colno:,}"
                raise self._log.refusal(line, f"The JSON is {fault}.", _REMEDY) from error
            except (ValueError, RecursionError) as error:
                cause = "The JSON is nested too deeply, or has a number that is too long."
                raise self._log.refusal(self._line, cause, "Check that it holds trees.") from error
            self._advance(end)
            return value

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Several times what is at hand, so that a long value is not decoded many times."""
        parts = [self._text[self._at :]]
        wanted = 4 * len(parts[0])
        for block in self._blocks:
            parts.append(block)
            if (wanted := wanted - len(block)) < 0:
                break
        if len(parts) > 1:
            self._text, self._at = "".join(filter(None, parts)), 0
        return len(parts) > 1
