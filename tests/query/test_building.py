import pytest

from treeviewer.query.building import (
    all_of,
    any_of,
    compares,
    conjoin,
    differ,
    equals,
    equals_or_missing,
    has,
    negate,
    same,
)
from treeviewer.query.syntax import QueryError, parse, unparse

A, B, C = (has(name) for name in "abc")


@pytest.mark.parametrize(
    ("query", "text"),
    [
        (all_of(), ""),
        (all_of(A, all_of(), all_of(B, C)), "has(a) has(b) has(c)"),
        (all_of(any_of(A, B), C), "(has(a) or has(b)) has(c)"),
        (any_of(any_of(A, B), C), "has(a) or has(b) or has(c)"),
        (negate(all_of(A, B)), "not (has(a) has(b))"),
        (equals("gold.form", "system.form", "or", "a b", 3), 'gold.form="system.form","or","a b",3'),
        (equals_or_missing("gold.rel", None), "not has(gold.rel)"),
        (same("gold.form", "system.form"), "gold.form=system.form"),
        (differ("gold.form", "system.form"), "gold.form!=system.form"),
        (compares("suspect", "<=", 0.25), "suspect<=0.25"),
    ],
)
def test_a_tree_is_printed_as_the_text_that_parses_to_it(query, text):
    assert unparse(query) == text
    assert parse(text) == query


@pytest.mark.parametrize(
    ("queries", "text"),
    [
        (("", " "), ""),
        (("", " a  AND 'b' "), "a  AND 'b'"),
        (("a OR b", "c"), "(a or b) c"),
        (('"a"or (b)', "c"), "(a or b) c"),
        (('gold.form="x or y"', "c"), 'gold.form="x or y" c'),
        ((r"gold.form~^(a|b)\d{1,2}", "not (c d)"), r"gold.form~^(a|b)\d{1,2} not (c d)"),
    ],
)
def test_typed_queries_keep_their_meaning_side_by_side(queries, text):
    assert conjoin(*queries) == text


def test_a_faulty_query_cannot_reach_into_its_neighbour():
    with pytest.raises(QueryError, match="no opening bracket"):
        conjoin("a) or (b", "c")
