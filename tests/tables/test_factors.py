from tests.support import conllu, workspace
from treeviewer.query.selection import select
from treeviewer.tables.breakdowns.factors import factor_sheet


def test_a_count_of_none_opens_no_words_where_one_field_names_its_side():
    gold = conllu("a/0/root/VERB b/1/obj/NOUN c/1/obl/PRON")
    system = conllu("a/0/root/VERB b/1/obl/NOUN c/1/obj/NOUN")
    table = workspace(gold, system).evaluation()
    sheet = factor_sheet(table, ["rel", "gold.upos"])
    counts = {key: (gold, system) for key, gold, system in sheet.frame["key", "gold", "system"].rows()}
    assert counts["obj / NOUN"] == (1, 0)
    for row, expected in enumerate(counts.values()):
        assert (
            tuple(select(table, sheet.link(row, side).query).sum() for side in ("gold", "system")) == expected
        )


def test_recall_is_explained_by_the_gold_words_and_precision_by_the_systems():
    evaluation = workspace(conllu("a/0/root b/1/obj"), conllu("a/0/root b/1/obl")).evaluation()
    helps = {column.key: column.help for column in factor_sheet(evaluation, ["rel"]).columns}
    assert "gold words" in helps["recall"] and "system words" in helps["precision"]
