"""Every table against the recount, on random treebanks under random scorings and selections."""

import dataclasses
from collections import Counter
from itertools import permutations
from statistics import mean

import pytest
from msgspec.structs import replace
from pytest import approx

import treeviewer
from tests.properties.cases import SEEDS, make_case, write
from tests.properties.queries import random_query
from tests.properties.recount import (
    METRICS,
    Recount,
    cause,
    empty_columns,
    expressions,
    f1,
    features,
    measured,
    share,
    sided,
    top,
)
from tests.properties.treebanks import random_case, random_scoring
from tests.support import listed_count
from treeviewer.query.building import conjoin
from treeviewer.tables.catalogue import ANALYSES


@pytest.fixture(scope="module", params=SEEDS)
def case(request, tmp_path_factory):
    return make_case(request.param, tmp_path_factory.mktemp("case"))


def assert_cells(sheet, expected, key="key", without=()):
    """`without` are the columns that the table must not have."""
    found = {record[key]: record for record in sheet.records()}
    assert found.keys() == expected.keys()
    for name, cells in expected.items():
        kept = {column: value for column, value in cells.items() if column not in without}
        assert {column: found[name][column] for column in cells if column in found[name]} == approx(kept), (
            name
        )


def unmeasured(case):
    """A selection of one side's words has only that side's measure."""
    return {"f1": (), "recall": ("precision", "f1"), "precision": ("recall", "f1")}[case.where.measure]


def scored_gold(case):
    return max(sum(bool(row.gold) for row in case.recount.rows(case.current)), 1)


def test_metrics(case):
    found = {record["metric"]: record for record in case.sheet("metrics").records()}
    for metric in METRICS:
        correct, gold, system = counts = case.counts(case.current, metric)
        expected = {"correct": correct, "gold": gold, "system": system}
        for measure in ("f1", "precision", "recall"):
            is_given = case.recount.measures(case.current, metric) and case.where.measure in ("f1", measure)
            expected[measure] = measured(counts, measure) if is_given else None
        assert {key: found[metric].get(key) for key in expected} == approx(expected), metric
    whole = all(row.kept and not row.missing for row in case.recount.all_rows[case.current])
    if whole and not case.where.text:
        counts = tuple(found["Sentences"][key] for key in ("correct", "gold", "system"))
        assert counts == case.recount.sentence_counts(case.current)


@pytest.mark.parametrize(("table", "name"), [("relations", "rel"), ("subtypes", "deprel")])
def test_relations(case, table, name):
    if case.refuses(table, unless="deprel" not in empty_columns(case.recount.gold)):
        return
    labelled = case.has("deprel", case.current)
    expected = sided(case.rows, name, lambda row: row.right and (row.same(name) or not labelled))
    for key, cells in expected.items():
        rows = [row for row in case.rows if row.value("gold", name) == key]
        wrong = sum(row.wrong for row in rows)
        heads = sum(row.right_head for row in rows)
        cells |= {"wrong": wrong, "lost": 100 * wrong / scored_gold(case), "uas": share(heads, len(rows))}
    without = unmeasured(case)
    if not labelled:
        expected = {key: cells for key, cells in expected.items() if cells["gold"]}
        without += ("system", "precision", "recall", "f1")
    assert_cells(case.sheet(table), expected, without=without)


def test_factors_by_both_sides(case):
    for name in ("feats.Number", "head.upos"):
        expected = sided(case.rows, name, lambda row: row.right)
        assert_cells(case.sheet("factors", by=name), expected, without=unmeasured(case))
    by_heads = sided(case.rows, "upos", lambda row: row.right_head)
    assert_cells(case.sheet("factors", by="upos", metric="UAS"), by_heads, without=unmeasured(case))


