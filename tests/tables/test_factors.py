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
