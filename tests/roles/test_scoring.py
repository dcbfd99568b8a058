import pytest

from tests.roles.role_support import SLEEPS, WANTS, corpus_table, role_file, role_table
from tests.support import conllu, read
from treeviewer.alignment.build import align
from treeviewer.base.errors import TreeviewerError
from treeviewer.query.completion import complete
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable
from treeviewer.roles.propositions import Path, propositions
from treeviewer.roles.role_table import ROLE_FIELDS, RoleTable
from treeviewer.roles.scores import role_metrics, role_sample
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.options import Scoring
from treeviewer.tables.roles.scores import (
    BREAKDOWNS,
    boundary_sheet,
    role_breakdown_sheet,
    role_confusion_sheet,
    role_error_sheet,
    summary_sheet,
)

GOLD = role_file(WANTS, SLEEPS)
# Kim has the wrong role for eat, to is spurious, and home hangs on fish and is missed.
WRONG = (
    "Kim/PROPN/2/nsubj/_/ARG0/ARG1 wants/VERB/0/root/want.01/V/_ to/PART/4/mark/_/ARG2/_ "
    "eat/VERB/2/xcomp/eat.02/ARG1/V fish/NOUN/4/obj/_/_/ARG1 at/ADP/7/case/_/_/_ home/NOUN/5/nmod/_/_/_"
)
SYSTEM = role_file(WRONG, SLEEPS)
RESEGMENTED = role_file(WANTS, "Le/X/2/dep/_/_ e/X/3/nsubj/_/ARG0 sleeps/VERB/0/root/sleep.01/V")
TABLES = {
    "wrong": lambda: role_table(GOLD, SYSTEM),
    "right": lambda: role_table(GOLD, GOLD),
    "resegmented": lambda: role_table(GOLD, RESEGMENTED),
    "sentence missing": lambda: role_table(GOLD, role_file(WRONG)),
    "sentence extra": lambda: role_table(role_file(WANTS), SYSTEM),
    "no arguments": lambda: role_table(*[role_file("Go/VERB/0/root/go.01/V")] * 2),
}


def found(table, query):
    return table.column("gold.form").filter(select(table, query)).to_list()


def test_metrics_worked_by_hand():
    table = role_table(GOLD, SYSTEM)
    assert role_metrics(table) == {
        "Roles": Counts(4, 6, 6),
        "Arguments": Counts(5, 6, 6),
        "Roles with senses": Counts(6, 9, 9),
        "Arguments with senses": Counts(8, 9, 9),
        "Senses": Counts(2, 3, 3),
        "Role accuracy": Counts(4, 5, 5),
        "Perfect propositions": Counts(1, 3, 3),
    }
    sample = role_sample(table)
    assert (sample.correct.tolist(), sample.total.tolist()) == ([3, 1], [10, 2])


def test_the_tests_count_the_roles_of_an_extra_sentence_as_the_score_does():
    # Three are right, of the gold's five and the system's six.
    assert role_sample(TABLES["sentence extra"]()).score == pytest.approx(100 * 2 * 3 / (5 + 6))


def test_a_selection_takes_the_predicates_of_its_rows():
    table = role_table(GOLD, SYSTEM)
    metrics = role_metrics(table, select(table, "role.predicate=eat.01"))
    assert (metrics["Roles"], metrics["Senses"]) == (Counts(1, 3, 2), Counts(0, 1, 1))


def test_a_wrong_sense_and_one_wrong_role_of_three_give_two_of_four():
    gold = "a/X/2/x/_/A0 b/X/0/root/b.01/_ c/X/2/x/_/A1 d/X/2/x/_/A2"
    system = gold.replace("b.01", "b.02").replace("A2", "A3")
    assert role_metrics(role_table(role_file(gold), role_file(system)))["Roles with senses"] == Counts(
        2, 4, 4
    )


def test_senses_compare_after_the_dot_and_as_numbers():
    assert role_metrics(role_table(GOLD, GOLD.replace("eat.01", "ate.1")))["Senses"] == Counts(3, 3, 3)


