import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import conllu, corpus, workspace
from treeviewer.query.building import equals
from treeviewer.query.completion import complete
from treeviewer.query.relation_filter import RelationFilter, split_query, with_filter
from treeviewer.query.syntax import QueryError, unparse

GOLD = "# newdoc id = d1\n# sent_id = s1\n# genre = news\n" + conllu(
    (
        "She/2/nsubj/PRON/Case=Nom saw/0/root/VERB a/4/det/DET man/2/obj/NOUN today/2/obl:tmod/NOUN "
        ",/2/punct/PUNCT tall/4/amod/ADJ"
    ),
    "New/0/root/PROPN York/1/flat/PROPN",
)
SYSTEM = conllu(
    (
        "She/2/obj/PRON/Case=Acc saw/0/root/VERB a/4/det/DET man/2/obj/VERB today/4/obl/NOUN "
        ",/2/punct/PUNCT tall/4/amod/ADJ"
    ),
    "NewYork/0/root/PROPN",
)


@pytest.fixture(scope="module")
def table():
    return workspace(GOLD, SYSTEM, train=conllu("a/0/root a/1/dep man/1/dep")).evaluation()


def found(table, query):
    forms = table.column("gold.form").fill_null(table.column("system.form"))
    return " ".join(forms.filter(table.select(query).rows).to_list())


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("error=head", "today"),
        ("error=label", "She"),
        ("error=unaligned", "New York NewYork"),
        ("error=any sentence.number=1", "She today"),
        ("error!=none and not error=unaligned", "She today"),
        ("gold.rel=obl", "today"),
        ("gold.rel=obl:tmod", "today"),
        ("system.rel=obl:tmod", ""),
        ("gold.rel = det,amod or gold.upos=PRON", "She a tall"),
        ("gold.upos=NOUN (gold.rel=obj or gold.rel=det)", "man"),
        ("gold.upos=NOUN gold.rel=obj or gold.rel=det", "a man"),
        ("gold.upos!=system.upos", "man"),
        ("gold.feats.Case!=Acc", "She"),
        ("not gold.feats.Case=Nom sentence.id=s1 gold.position<3", "saw"),
        ("has(system.feats.Case)", "She"),
        ('gold.form=","', ","),
        ("gold.form~^(s|t).{1,2}$", "saw"),
        ("(gold.form~^t)", "today tall"),
        ("SHE", "She"),
        ("gold.head.form=man", "a tall"),
        ("gold.prev.form=tall", ""),
        ("gold.next.upos=DET", "saw"),
        ("gold.length>=3", "today , tall"),
        ("gold.length<1", ""),
        ("gold.length=root", "saw New"),
        ("gold.length>system.length", "today"),
        ("gold.direction=right", "She a"),
        ("gold.depth=3", "a tall"),
        ("gold.siblings=1", "a tall"),
        ("gold.children=4", "saw"),
        ("gold.degree=2", "tall"),
        ("gold.position_from_end=1", "tall York"),
        ('gold.frame="det *obj* amod"', "man"),
        ("gold.mwe=inside", "York"),
        ("gold.mwe=top", "New"),
        ("sentence.length=2", "New York NewYork"),
        ("sentence.errors=2 sentence.meta.genre=news gold.position=1", "She"),
        ("sentence.doc=d1 sentence.parsed=yes gold.position=1", "She New"),
        ('sentence.text="New York" has(gold.form)', "New York"),
        ("frequency>0", "a man"),
        ("frequency_bin=2", "a"),
    ],
)
def test_query(table, query, words):
    assert found(table, query) == words