@pytest.mark.parametrize("side", ["gold", "system", "sentence"])
def test_factors_by_one_side(case, side):
    groups, measure = {}, case.where.measure
    if measure == "f1":
        measure = {"gold": "recall", "system": "precision", "sentence": "f1"}[side]
    for row in case.rows:
        if {"recall": row.gold, "precision": row.system, "f1": True}[measure]:
            key = str(row.sentence + 1) if side == "sentence" else row.value(side, "feats.Case")
            groups.setdefault(key or "(none)", []).append(row)
    expected = {}
    for key, rows in groups.items():
        words = sum(bool(row.gold) for row in rows) if measure == "f1" else len(rows)
        cells = expected[key] = {"words": words, "wrong": sum(row.wrong for row in rows)}
        cells["lost"] = 100 * cells["wrong"] / scored_gold(case)
        for metric in ("UAS", "LAS") if case.has("deprel", case.current) else ("UAS",):
            counts = case.recount.of_rows(case.current, metric, rows)
            cells[metric] = f1(*counts) if measure == "f1" else share(counts[0], len(rows))
    assert_cells(
        case.sheet("factors", by="sentence.number" if side == "sentence" else f"{side}.feats.Case"), expected
    )


@pytest.mark.parametrize(
    ("table", "name"), [("confusions", "rel"), ("upos-confusions", "upos"), ("xpos-confusions", "xpos")]
)
def test_confusions(case, table, name):
    if case.refuses(table, unless=case.has(name.replace("rel", "deprel"))):
        return
    confused = [row for row in case.rows if row.aligned and not row.same(name)]
    pairs = [(row.value("gold", name), row.value("system", name), row.right_head) for row in confused]
    counts = Counter(pairs)
    expected = {
        (gold, system, counts[gold, system, True] + counts[gold, system, False], counts[gold, system, False])
        for gold, system, _ in pairs
    }
    assert set(case.sheet(table).values().rows()) == expected


def test_causes_share_out_the_wrong_words(case):
    records, wrong = case.sheet("causes").records(), [row for row in case.rows if row.wrong]
    assert sum(record["wrong"] for record in records) == len(wrong)
    assert sum(record["lost"] for record in records) == approx(100 * len(wrong) / scored_gold(case))
    mistagged = sum(row.aligned and not row.same("upos") for row in wrong) * case.has("upos", case.current)
    assert sum(record.get("tag", 0) for record in records) == mistagged
    if not case.where.text:  # A selection may have a mistake without its leading word.
        assert all(record["mistakes"] + record["knockon"] == record["wrong"] for record in records)


def test_causes_by_word(case):
    by_cause = {}
    for row in case.rows:
        if row.wrong:
            by_cause.setdefault(cause(row, case.recount.all_rows[case.current]), []).append(row)
    found = {record["key"]: record for record in case.sheet("causes").records() if record["wrong"]}
    assert {
        key: [record.get(name) for name in ("wrong", "lost", "tag")] for key, record in found.items()
    } == {
        key: [
            len(rows),
            approx(100 * len(rows) / scored_gold(case)),
            sum(row.aligned and not row.same("upos") for row in rows)
            if case.has("upos", case.current)
            else None,
        ]
        for key, rows in by_cause.items()
    }


def test_kinds_share_out_the_wrong_words(case):
    kinds, causes = case.sheet("findings").values(), case.sheet("causes").values()
    wrong = sum(row.wrong for row in case.rows)
    assert kinds["words"].sum() == causes["charged"].sum() == wrong
    assert kinds["points"].sum() == approx(100 * wrong / scored_gold(case))
    assert kinds["mistakes"].sum() == causes["mistakes"].sum()
    assert kinds["mistakes"].is_between(1, kinds["words"]).all()


def test_features(case):
    kept = case.rows if case.where.text else [row for row in case.recount.all_rows[case.current] if row.kept]
    kept, scored = ([row for row in rows if row.gold] for rows in (kept, case.rows))
    expected = {}
    for key in {
        "UPOS",
        *(key for row in kept for word in (row.gold, row.system) if word for key in features(word)),
    }:
        name = "upos" if key == "UPOS" else f"feats.{key}"
        valued = [row for row in kept if row.value("gold", name)]
        pairs = [(row.value("gold", name), row.value("system", name)) for row in scored]
        expected[key] = {
            "all": share(sum(row.same(name) for row in kept), len(kept)),
            "non_null": share(sum(row.same(name) for row in valued), len(valued)),
            "gold": sum(bool(gold) for gold, _ in pairs),
            "confused": sum(bool(gold and system) and gold != system for gold, system in pairs),
            "missed": sum(bool(gold) and not system for gold, system in pairs),
            "spurious": sum(bool(system) and not gold for gold, system in pairs),
        }
        if case.recount.lacks(case.current, name.split(".")[0]):
            expected[key] |= {"all": None, "non_null": None}
    assert_cells(case.sheet("features"), expected)


