"""Text in any encoding is read as written, and bytes that are no text are reported with their line."""

import io
import re

import pytest

from tests.support import conllu, sample
from treeviewer.base.errors import InputError
from treeviewer.formats.reading import ReadOptions, read_treebank
from treeviewer.formats.source import Source
from treeviewer.treebank.problems import ProblemKind

LONG_ASCII = conllu("plain/0/root") * 12_000


def from_bytes(data, **options):
    return read_treebank(
        Source("file", None, lambda: io.BytesIO(data)), is_gold=True, options=ReadOptions(**options)
    )


def places(treebank):
    return [(group.kind, problem.line) for group in treebank.problems for problem in group.examples]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Déjà où naïve"),
        ("cp1251", "Вчера вечером мы долго гуляли по старому городу и разговаривали о новых книгах"),
        ("cp1254", "Dün akşam öğrenciler şehrin ışıklı sokaklarında dolaşıp yağmurun başlamasını beklediler"),
        ("cp1257", "Vakar mūsų šeima važiavo į mažą kaimą prie ežero ir ilgai žiūrėjo į žvaigždėtą dangų"),
        ("iso8859-2", "Včera večer jsme šli přes náměstí a všichni naši přátelé už čekali před školou"),
        ("gb18030", "我们 昨天 晚上 在 北京 的 大学 图书馆 里 看 了 很多 有意思 的 书"),
    ],
)
def test_legacy_code_pages(encoding, words):
    data = conllu(*(f"{word}/0/root" for word in words.split())).encode(encoding)
    guessed, given = from_bytes(data), from_bytes(data, encoding=encoding)
    assert guessed.words["form"].to_list() == given.words["form"].to_list() == words.split()
    (warning,) = guessed.problems
    named = re.search(r"read as ([\w-]+)", warning.summary())[1]
    assert (warning.kind, data.decode(named)) == (ProblemKind.NOT_UTF8, data.decode(encoding))
    assert given.problems == ()


def test_an_encoding_leaves_utf8_files_alone():
    assert from_bytes(conllu("é/0/root").encode(), encoding="cp1251").words["form"][0] == "é"


@pytest.mark.parametrize("given", [None, "cp1251"])
@pytest.mark.parametrize(
    "encoding", "utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
)
def test_unicode_needs_no_warning(encoding, given):
    treebank = from_bytes(conllu("书/2/dep naïve/0/root 𐌰/2/dep").encode(encoding), encoding=given)
    assert (treebank.words["form"].to_list(), treebank.problems) == (["书", "naïve", "𐌰"], ())
    assert treebank.irregularity


@pytest.mark.parametrize("form", ["\ufffd", "+AGEAYgBj-", "~{<:Ky~}", "a\x1bb"])
def test_odd_but_valid_utf8_is_kept(form):
    treebank = from_bytes(conllu(f"{form}/0/root").encode(), strict=True)
    assert (treebank.words["form"][0], treebank.problems) == (form, ())


@pytest.mark.parametrize("given", [None, "cp1251"])
def test_utf8_after_a_long_ascii_start(given):
    treebank = from_bytes((LONG_ASCII + conllu("été/0/root")).encode(), encoding=given)
    assert (treebank.words["form"][-1], treebank.problems) == ("été", ())


def test_a_code_page_after_a_long_ascii_start_is_offered_the_option_that_reads_it():
    data = (LONG_ASCII + conllu("été/0/root")).encode("cp1252")
    guessed, given = from_bytes(data), from_bytes(data, encoding="cp1252")
    assert (guessed.words["form"][-1], places(guessed)) == (
        "\ufffdt\ufffd",
        [(ProblemKind.INVALID_BYTES, 24_001)],
    )
    assert "--encoding" in guessed.problems[0].summary()
    assert (given.words["form"][-1], given.problems) == ("été", ())


@pytest.mark.parametrize(
    ("encoding", "bad"), [("utf-8", b"\xe9"), ("cp1252", b"\x81"), ("utf-16-le", b"\x00\xdc")]
)
def test_a_bad_byte_spoils_only_its_word(encoding, bad):
    data = conllu("été/0/root", "a@b/0/root").encode(encoding).replace("@".encode(encoding), bad)
    treebank = from_bytes(data, encoding=encoding)
    assert treebank.words["form"].to_list() == ["été", "a\ufffdb"]
    assert places(treebank) == [(ProblemKind.INVALID_BYTES, 3)]
    with pytest.raises(InputError, match="--strict"):
        from_bytes(data, encoding=encoding, strict=True)


def test_an_encoding_that_cannot_start_is_refused():
    with pytest.raises(InputError, match="not valid utf-16"):
        from_bytes(conllu("a/0/root").encode(), encoding="utf-16")


def test_a_guess_that_makes_another_text_is_named_in_the_refusal(run, tmp_path):
    gold, system = sample("chinese.gold"), tmp_path / "system.conllu"
    system.write_bytes(gold.read_bytes().replace(b"\n1\t", b"\n1\t\xe9", 1))
    assert "--encoding" in run("score", gold, system).err
    assert run("score", gold, system, "--encoding", "utf-8").status == 0