def test_several_roles_on_one_word_pair_equal_ones_first():
    gold, system = (role_file(SLEEPS.replace("ARG0", roles)) for roles in ("A0|A1|A3", "A1|A2"))
    table = role_table(gold, system)
    columns = (table.column(name) for name in ("gold.role", "system.role", "role.error"))
    assert set(zip(*columns, strict=True)) == {
        ("A0", "A2", "label"),
        ("A1", "A1", "none"),
        ("A3", None, "missed"),
    }


@pytest.mark.parametrize(
    ("query", "forms"),
    [
        ("role.error=any", ["to", "Kim", "home"]),
        ("role.error=missed error=head gold.head.form=eat", ["home"]),
        ("role.error=label gold.upos=PROPN", ["Kim"]),
        ("role.path_right=false", ["home"]),
        ("role.path=↓obl role.system_path=↓obj↓nmod role.phrase=PP-at role.position=after", ["home"]),
        ("role.sense_right=false role.voice=active", ["Kim", "fish", "home"]),
        ("role.perfect=true role.predicate_upos=VERB not has(gold.feats.Case)", ["Lee"]),
        ("kim gold.role=system.role", ["Kim"]),
        ("gold.child(rel=case) not system.parent(upos=VERB) has(gold.role)", ["home"]),
        ("gold.sibling(rel=obj role.error=missed)", ["home"]),
    ],
)
def test_queries_mix_role_and_word_fields(query, forms):
    assert found(role_table(GOLD, SYSTEM), query) == forms


def test_completion_offers_roles():
    assert complete(role_table(GOLD, SYSTEM), "gold.role=ARGM").choices == [("ARGM-LOC", "1")]


@pytest.mark.slow
def test_punctuation_and_mwe_settings_do_not_act():
    gold, system = (text.replace("PROPN", "PUNCT") for text in (GOLD, SYSTEM))
    plain, other = role_table(gold, system), role_table(gold, system, punct="upos", mwe="only")
    assert role_metrics(other) == role_metrics(plain)
    assert found(other, "role.error=any") == found(plain, "role.error=any")


def test_words_match_through_the_alignment():
    table = role_table(GOLD, RESEGMENTED)
    assert role_metrics(table)["Roles"] == Counts(5, 6, 6)
    [sleeps] = propositions(table, 1)
    missed, spurious = sleeps.arguments
    assert (missed.error, missed.system_path) == ("missed", None)
    assert (spurious.error, spurious.gold_path, spurious.system_path) == (
        "spurious",
        None,
        Path("↓nsubj", (8, 10)),
    )
    assert table.column("role.path")[spurious.row] == "↓nsubj"


def test_leaving_out_a_sentence_cannot_pay():
    table = role_table(GOLD, role_file(WANTS))
    assert (role_metrics(table)["Roles"], table.problems) == (Counts(5, 6, 6), ())
    assert role_metrics(role_table(GOLD, role_file(WANTS), sentences="common"))["Roles"] == Counts(5, 5, 5)


def test_sentences_without_gold_roles_are_not_judged():
    gold = role_file(WANTS) + "# propbank = no-up\n" + role_file("Lee/X/2/nsubj/_ sleeps/X/0/root/_")
    table = role_table(gold, GOLD)
    assert (role_metrics(table)["Roles with senses"], table.problems) == (Counts(7, 7, 7), ())


def test_an_unmatched_predicate_warns_and_its_arguments_are_wrong():
    table = role_table(GOLD, role_file(WANTS, "Lee/X/2/nsubj/lee.01/V sleeps/X/0/root/_/ARG0"))
    assert [(group.file, group.examples[0].line) for group in table.problems] == [("gold", 10), ("system", 9)]
    assert "'sleeps' is a predicate here, but not in system" in table.problems[0].summary()
    assert role_metrics(table)["Roles"] == Counts(5, 6, 6)
    assert found(table, "role.predicate=lee.01 role.error=spurious") == ["sleeps"]


def test_mostly_other_predicates_or_none_are_refused():
    with pytest.raises(TreeviewerError, match="line 1: The predicates do not match"):
        role_table(role_file(SLEEPS), role_file("Lee/X/2/nsubj/lee.01/V sleeps/X/0/root/_/ARG0"))
    with pytest.raises(TreeviewerError, match="system: The file has no semantic roles"):
        role_table(role_file(SLEEPS), conllu("Lee/2/nsubj sleeps/0/root"))


