"""Queries as text and as trees. Nothing in a query is ever run as code."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError, quoted, suggestion
from treeviewer.base.text import visible

MAX_LENGTH = 4000
MAX_DEPTH = 30
MAX_TERMS = 200
RELATIONS = {
    "child": "One of its dependents",
    "parent": "Its head",
    "sibling": "Another dependent of its head",
    "descendant": "A word anywhere under it",
    "between": "A word between it and its head",
}

_NAME = re.compile(r"""[^\s()=!<>~,"']+""")
_OPERATOR = re.compile(r"\s*(!=|<=|>=|==?|<|>|~)\s*")
_KEYWORD = re.compile(r"(or|and|not)(?=[\s(]|$)", re.IGNORECASE)
_HAS = re.compile(r"has\(\s*([^\s()]+)\s*\)")
_CALL = re.compile(rf"((?:gold|system)\.[\w.]+|{'|'.join(RELATIONS)})\(")
_SPACED_CALL = re.compile(rf"(?:gold|system)\.(?:{'|'.join(RELATIONS)})(?=[\s)=!<>~]|$)")
_COUNT = re.compile(r"[0-9]{1,9}(?=[\s()]|$)")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'(?=[\s,)]|$)""", re.DOTALL)
_BARE = re.compile(r"[^\s(),]+")
_PLAIN_VALUE = re.compile(r"[\w:+-]+")


class QueryError(TreeviewerError):
    """A fault in a query, with the characters at fault."""

    def __init__(self, message: str, start: int, end: int, text: str = "") -> None:
        super().__init__(message, start, end, text)
        self.message, self.start, self.end, self.text = message, start, end, text

    def __str__(self) -> str:
        first = max(self.start - 40, 0)
        pointer = " " * (self.start - first) + "^" * min(max(self.end - self.start, 1), 60)
        return f"In the query: {self.message}\n  {visible(self.text[first : first + 100])}\n  {pointer}"


class Piece(Struct, frozen=True):
    """A name or a value, with its position in the query's text."""

    text: str
    start: int = 0
    end: int = 0
    quoted: bool = False

    def __eq__(self, other: object) -> bool:
        """Where and how it was written does not matter."""
        return isinstance(other, Piece) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def fault(self, message: str) -> QueryError:
        return QueryError(message, self.start, self.end)


class Term(Struct, frozen=True):
    name: Piece
    operator: str
    """One of the operators, or `has`."""
    values: tuple[Piece, ...]


class Search(Struct, frozen=True):
    words: tuple[Piece, ...]


class Group(Struct, frozen=True):
    operator: str
    """`and`, `or` or `not`"""
    parts: "tuple[Node, ...]"


class Structural(Struct, frozen=True):
    """Holds where so many words in a relation to the word meet a query, as in `gold.child(rel=amod)>=2`."""

    name: Piece
    query: "Node"
    operator: str = ">="
    count: int = 1

    @property
    def side(self) -> str:
        """Empty inside another structural term, where it starts from that term's word."""
        return self.name.text.rpartition(".")[0]

    @property
    def relation(self) -> str:
        return self.name.text.rpartition(".")[2]


Node = Term | Search | Group | Structural


def parse(text: str) -> Node:
    """An empty query is a conjunction of nothing, which every row meets."""
    try:
        return _Parser(text).query()
    except QueryError as error:
        error.text = text
        raise


def terms(node: Node) -> Iterator[Term | Search | Structural]:
    """Also those inside structural terms."""
    if isinstance(node, Group):
        for part in node.parts:
            yield from terms(part)
    else:
        yield node
        if isinstance(node, Structural):
            yield from terms(node.query)


def field_names(query: str) -> list[str]:
    return [term.name.text for term in terms(parse(query)) if not isinstance(term, Search)]


def named_in(query: str) -> list[str]:
    """Whatever may be a field's name, on either side of an operator, and the structural terms' names."""
    found = (term for term in terms(parse(query)) if not isinstance(term, Search))
    return [
        piece.text
        for term in found
        for piece in (term.name, *(term.values if isinstance(term, Term) else ()))
        if piece is term.name or ("." in piece.text and not piece.quoted)
    ]


