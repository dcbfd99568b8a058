"""Which wrong word follows from which other, and the type of decision where it follows from none.

The rules run in order, and each passes over the words that an earlier one has explained. They see all wrong
gold words, scored or not, so that leaving out punctuation regroups nothing.
"""

from enum import IntEnum

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, codes, distinct, gather, holds, take
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.scoring.mwes import joins
from treeviewer.scoring.options import DEFAULT_MWE_RELATIONS
from treeviewer.treebank.shape import NO_HEAD, Forest

_FUNCTION_WORDS = "aux auxpass case cc clf cop det mark".split()
# A dependent that goes along to a head of another class changes its label so, by the rules of UD.
_BY_CLASS_OF_HEAD = (["nmod", "obl"], ["acl", "advcl"], ["amod", "advmod"])
_CLAUSES = ["advcl", "ccomp", "csubj", "xcomp"]
_LONGEST_CLIMB = 20
_PLAIN = VALUE.str.to_lowercase().str.replace("[:+].*", "")


class Type(IntEnum):
    SWAP = 0
    ATTACHMENT = 1
    LABEL = 2
    EXPRESSION = 3
    TOKENISATION = 4
    SPLIT = 5
    UNPARSED = 6
    PUNCTUATION = 7


class Following(Struct, frozen=True):
    """Each array is by gold word."""

    origin: Ints
    """The word at the end of its chain; -1 for a right word."""
    type: Ints
    deposed: Ints
    """For a word that the system put above others that it belongs under, the lowest of those; else -1."""


def find_following(comparison: Comparison) -> Following:
    rules = _Rules(comparison)
    for rule in (
        rules.unparsed,
        rules.tokenisation,
        rules.splits,
        rules.swaps,
        rules.expressions,
        rules.moved_along,
        rules.relabelled_along,
    ):
        rule()
    rules.lead(rules.open & rules.is_punctuation, Type.PUNCTUATION)
    rules.lead(rules.open & ~rules.wrong_head, Type.LABEL)
    rules.lead(rules.open, Type.ATTACHMENT)
    return rules.result()


