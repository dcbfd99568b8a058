"""Each format is told by content; what cannot be read is refused with its place."""

import gzip
import io
import os
import pickle
import subprocess
import sys
import threading

import conllu as conllu_library
import pytest

from tests.support import compare, conllu, counts, read, sample, with_cells
from treeviewer.base import progress
from treeviewer.base.errors import InputError
from treeviewer.formats import source
from treeviewer.formats.content import Content
from treeviewer.formats.reading import ReadOptions, read_treebank
from treeviewer.formats.source import Source
from treeviewer.formats.writing import as_conllu
from treeviewer.treebank.problems import ProblemLog

TREES = conllu("#/2/dep/SYM bark/0/root/VERB 7/2/obj/NUM", "Go/0/root/VERB")


def from_bytes(data, is_gold=True, **options):
    return read_treebank(
        Source("file", None, lambda: io.BytesIO(data)), is_gold=is_gold, options=ReadOptions(**options)
    )


@pytest.mark.parametrize(
    ("name", "header", "change"),
    [
        ("conllx", "", lambda c: c[:8]),
        ("conllx", "", lambda c: [*c[:8], *c[6:8]]),
        ("malt-tab", "", lambda c: [c[1], c[3], c[6], c[7]]),
        ("corenlp", "", lambda c: [*c[:4], "O", *c[6:8]]),
        ("conll09", "", lambda c: [*c[:3], "_", c[3], "_", "_", "_", c[6], "_", c[7], "_", "_", "_"]),
        ("cupt", "", lambda c: [*c, "*"]),
        ("conllulex", "", lambda c: c + ["_"] * 9),
        (
            "conllu-plus",
            "# global.columns = FORM X:NE DEPREL HEAD UPOS ID\n",
            lambda c: [c[1], "O", c[7], c[6], c[3], c[0]],
        ),
    ],
)
def test_format_is_told_by_content(name, header, change):
    text = header + with_cells(TREES, change)
    for treebank in (read(text), read(text, is_gold=False), from_bytes(text.encode(), input_format=name)):
        assert (treebank.format, treebank.problems) == (name, ())
        assert treebank.words["form", "upos", "head", "deprel"].rows() == [
            ("#", "SYM", 2, "dep"),
            ("bark", "VERB", 0, "root"),
            ("7", "NUM", 2, "obj"),
            ("Go", "VERB", 0, "root"),
        ]
        assert treebank.starts.tolist() == [0, 3, 4]


def test_a_header_row_names_the_columns():
    text = (
        "| ID | Word | Relation | Head |\n|---|---|---|---|\n| 1 | Dogs | nsubj | 2 |\n| 2 | bark "
        "| root | 0 |\n"
    )
    assert read(text).words["form", "head", "deprel"].rows() == [("Dogs", 2, "nsubj"), ("bark", 0, "root")]


def test_the_conllu_library_reads_the_same_and_writing_gives_the_file_back():
    text = sample("english.gold").read_text("utf-8")
    treebank = read(text)
    words = [
        word for sentence in conllu_library.parse(text) for word in sentence if isinstance(word["id"], int)
    ]
    assert treebank.words["form", "lemma", "head", "deprel"].rows() == [
        (w["form"], w["lemma"], w["head"], w["deprel"]) for w in words
    ]
    assert as_conllu(treebank, range(treebank.sentence_count)) == text


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b"", None, "empty"),
        (b"# only a comment\n\n", None, "empty"),
        (b"Just some prose, on\ntwo lines.\n", 1, "not a dependency treebank"),
        (b"(S (NP dogs) (VP bark))\n", 1, "bracketed"),
        (b"epoch\tloss\tuas\tlas\n1\t3\t80\t70\n2\t2\t81\t72\n", 1, "not a dependency treebank"),
        (gzip.compress(TREES.encode())[:-12], None, "damaged or cut short"),
        (TREES.replace("2\tbark", "3\tbark").encode(), 3, "appears where"),
        (TREES.replace("3\t7", "x\t7").encode(), 3, "ID"),
        (TREES.replace("bark", "bark\tloud").encode(), 2, "11 fields"),
        (TREES.replace("\t", " ").replace("bark", "New York").encode(), 2, "11 fields"),
        (TREES.encode() + b"1\tStop\t_\tVERB", 7, "4 fields"),
        (TREES.replace("3\t7", "3-5\tx" + "\t_" * 8 + "\n3\t7").encode(), 3, "multiword token"),
        (TREES.encode() + b"x" * 1_100_000, 7, "1 MB"),
        (b"1\t" + b"x" * 2_000_000 + b"\n" + TREES.encode(), 1, "1 MB"),
        (b"root(ROOT-0, go-1)\n" + b"x" * 1_100_000 + b"\n", 2, "1 MB"),
        (conllu(" ".join(["a/0/root"] * 10_001)).encode(), 10_001, "10,000 words"),
        (b"a\tN\t0\troot\n" * 10_001, 10_001, "10,000 words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_line_cause_and_remedy(data, line, cause):
    with pytest.raises(InputError) as refusal:
        from_bytes(data)
    assert (refusal.value.file, refusal.value.line) == ("file", line)
    assert cause in refusal.value.cause
    assert refusal.value.remedy


@pytest.mark.parametrize("ending", ["3\t7\t_\tNUM\t_\t_\t2", "3\t7\t_", "3\t7"])
def test_a_system_row_cut_short_has_no_head(ending):
    system = TREES[: TREES.index("3\t7")] + ending
    assert counts(compare(TREES, system))["UAS"] == (2, 4, 4)


def test_heads_follow_their_words_across_gaps_and_whitespace_tokens():
    rows = [(1, "a", 4), (2, " ", 1), (4, "b", 0), (5, "c", 4), (6, "d", 2)]
    text = "".join(f"{n}\t{form}\t_\t_\t_\t_\t{head}\tdep\t{head}:dep\t_\n" for n, form, head in rows)
    words = read(text, is_gold=False).words
    assert words["form", "head", "deps"].rows() == [
        ("a", 2, "2:dep"),
        ("b", 0, "0:dep"),
        ("c", 2, "2:dep"),
        ("d", -1, "_"),
    ]


def test_a_cycle_is_named_by_its_words():
    (group,) = read(conllu("x/0/root cat/3/dep dog/2/dep")).problems
    assert "'cat' (2) → 'dog' (3) → 'cat' (2)" in group.examples[0].message
    assert group.examples[0].line == 2


def test_the_deepest_chain_is_read():
    treebank = read(conllu(" ".join(f"w/{(n + 1) % 10_001}/dep" for n in range(1, 10_001))))
    assert (treebank.forest.depth.max(), treebank.problems) == (10_000, ())


@pytest.mark.slow
def test_unpacking_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10 << 20)
    with pytest.raises(InputError, match="2 GB"):
        from_bytes(gzip.compress(TREES.encode() + b"\n" * (11 << 20)))


