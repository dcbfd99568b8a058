"""Finding the sentences in nested lists and mappings, whether they come from JSON or from Python."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any

from treeviewer.base.errors import counted, quoted
from treeviewer.formats.records import Record
from treeviewer.formats.shapes import spacy_documents
from treeviewer.formats.shapes.errors import NoTrees, ShapeError, unknown_shape
from treeviewer.formats.shapes.keys import choose_keys, column_of, unknown_head_keys, without_namesakes
from treeviewer.formats.shapes.parallel_lists import Columns, records_of
from treeviewer.formats.shapes.values import plain
from treeviewer.formats.shapes.wrapped_conllu import conllu_keys, wrapped_records

_CORENLP_ARCS = ("basicDependencies", "basic-dependencies")
_NESTING = {"sentences", "paragraphs", "tokens", "words"}


def is_token(value: object) -> bool:
    """Whether it is a mapping with one form, and with no list of words or heads."""
    if not isinstance(value, Mapping) or not _NESTING.isdisjoint(value):
        return False
    keys = _form_and_head_keys(tuple(value))
    return bool(keys) and not any(isinstance(plain(value[key]), list) for key in keys)


@lru_cache(maxsize=1024)
def _form_and_head_keys(keys: tuple[Any, ...]) -> list[Any]:
    """Empty where there is no form."""
    forms = [key for key in keys if column_of(key) == "form"]
    return forms and forms + [key for key in keys if column_of(key) == "head"]


class Walker:
    def __init__(self, is_gold: bool | None) -> None:
        """`is_gold` chooses between two trees; with None they are refused."""
        self._is_gold = is_gold
        self.head_taken: str | None = None
        """The key of the heads, if there was such a choice."""
        self._conllu_key: Any = None

    def records(self, value: Any, comments: Sequence[str] = ()) -> Iterator[Record]:
        value = plain(value)
        if isinstance(value, Mapping):
            yield from self._mapping(value)
        elif not isinstance(value, list):
            raise unknown_shape(f"The value {quoted(repr(value), 40)}")
        elif value and is_token(value[0]):
            yield from self._tokens(value, comments)
        else:
            for part in value:
                yield from self.records(part)

    def _mapping(self, value: Mapping[Any, Any]) -> Iterator[Record]:
        tokens = plain(value.get("tokens", value.get("words")))
        first = tokens[0] if isinstance(tokens, list) and tokens else None
        if "nodes" in value and ("edges" in value or "tops" in value):
            raise NoTrees("This is a semantic graph, not a tree.", "Give a file with one head for each word.")
        if isinstance(value.get("paragraphs"), list):
            yield from _as_written_by("spaCy", spacy_documents.from_training_json(value))
        elif isinstance(first, Mapping) and "start" in first and not is_token(first):
            yield from _as_written_by("spaCy", spacy_documents.from_json(value))
        elif arcs := next((key for key in _CORENLP_ARCS if key in value), None):
            yield from _as_written_by("CoreNLP", _corenlp(value, value[arcs]))
        elif isinstance(first, Mapping):
            yield from self._tokens(tokens, _comments(value))
        elif isinstance(sentences := plain(value.get("sentences")), list):
            # Stanza keeps each sentence's comments in a list beside them.
            comments = value.get("comments")
            if not isinstance(comments, list) or len(comments) != len(sentences):
                comments = [()] * len(sentences)
            for sentence, lines in zip(sentences, comments, strict=True):
                yield from self.records(sentence, _comment_lines(lines))
        else:
            yield from self._parallel_lists(value)

    def _columns(self, keys: Iterable[Any]) -> Mapping[str, Any]:
        chosen = choose_keys(tuple(keys), self._is_gold)
        if chosen.two_trees:
            self.head_taken = str(chosen.of["head"])
        return chosen.of

    def _refuse_second_tree(
        self, chosen: Mapping[str, Any], columns: Columns, others: Mapping[Any, Any]
    ) -> None:
        """The parse may be under a name that is not known, and the known heads a copy of the gold's."""
        if self._is_gold or self.head_taken or "head" not in columns:
            return
        for key, values in others.items():
            if _is_other_tree(values, columns["head"]):
                cause = f"There are two trees, in {quoted(str(chosen['head']))} and {quoted(str(key))}."
                raise ShapeError(
                    cause,
                    "Leave out one tree, or name the keys of the parser's tree pred_head and pred_deprel.",
                )

    def _tokens(self, tokens: Sequence[Any], comments: Sequence[str]) -> Iterator[Record]:
        keys = _keys(tokens)
        if "expanded" in keys:  # Trankit keeps the words of a multiword token inside it.
            tokens = [row for token in tokens for row in (token, *_listed(token.get("expanded")))]
            keys = _keys(tokens)
        chosen = self._columns(keys)
        if "form" not in chosen:
            raise unknown_shape(f"A token with the keys {_named(keys)}")
        columns = {name: [token.get(key) for token in tokens] for name, key in chosen.items()}
        self._refuse_second_tree(
            chosen,
            columns,
            {key: [token.get(key) for token in tokens] for key in unknown_head_keys(tuple(keys))},
        )
        yield from records_of(without_namesakes(columns, chosen), comments)

    def _only_conllu_key(self, keys: list[Any]) -> Any:
        """A second key, also in another sentence, may hold the gold beside the parse."""
        self._conllu_key = self._conllu_key or keys[0]
        if other := next((key for key in keys if key != self._conllu_key), None):
            cause = f"There are two trees, in {quoted(str(self._conllu_key))} and {quoted(str(other))}."
            raise ShapeError(cause, "Leave out one of them.")
        return self._conllu_key

    def _parallel_lists(self, value: Mapping[Any, Any]) -> Iterator[Record]:
        items = {key: plain(item) for key, item in value.items()}
        lists = {key: item for key, item in items.items() if isinstance(item, list) and column_of(key)}
        # In a batch or a frame with a row for each sentence, the forms are lists themselves.
        forms = [item for key, item in lists.items() if column_of(key) == "form" and item]
        if nested := [item for item in forms if isinstance(plain(item[0]), list)]:
            for key, item in lists.items():
                if len(item) != len(nested[0]):
                    sizes = f"{counted(len(nested[0]), 'sentence')}, but {quoted(str(key))} has {len(item):,}"
                    raise ShapeError(f"The batch has {sizes}.", "Give one list for each sentence.")
            for row in zip(*lists.values(), strict=True):
                yield from self._mapping(dict(zip(lists, row, strict=True)))
            return
        lists = _with_pairs_split(lists)
        chosen = self._columns(lists)
        if "head" not in chosen and (keys := conllu_keys(value)):
            yield from wrapped_records(value[self._only_conllu_key(keys)])
            return
        if "form" not in chosen:
            if "head" in chosen and any(column_of(key) == "form" for key in value):
                raise ShapeError(
                    "The words are not a list.", "Give the words as a list, with one word for each head."
                )
            raise unknown_shape(f"A mapping with the keys {_named(value)}")
        columns = {name: lists[key] for name, key in chosen.items()}
        self._refuse_second_tree(
            chosen, columns, {key: items[key] for key in unknown_head_keys(tuple(items))}
        )
        # These may be of the whole sentence, as are a span's offsets.
        for name in ("span", "start", "end", "sentence"):
            if len(columns.get(name, ())) != len(columns["form"]):
                columns.pop(name, None)
        yield from records_of(without_namesakes(columns, chosen), _comments(items))