class _Rules:
    """Arrays are by wrong word, unless they say otherwise. Heads are rows."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.gold = comparison, comparison.gold.trees
        self.rows = rows = np.flatnonzero(~comparison.right[: len(self.gold)]).astype(np.int32)
        self._place = np.full(len(comparison), -1, np.int32)
        self._place[rows] = np.arange(len(rows))
        self.sentence: Ints = comparison.sentence[rows]
        self.gold_head: Ints = comparison.gold_head[rows]
        self.system_head: Ints = comparison.system_head[rows]
        self.wrong_head: Mask = ~comparison.right_head[rows]
        self.open = np.ones(len(rows), bool)
        """Those that no rule has explained yet."""
        self._follows, self._deposed = np.full((2, len(rows)), -1, np.int32)
        self._type = np.full(len(rows), Type.ATTACHMENT, np.int8)
        self._labels = {side.name: self._relations(side) for side in (comparison.gold, comparison.system)}
        tagged = holds(self.gold.words["upos"].gather(rows), VALUE == "PUNCT")
        self.is_punctuation: Mask = tagged | self.labelled(comparison.gold, ["punct", "p"])

    def _relations(self, side: Side) -> tuple[list[str], Ints]:
        """The distinct plain relations of a side, and each wrong word's place among them."""
        labels, slots = distinct(gather(side.trees.words["deprel"], side.word[self.rows]))
        return labels.to_frame("value").select(_PLAIN).to_series().to_list(), slots.astype(np.intp)

    def labelled(self, side: Side, relations: list[str]) -> Mask:
        labels, slots = self._labels[side.name]
        result: Mask = np.array([label in relations for label in labels], bool).take(slots)
        return result

    def both_labelled(self, relations: list[str]) -> Mask:
        return self.labelled(self.comparison.gold, relations) & self.labelled(
            self.comparison.system, relations
        )

    def place(self, rows: Ints) -> Ints:
        """Each row's place among the wrong words, or -1."""
        return take(self._place, rows, -1)

    def lead(self, words: Mask, kind: Type) -> None:
        self._type[words] = kind
        self.open = self.open & ~words

    def follow(self, words: Mask, leaders: Ints) -> None:
        """Those of the words that are still open follow their leader, if it is another in their sentence."""
        chosen = np.flatnonzero(words & self.open & (leaders >= 0))
        leaders = leaders[chosen]
        fits = (self.sentence[leaders] == self.sentence[chosen]) & (leaders != chosen)
        self._follows[chosen[fits]] = leaders[fits]
        self.open[chosen[fits]] = False

    def best_of(self, words: Mask, keys: tuple[Ints, ...], rank: Ints | None = None) -> Ints:
        """For each of the words, the one of lowest rank, or else the first, among those with its keys."""
        chosen = np.flatnonzero(words)
        columns = [key[chosen] for key in (self.sentence, *keys)]
        order = np.lexsort((*([] if rank is None else [rank[chosen]]), *columns[::-1]))
        opens = np.any([np.diff(column[order], prepend=-9) != 0 for column in columns], axis=0)
        best = np.full(len(words), -1, np.int32)
        best[chosen[order]] = chosen[order][opens][np.cumsum(opens) - 1]
        return best

    def group(self, words: Mask, kind: Type, *keys: Ints, rank: Ints | None = None) -> None:
        """One mistake of the open words that share a sentence and these keys."""
        words = words & self.open
        self.follow(words, self.best_of(words, keys, rank))
        self.lead(words, kind)

    def unparsed(self) -> None:
        comparison, rows = self.comparison, self.rows
        self.group(comparison.missing[rows], Type.UNPARSED)
        self.group(comparison.aligned[rows] & (self.system_head == NO_HEAD), Type.UNPARSED)

    def tokenisation(self) -> None:
        aligned = self.comparison.aligned
        if aligned.all():
            return
        self.group(~aligned[self.rows], Type.TOKENISATION, np.cumsum(aligned, dtype=np.int32)[self.rows])
        self.follow(~take(aligned, self.gold_head, True), self.place(self.gold_head))

    def splits(self) -> None:
        comparison = self.comparison
        pieces = comparison.system.rows(comparison.system.trees.sentence, -1)
        piece = pieces[self.rows]
        head_piece = np.where(self.gold_head >= 0, take(pieces, self.gold_head, -1), piece)
        cut = self.open & self.wrong_head & (head_piece != piece)
        elsewhere = take(comparison.sentence, self.system_head, -1)
        joined = self.open & self.wrong_head & (self.system_head >= 0) & (elsewhere != self.sentence)
        if cut.any() or joined.any():
            rank = self.gold.forest.depth[self.rows] + 20_000 * self.is_punctuation
            self.group(joined, Type.SPLIT, rank=rank)
            # A false break is known by the system's sentence after it.
            self.group(cut, Type.SPLIT, piece + (head_piece > piece), rank=rank)

    def _promoted(self) -> Ints:
        """The row of the highest of each word's own descendants that the system put straight above it."""
        promoted = np.full(len(self.rows), -1, np.int32)
        words = np.flatnonzero(self.open & self.wrong_head)
        above = self.system_head[words]
        for _ in range(_LONGEST_CLIMB):
            inside = (above >= 0) & (above < len(self.gold)) & (above != self.rows[words])
            words, above = words[inside], above[inside]
            below = self.gold.forest.dominates(self.rows[words], above)
            words, above = words[below], above[below]
            promoted[words] = above
            above = self.comparison.system_head[above]
        return promoted

    def swaps(self) -> None:
        comparison, promoted = self.comparison, self._promoted()
        leader = self.place(promoted)
        deposed = np.flatnonzero(leader >= 0)
        deposed = deposed[np.argsort(self.gold.forest.depth[self.rows[deposed]], kind="stable")]
        self._deposed[leader[deposed]] = self.rows[deposed]
        self.follow(leader >= 0, leader)

        head = self.place(self.gold_head)
        new_head = take(promoted, head, -1)
        went_along = (new_head >= 0) & (
            (self.system_head == new_head) | (self.system_head == take(self.system_head, head, -1))
        )
        same_label = comparison.right_label[self.rows] | self.is_punctuation
        for labels in _BY_CLASS_OF_HEAD:
            same_label |= self.both_labelled(labels)
        self.follow(went_along & same_label, head)
        self.lead(self.open & (self._deposed >= 0), Type.SWAP)

    def _tops(self, side: Side) -> Ints:
        """By row: the top word of the expression that its side's relations join it into, as a row."""
        trees, scoring = side.trees, self.comparison.scoring
        joined = joins(trees, scoring.mwe_relations or DEFAULT_MWE_RELATIONS, scoring)
        tops = np.arange(len(trees), dtype=np.int32)
        inner = np.flatnonzero(joined)
        for _ in range(_LONGEST_CLIMB):
            tops[inner] = trees.parent[tops[inner]]
            inner = inner[joined[tops[inner]]]
        return side.rows(tops if side.name == "gold" else self.comparison.system_row[tops], -1)

    def expressions(self) -> None:
        gold_tops, system_tops = (self._tops(side) for side in (self.comparison.gold, self.comparison.system))
        gold_top, system_top = gold_tops[self.rows], system_tops[self.rows]
        in_gold, in_system = gold_top != self.rows, system_top != self.rows
        # Where the head of an expression was swapped, its other members are part of that.
        top = self.place(gold_top)
        successor = take(self.rows, take(self._follows, top, -1), -1)
        self.follow(in_gold & (take(gold_tops, successor, -1) == gold_top), top)
        top = self.place(system_top)
        self.follow(in_system & (take(system_tops, take(self._deposed, top, -1), -1) == system_top), top)

        self.group(in_gold & (system_top != take(system_tops, gold_top, -1)), Type.EXPRESSION, gold_top)
        self.group(in_system & (gold_top != take(gold_tops, system_top, -1)), Type.EXPRESSION, system_top)
        # It was seen as one, but built or labelled otherwise.
        self.group(in_gold & in_system & ~self.wrong_head, Type.LABEL, gold_top)
        self.group(in_gold & in_system, Type.ATTACHMENT, gold_top)

    def moved_along(self) -> None:
        comparison = self.comparison
        right_label = comparison.right_label[self.rows] | self.both_labelled(["case", "mark"])
        minor = self.is_punctuation | (self.labelled(comparison.gold, _FUNCTION_WORDS) & right_label)
        heads = self.gold_head, self.system_head
        rank = minor.astype(np.int8) + self.is_punctuation
        first = self.best_of(self.wrong_head, heads, rank)
        self.follow(minor & (take(rank, first, 2) == 0), first)
        for own, other in (heads, heads[::-1]):
            # That head has a wrong head itself, or a label under which such words go one level up or down.
            head = self.place(own)
            involved = take(self.wrong_head, head, False) | (take(self.gold_head, head, NO_HEAD) == other)
            self.follow(minor & self.wrong_head & involved & take(~minor, head, False), head)
        self.follow(self.labelled(comparison.gold, ["orphan"]), self.place(self.gold_head))
        self.follow(minor, first)
        # All the conjuncts of a coordination that was given another first conjunct.
        conjuncts = self.open & self.wrong_head & self.labelled(comparison.gold, ["conj"])
        labels = comparison.system.rows(codes(comparison.system.label), 0)[self.rows]
        self.follow(conjuncts, self.best_of(conjuncts, (*heads, labels)))

    def relabelled_along(self) -> None:
        gold, system = self.comparison.gold, self.comparison.system
        relabelled = ~self.comparison.right_label[self.rows]
        head = self.place(self.gold_head)
        function_words = self.labelled(gold, _FUNCTION_WORDS) & relabelled
        self.follow(function_words & take(relabelled & ~function_words, head, False), head)
        # A subject that is raised out of a clause, or lowered into it, when the clause gets another label.
        subjects = (self.labelled(gold, ["nsubj"]) | self.labelled(system, ["nsubj"])) & self.wrong_head
        clauses = self.both_labelled(_CLAUSES) & relabelled
        for own, other in ((self.gold_head, self.system_head), (self.system_head, self.gold_head)):
            clause = self.place(own)
            above = take(self.gold_head, clause, NO_HEAD) == other
            self.follow(subjects & take(clauses, clause, False) & above, clause)
        # "It" is an expletive in just that tree in which the clause beside it is the subject.
        expletives = self.both_labelled(["expl", "nsubj"]) & ~self.wrong_head
        clauses = (self.labelled(gold, ["csubj"]) | self.labelled(system, ["csubj"])) & relabelled
        best = self.best_of(expletives | clauses, (self.gold_head,), expletives.astype(np.int8))
        self.follow(expletives & take(clauses, best, False), best)

    def result(self) -> Following:
        origin, kind, deposed = np.full((3, len(self.gold)), -1, np.int32)
        origin[self.rows] = self.rows[Forest(self._follows).topmost]
        kind[self.rows], deposed[self.rows] = self._type, self._deposed
        return Following(origin, kind.astype(np.int8), deposed)
