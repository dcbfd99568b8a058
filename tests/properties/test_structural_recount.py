"""Random structural queries against a plain recursive recount, also on trees that are none."""

import operator

import pytest

from tests.properties.treebanks import LABELS, TAGS, random_case
from tests.support import workspace
from treeviewer.query.syntax import parse, unparse

OPERATORS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


def damaged(rng, parse):
    """Its text, after some words got any head at all or an unusable one."""
    lost = set()
    for sentence in parse.sentences:
        for word in sentence:
            if rng.random() < 0.15:
                word.head = rng.choice([other for other in sentence if other is not word] or [None])
            elif rng.random() < 0.05:
                word.head = None
                lost.add(word)
    words, lines = iter(parse.words), []
    for line in parse.text().split("\n"):
        cells = line.split("\t")
        if line and next(words) in lost:
            cells[6] = "_"
        lines.append("\t".join(cells))
    return "\n".join(lines), lost


class Recount:
    def __init__(self, rng, gold, system, lost):
        self.rng, self.lost = rng, lost
        self.sentence = {word: words for one in (gold, system) for words in one.sentences for word in words}

    def under(self, word, top, seen=()):
        return word.head is top or (
            word.head is not None and word not in seen and self.under(word.head, top, (*seen, word))
        )

    def relatives(self, relation, word):
        sentence = self.sentence[word]
        ends = sorted(sentence.index(end) for end in (word, word.head or word))
        test = {
            "child": lambda other: other.head is word,
            "parent": lambda other: word.head is other,
            "sibling": lambda other: other.head is word.head and not {word, other} & self.lost,
            "descendant": lambda other: self.under(other, word),
            "between": lambda other: ends[0] < sentence.index(other) < ends[1],
        }[relation]
        return [other for other in sentence if other is not word and test(other)]

    def structural(self, depth, side):
        """A query's text, and a function of the words by side, with the other word under ""."""
        rng = self.rng
        relation = rng.choice(["child", "parent", "sibling", "descendant", "between"])
        text, inner = self.query(depth - 1)
        sign, count = rng.choice([(">=", 1), (rng.choice(list(OPERATORS)), rng.randrange(3))])

        def holds(words):
            if words[side] is None:
                return False
            others = self.relatives(relation, words[side])
            return OPERATORS[sign](sum(inner(words | {"": other}) for other in others), count)

        return f"{side and side + '.'}{relation}({text}){sign}{count}", holds

    def query(self, depth):
        rng = self.rng
        side, tag, label = rng.choice(["gold", "system"]), rng.choice(TAGS), rng.choice(LABELS)
        kind = rng.randrange(9 if depth else 4)
        if kind == 0:
            return f"upos={tag}", lambda w: w[""].upos == tag
        if kind == 1:
            return f"rel!={label}", lambda w: label not in (w[""].deprel, w[""].deprel.split(":")[0])
        if kind == 2:
            return f"upos!={side}.upos", lambda w: bool(w[side]) and w[""].upos != w[side].upos
        if kind == 3:
            return f"{side}.upos={tag}", lambda w: bool(w[side]) and w[side].upos == tag
        if kind < 6:
            return self.structural(depth, rng.choice(["", "", "", side]))
        (first, one), (second, two) = self.query(depth - 1), self.query(depth - 1)
        if kind == 6:
            return f"not ({first})", lambda w: not one(w)
        if kind == 7:
            return f"({first} or {second})", lambda w: one(w) or two(w)
        return f"{first} {second}", lambda w: one(w) and two(w)


@pytest.mark.parametrize("seed", range(20))
def test_structural_queries_agree_with_a_recount(seed):
    rng, gold, (system, *_) = random_case(seed)
    text, lost = damaged(rng, system) if seed % 2 else (system.text(), set())
    table = workspace(gold.text(), text).evaluation()
    partners = {word.partner: word for word in system.words}
    rows = [{"gold": word, "system": partners.get(word)} for word in gold.words]
    rows += [{"gold": None, "system": word} for word in system.words if not word.partner]
    headless = {word for word in gold.words if word.headless}
    recount = Recount(rng, gold, system, lost | headless)
    for _ in range(25):
        query, holds = recount.structural(4, rng.choice(["gold", "system"]))
        expected = [holds(row) and row["gold"] not in headless for row in rows]
        assert table.select(query).rows.tolist() == expected, query
        assert table.select(unparse(parse(query))).rows.tolist() == expected, query
