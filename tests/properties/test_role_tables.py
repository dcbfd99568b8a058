"""The tables of semantic roles against a plain recount, on random roles over the random trees."""

from collections import Counter
from types import SimpleNamespace

import pytest
from pytest import approx

import treeviewer
from tests.properties.cases import SEEDS
from tests.properties.recount import f1, kept_sentences, share
from tests.properties.treebanks import block, is_under, random_case, random_scoring

ROLES = ["ARG0", "ARG1", "ARGM-TMP", None, None]


def propositions(rng, parse, gold=None):
    """For each predicate, its sense and the role of each argument. A system mostly copies the gold's."""
    result = {}
    for words in parse.sentences:
        for word in rng.sample(words, 2) if gold is None else words:
            known = gold and gold.get(word.partner)
            if gold is None or rng.random() < (0.95 if known else 0.03):
                roles = {
                    other: known[1].get(other.partner) if known and rng.random() < 0.8 else rng.choice(ROLES)
                    for other in words
                    if other is not word
                }
                result[word] = rng.choice("112"), {other: role for other, role in roles.items() if role}
    return result


def text(parse, found):
    lines = []
    for words in parse.sentences:
        predicates = [word for word in words if word in found]
        for word, line in zip(words, block(words).splitlines(), strict=False):
            roles = ["V" if one is word else found[one][1].get(word, "_") for one in predicates]
            lines.append("\t".join([line, f"do.0{found[word][0]}" if word in found else "_", *roles]))
        lines.append("")
    return "\n".join(lines) + "\n"


def place(word):
    """A system's word is the gold's where the two are aligned."""
    return word.partner or word


def counted(found, kept):
    """The senses by predicate, and the roles by predicate and argument."""
    found = {word: value for word, value in found.items() if word.home in kept}
    return {place(word): sense for word, (sense, _) in found.items()}, {
        (place(word), place(other)): role
        for word, (_, roles) in found.items()
        for other, role in roles.items()
    }


@pytest.fixture(scope="module", params=SEEDS)
def case(request):
    rng, gold, systems = random_case(request.param)
    scoring, truth = random_scoring(rng), propositions(rng, gold)
    guesses = [propositions(rng, system, truth) for system in systems]
    result = treeviewer.compare(text(gold, truth), *map(text, systems, guesses), names=list("xyz"), **scoring)
    kept = set.intersection(*(kept_sentences(gold, system, scoring["sentences"]) for system in systems))
    gold_senses, gold_roles = counted(truth, kept)

    def of(system, guess):
        senses, roles = counted(guess, kept)
        lacking = {pair: role for pair, role in gold_roles.items() if pair[0].home in system.dropped}
        right = {pair for pair, role in roles.items() if gold_roles.get(pair) == role}
        return SimpleNamespace(
            parse=system, guess=guess, senses=senses, roles=roles, lacking=lacking, right=right
        )

    return SimpleNamespace(
        table=lambda name, **options: result.analysis(name, **options).to_dicts(),
        gold=gold,
        kept=kept,
        truth=truth,
        senses=gold_senses,
        roles=gold_roles,
        systems=dict(zip("xyz", map(of, systems, guesses), strict=True)),
    )


def role_counts(case, system):
    return len(system.right), len(case.roles), len(system.roles) + len(system.lacking)


@pytest.mark.slow
def test_scores(case):
    system = case.systems["x"]
    roles, found = role_counts(case, system), len(system.roles.keys() & case.roles.keys())
    both = system.senses.keys() & case.senses.keys()
    totals = (
        len(case.senses),
        len(system.senses) + sum(word.home in system.parse.dropped for word in case.senses),
    )
    senses = sum(system.senses[word] == case.senses[word] for word in both)
    spoiled = {pair[0] for pair in (system.roles | case.roles).keys() - system.right}
    with_predicates = roles[1] + totals[0], roles[2] + totals[1]
    assert {row["key"]: (row["correct"], row["gold"], row["system"]) for row in case.table("roles")} == {
        "Roles": roles,
        "Arguments": (found, *roles[1:]),
        "Roles with senses": (roles[0] + senses, *with_predicates),
        "Arguments with senses": (found + len(both), *with_predicates),
        "Senses": (senses, *totals),
        "Role accuracy": (roles[0], found, found),
        "Perfect propositions": (len(both - spoiled), *totals),
    }


@pytest.mark.slow
def test_errors_and_confusions(case):
    gold, system = case.roles, case.systems["x"].roles
    confused = Counter((role, system[pair]) for pair, role in gold.items() if system.get(pair, role) != role)
    counts = {
        "missed": len(gold.keys() - system.keys()),
        "spurious": len(system.keys() - gold.keys()),
        "label": confused.total(),
    }
    assert {row["key"]: (row["count"], row["share"]) for row in case.table("role-errors")} == {
        key: (count, approx(share(count, sum(counts.values())))) for key, count in counts.items()
    }
    assert {(row["gold"], row["system"]): row["count"] for row in case.table("role-confusions")} == confused


def test_by_role(case):
    system = case.systems["x"]
    gold, predicted = Counter(case.roles.values()), Counter((system.roles | system.lacking).values())
    hits = Counter(case.roles[pair] for pair in system.right)
    keys = ("gold", "system", "recall", "precision")
    assert {row["key"]: [row[key] for key in keys] for row in case.table("role-factors", by="role")} == {
        role: approx(
            [gold[role], predicted[role], share(hits[role], gold[role]), share(hits[role], predicted[role])]
        )
        for role in gold + predicted
    }


def test_pairs(case):
    for pair in case.table("role-pairs"):
        a, b = (f1(*role_counts(case, case.systems[pair[side]])) for side in "ab")
        assert pair["difference"] == approx(None if None in (a, b) else b - a)


def span(parse, predicate, argument):
    """The argument's yield, less the branch that holds the predicate."""
    words = [word for word in parse.words if is_under(word, argument)]
    branch = [word for word in words if word.head is argument and is_under(predicate, word)]
    return {place(word) for word in words if not any(is_under(word, other) for other in branch)}


def test_boundaries(case):
    system, counts = case.systems["x"], Counter()
    for predicate, (_, roles) in system.guess.items():
        _, arguments = case.truth.get(predicate.partner, (None, ()))
        spans = [span(case.gold, predicate.partner, argument) for argument in arguments]
        for argument in roles if predicate.home in case.kept else ():
            own = span(system.parse, predicate, argument)
            classes = {
                "exact": own in spans,
                "inside": any(own < other for other in spans),
                "containing": any(own > other for other in spans),
                "partial": any(own & other for other in spans),
                "no-overlap": True,
            }
            counts[next(name for name, fits in classes.items() if fits)] += 1
    assert {row["key"]: row["count"] for row in case.table("role-boundaries") if row["count"]} == counts
