"""Every statement of every explanation holds in the two trees.

The explanations are parsed as text, and the trees are read without the program. Only its alignment is used.
"""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tests.support import blocks, workspace
from tests.sweep.running import Run
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.tables.listings import errors_json
from treeviewer.workspace.explanations import explain_tags, explain_word

ROOT = -1
QUOTE = r"(?:“.+?”|\[.+?\])"
NAME = rf"{QUOTE}(?: \(word \d+\)| in another sentence)?"
LABEL = r"[^\s“]+?"


class Word(NamedTuple):
    sentence: int
    id: int
    form: str
    head: int | None
    label: str
    upos: str
    token: tuple[int, str] | None
    """Of the first word of a multiword token: how many words it has, and its form."""


def read_words(path):
    words = []
    for sentence, block in enumerate(blocks(path)):
        start = len(words)
        ranges = re.findall(r"(?m)^(\d+)-(\d+)\t([^\t]*)", block)
        tokens = {first: (int(last) - int(first) + 1, form) for first, last, form in ranges}
        for cells in (line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)):
            head = None if cells[6] == "_" else start + int(cells[6]) - 1 if int(cells[6]) else ROOT
            words.append(
                Word(sentence, int(cells[0]), cells[1], head, cells[7], cells[3], tokens.get(cells[0]))
            )
    return words


def _plain(text):
    return re.sub(r"\s", "", unicodedata.normalize("NFC", text))


def _reads(quote, text):
    """Whether the quotation is this text. An ellipsis stands for anything."""
    return bool(re.fullmatch(".*".join(map(re.escape, _plain(quote[1:-1]).split("…"))), _plain(text)))


def _is_under(tree, word, head):
    for _ in range(500):
        if word in (head, ROOT, None):
            break
        word = tree[word].head
    return word == head