def quote(value: str) -> str:
    if _PLAIN_VALUE.fullmatch(value) and not _KEYWORD.fullmatch(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unparse(node: Node, *, nested: bool = False) -> str:
    def listed(pieces: Iterable[Piece]) -> str:
        return ",".join(quote(piece.text) if piece.quoted else piece.text for piece in pieces)

    if isinstance(node, Search):
        return listed(node.words)
    if isinstance(node, Term):
        return (
            f"has({node.name.text})"
            if node.operator == "has"
            else node.name.text + node.operator + listed(node.values)
        )
    if isinstance(node, Structural):
        count = "" if (node.operator, node.count) == (">=", 1) else f"{node.operator}{node.count}"
        return f"{node.name.text}({unparse(node.query)}){count}"
    if node.operator == "not":
        return "not " + unparse(node.parts[0], nested=True)
    text = (" or " if node.operator == "or" else " ").join(unparse(part, nested=True) for part in node.parts)
    return f"({text})" if nested else text


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.terms = text, 0, 0
        self.open_structural = 0

    def query(self) -> Node:
        if len(self.text) > MAX_LENGTH:
            raise QueryError(f"It is longer than {MAX_LENGTH:,} characters.", MAX_LENGTH, len(self.text))
        if not self.text.strip():
            return Group("and", ())
        if bad := re.search("[\ud800-\udfff]", self.text):
            raise QueryError("This character is not valid text.", *bad.span())
        node = self._alternatives(0)
        if self._next():
            raise self._fault("This bracket has no opening bracket.")
        return node

    def _fault(self, message: str) -> QueryError:
        return QueryError(message, self.at, self.at + 1)

    def _next(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def _keyword(self, word: str, *, take: bool = True) -> bool:
        self._next()
        found = _KEYWORD.match(self.text, self.at)
        if found is None or found[1].lower() != word:
            return False
        if take:
            self.at = found.end()
        return True

    def _alternatives(self, depth: int) -> Node:
        parts = [self._conjunction(depth)]
        while self._keyword("or"):
            parts.append(self._conjunction(depth))
        return parts[0] if len(parts) == 1 else Group("or", tuple(parts))

    def _conjunction(self, depth: int) -> Node:
        parts = [self._operand(depth)]
        while self._keyword("and") or (self._next() not in ("", ")") and not self._keyword("or", take=False)):
            parts.append(self._operand(depth))
        return parts[0] if len(parts) == 1 else Group("and", tuple(parts))

    def _operand(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._fault(f"It is nested more than {MAX_DEPTH} deep.")
        if self._keyword("not"):
            return Group("not", (self._operand(depth + 1),))
        if self._next() == "(":
            opening = self._fault("This bracket is never closed.")
            self.at += 1
            node = self._alternatives(depth + 1)
            if self._next() != ")":
                raise opening
            self.at += 1
            return node
        if self._next() in ("", ")") or _KEYWORD.match(self.text, self.at):
            raise self._fault(
                'A term is missing here. To search for the word or, and or not, quote it: "or".'
            )
        self.terms += 1
        if self.terms > MAX_TERMS:
            raise self._fault(f"It has more than {MAX_TERMS} terms.")
        if call := _CALL.match(self.text, self.at):
            return self._structural(Piece(call[1], *call.span(1)), depth)
        if call := _SPACED_CALL.match(self.text, self.at):
            raise QueryError(f"A bracket must follow directly, as in {call[0]}(upos=NOUN).", *call.span())
        return self._term()

    def _structural(self, name: Piece, depth: int) -> Node:
        side, _, relation = name.text.partition(".") if "." in name.text else ("", "", name.text)
        if relation not in RELATIONS:
            hint = suggestion(relation, RELATIONS) or f" There are {', '.join(RELATIONS)}."
            raise name.fault(f"{quoted(name.text)} takes no brackets.{hint}")
        if not side and not self.open_structural:
            raise name.fault(f"{relation}(…) needs a side: gold.{relation}(…) or system.{relation}(…).")
        self.at = name.end
        opening = self._fault("This bracket is never closed.")
        self.at += 1
        self.open_structural += 1
        query = Group("and", ()) if self._next() in ("", ")") else self._alternatives(depth + 1)
        self.open_structural -= 1
        if self._next() != ")":
            raise opening
        self.at += 1
        operator = _OPERATOR.match(self.text, self.at)
        if operator is None:
            return Structural(name, query)
        count = _COUNT.match(self.text, operator.end())
        if count is None or operator[1] == "~":
            message = f"This counts words. Compare it with a whole number, as in {name.text}(…)>=2."
            raise QueryError(message, *operator.span(1))
        self.at = count.end()
        return Structural(name, query, operator[1].replace("==", "="), int(count[0]))

    def _term(self) -> Node:
        if has := _HAS.match(self.text, self.at):
            self.at = has.end()
            return Term(Piece(has[1], *has.span(1)), "has", ())
        name = _NAME.match(self.text, self.at)
        operator = _OPERATOR.match(self.text, name.end() if name else self.at)
        if operator is None:
            return Search(self._values(regex=False))
        if name is None:
            raise self._fault(f"A field must come before {operator[1]}, as in gold.rel=obl.")
        self.at = operator.end()
        spaced = operator[0][-1].isspace() and not operator[0][0].isspace()
        following = _NAME.match(self.text, self.at)
        if spaced and following and _OPERATOR.match(self.text, following.end()):
            raise QueryError("A value is missing here.", *operator.span(1))
        return Term(
            Piece(name[0], *name.span()),
            operator[1].replace("==", "="),
            self._values(regex=operator[1] == "~"),
        )

    def _values(self, *, regex: bool) -> tuple[Piece, ...]:
        values = [self._value(regex)]
        while self.text.startswith(",", self.at):
            self.at += 1
            values.append(self._value(regex))
        return tuple(values)

    def _value(self, regex: bool) -> Piece:
        start = self.at
        if found := _QUOTED.match(self.text, start):
            self.at = found.end()
            return Piece(re.sub(r"""\\([\\"'])""", r"\1", found[1] or found[2] or ""), start, self.at, True)
        if self.text.startswith('"', start):
            raise self._fault("This quote is never closed.")
        bare = _BARE.match(self.text, start)
        self.at = self._pattern_end() if regex else bare.end() if bare else start
        if self.at == start:
            raise self._fault('A value is missing here. A comma or bracket needs quotes: ",".')
        if self.text[start] in "=<>~" and not regex:
            raise QueryError(
                "This is not an operator. A value that starts with this character needs quotes.",
                start,
                self.at,
            )
        return Piece(self.text[start : self.at], start, self.at)

    def _pattern_end(self) -> int:
        """Brackets and commas belong to an unquoted pattern as long as they are inside its own brackets."""
        end, depth = self.at, 0
        while end < len(self.text) and not self.text[end].isspace():
            character = self.text[end]
            if character in ",)" and depth == 0:
                break
            depth = max(depth + (character in "([{") - (character in ")]}"), 0)
            end += 2 if character == "\\" else 1
        return min(end, len(self.text))