def test_every_boundary_class():
    # The gold arguments are a, b c, d, and e f. The predicted ones are a, c, d e, f g, and h.
    gold = "a/X/9/x/_/A b/X/9/x/_/A c/X/2/x/_/_ d/X/9/x/_/A e/X/9/x/_/A f/X/5/x/_/_ g/X/9/x/_/_ h/X/9/x/_/_"
    system = "a/X/9/x/_/A b/X/9/x/_/_ c/X/2/x/_/A d/X/9/x/_/A e/X/4/x/_/_ f/X/9/x/_/A g/X/6/x/_/_ h/X/9/x/_/A"
    table = role_table(*(role_file(f"{words} p/X/0/root/p.01/V") for words in (gold, system)))
    classes = table.column("role.boundary").filter(table.predicted).to_list()
    assert classes == ["exact", "inside", "containing", "partial", "no-overlap"]


def test_a_span_leaves_out_the_branch_with_the_predicate():
    gold = "fish/NOUN/0/root/_/ARG1 Kim/PROPN/3/nsubj/_/_ ate/VERB/1/acl/eat.01/V"
    table = role_table(role_file(gold), role_file(gold.replace("nsubj/_/_", "nsubj/_/ARG0")))
    assert table.column("role.boundary").to_list() == ["exact", "no-overlap"]


def check_links(table, sheet, most=None):
    assert all(column.help for column in sheet.columns)
    for row, record in enumerate(sheet.records()[:most]):
        for column in sheet.columns:
            if column.kind == "count" and (link := sheet.link(row, column.key)):
                assert select(table, link.query).sum() == record[column.key], link.query


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_every_count_is_what_its_query_finds(name):
    table = TABLES[name]()
    for build in (summary_sheet, boundary_sheet, role_error_sheet, role_confusion_sheet):
        check_links(table, build(table))
    for field in [*BREAKDOWNS, *(entry.name for entry in ROLE_FIELDS), "upos", "system.upos", "gold.length"]:
        sheet = role_breakdown_sheet(table, field).complete()
        check_links(table, sheet)
        assert sheet.frame["gold"].sum() == table.in_gold.sum()
        assert all(select(table, sheet.link(row).query).any() for row in range(sheet.frame.height))


@pytest.mark.slow
def test_links_on_the_corpus():
    table = corpus_table("find")
    for sheet in (role_confusion_sheet(table), *(role_breakdown_sheet(table, name) for name in BREAKDOWNS)):
        check_links(table, sheet, most=15)


def test_confusions_and_a_breakdown_worked_by_hand():
    table = role_table(GOLD, SYSTEM)
    assert role_confusion_sheet(table).records() == [{"gold": "ARG0", "system": "ARG1", "count": 1}]
    assert role_breakdown_sheet(table, "role").frame["key", "gold", "gold_correct", "system"].rows() == [
        ("ARG0", 3, 2, 2),
        ("ARG1", 2, 2, 3),
        ("ARGM-LOC", 1, 0, 0),
        ("ARG2", 0, 0, 1),
    ]


def test_propositions():
    wants, eat = propositions(role_table(GOLD, SYSTEM), 0)
    assert (wants.predicate_row, eat.predicate_row) == (1, 3)
    assert (eat.gold_roleset, eat.system_roleset) == ("eat.01", "eat.02")
    kim, _, home = eat.arguments
    assert (kim.row, kim.word_row, kim.gold_role, kim.system_role, kim.error) == (
        3,
        0,
        "ARG0",
        "ARG1",
        "label",
    )
    assert kim.gold_path == kim.system_path == Path("↑xcomp↓nsubj", (3, 1, 0))
    assert (home.gold_path, home.system_path) == (Path("↓obl", (3, 6)), Path("↓obj↓nmod", (3, 4, 6)))


def test_one_file_viewed_alone():
    gold = read(role_file(WANTS, "Hi/X/0/root/_", "Go/VERB/0/root/Y/_", SLEEPS + "/X", layout="conll09"))
    table = RoleTable(WordTable(Comparison(align(gold, gold), Scoring())))
    assert {argument.error for each in propositions(table, 0) for argument in each.arguments} == {"none"}
    assert propositions(table, 1) == []
    assert [(each.gold_roleset, each.arguments) for each in propositions(table, 2)] == [("go", ())]
    assert len(table.problems) == 1