class Trees:
    """The methods in `STATEMENTS` each judge one kind of statement about the gold word `self.at`."""

    def __init__(self, gold, system, partner):
        self.gold, self.system, self.partner = read_words(gold), read_words(system), partner
        self.mistake_words = defaultdict(list)
        """By leading word."""
        self.gold_of = {word: at for at, word in enumerate(partner) if word >= 0}

    def false_statement(self, at, text):
        """The text from the first statement that is false or not understood."""
        self.at, self.word, self.own = at, self.gold[at], self.partner[at]
        self.parsed = self.system[self.own] if self.own >= 0 else None
        self.sentence = range(at - self.word.id + 1, len(self.gold))
        stop = next((n for n in self.sentence if self.gold[n].sentence != self.word.sentence), len(self.gold))
        self.sentence = range(self.sentence.start, stop)
        return self._rest(text)

    def _rest(self, text):
        # A quoted word may hold anything, so each full stop is tried as the end of the statement.
        for end in re.finditer(r"\.(?: |$)", text):
            for pattern, holds in STATEMENTS.items():
                if (found := pattern.fullmatch(text[: end.start()])) and holds(self, *found.groups()):
                    return self._rest(text[end.end() :])
        return text

    def names(self, name, at):
        """Whether this names that gold word."""
        quote, number, beyond = re.fullmatch(
            r"(.+?)(?: \(word (\d+)\)|( in another sentence))?", name
        ).groups()
        return (
            at not in (ROOT, None)
            and _reads(quote, self.gold[at].form)
            and number in (None, str(self.gold[at].id))
            and bool(beyond) == (at not in self.sentence)
        )

    def names_own(self, name, at):
        """Whether this names that word of the system."""
        if at in self.gold_of:
            return self.names(name, self.gold_of[at])
        return at not in (ROOT, None) and _reads(
            name.removesuffix(" in another sentence"), self.system[at].form
        )

    def spells(self, quote, words):
        """Whether the quotation is some of these words with the word itself, and an ellipsis for each gap.

        A multiword token that is quoted whole must stand as the text has it.
        """

        def goes_on(rest, last, has_word, run):
            """`run` counts the words just before that were given one by one."""
            if not rest:
                return has_word
            for at in (at for at in words if last is None or at > last):
                follows = last is not None and at == last + 1
                for size, form in filter(None, [self.gold[at].token, (1, self.gold[at].form)]):
                    own = range(at, at + size)
                    apart = 0 if size > 1 else run + 1 if follows else 1
                    form = _plain(form if len(form) <= 40 else f"{form[:20]}…{form[-10:]}")
                    form = form if last is None or follows else f"…{form}"
                    if (
                        rest.startswith(form)
                        and set(own) <= set(words)
                        and not (size > 1 and is_split(own))
                        and not any(ends_token(at, count) for count in range(2, apart + 1))
                        and goes_on(rest[len(form) :], own[-1], has_word or self.at in own, apart)
                    ):
                        return True
            return False

        def ends_token(at, count):
            token = self.gold[at + 1 - count].token
            return token and token[0] == count

        def is_split(own):
            """Spaces count for nothing above, so a token that is the sum of its words needs this check."""
            forms = " ".join(self.gold[at].form for at in own)
            return forms in quote and self.gold[own[0]].token[1] not in quote

        return goes_on(_plain(quote[1:-1]), None, False, 0)

    def is_subject(self, quote):
        """The word, or a phrase that is under it in both trees."""
        return self.names(quote, self.at) or self.spells(
            quote,
            [
                at
                for at in self.sentence
                if _is_under(self.gold, at, self.at) and _is_under(self.system, self.partner[at], self.own)
            ],
        )

    def attached(self, subject, head, label):
        return (
            self.is_subject(subject)
            and self.names_own(head, self.parsed.head)
            and (label or "_") == self.parsed.label
        )

    def made_root(self, subject, article, label):
        others = [self.partner[at] for at in self.sentence if at != self.at and self.partner[at] >= 0]
        return (
            self.is_subject(subject)
            and self.parsed.head == ROOT
            and self.parsed.label in ([label] if label else ["root", "_"])
            and (article == "a" or all(self.system[at].head != ROOT for at in others))
        )

    def headless(self, subject):
        return self.is_subject(subject) and self.parsed.head is None

    def has_right_head(self):
        return (
            self.gold_of.get(self.parsed.head, ROOT if self.parsed.head == ROOT else None) == self.word.head
        )

    def relabelled(self, subject, head, label):
        return (
            self.is_subject(subject)
            and self.has_right_head()
            and (self.names(head, self.word.head) if head else self.word.head == ROOT)
            and label == self.parsed.label != self.word.label
        )

    def made_head(self, word, dependent, label):
        deposed = self.system[self.partner[self.word.head]]
        return (
            self.names(word, self.at)
            and self.names(dependent, self.word.head)
            and (deposed.head, deposed.label) == (self.own, label or "_")
        )

    def gold_arc(self, word, label, head, is_cut):
        return (
            (not word or self.names(word, self.at))
            and (label or "_") == self.word.label
            and self.names(head, self.word.head)
            and not (is_cut and self.partner[self.word.head] >= 0)
        )

    def gold_root(self, word, label):
        labels = [label] if label else ["root", "_"]
        return (
            (not word or self.names(word, self.at)) and self.word.head == ROOT and self.word.label in labels
        )

    def gold_label(self, label):
        return label == self.word.label

    def sentence_cut(self, word, head):
        other = self.partner[self.word.head]
        return (
            self.names(word, self.at)
            and self.names(head, self.word.head)
            and other >= 0
            and self.system[other].sentence != self.parsed.sentence
        )

    def break_missed(self):
        """The system's sentence has text from before or after the gold's."""
        own = [
            at
            for at in range(max(self.own - 2000, 0), min(self.own + 2000, len(self.system)))
            if self.system[at].sentence == self.parsed.sentence
        ]
        if any(self.gold_of.get(at, self.at) not in self.sentence for at in own):
            return True
        text = _plain("".join(self.gold[at].form for at in self.sentence))
        return _plain("".join(self.system[at].form for at in own)) not in text

    def expression(self, words, verb):
        relations = [word.label.partition(":")[0] for word in (self.word, self.parsed)]
        in_gold = verb == "not seen as"
        tree, word, relation = (
            (self.gold, self.word, relations[0]) if in_gold else (self.system, self.parsed, relations[1])
        )
        places = {at: at if in_gold else self.partner[at] for at in self.sentence}
        members = [
            at
            for at, n in places.items()
            if n == word.head
            or (n >= 0 and (tree[n].head, tree[n].label.partition(":")[0]) == (word.head, relation))
        ]
        return relations[0] != relations[1] and self.spells(words, members)

    def _unaligned(self):
        """The stretch of unaligned words around the word, in the gold and in the system."""
        start = next((at for at in range(self.at, -1, -1) if self.partner[at] >= 0), -1)
        stop = next((at for at in range(self.at, len(self.gold)) if self.partner[at] >= 0), None)
        own = self.system[self.partner[start] + 1 if start >= 0 else 0 : stop and self.partner[stop]]
        stop = self.sentence.stop if stop is None else min(stop, self.sentence.stop)
        gold = self.gold[max(start + 1, self.sentence.start) : stop]
        at_edge = start < self.sentence.start or stop == self.sentence.stop
        return [word.form for word in gold], [word.form for word in own], at_edge

    def cut(self, system_count, system, gold_count, gold):
        """At a sentence's edge, some of the system's words may be those of the neighbour."""
        forms, own, at_edge = self._unaligned()
        ends = range(len(own) + 1)
        runs = (own[start:stop] for start in ends for stop in ends[start:]) if at_edge else [own]
        return (
            self.own < 0
            and _reads(gold, "|".join(forms))
            and gold_count in (None, f"{len(forms):,}")
            and any(
                _reads(system, "|".join(run)) and system_count == f"{len(run):,}" if system else not run
                for run in runs
            )
        )

    def lacking(self, word):
        return self.own < 0 and self.names(word, self.at)

    def _tags(self):
        """Both tags of the word, its two heads, and the words of its mistake."""
        words = [self.at, self.word.head, self.gold_of.get(self.parsed.head), *self.mistake_words[self.at]]
        aligned = (at for at in words if at not in (ROOT, None) and self.partner[at] >= 0)
        return {at: (self.gold[at].upos, self.system[self.partner[at]].upos) for at in aligned}

    def mistagged(self, word, *tags):
        return any(self.names(word, at) and tags == found for at, found in self._tags().items())

    def tagged_correctly(self, *words):
        """It must not hide a wrong tag in the same mistake."""
        tags = self._tags()
        return all(gold == system for gold, system in tags.values()) and all(
            any(self.names(word, at) for at in tags) for word in filter(None, words)
        )


