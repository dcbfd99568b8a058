import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import conllu
import pytest

import treeviewer
from tests import support

GOLD, SYSTEM = treeviewer.sample("english.gold"), treeviewer.sample("english.udpipe")


@pytest.mark.parametrize(
    "convert", [str, lambda path: path.read_text("utf-8"), lambda path: conllu.parse(path.read_text("utf-8"))]
)
def test_paths_strings_and_token_lists(convert):
    expected = support.official(GOLD.read_text("utf-8"), SYSTEM.read_text("utf-8"))
    scores = treeviewer.compare(convert(GOLD), convert(SYSTEM)).scores
    assert {
        name: (scores[name].correct, scores[name].gold, scores[name].system) for name in expected
    } == expected


@pytest.mark.slow
def test_a_spacy_document():
    spacy = pytest.importorskip("spacy", reason="spaCy is not a dependency")
    parts = {
        "words": ["Dogs", "\n", "bark", "Go"],
        "heads": [2, 0, 2, 3],
        "deps": ["nsubj", "dep", "ROOT", "ROOT"],
    }
    result = treeviewer.compare(
        support.conllu("Dogs/2/nsubj bark/0/root", "Go/0/root"),
        spacy.tokens.Doc(spacy.blank("en").vocab, **parts),
    )
    assert (result.scores["LAS"].f1, result.problems) == (100, [])


def test_a_document_shaped_as_stanzas():
    def word(number, text, head, deprel):
        return SimpleNamespace(
            id=number,
            text=text,
            lemma=None,
            upos="X",
            xpos=None,
            feats=None,
            head=head,
            deprel=deprel,
            deps=None,
        )

    words = [word(1, "de", 2, "case"), word(2, "le", 0, "root")]
    document = SimpleNamespace(
        sentences=[SimpleNamespace(tokens=[SimpleNamespace(text="du", words=words)], words=words)]
    )
    gold = "1-2\tdu" + "\t_" * 8 + "\n" + support.conllu("de/2/det le/0/root")
    scores = treeviewer.compare(gold, document).scores
    assert (scores["Tokens"].f1, scores["UAS"].f1, scores["LAS"].f1) == (100, 100, 50)


def test_errors_carry_their_place():
    with pytest.raises(treeviewer.InputError) as raised:
        treeviewer.compare(GOLD, "no\ntrees")
    assert (raised.value.file, raised.value.line) == ("system", 1)
    with pytest.raises(treeviewer.TreeviewerError, match="holds no trees"):
        treeviewer.compare(GOLD, 3)


def test_notebook_views(qapp):
    result = treeviewer.compare(GOLD, SYSTEM, names=["<b>"])
    assert ">76.87</td>" in result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()
    assert ">owls</text>" in result.sentence(1)._repr_svg_()
    assert result.sentence(1).to_conllu("system")[5]["head"] == 4


