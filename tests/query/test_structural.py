import pytest

from tests.support import conllu, corpus, workspace
from treeviewer.query import relatives, selection
from treeviewer.query.completion import complete
from treeviewer.query.syntax import QueryError, parse, unparse

REFERENCE_COUNTS = {
    "gold.child(rel=obj) gold.child(rel=iobj)": 34,
    "gold.child(rel=aux:pass) not gold.child(rel=obl:agent)": 107,
    "gold.child(rel=nsubj direction=left)": 100,
    "gold.upos=VERB gold.child(rel=obl child(rel=case lemma=with))": 89,
    "gold.child(rel=amod)>=2": 91,
    "gold.child(rel=conj upos!=gold.upos)": 188,
    "gold.rel=acl:relcl gold.descendant(feats.PronType=Rel)": 116,
    "gold.rel=obl gold.sibling(rel=obj) gold.between(upos=NOUN)": 226,
    "gold.rel=case gold.parent(parent(upos=VERB))": 904,
    "gold.child(rel=iobj) not system.child(rel=iobj)": 55,
}
GOLD = conllu(
    "She/2/nsubj/PRON gave/0/root/VERB him/2/iobj/PRON old/6/amod/ADJ red/6/amod/ADJ books/2/obj/NOUN "
    "today/2/obl:tmod/NOUN ./2/punct/PUNCT",
    "New/0/root/PROPN York/1/flat/PROPN head/1/appos/NOUN",
)
SYSTEM = conllu(
    "She/2/nsubj/PRON gave/0/root/VERB him/2/obj/PRON old/5/amod/ADJ red/6/amod/ADJ books/2/obj/NOUN "
    "today/6/nmod/NOUN ./2/punct/PUNCT",
    "NewYork/0/root/PROPN head/1/appos/NOUN",
)


@pytest.fixture(scope="module")
def table():
    return workspace(GOLD, SYSTEM).evaluation()


def forms(table, rows):
    return " ".join(table.column("gold.form").fill_null(table.column("system.form")).filter(rows))


def found(table, query):
    return forms(table, table.select(query).rows)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("gold.child(rel=iobj) not system.child(rel=iobj)", "gave"),
        ("gold.child(rel=amod)>=2", "books"),
        ("system.child(rel=amod) = 1", "red books"),
        ("gold.upos=PROPN system.child()=0", ""),
        ("gold.child(rel=obl:tmod)", "gave"),
        ("gold.child(length=root)", ""),
        ("gold.parent(length=root) gold.upos=NOUN", "books today head"),
        ("gold.child(OLD)", "books"),
        ("gold.child(form=head)", "New"),
        ("gold.child(prev.form=old)", "books"),
        ("gold.child(upos=head.upos)", "New"),
        ("gold.child(upos=gold.upos)", "New"),
        ("gold.child(gold.upos=upos)", "New"),
        ("gold.child(gold.position>position)", "gave books"),
        ("gold.sibling(rel=amod error=head)", "old"),
        ("gold.sibling(rel=iobj system.child(rel=nmod))", "books"),
        ("gold.parent(child(rel=amod)=2)", "old red"),
        ("gold.parent(parent(child(upos=gold.upos)))", ""),
        ("system.parent(parent(child(upos=gold.upos)))", "old today"),
        ("system.descendant(upos=ADJ)=2", "gave books"),
        ("gold.between(upos=ADJ)", "old books today ."),
        ("system.child(rel=appos)", "NewYork"),
        ("gold.child(form~^(old|him)$)", "gave books"),
    ],
)
def test_worked_examples(table, query, words):
    assert found(table, query) == words
    assert parse(unparse(parse(query))) == parse(query)


@pytest.mark.slow
@pytest.mark.parametrize(("query", "count"), REFERENCE_COUNTS.items())
def test_reference_counts(query, count):
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    assert workspace(*files).evaluation().select(query).count == count


