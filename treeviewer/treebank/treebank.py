"""A treebank as columns: one row per word, and no Python object per word."""

import re
import zlib
from collections.abc import Mapping
from functools import reduce
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct, field

from treeviewer.base.columns import (
    VALUE,
    Ints,
    Mask,
    dictionary,
    distinct,
    gather,
    holds,
    per_value,
    ranges,
    take,
)
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.base.records import replace
from treeviewer.treebank.problems import Problem, ProblemGroup
from treeviewer.treebank.shape import NO_HEAD, ROOT, Forest

CONLLU_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
TEXT_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")
UNUSABLE = -1
"""In the `head` column: HEAD was `_`, out of range or not a number."""
_TRANSLATIONS = (
    r"text[_\[](en|eng|english)\W?\]?|(en|eng|english)(_text)?",
    r"translation\w*|text\[[a-z]{2,3}.?\]|text_[a-z]{2}",
)
"""The keys of comments that hold a translation: into English, and then into any language."""


def file_name(file: str) -> str:
    return PurePath(file).name.encode("utf-8", "replace").decode()


class Part(Struct, frozen=True):
    """What a joined treebank remembers of one of its files."""

    file: str
    format: str
    file_columns: tuple[str, ...]
    irregularity: Problem | None


class Treebank(Struct, frozen=True, eq=False, dict=True):
    """Words and sentences are counted from 0 through the whole file; `head` holds CoNLL-U's own numbers."""

    file: str
    format: str
    words: pl.DataFrame
    """TEXT_COLUMNS, head and line; with MWE marks also `mwe`; with roles `predicate` and `arguments`."""
    starts: Ints
    """The first word of each sentence, and at the end the number of words."""
    multiword_tokens: pl.DataFrame
    """first (word), size, form, feats, misc"""
    empty_nodes: pl.DataFrame
    """sentence, id and TEXT_COLUMNS"""
    comments: pl.DataFrame
    """sentence and text, the line as written"""
    problems: tuple[ProblemGroup, ...] = ()
    irregularity: Problem | None = None
    """Why the official scorer would refuse the file, if it would."""
    as_written: Mapping[str, pl.Series] = field(default_factory=dict)
    """The columns that tidying changed, as they were; `token` is the form of multiword tokens."""
    has_prediction: bool = False
    """Whether the file holds a predicted tree beside the gold one. `words` then has `phead` and `pdeprel`."""
    file_columns: tuple[str, ...] = ()
    """The names of the file's columns, where it has one word on each line."""
    sentence_files: pl.Series | None = None
    """Where the files are several, pooled or in a table of treebanks, the name of each sentence's file."""
    parts: Mapping[str, Part] = field(default_factory=dict)
    """Where files were joined, those by the same names. A system's go by the names of their gold files."""

    def __len__(self) -> int:
        return self.words.height

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    @lazy
    def results(self) -> Recent[Any]:
        """What the layers above have computed from it."""
        return Recent(4)

    @lazy
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @lazy
    def sentence(self) -> Ints:
        """Each word's sentence."""
        return np.repeat(np.arange(self.sentence_count, dtype=np.int32), self.lengths)

    @lazy
    def position(self) -> Ints:
        """Each word's ID."""
        return np.arange(1, len(self) + 1, dtype=np.int32) - self.starts[self.sentence]

    @lazy
    def misc_counts(self) -> dict[str, int]:
        """For each key of MISC, in alphabetical order, how many words have it."""
        values, places = distinct(self.words["misc"])
        keys = values.str.split("|").list.eval(pl.element().str.extract("^([^=]+)=."))
        counts = pl.DataFrame({"key": keys, "words": np.bincount(places, minlength=len(values))})
        return dict(counts.explode("key").drop_nulls().group_by("key").sum().sort("key").iter_rows())

    @lazy
    def parent(self) -> Ints:
        """Each word's head as a word of the file, or ROOT, or NO_HEAD."""
        head = self.words["head"].to_numpy()
        parent: Ints = (self.starts[self.sentence] + head - 1).astype(np.int32)
        parent[head == 0] = ROOT
        parent[head == UNUSABLE] = NO_HEAD
        return parent

    @lazy
    def has_trees(self) -> bool:
        """A file of MWEs or roles may have none."""
        return bool((self.parent != NO_HEAD).any())

    @lazy
    def has_labels(self) -> bool:
        return bool(holds(self.words["deprel"], ~VALUE.is_in(["_", ""])).any())

    @lazy
    def has_enhanced(self) -> bool:
        return bool(holds(self.words["deps"], VALUE.str.contains(r"^[\d.]+:")).any())

    @lazy
    def digest(self) -> str:
        """Eight characters that change with any word or its annotation, but not with comments or format."""
        parts = [self.starts.astype("<i4").tobytes(), self.parent.astype("<i4").tobytes()]
        for name in ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps"):
            # Codes differ from run to run, so each value is numbered by the last word that has it.
            values, slots = distinct(self.words[name])
            last_word = np.zeros(len(values), "<u4")
            last_word[slots] = np.arange(len(slots), dtype="<u4")
            parts.append(gather(values, last_word.argsort()).str.join("\t").item().encode())
            parts.append(last_word.take(slots).tobytes())
        return f"{reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0):08x}"

    @lazy
    def forest(self) -> Forest:
        return Forest(self.parent)

    @lazy
    def parsed(self) -> Mask:
        """The sentences that are a full tree: one root, no cycle and no unusable head."""
        result: Mask = (self.per_sentence(self.parent == ROOT) == 1) & self.sound
        return result

    @lazy
    def sound(self) -> Mask:
        """The sentences in which every word leads up to a root."""
        result: Mask = self.per_sentence(self.forest.depth < 0) == 0
        return result

    @lazy
    def relation(self) -> pl.Series:
        """Each label cut at its colon."""
        return per_value(self.words["deprel"], VALUE.str.replace(":.*", "").cast(dictionary("deprel")))

    @lazy
    def multiword_token(self) -> Ints:
        """The row in `multiword_tokens` that each word belongs to, or -1."""
        first, size = (self.multiword_tokens[name].to_numpy() for name in ("first", "size"))
        steps = np.zeros(len(self) + 1, np.int32)
        steps[first] += np.arange(1, len(first) + 1, dtype=np.int32)
        steps[first + size] -= np.arange(1, len(first) + 1, dtype=np.int32)
        return np.cumsum(steps[:-1], dtype=np.int32) - 1

    @lazy
    def has_multiword_token(self) -> Mask:
        """The sentences that have one."""
        sentences = self.sentence[self.multiword_tokens["first"].to_numpy()]
        return np.bincount(sentences, minlength=self.sentence_count) > 0

    @lazy
    def opens_token(self) -> Mask:
        opens: Mask = self.multiword_token < 0
        opens[self.multiword_tokens["first"].to_numpy()] = True
        return opens

    def token_column(self, name: str) -> pl.Series:
        """FORM or MISC of each surface token."""
        inside = self.multiword_token
        rows = np.where(inside < 0, np.arange(len(self), dtype=np.int32), inside + len(self))
        both = pl.concat([self.words[name], self.multiword_tokens[name]], rechunk=True)
        return both.gather(rows[self.opens_token])

    @property
    def files(self) -> pl.Series:
        """The name of each sentence's file."""
        if self.sentence_files is not None:
            return self.sentence_files
        return pl.repeat(file_name(self.file), self.sentence_count, eager=True)

    @lazy
    def file_spans(self) -> dict[str, range]:
        """The sentences of each file."""
        spans, start = {}, 0
        for length, name in self.files.rle().struct.unnest().iter_rows():
            spans[name] = range(start, start := start + length)
        return spans

    def words_of(self, name: str) -> slice:
        span = self.file_spans[name]
        return slice(int(self.starts[span.start]), int(self.starts[span.stop]))

    def file_of(self, word: int) -> str:
        """The file in which a word's line is."""
        return self.parts[self.files[int(self.sentence[word])]].file if self.parts else self.file

    def part(self, name: str) -> "Treebank":
        """One of the joined files, as a treebank of its own."""
        part, span, words = self.parts[name], self.file_spans[name], self.words_of(name)

        def rows_of(frame: pl.DataFrame, column: str, within: range | slice) -> slice:
            return slice(*frame[column].to_numpy().searchsorted([within.start, within.stop]).tolist())

        def own(frame: pl.DataFrame, column: str, within: range | slice) -> pl.DataFrame:
            return frame[rows_of(frame, column, within)].with_columns(pl.col(column) - within.start)

        tokens = rows_of(self.multiword_tokens, "first", words)
        return Treebank(
            part.file,
            part.format,
            self.words[words],
            self.starts[span.start : span.stop + 1] - np.int32(words.start),
            own(self.multiword_tokens, "first", words),
            own(self.empty_nodes, "sentence", span),
            own(self.comments, "sentence", span),
            (),
            part.irregularity,
            {key: cells[tokens if key == "token" else words] for key, cells in self.as_written.items()},
            self.has_prediction,
            part.file_columns,
            self.files[span.start : span.stop],
        )

    @lazy
    def sent_ids(self) -> pl.Series:
        """Each sentence's `sent_id`, where it has one."""
        return self.comment("sent_id")

    @lazy
    def texts(self) -> pl.Series:
        """Each sentence's `# text`, or else its tokens joined."""
        given = self.comment("text")
        if not given.null_count():
            return given
        lacking = given.is_null().to_numpy()[self.sentence[self.opens_token]]
        tokens = pl.DataFrame(
            {
                "sentence": self.sentence[self.opens_token],
                "form": self.token_column("form"),
                "joined": holds(self.token_column("misc"), VALUE.str.contains("SpaceAfter=No")),
            }
        ).filter(lacking)
        piece = pl.col("form").cast(pl.String) + pl.when("joined").then(pl.lit("")).otherwise(pl.lit(" "))
        joined = (
            tokens.with_columns(text=piece)
            .group_by("sentence", maintain_order=True)
            .agg(pl.col("text").str.join("").str.strip_chars_end())
        )
        return given.clone().scatter(joined["sentence"], joined["text"])

    def comment(self, key: str) -> pl.Series:
        """Each sentence's value for a `# key = value` comment, where it has one."""
        # UD 1 wrote `# sent_id 12`, without the sign.
        sign = r"(?:\s*=\s*|\s+)" if key == "sent_id" else r"\s*=\s*"
        prefix = rf"^#\s*{pl.escape_regex(key)}{sign}"
        found = self.comments.filter(pl.col("text").str.contains(prefix))
        values = found["text"].str.replace(prefix, "").str.strip_chars_end()
        rows = np.full(self.sentence_count, len(values))
        rows[found["sentence"].to_numpy()] = np.arange(len(values))
        return values.extend_constant(None, 1).gather(rows).replace("", None)

    def comments_of(self, sentence: int) -> dict[str, str]:
        """One sentence's `# key = value` comments that have a value."""
        start, stop = np.searchsorted(self.comments["sentence"].to_numpy(), [sentence, sentence + 1])
        lines = (line.partition("=") for line in self.comments["text"][int(start) : int(stop)])
        return {key.lstrip("#").strip(): value.strip() for key, _, value in lines if value.strip()}

    def translation(self, sentence: int) -> str:
        """The translation in a sentence's comments, or an empty text."""
        comments = self.comments_of(sentence)
        keys = (key for pattern in _TRANSLATIONS for key in comments if re.fullmatch(pattern, key, re.I))
        return next((comments[key] for key in keys), "")

    def per_sentence(self, words: Mask) -> Ints:
        """How many of the marked words each sentence has."""
        if words.dtype == bool and 8 * np.count_nonzero(words) < len(words):  # For few, this is faster.
            marked = self.sentence.take(np.flatnonzero(words))
            return np.bincount(marked, minlength=self.sentence_count).astype(np.int32)
        return np.diff(np.cumsum(words, dtype=np.int32).take(self.starts[1:] - 1), prepend=np.int32(0))

    def span(self, sentence: int) -> range:
        return range(int(self.starts[sentence]), int(self.starts[sentence + 1]))

    def forms(self, sentence: int) -> tuple[str, ...]:
        span = self.span(sentence)
        return tuple(self.words["form"].slice(span.start, len(span)).to_list())

    def line_of(self, sentence: int) -> int:
        return int(self.words["line"][int(self.starts[sentence])])

    def shares_line(self, sentence: int) -> bool:
        """Whether a neighbour starts on the same line, as in minified JSON."""
        others = (other for other in (sentence - 1, sentence + 1) if 0 <= other < self.sentence_count)
        places = [(self.file_of(self.starts[at]), self.line_of(at)) for at in (sentence, *others)]
        return places[0] in places[1:]

    def name_of(self, sentence: int) -> str:
        """What to call a sentence: its id, or else its number."""
        return str(self.sent_ids[int(sentence)] or sentence + 1)

    def word_at(self, file: str, line: int) -> int | None:
        """The word on a line of a file, or the first one after it. None where that is no file of this."""
        name = next((name for name, part in self.parts.items() if part.file == file), None)
        if name is None and (self.parts or file != self.file):
            return None
        words = slice(0, len(self)) if name is None else self.words_of(name)
        lines = self.words["line"].to_numpy()[words]
        return int(words.start) + min(int(np.searchsorted(lines, line)), len(lines) - 1)

    def share_words(self, other: "Treebank") -> None:
        """Take over the places of the words from a treebank with the same sentences, tokens and words."""
        names = ("lengths", "sentence", "position", "multiword_token", "opens_token")
        vars(self).update({name: getattr(other, name) for name in names})

    def share_text(self, other: "Treebank") -> None:
        """The same for another annotation of one file, with what was computed of its comments."""
        self.share_words(other)
        vars(self).update({name: vars(other)[name] for name in ("sent_ids", "texts") if name in vars(other)})

    def with_arcs(self, parent: Ints, deprel: pl.Series) -> "Treebank":
        head = take(self.position, parent, 0).astype(np.int16)
        head[parent == NO_HEAD] = UNUSABLE
        return replace(self, words=self.words.with_columns(head=head, deprel=deprel))

    def select(self, sentences: Ints) -> "Treebank":
        """Only these sentences, given in ascending order."""
        words = ranges(self.starts[sentences], self.lengths[sentences])
        renumbered = pl.lit(pl.Series(sentences)).search_sorted(pl.col("sentence")).cast(pl.Int32)
        chosen = pl.col("sentence").is_in(sentences.tolist())
        tokens = np.flatnonzero(np.isin(self.multiword_tokens["first"].to_numpy(), words))
        first = np.searchsorted(words, self.multiword_tokens["first"].to_numpy()[tokens])
        return replace(
            self,
            words=self.words[words],
            starts=np.append([0], np.cumsum(self.lengths[sentences])).astype(np.int32),
            multiword_tokens=self.multiword_tokens[tokens].with_columns(first=first),
            empty_nodes=self.empty_nodes.filter(chosen).with_columns(sentence=renumbered),
            comments=self.comments.filter(chosen).with_columns(sentence=renumbered),
            as_written={},
            sentence_files=None if self.sentence_files is None else self.sentence_files.gather(sentences),
        )

    @lazy
    def verbatim(self) -> "Treebank":
        """The treebank with its cells as written, which is how the official scorer compares them."""
        cells = dict(self.as_written)
        token = cells.pop("token", self.multiword_tokens["form"])
        tokens = self.multiword_tokens.with_columns(form=token)
        return replace(self, words=self.words.with_columns(**cells), multiword_tokens=tokens, as_written={})
