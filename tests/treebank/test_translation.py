import pytest

from tests.support import read

WORD = "1\tJa\tja\tINTJ\t_\t_\t0\troot\t_\t_\n\n"


@pytest.mark.parametrize(
    ("comments", "expected"),
    [
        (["text_en = Yes = yes"], "Yes = yes"),
        (["english_text = Yes"], "Yes"),
        (["text[fra] = Oui", "text[eng] = Yes"], "Yes"),
        (["text[fra¹] = Oui"], "Oui"),
        (["text = Ja", "text_ortho = Ja.", "translit = Ya", "text_en ="], ""),
    ],
)
def test_the_translation_is_found_under_its_many_keys(comments, expected):
    treebank = read(WORD + "".join(f"# {line}\n" for line in comments) + WORD + WORD)
    assert [treebank.translation(sentence) for sentence in range(3)] == ["", expected, ""]