def test_expressions(case):
    gold, system = (expressions(case.recount.all_rows[case.current], side) for side in ("gold", "system"))
    missing = sum(next(iter(rows)).missing for rows in gold)
    found = case.sheet("mwes").records()[0]
    assert (found["correct"], found["gold"], found["system"]) == (
        len(gold & system),
        len(gold),
        len(system) + missing,
    )
    assert found["f1"] == approx(
        f1(found["correct"], found["gold"], found["system"]) if case.has("deprel", case.current) else None
    )
    if case.refuses("mwe-errors", unless=case.has("deprel")):
        return
    categories = case.sheet("mwe-categories").records()
    assert [sum(row[side] for row in categories) for side in ("gold", "system")] == [
        found["gold"],
        found["system"],
    ]
    spurious = [rows for rows in system if not any(rows & other for other in gold)]
    assert case.sheet("mwe-errors").height == len(gold - system) + len(spurious)


def test_expressions_by_category(case):
    if case.refuses("mwe-categories", unless=case.has("deprel")):
        return

    def category(rows, side):
        """The relation of the first member after the top."""
        words = [getattr(row, side) for row in case.recount.all_rows[case.current] if row in rows]
        order = (case.recount.gold if side == "gold" else case.recount.parses[case.current]).words
        return next(word.deprel for word in sorted(words, key=order.index) if top(word) is not word)

    sides = {side: expressions(case.recount.all_rows[case.current], side) for side in ("gold", "system")}
    expected = {}
    for key in {category(rows, side) for side, sets in sides.items() for rows in sets}:
        gold, system = (
            [rows for rows in sets if category(rows, side) == key] for side, sets in sides.items()
        )
        lacking = [rows for rows in gold if next(iter(rows)).missing]
        hits, predicted = len(set(gold) & set(system)), len(system) + len(lacking)
        touched = [rows for rows in gold if any(rows & other for other in sides["system"])]
        few, many = sorted(
            ([a for a in x if any(a & b for b in y)] for x, y in ((gold, system), (system, gold))), key=len
        )
        shared = max(
            sum(len(a & b) for a, b in zip(few, chosen, strict=True))
            for chosen in permutations(many, len(few))
        )
        expected[key] = {
            "gold": len(gold),
            "system": predicted,
            "correct": hits,
            "precision": share(hits, predicted),
            "recall": share(hits, len(gold)),
            "f1": f1(hits, len(gold), predicted),
            "token_f1": f1(shared, sum(map(len, gold)), sum(map(len, system + lacking))),
            "partial": len(set(touched) - sides["system"]),
            "missed": len(gold) - len(touched),
            "spurious": sum(not any(rows & other for other in sides["gold"]) for rows in system),
        }
    assert_cells(case.sheet("mwe-categories"), expected)


def test_sentences_of_the_tree_measures(case):
    rows = case.rows if case.where.text else [row for row in case.recount.all_rows[case.current] if row.kept]
    chosen = [case.recount.gold.sentences[at] for at in {row.sentence for row in rows}]
    parsed = [[word.partner for word in words] for words in case.recount.parses[case.current].sentences]
    same = sum(words in parsed and not any(word.headless for word in words) for words in chosen)
    assert {(record["sentences"], record["skipped"]) for record in case.sheet("trees").records()} == {
        (same, len(chosen) - same)
    }
    given = {record["name"] for record in case.sheet("trees").records() if record["score"] is not None}
    assert given <= {"UTEDS", "UTEDEval"} or case.has("deprel", case.current)