@pytest.mark.slow
def test_scoring_imports_neither_qt_nor_matplotlib():
    code = (
        "import sys, treeviewer as t; t.compare(t.sample('english.gold'), "
        "t.sample('english.udpipe')).table(); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "polars" in modules
    assert not {"PySide6", "matplotlib", "networkx", "scipy", "rapidfuzz"} & set(modules)


@pytest.mark.parametrize(
    "call",
    [
        lambda: treeviewer.compare(GOLD, [SYSTEM, SYSTEM]),
        lambda: treeviewer.compare(GOLD, SYSTEM, SYSTEM, names="ab"),
        lambda: treeviewer.compare(GOLD, SYSTEM, ignore_case="false"),
        lambda: treeviewer.compare(GOLD, SYSTEM).analysis("relations", by="upos"),
        lambda: treeviewer.compare(GOLD, SYSTEM).sentence(1).draw("never.png", rows=["pos"]),
    ],
)
def test_an_argument_that_would_be_ignored_is_refused(call, qapp):
    with pytest.raises(treeviewer.TreeviewerError):
        call()


SHOWING = """
import treeviewer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def look():
    (window,) = (one for one in QApplication.topLevelWidgets() if one.isVisible())
    if window.session.tasks.is_idle:
        print(window.metrics.las.score.text(), window.toolbar.query.text(), QApplication.instance() is first)
        timer.stop()
        window.close()

result = treeviewer.compare(treeviewer.sample("english.gold"), treeviewer.sample("english.udpipe"))
result.sentence(1)._repr_svg_()
first, timer = QApplication.instance(), QTimer(interval=20, timeout=look)
timer.start()
result.where("gold.rel=obl").show()
"""


@pytest.mark.slow
def test_show_opens_the_window_on_a_result_after_drawing():
    done = subprocess.run([sys.executable, "-c", SHOWING], capture_output=True, text=True, timeout=120)
    # The scores are of the selection: 17 of the 46 gold obl are correct.
    assert (done.returncode, done.stdout) == (0, f"{100 * 17 / 46:.2f} gold.rel=obl True\n"), done.stderr


@pytest.mark.slow
def test_a_result_gives_latex_notes_a_report_and_plain_scores(tmp_path, qapp):
    gold, system = (support.conllu(f"Cats/2/{label} sleep/0/root") for label in ("nsubj", "obj"))
    (tmp_path / "gold").write_text(gold)
    (tmp_path / "system").write_text(system)
    note = {"kind": "word", "text": "A subject", "sentence": "Cats sleep", "word": 1, "form": "Cats"}
    project = {"format_version": 1, "gold": "gold", "systems": ["system"], "notes": [note]}
    (tmp_path / "p.treeviewer").write_text(json.dumps(project))
    result = treeviewer.compare(tmp_path / "p.treeviewer")
    logged = json.loads(json.dumps(result.scores.to_dict("dev/"), allow_nan=False))
    assert (logged["dev/UAS"], logged["dev/LAS"]) == (100, 50)
    assert r"LAS & 50.00 \\" in result.latex("metrics", show=["metric", "f1"])
    assert result.notes().select("form", "note").rows() == [("Cats", "A subject")]
    assert result.where("gold.form=sleep").notes().height == 0
    result.report(tmp_path / "r.html")
    assert "A subject" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("as_project", [False, True])
def test_of_several_treebanks_one_is_named_or_all_are_averaged(as_project):
    faults = Path(__file__).parent / "faults"
    files, names, scores = (
        ([faults / "table-ignores-verdicts" / "table.treeviewer"], ["en", "fr"], None)
        if as_project
        else ([faults / "average" / "gold", str(faults / "average" / "full")], ["easy", "hard"], [100, 25])
    )
    first = treeviewer.compare(*files)
    assert "over 2 treebanks" in first.scores._repr_html_()
    chosen = [treeviewer.compare(*files, treebank=name) for name in names]
    assert [result.problems for result in chosen] == [[], []]
    table = first.analysis("treebanks")[f"score:{first.name}"].to_list()[:2]
    assert [result.scores["LAS"].f1 for result in chosen] == (scores or table) == table
    assert first.scores["LAS"].f1 == pytest.approx(sum(table) / 2)
    with pytest.raises(treeviewer.TreeviewerError, match=f"There are: {', '.join(names)}"):
        treeviewer.compare(*files, treebank="other")
    assert treeviewer.compare(*files, names=["mine"], treebank=names[1]).systems == ["mine"]


@pytest.mark.parametrize(
    "call",
    [
        lambda result: result.table(["gold.form"]),
        lambda result: result.where(None),
        lambda result: result.system(1),
        lambda result: result.search(["gold.rel=obj"]),
        lambda result: result.search(by=3),
    ],
)
def test_a_name_or_query_that_is_no_string_is_refused(call):
    with pytest.raises(treeviewer.TreeviewerError, match="as a string"):
        call(treeviewer.compare(GOLD, SYSTEM))


def test_k_best_lists_read_as_one_parse_get_the_option_named():
    first, second, *_ = (block + "\n\n" for block in GOLD.read_text("utf-8").split("\n\n"))
    (problem,) = treeviewer.compare(first + second, first + first + second).problems
    assert "--k-best" in problem.message
    (problem,) = treeviewer.compare(first, first + second, sentences="common").problems
    assert problem.message.endswith("count as wrong, unless --sentences common leaves it out.")


def test_a_figure_marks_the_tags_that_the_query_compares_as_the_command_does(tmp_path, qapp, run):
    query, files = "gold.upos!=system.upos", (tmp_path / "gold", tmp_path / "system")
    for file, word in zip(files, ("nsubj/NOUN", "obj/VERB"), strict=True):
        file.write_text(support.conllu(f"Cats/2/{word} sleep/0/root/VERB"))
    treeviewer.compare(*files).where(query).sentence(1).draw(tmp_path / "api.tex")
    assert run("draw", *files, "--where", query, "-o", tmp_path / "command.tex").status == 0
    assert "wrong UPOS" in (tmp_path / "api.tex").read_text("utf-8")
    assert (tmp_path / "api.tex").read_bytes() == (tmp_path / "command.tex").read_bytes()


def test_a_printed_result_warns_of_sentences_that_the_system_lacks():
    words, heads, labels = [["Dogs", "bark"], ["Cats", "purr"]], [[2, 0]] * 2, [["nsubj", "root"]] * 2
    gold, part = (treeviewer.trees(words[:size], heads[:size], labels[:size]) for size in (2, 1))
    assert "Warning:" in repr(treeviewer.compare(gold, part)).splitlines()[-1]
    assert "Warning:" not in repr(treeviewer.compare(gold, gold))