def test_reading_can_be_cancelled():
    def cancel(step, share):
        raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        read(TREES)


@pytest.mark.parametrize(
    "text",
    [
        TREES[:-1],
        "\n" + TREES,
        "\ufeff" + TREES,
        TREES.replace("\t", " "),
        TREES.replace("_\n", "_\t\n", 1),
        conllu("a/1/dep"),
        conllu("a/_/dep"),
    ],
)
def test_strict_refuses_what_the_official_scorer_does(text):
    assert len(from_bytes(text.encode()))
    with pytest.raises(InputError, match="--strict"):
        from_bytes(text.encode(), strict=True)


@pytest.mark.slow
def test_standard_input():
    command = [sys.executable, "-m", "treeviewer", "score", sample("english.gold"), "-", "--format", "csv"]
    done = subprocess.run(
        command, input=gzip.compress(sample("english.udpipe").read_bytes()), capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b",535,696,696," in done.stdout


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_can_be_read_twice(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[TREES], daemon=True).start()
    piped = Source.of(pipe)
    assert [len(read_treebank(piped, is_gold=gold)) for gold in (True, False)] == [4, 4]


def test_labels_may_be_numbers():
    assert read(conllu("a/2/17 b/0/3")).words["deprel"].to_list() == ["17", "3"]


def test_a_cancelled_pipe_loses_nothing(monkeypatch):
    monkeypatch.setattr(source, "CHUNK", 16)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TREES.encode()))))
    piped, steps = Source.of("-"), iter(range(3))

    def cancel_soon(step, share):
        if next(steps) == 2:
            raise progress.Cancelled

    with progress.listening(cancel_soon), pytest.raises(progress.Cancelled):
        list(piped.chunks())
    assert b"".join(piped.chunks()) == b"".join(piped.chunks()) == TREES.encode()


def test_a_pickled_pipe_keeps_its_text(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TREES.encode())))
    assert b"".join(pickle.loads(pickle.dumps(Source.of("-"))).chunks()) == TREES.encode()


def test_a_pipe_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 40)
    monkeypatch.setattr(source, "CHUNK", 16)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream := io.BytesIO(TREES.encode())))
    with pytest.raises(InputError, match="2 GB"):
        list(Source.of("-").chunks())
    assert stream.tell() == 48


def test_writing_keeps_comments_ranges_empty_nodes_and_lacking_heads():
    rows = ["1-2 du _ _ _ _ _ _ _ _", "1 de _ _ _ _ _ dep _ _", "2 le _ _ _ _ 0 root _ _"]
    rows += ["2.1 x _ _ _ _ _ _ 2:dep _"]
    text = "#tight\n# note\n# note\n# a=b\n" + "".join(row.replace(" ", "\t") + "\n" for row in rows) + "\n"
    assert as_conllu(read(text, is_gold=False), [0]) == text


def test_a_comma_separated_table_may_have_padded_names_and_a_tab_in_a_cell():
    text = "ID ,FORM ,HEAD ,DEPREL \n1,New\tYork,2,nsubj\n2,sleeps,0,root\n"
    assert read(text).words["form", "head", "deprel"].rows() == [
        ("New York", 2, "nsubj"),
        ("sleeps", 0, "root"),
    ]


@pytest.mark.parametrize("label", ["\x1b[32mobj\x1b[0m", "obj\0"])
def test_unseen_characters_in_a_label_are_dropped_and_reported_where_the_official_scorer_minds(label):
    system = TREES.replace("obj", label)
    malt = compare(TREES, with_cells(system, lambda c: [c[1], c[3], c[6], c[7]]))
    assert counts(malt)["LAS"] == (4, 4, 4)
    official = compare(TREES, system)
    assert counts(official)["LAS"] == (4, 4, 4)
    assert [group.kind.name for group in official.alignment.problems] == ["CELLS_SPELLED_DIFFERENTLY"]


@pytest.mark.parametrize("chunk", [1, 2, 3, 5])
def test_line_ends_survive_any_cut_into_chunks(chunk, monkeypatch):
    monkeypatch.setattr(source, "CHUNK", chunk)
    blocks = Content(
        source.Source.from_bytes(b"a\r\rbb\r\n\r\nc\n\rddd\reeeeee", "x"), None, ProblemLog("x")
    ).blocks()
    assert b"".join(block for _, block in blocks) == b"a\n\nbb\n\nc\n\nddd\neeeeee\n"
