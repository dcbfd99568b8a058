"""CSV is read as the table with the same cells, and its lines keep their numbers."""

import pytest

from tests.support import read

HEADER = "id,form,head,deprel\n"
DOGS = "1,Dogs,2,nsubj\n2,bark,0,root\n\n"


def kinds(treebank):
    return {group.kind.name for group in treebank.problems} - {"COLUMNS"}


def test_rows_below_a_line_break_in_a_cell_keep_their_lines():
    treebank = read(HEADER + '1,"New\n\nYork, ""NY""",2,nsubj\n2,sleeps,0,root\n\n' + DOGS)
    assert treebank.words["form", "line"].rows() == [
        ('New  York, "NY"', 2),
        ("sleeps", 5),
        ("Dogs", 7),
        ("bark", 8),
    ]
    assert kinds(treebank) == {"TORN_ROW"}


def test_stray_quotes_swallow_no_rows():
    text = HEADER + DOGS * 3 + '1,",2,punct\n2,Go,0,root\n3,",2,punct\n\n' + DOGS
    words = read(text, is_gold=False).words
    assert words["form", "head"].rows()[7::2] == [("Go", 0), ("Dogs", 2)]
    assert len(words) == 11


def test_comments_keep_their_commas_but_not_a_spreadsheets_empty_cells():
    comments = '# sent_id = a,,,\n"# text = Dogs, ""bark""",,,\n# note = a, b, c, d\n'
    assert read(HEADER + comments + DOGS).comments["text"].to_list() == [
        "# sent_id = a",
        '# text = Dogs, "bark"',
        "# note = a, b, c, d",
    ]


def test_prose_with_commas_is_no_word():
    rows = "#,2,dep\nbark,0,root\n\n" * 3
    treebank = read(f"form,head,deprel\n{rows}Well, that is all, thanks\n")
    assert treebank.words["form"].to_list() == ["#", "bark"] * 3
    assert kinds(treebank) == {"STRAY_TEXT"}


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_data_frames_numbered_empty_row_ends_a_sentence(delimiter):
    rows = ["Dogs,2,nsubj", "bark,0,root", ",,"] * 3
    text = ",form,head,deprel\n" + "".join(f"{at},{row}\n" for at, row in enumerate(rows))
    assert read(text.replace(",", delimiter)).starts.tolist() == [0, 2, 4, 6]