def test_kappa(case):
    rows = [row for row in case.rows if row.aligned]
    expected = {}
    for title, name, column in (
        ("Labels", "rel", "deprel"),
        ("UPOS", "upos", "upos"),
        ("XPOS", "xpos", "xpos"),
    ):
        gold, system = (Counter(row.value(side, name) for row in rows) for side in ("gold", "system"))
        observed = share(sum(row.same(name) for row in rows), len(rows))
        chance = share(sum(gold[value] * system[value] for value in gold), len(rows) ** 2)
        if not case.has(column, case.current):
            observed = chance = None
        kappa = None if chance in (None, 100) else (observed - chance) / (100 - chance)
        expected[title] = {"kappa": kappa, "observed": observed, "expected": chance, "words": len(rows)}
    assert_cells(case.sheet("kappa"), expected, "name")


def test_thresholds(case):
    """The scores of the arcs are the product's; what is counted on each side of a threshold is not."""
    scores = case.workspace.evaluation(case.current).suspect_scores.tolist()
    score = dict(zip(case.recount.parses[case.current].words, scores, strict=True))
    rows = [row for row in case.recount.rows(case.current) if row.system]
    records = case.sheet("thresholds").records()
    assert [record["below"] for record in records[-1:]] == [len(rows)] * bool(rows)
    for record in records:
        below = [row for row in rows if score[row.system] <= record["threshold"]]
        caught, errors = (sum(not row.right for row in part) for part in (below, rows))
        expected = {
            "precision": share(caught, len(below)),
            "recall": share(caught, errors),
            "f1": f1(caught, errors, len(below)),
            "f05": share(5 * caught, 4 * len(below) + errors),
        }
        for name, part in (("below", below), ("above", [row for row in rows if row not in below])):
            expected[name] = len(part)
            expected[f"uas_{name}"] = share(sum(row.right_head for row in part), len(part))
            expected[f"las_{name}"] = share(sum(row.right for row in part), len(part))
        assert {key: record[key] for key in expected} == approx(expected)


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_treebanks(seed, tmp_path):
    cases = {name: random_case(seed + at) for at, name in enumerate(("x", "y"))}
    rng = cases["x"][0]
    scoring, metric, where = random_scoring(rng), rng.choice(METRICS), random_query(rng, 1)
    expected = {}
    for name, (_, gold, systems) in cases.items():
        for parse in (gold, *systems):
            (tmp_path / parse.name).mkdir(exist_ok=True)
            write(tmp_path / parse.name, dataclasses.replace(parse, name=name))
        recount = Recount(gold, systems, scoring)
        expected[name] = {f"score:{system}": recount.score(system, metric, where, "a") for system in "abc"}
    known = {key: [row[key] for row in expected.values() if row[key] is not None] for key in expected["x"]}
    expected["Average"] = {key: mean(scores) if scores else None for key, scores in known.items()}
    result = treeviewer.compare(*(tmp_path / name for name in ("gold", *"abc")), **scoring)
    table = result.where(where.text).analysis("treebanks", metric=metric)
    assert {row.pop("name").removesuffix(" ‡"): row for row in table.to_dicts()} == {
        key: approx(row) for key, row in expected.items()
    }


@pytest.mark.parametrize("table", ["ranking", "curve"])
def test_scores_of_all_systems(case, table):
    metrics = ["LEM", "UAS", "LAS", *(["CLAS", "MLAS", "BLEX"] if table == "ranking" else [])]
    expected = {name: {metric: case.score(name, metric) for metric in metrics} for name in "abc"}
    assert_cells(case.sheet(table, metric="LEM"), expected, "name")


