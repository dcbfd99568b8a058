"""Stanford typed dependencies: `nsubj(sold-3, baker-2)` on each line, and a blank line after a sentence."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from treeviewer.base.errors import quoted
from treeviewer.formats.interface import ReadRequest
from treeviewer.formats.records import Record
from treeviewer.treebank.problems import ProblemKind, ProblemLog

# The atomic group keeps a long line that is no arc from being tried at every comma.
_ARC = re.compile(r"([^\s(]+)\((?>(.+?)-([0-9]{1,9})('*), ?)(.+)-([0-9]{1,9})('*)\)")
_BASIC = (
    "Print the basic dependencies, with a blank line after each sentence. "
    "With CoreNLP, use -outputFormat conllu."
)


class _Word(Struct, frozen=True):
    line: int
    form: str
    head: str | None = None
    label: str | None = None


def read_records(request: ReadRequest) -> Iterator[Record]:
    log = request.log
    words: dict[int, _Word] = {}
    for first_line, block in request.content.blocks():
        for line, text in enumerate(block.decode().split("\n")[:-1], first_line):
            if arc := _ARC.fullmatch(text := text.strip()):
                _add(words, arc, line, log)
            elif text:
                log.repaired(
                    ProblemKind.STRAY_TEXT, line, f"Skipped {quoted(text)}, which is not a dependency."
                )
            elif words:
                yield _record(words, request)
                words = {}
    if words:
        yield _record(words, request)


def _add(words: dict[int, _Word], arc: re.Match[str], line: int, log: ProblemLog) -> None:
    label, governor, head, head_copy, form, number, copy = arc.groups()
    known = words.get(int(number))
    if head_copy or copy or (known and known.head):
        fault = "is a copy node or depends on one" if head_copy or copy else "has a second head"
        raise log.refusal(line, f"{quoted(form)} {fault}, as in enhanced or collapsed dependencies.", _BASIC)
    if label.startswith(("prep_", "prepc_")):
        cause = f"{quoted(label)} is a collapsed dependency, which leaves out the preposition."
        raise log.refusal(line, cause, _BASIC)
    words[int(number)] = _Word(line, form, head, label)
    if int(head):
        words.setdefault(int(head), _Word(line, governor))


def _record(words: dict[int, _Word], request: ReadRequest) -> Record:
    numbers = sorted(words)
    lines, forms, heads, labels = zip(*(astuple(words[number]) for number in numbers), strict=True)
    if request.is_gold and numbers[-1] > len(numbers):
        lacking = next(number for number in range(1, numbers[-1]) if number not in words)
        cause = f"Word {lacking} of this sentence is in no dependency."
        raise request.log.refusal(min(lines), cause, "Print the dependencies with their punctuation.")
    columns = {"id": list(map(str, numbers)), "form": forms, "head": heads, "deprel": labels}
    # Arcs come in any order, but finding the word at a line needs ascending line numbers.
    return Record(columns, line=lines if list(lines) == sorted(lines) else min(lines))
