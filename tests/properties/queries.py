"""Random queries, each as its text and as a plain test of a row of the recount."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Query:
    text: str
    holds: Callable
    of_system: bool = False
    """Whether it depends on what a system predicted."""

    @property
    def measure(self):
        """Whole sentences have an F1, the system's words a precision, and other selections a recall."""
        owners = set(re.findall(r"(?<![\w=])(?:gold|system|error|verdict)", self.text))
        return "recall" if owners - {"system"} else "precision" if owners else "f1"


EVERYTHING = Query("", lambda row: True)
TERMS = [
    Query("gold.upos=NOUN", lambda row: row.gold_value("upos") == "NOUN"),
    Query("gold.upos!=PUNCT", lambda row: row.gold_value("upos") not in ("PUNCT", None)),
    Query("gold.rel=det,amod,case", lambda row: row.gold_value("rel") in ("det", "amod", "case")),
    Query("gold.feats.Number=Sing", lambda row: row.gold_value("feats.Number") == "Sing"),
    Query("gold.feats.PronType=Rel", lambda row: row.gold_value("feats.PronType") in ("Rel", "Int,Rel")),
    Query("gold.feats.PronType!=Int", lambda row: row.gold_value("feats.PronType") == "Rel"),
    Query("not gold.feats.Aspect=Perf", lambda row: True),
    Query("has(gold.misc.Gloss) or gold.lemma=a", lambda row: row.gold_value("lemma") == "a"),
    Query("has(gold.feats.Case)", lambda row: row.gold_value("feats.Case") is not None),
    Query("gold.head.upos=VERB", lambda row: row.gold_value("head.upos") == "VERB"),
    Query("gold.form~^[a-c]", lambda row: (row.gold_value("form") or "z")[0] in "abc"),
    Query("sentence.number>3", lambda row: row.sentence >= 3),
    Query("verdict=gold", lambda row: row.verdict == "gold", True),
    Query("system.upos=VERB", lambda row: row.value("system", "upos") == "VERB", True),
    Query("error=head", lambda row: row.error == "head", True),
    Query("error=label", lambda row: row.error == "label", True),
]


def negated(query):
    return Query(f"not ({query.text})", lambda row: not query.holds(row), query.of_system)


def both(a, b):
    return Query(
        f"({a.text}) ({b.text})", lambda row: a.holds(row) and b.holds(row), a.of_system or b.of_system
    )


def either(a, b):
    return Query(
        f"{a.text} or {b.text}", lambda row: a.holds(row) or b.holds(row), a.of_system or b.of_system
    )


def random_query(rng, depth=2, terms=TERMS):
    make = rng.choice([None, None, negated, both, either, either]) if depth else None
    if make is None:
        return rng.choice(terms)
    return make(*(random_query(rng, depth - 1, terms) for _ in range(1 if make is negated else 2)))


def equal_queries(rng):
    """Two texts that mean the same."""
    a, b, c = (random_query(rng, 1) for _ in range(3))
    return rng.choice(
        [
            (negated(negated(a)).text, a.text),
            (negated(both(a, b)).text, either(negated(a), negated(b)).text),
            (negated(either(a, b)).text, both(negated(b), negated(a)).text),
            (both(a, either(b, c)).text, either(both(a, b), both(c, a)).text),
            (either(a, both(a, b)).text, a.text),
            (f"{a.text} or verdict=nobody", a.text),
            ("gold.upos!=NOUN", "has(gold.upos) not gold.upos=NOUN"),
            ("gold.rel=det,case", "gold.rel=case or gold.rel=det"),
        ]
    )
