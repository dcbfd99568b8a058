"""Text in any encoding is read as written, and bytes that are no text are reported with their line."""

import io
import json
import pickle
from pathlib import Path

import pytest

import treeviewer
from tests.support import conllu
from treeviewer.base.errors import InputError
from treeviewer.formats.reading import ReadOptions, read_treebank
from treeviewer.formats.source import Source
from treeviewer.project.file import dumps, load
from treeviewer.treebank.problems import ProblemKind

FAULTS = Path(__file__).parents[1] / "faults"
LONG_ASCII = conllu("plain/0/root") * 12_000


def from_bytes(data, **options):
    return read_treebank(
        Source("file", None, lambda: io.BytesIO(data)), is_gold=False, options=ReadOptions(**options)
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
    given = from_bytes(data, encoding=encoding)
    assert (given.words["form"].to_list(), given.problems) == (words.split(), ())
    with pytest.raises(InputError, match=r"not valid UTF-8.*--encoding"):
        from_bytes(data)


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
    with pytest.raises(InputError, match=r"line 24001: .*\ufffdt\ufffd.*--encoding cp1252") as refusal:
        from_bytes(data)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)
    given = from_bytes(data, encoding="cp1252")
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


def test_a_marked_file_with_a_bad_byte_is_offered_its_own_encoding():
    data = conllu("a@b/0/root").encode("utf-16").replace(b"@\x00", b"\x00\xdc")
    with pytest.raises(
        InputError, match=r"line 1: .*'\. To replace the invalid bytes, give --encoding utf-16"
    ):
        from_bytes(data)


def test_one_bad_byte_is_refused_and_then_costs_only_its_word(run):
    files = FAULTS / "one-bad-byte" / "gold.conllu", FAULTS / "one-bad-byte" / "pred.conllu"
    refused = run("score", *files)
    assert refused.status == 2
    assert "pred.conllu, line 3" in refused.err and "--encoding utf-8" in refused.err
    result = treeviewer.compare(*files, encoding="utf-8")
    assert (result.scores["LAS"].correct, result.scores["Lemmas"].correct) == (11, 10)
    assert [problem.line for problem in result.problems] == [3]


@pytest.mark.parametrize(("prefix", "words"), [("", 4), ("meta.", 6)])
def test_utf8_that_speaks_of_another_encoding_is_utf8(prefix, words):
    files = (FAULTS / "valid-utf8-misread" / f"{prefix}{side}.conllu" for side in ("gold", "system"))
    result = treeviewer.compare(*files, strict=True)
    assert (result.scores["LAS"].correct, result.scores["LAS"].gold) == (words, words)


@pytest.fixture
def russian(tmp_path):
    """One sentence in three files, each named after its encoding."""
    for encoding in ("cp1251", "koi8-r", "utf-8"):
        (tmp_path / encoding).write_text(conllu("Собаки/2/nsubj лают/0/root"), encoding)
    return tmp_path / "cp1251", tmp_path / "koi8-r", tmp_path / "utf-8"


def test_each_side_has_its_own_option(run, russian):
    gold, system, unicode = russian
    assert "--gold-encoding cp1252" in run("score", gold, system, "--encoding", "koi8-r").err
    assert " --encoding cp1252" in run("score", gold, system, "--gold-encoding", "cp1251").err
    assert run("score", gold, system, "--gold-encoding", "cp1251", "--encoding", "koi8-r").status == 0
    result = treeviewer.compare(gold, system, unicode, gold_encoding="cp1251", encoding="koi8-r", train=gold)
    for name in result.systems:
        assert result.system(name).table("system.form")["system.form"].to_list() == ["Собаки", "лают"]


def test_a_file_alone_takes_the_plain_option(run, russian):
    assert " --encoding cp1252" in run("search", russian[0], "--where", "gold.rel=nsubj").err
    assert "Собаки" in run("search", russian[0], "--where", "gold.rel=nsubj", "--encoding", "cp1251").out


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("gold", "system"), [("cp1251", "utf-8"), ("utf-8", "cp1251")])
def test_an_older_projects_encoding_goes_to_the_file_that_needs_it(russian, tmp_path, version, gold, system):
    path = tmp_path / "p.treeviewer"
    stored = {"format_version": version, "gold": gold, "systems": [system], "encoding": "cp1251"}
    for text in (json.dumps(stored), None):
        path.write_text(text or dumps(load(path), path), "utf-8")
        forms = treeviewer.compare(path).table("gold.form", "system.form").rows()
        assert forms == [("Собаки", "Собаки"), ("лают", "лают")]


@pytest.mark.parametrize("encodings", [("cp1251", "koi8-r"), (None, "koi8-r"), ("cp1251", None)])
def test_format_3_keeps_the_two_encodings_apart(tmp_path, encodings):
    path = tmp_path / "p.treeviewer"
    stored = {"format_version": 3, "gold": "gold", "gold_encoding": encodings[0], "encoding": encodings[1]}
    path.write_text(json.dumps(stored), "utf-8")
    path.write_text(dumps(load(path), path), "utf-8")
    assert (load(path).setup.options.gold_encoding, load(path).setup.options.encoding) == encodings