def test_pairs_and_changes(case):
    for pair in case.sheet("pairs").records():
        a, b = (case.score(pair[side], "LAS") for side in "ab")
        fixed, broken = case.recount.changes(pair["a"], pair["b"], case.where, case.current)
        assert pair["difference"] == approx(None if None in (a, b) else b - a)
        assert (pair["fixed"], pair["broken"]) == (
            (len(fixed), len(broken)) if case.has("deprel", pair["a"], pair["b"]) else (None, None)
        )
    if case.refuses("changes", unless=case.is_labelled_alike):
        return
    first, second, _ = case.recount.parses
    changed = case.recount.changes(
        first, second if case.current == first else case.current, case.where, case.current
    )
    fixed, broken = (Counter(row.value("gold", "rel") for row in rows) for rows in changed)
    expected = {
        key: {"fixed": fixed[key], "broken": broken[key], "net": fixed[key] - broken[key]}
        for key in fixed + broken
    }
    assert_cells(case.sheet("changes"), expected)
    by_cause = case.sheet("change-causes").values()
    assert (by_cause["fixed"].sum(), by_cause["broken"].sum()) == (fixed.total(), broken.total())


def test_agreement(case):
    if case.refuses("agreement", unless=case.is_labelled_alike):
        return
    tables = [{row.gold: row for row in case.recount.rows(name)} for name in "abc"]
    words = [row.gold for row in case.rows if row.gold and all(row.gold in table for table in tables)]
    wrong = Counter(sum(table[word].wrong for table in tables) for word in words)

    def arc(row):
        head = row.system and row.system.head
        return (
            row.system and (not head or head.partner) and (head and head.partner, row.value("system", "rel"))
        )

    unanimous = sum(
        tables[0][word].wrong
        and len(arcs := {arc(table[word]) for table in tables}) == 1
        and None not in arcs
        for word in words
    )
    assert case.sheet("agreement").values()["words"].to_list() == [
        unanimous,
        *(wrong[n] for n in (3, 2, 1, 0)),
    ]


def test_oracle(case):
    best, found, recount = {}, set(), case.recount
    for record, name in zip(case.sheet("oracle").records(), recount.parses, strict=True):
        if not case.has("deprel", name):
            assert record["score"] is None
            break
        rows = recount.rows(name, case.where, case.current)
        for sentence in range(len(recount.gold.sentences)):
            counts = recount.of_rows(name, "LAS", [row for row in rows if row.sentence == sentence])
            best[sentence] = max(best.get(sentence, counts), counts, key=lambda counts: counts[0])
        found |= {row.gold for row in rows if row.gold}
        right = {
            row.gold
            for other in list(recount.parses)[: record["k"]]
            for row in recount.rows(other, case.where, case.current)
            if row.right
        }
        assert record["score"] == approx(case.score(name, "LAS"))
        assert record["oracle"] == approx(
            measured(list(map(sum, zip(*best.values(), strict=True))), case.where.measure)
        )
        assert record["found"] == approx(share(len(right), len(found)))


def sheets(case):
    for name, analysis in ANALYSES.items():
        if analysis.applies(case.workspace):
            yield name, case.sheet(name).complete() if name == "mwes" else case.sheet(name)
    for by in ("feats.Number", "length", "gold.length", "system.feats.Case", "cause", "verdict", "error"):
        yield "factors", case.sheet("factors", by=by)
    for by, second in (("rel", "system.upos"), ("gold.upos", "system.upos"), ("upos", "sentence.length")):
        yield "factors", case.sheet("factors", **{"by": by, "and": second})


# Columns of whole numbers that name a place, and count nothing.
PLACES = {"sentence", "id", "head", "k", "suspect", "score", "threshold"}


def test_a_count_is_what_its_link_lists_and_no_share_passes_100(case):
    for name, sheet in sheets(case):
        scope = case.where.text if ANALYSES[name].selective else ""
        for at, record in enumerate(sheet.head(6).records()):
            for column in sheet.columns:
                value, link = record[column.key], sheet.link(at, column.key)
                if column.kind == "score" and value is not None:
                    assert 0 <= value <= 100 + 1e-9, (name, column.key)
                places = column.key in PLACES and "confusions" not in name
                if column.kind == "count" and link and link.query and not places and value is not None:
                    opened = replace(case.workspace, versus=link.versus).evaluation(
                        link.system or case.current
                    )
                    listed = listed_count(opened, conjoin(scope, link.query), column.key)
                    assert listed == value, (name, column.key, link)