STATEMENTS = {
    re.compile(pattern): holds
    for pattern, holds in {
        rf"({NAME}) was attached to ({NAME})(?: as ({LABEL}))?": Trees.attached,
        rf"({NAME}) was made (the|a) root(?: as ({LABEL}))?": Trees.made_root,
        rf"({NAME}) was given no usable head": Trees.headless,
        rf"({NAME}) is correctly (?:attached to ({NAME})|the root), but as ({LABEL})": Trees.relabelled,
        rf"({NAME}) was made the head of ({NAME})(?: \(({LABEL})\))?": Trees.made_head,
        rf"In the gold (?:it|({NAME})) is (?:a dependent|({LABEL})) of ({NAME})"
        "(, which the system tokenised differently)?": Trees.gold_arc,
        rf"In the gold (?:it|({NAME})) is the root(?: as ({LABEL}))?": Trees.gold_root,
        rf"In the gold it is ({LABEL})": Trees.gold_label,
        rf"The sentence was cut between ({NAME}) and ({NAME})": Trees.sentence_cut,
        "A sentence break was missed": Trees.break_missed,
        rf"({QUOTE}) was (not seen as|taken for) one expression": Trees.expression,
        rf"The system has (?:no word of its own for|([\d,]+) words?, ({QUOTE}), where the gold has ([\d,]+):)"
        rf" ({QUOTE})": Trees.cut,
        rf"The text at ({NAME}) is missing from the system's file": Trees.lacking,
        rf"({NAME}) is tagged (\S+) → (\S+)": Trees.mistagged,
        rf"correct UPOS: ({NAME})(?:, ({NAME}))?(?:, ({NAME}))?": Trees.tagged_correctly,
    }.items()
}


def explanations(gold, system, *, of_tags=False):
    """The trees; and each wrong word with what is said of it, which for a leading word is its mistake."""
    evaluation = workspace(gold, system).evaluation()
    rows = np.flatnonzero(evaluation.comparison.wrong)
    said = [
        (row, explain_word(evaluation, row) if word["knockon"] else word["mistake"]["explanation"])
        for row, word in zip(rows.tolist(), errors_json(evaluation, rows), strict=True)
    ]
    trees = Trees(gold, system, evaluation.comparison.alignment.partner.tolist())
    if of_tags:
        mistakes = mistakes_of(evaluation.comparison)
        for row in rows.tolist():
            trees.mistake_words[int(mistakes.leader[mistakes.number[row]])].append(row)
        remarks = ((row, explain_tags(evaluation, at)) for at, row in enumerate(mistakes.leader.tolist()))
        said += [(row, f"{remark}.") for row, remark in remarks if remark]
    return trees, said


def false_statements(gold, system):
    trees, said = explanations(gold, system, of_tags=True)
    for row, text in said:
        if rest := trees.false_statement(row, text) if text else "nothing is said":
            yield f"sentence {trees.word.sentence + 1}, word {trees.word.id}: {text} FALSE: {rest}"


def explanation_runs(treebank):
    return [Run(system, _check, treebank, (system,)) for system in treebank.systems]


def _check(treebank, _, system):
    return false_statements(treebank.gold, treebank.systems[system])