@pytest.mark.parametrize(
    ("query", "at", "hint"),
    [
        ("gold.rell=obl", "gold.rell", "Did you mean gold.rel?"),
        ("rel=obl", "rel", "gold.rel or system.rel"),
        ("error=heads", "heads", "Did you mean head?"),
        ("gold.upos=system.upso", "system.upso", "Did you mean system.upos?"),
        ("gold.depth>deep", "deep", "number"),
        ("gold.form>3", "gold.form", "not a number"),
        ("gold.form~[a", "[a", "regular expression"),
        ("(error=any", "(", "never closed"),
        ("error=any)", ")", "no opening bracket"),
        ('gold.form="a', '"', "never closed"),
        ("gold.rel= error=any", "=", "missing"),
        ("change=fixed", "change", "2 system files"),
        ("(" * 500 + "a" + ")" * 500, "(", "nested"),
        ("not " * 500 + "a", " ", "nested"),
        ("a " * 3000, None, "longer"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_pointed_at(table, query, at, hint):
    with pytest.raises(QueryError) as raised:
        table.select(query)
    assert hint in raised.value.message
    assert at is None or query[raised.value.start : raised.value.end] == at


PIECES = [
    *"()=!<>~,\"'\\ [*",
    " or ",
    " not ",
    "gold.rel",
    "gold.depth",
    "system.form",
    "error",
    "any",
    "1e999",
    "has(",
    "obl",
]


@pytest.mark.slow
@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_a_selection_or_our_own_error(table, query):
    try:
        selected = table.select(query).rows
    except QueryError as error:
        assert 0 <= error.start <= len(query)
    else:
        relations, rest = split_query(query)
        assert (table.select(with_filter(rest, relations)).rows == selected).all()


@pytest.mark.parametrize("form", ['"', "\\", "a,b", "(", "or", "gold.form", "'s", "=", 'a\\"b', "~"])
def test_any_value_can_be_quoted(form):
    text = conllu(f"{form}/0/root x/1/dep")
    assert workspace(text, text).evaluation().select(unparse(equals("gold.form", form))).count == 1


def test_queries_see_scored_words_and_follow_the_scoring():
    table = workspace(GOLD, SYSTEM, punct="upos", labels="full").evaluation()
    assert (found(table, "gold.rel=punct"), found(table, "gold.rel=obl"), found(table, "system.rel=obl")) == (
        "",
        "",
        "today",
    )


def test_leaving_out_by_query_judges_unaligned_words_by_their_own_values():
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.raw.conllu")
    loaded = workspace(*files, exclude="gold.upos=PUNCT")
    las = loaded.evaluation().scores.counts("LAS")
    assert (las.correct, las.gold, las.system) == (14994, 21998, 21905)
    assert "|exclude:gold.upos=PUNCT|" in loaded.signature()


def test_reference_counts():
    table = workspace(
        corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    ).evaluation()
    assert table.select("gold.rel=obl system.rel=nmod").summary() == "194 words in 175 sentences"
    assert table.select("gold.rel=obl system.rel=nmod error=head").summary() == "169 words in 154 sentences"
    assert [
        table.select(query).count for query in ("gold.rel=obl error=none", "gold.rel=obl", "system.rel=obl")
    ] == [608, 1158, 978]


def test_completion(table):
    def choices(text):
        return [choice for choice, _ in complete(table, text).choices]

    assert choices("error=any system.re") == ["system.rel=", "system.relation="]
    assert choices("gold.rel=det,o") == ["obj", "obl"]
    assert choices("gold.feats.C") == ["gold.feats.Case="]
    assert choices("cause=co") == ["coordination"]


def test_the_relation_filter_is_a_part_of_the_query():
    chosen = RelationFilter(("obl", "aux:pass"), all_but=True)
    query = with_filter("relation=det (a or b)", chosen)
    assert query == "relation!=obl,aux:pass (a or b)"
    assert split_query(query) == (chosen, "a or b")


def test_a_document_with_no_id_is_not_counted_to_the_one_before():
    openings = ["", "# newdoc id = a\n", "", "# newdoc\n", "", "# newdoc id = b\n"]
    text = "".join(opening + conllu("Go/0/root") for opening in openings)
    column = workspace(text).evaluation().column("sentence.doc")
    assert column.to_list() == [None, "a", "a", None, None, "b"]
