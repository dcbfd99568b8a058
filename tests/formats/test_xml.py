"""XML with an element for each word."""

import pytest

from tests.formats.xml_shapes import malt_xml, perseus, proiel
from tests.support import CASES, counts, official, read, workspace
from treeviewer.base.errors import InputError
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.workspace.pairing import pair_folders

GOLD, SYSTEM = ((CASES / "clean" / f"{side}.conllu").read_text("utf-8") for side in ("gold", "system"))
WORD = '<word id="1" form="Go" head="0" relation="root"/>'


@pytest.mark.slow
@pytest.mark.parametrize("write", [perseus, proiel, malt_xml, lambda text: perseus(text).replace("\n", "")])
def test_xml_has_the_official_counts_of_its_conllu(write):
    for gold, system in ((write(GOLD), SYSTEM), (GOLD, write(SYSTEM))):
        opened = workspace(gold, system)
        found = counts(opened.evaluation().comparison)
        assert all(found[name] == official(GOLD, SYSTEM)[name] for name in ("UAS", "LAS", "UPOS"))
        assert not opened.problems


def test_an_empty_token_stays_in_the_tree_and_a_sentence_without_relations_has_no_heads():
    treebank = read(
        '<proiel><sentence id="7">\n<token id="91" form="pax" head-id="99" relation="sub"/>\n'
        '<token id="99" empty-token-sort="V" relation="pred"/>\n</sentence>\n'
        '<sentence id="8"><token id="100" form="amen"/></sentence></proiel>'
    )
    assert treebank.words.select("form", "line").rows() == [("pax", 2), ("[V]", 3), ("amen", 5)]
    assert treebank.words["head"].to_list()[:2] == [2, 0]
    assert (treebank.sent_ids.to_list(), treebank.parsed.tolist()) == (["7", "8"], [True, False])
    assert treebank.problems[0].title == "Token for an omitted word"


def test_a_head_that_is_no_id_is_not_taken_for_a_position():
    treebank = read('<s><w id="5" form="a" head="2"/><w id="6" form="b" head="0"/></s>', is_gold=False)
    assert [group.title for group in treebank.problems] == ["Unusable head"]


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-8", "utf-16"])
def test_the_declared_encoding_is_used_unless_the_bytes_show_another(encoding):
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><sentence>{WORD.replace("Go", "Gå")}</sentence>'
    treebank = read_treebank(Source.from_bytes(text.encode(encoding), "a.xml"), is_gold=True)
    assert treebank.words["form"].to_list() == ["Gå"]


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        (f'<!DOCTYPE s [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><s>&b;{WORD}</s>', 2, "DOCTYPE"),
        (f'<!DOCTYPE s [<!ENTITY a SYSTEM "notes.txt">]><s>&a;{WORD}</s>', 2, "DOCTYPE"),
        (f'<!DOCTYPE s SYSTEM "treebank.dtd"><s>{WORD}</s>', 2, "DOCTYPE"),
        (f"<s>\n{WORD.replace('Go', 'R&D')}</s>", 3, "not valid at column"),
        (f"<s>\n{WORD}", 4, "no element found"),
        (f"<s>{WORD}\n{WORD}</s>", 3, "Two words"),
        (f"<text>\n{WORD}</text>", 3, "in no sentence"),
        ('<sentence><token id="1"><word>Go</word></token></sentence>', 2, "-outputFormat conllu"),
        ("<settings/>", None, "no sentences"),
    ],
)
def test_faulty_xml_is_refused_with_its_line(body, line, cause):
    with pytest.raises(InputError, match=cause) as refused:
        read(f'<?xml version="1.0"?>\n{body}\n')
    assert (refused.value.file, refused.value.line) == ("gold", line)


def test_columns_between_tags_are_not_xml():
    assert read(f'<?xml version="1.0"?>\n<doc id="1">\n{GOLD}</doc>\n').format == "conllu"


def test_a_folder_has_only_xml_with_words(tmp_path):
    (tmp_path / "stats.xml").write_text('<?xml version="1.0"?><treebank><size/></treebank>')
    (tmp_path / "latin.xml").write_text(proiel(GOLD))
    assert [entry.gold.name for entry in pair_folders(str(tmp_path), [str(tmp_path)])] == ["latin.xml"]