@pytest.mark.parametrize(
    ("query", "message", "culprit"),
    [
        ("child(rel=obj)", "needs a side", "child"),
        ("gold.children(rel=obj)", "child", "gold.children"),
        ("gold.head.child(rel=obj)", "takes no brackets", "gold.head.child"),
        ("gold.child (rel=obj)", "bracket must follow", "gold.child"),
        ("gold.child=obj", "bracket must follow", "gold.child"),
        ("gold.child(rel=obj", "never closed", "("),
        ("gold.child(", "never closed", "("),
        ("gold.child(rel=obj)>many", "whole number", ">"),
        ("gold.child(rel=obj)>1.5", "whole number", ">"),
        ("gold.child(rel=obj)~1", "whole number", "~"),
        ("gold.child(uppos=NOUN)", "upos", "uppos"),
        ("gold.child(direction=up)", "never", "up"),
        ("gold.child(rel=nothing upos=gold.uppos)", "no field", "gold.uppos"),
        ("gold.child(rel=nothing upos=gold.depth)", "cannot be compared", "gold.depth"),
        ("gold.child(" + "child(" * 40 + ")" * 41, "nested more than", "c"),
    ],
)
def test_faults_are_pointed_at(table, query, message, culprit):
    with pytest.raises(QueryError, match=message) as caught:
        table.select(query)
    assert query[caught.value.start : caught.value.end] == culprit


def test_words_that_are_not_scored_can_be_the_others():
    assert found(workspace(GOLD, SYSTEM, punct="upos").evaluation(), "gold.child(upos=PUNCT)") == "gave"


def test_labels_inside_follow_the_scoring():
    assert found(workspace(GOLD, SYSTEM, ignore_case=True).evaluation(), "gold.child(rel=IOBJ)") == "gave"


def test_an_exclusion_judges_a_word_of_the_system_by_its_own_tree():
    table = workspace(GOLD, SYSTEM, exclude="gold.child(rel=appos)").evaluation()
    assert forms(table, ~table.visible) == "New NewYork"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gold.child(rel=obj child(upos=gold.upos))", False),
        ("system.child()", True),
        ("gold.child(child(error=head))", True),
        ("gold.child(upos=system.upos)", True),
        ("gold.child(not system.parent())", True),
    ],
)
def test_the_guard_against_a_systems_own_output_looks_inside(table, query, expected):
    assert table.depends_on_system(query) == expected


def test_a_cache_key_sees_a_verdict_inside():
    opened = workspace(GOLD, SYSTEM)
    assert opened.key(["gold.child(verdict=gold)"]) == opened.key(["verdict=gold"]) != opened.key()


def test_what_would_explode_is_refused():
    wide = conllu("a/0/root " + "b/1/dep " * 4000)
    table = workspace(wide).evaluation()
    assert table.select("gold.sibling(sibling(sibling(form=b)))=3999").count == 4000
    with pytest.raises(QueryError, match="10,000,000 comparisons"):
        table.select("gold.sibling(form=gold.form)")


def test_nested_pairs_share_one_limit_and_come_in_batches(table, monkeypatch):
    query = "gold.sibling(sibling(sibling(upos=gold.upos)))"
    whole = found(table, query)
    monkeypatch.setattr(relatives, "_PAIRS_AT_ONCE", 3)
    assert found(table, query) == whole == "She him old red books today ."
    monkeypatch.setattr(selection, "MOST_PAIRS", 0)
    with pytest.raises(QueryError, match="comparisons"):
        table.select(query)


def test_completion(table):
    def choices(text):
        return [choice for choice, _ in complete(table, text).choices]

    assert choices("gold.chi") == ["gold.children", "gold.child("]
    assert choices("betw") == ["gold.between(", "system.between("]
    assert choices("gold.child(")[:3] == ["form=", "lower=", "lemma="]
    assert choices("gold.child(up")[0] == "upos="
    assert "gold.upos=" not in choices("gold.child(up")
    assert choices("gold.child(rel=obj betw") == ["between("]
    assert choices("gold.child(err") == ["error="]
    assert choices("gold.child(rel=i") == ["iobj"]
    assert choices('system.child(form=")" (child(rel=n') == ["nmod", "nsubj"]
    assert choices("gold.child(upos=gold.up") == ["gold.upos"]
    assert choices("gold.child(rel=obj) up")[0] == "gold.upos="