def with_tokens_joined(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Tokens that come one by one are gathered into a list, which has the first one's line."""
    for are_tokens, run in groupby(values, lambda entry: is_token(entry[1])):
        if are_tokens:
            lines, tokens = zip(*run, strict=True)
            yield lines[0], list(tokens)
        else:
            yield from run


def _with_pairs_split(lists: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    """HanLP has a pair of head and label for each word, under `dep`."""
    pairs = [plain(pair) for pair in lists.get("dep", ())]
    are_pairs = all(isinstance(pair, list) and list(map(type, pair)) == [int, str] for pair in pairs)
    if not pairs or not are_pairs or any(column_of(key) == "head" for key in lists):
        return lists
    return lists | {"head": [head for head, _ in pairs], "dep": [label for _, label in pairs]}


def _is_other_tree(values: object, heads: Sequence[Any]) -> bool:
    if not isinstance(values, list) or len(values) != len(heads):
        return False
    numbers, known = ([plain(value) for value in side if value is not None] for side in (values, heads))
    are_heads = all(type(number) is int and 0 <= number <= len(heads) for number in numbers)
    return are_heads and 0 in numbers and list(map(str, numbers)) != list(map(str, known))


def _keys(tokens: Sequence[Any]) -> dict[Any, None]:
    if odd := [token for token in tokens if type(token) is not dict and not isinstance(token, Mapping)]:
        raise ShapeError(f"Among the tokens is {quoted(repr(odd[0]), 40)}.", "Give a mapping for each token.")
    return dict.fromkeys(chain.from_iterable(tokens))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _named(keys: Iterable[Any]) -> str:
    return quoted(", ".join(map(str, keys)))


def _comment_lines(lines: object) -> list[str]:
    return [line for line in _listed(lines) if isinstance(line, str) and line.startswith("#")]


def _comments(sentence: Mapping[Any, Any]) -> list[str]:
    metadata = sentence.get("metadata")
    known = {**metadata, **sentence} if isinstance(metadata, Mapping) else sentence
    # A number under `id` is only a count, as Trankit's is.
    names = [known.get("sent_id"), known.get("sentence_id"), isinstance(known.get("id"), str) and known["id"]]
    name = next((name for name in names if type(name) in (str, int)), None)
    text = next((known[key] for key in ("text", "sentence") if isinstance(known.get(key), str)), None)
    return [f"# {key} = {value}" for key, value in (("sent_id", name), ("text", text)) if value is not None]


def _as_written_by(tool: str, records: Iterator[Record]) -> Iterator[Record]:
    try:
        yield from records
    except (KeyError, TypeError, AttributeError) as error:
        fault = f"the key {error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise ShapeError(
            f"It looks like {tool}'s JSON, but {fault}.", f"Give it as {tool} wrote it."
        ) from error


def _corenlp(sentence: Mapping[str, Any], listed: Sequence[Mapping[str, Any]]) -> Iterator[Record]:
    arcs = {str(arc["dependent"]): arc for arc in listed}
    if len(arcs) < len(listed):
        raise ShapeError("A word has two heads, as in a graph.", "Give the basic dependencies.")
    rows = []
    for token in sentence["tokens"]:
        arc = arcs.get(str(token["index"]), {})
        # `word` has -LRB- for a bracket.
        form = token.get("originalText") or token["word"]
        rows.append({**token, "form": form, "head": arc.get("governor"), "deprel": arc.get("dep")})
    yield from Walker(None).records(rows, _comments(sentence))
