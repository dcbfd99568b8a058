"""A file that was saved differently scores as before, and damaged bytes give a result or our own error."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.rewritings import REPAIRED, SILENT
from tests.fuzz import damaged_pair, try_pair
from tests.support import counts, official, sample
from treeviewer.formats import source
from treeviewer.formats.source import Source
from treeviewer.workspace.opening import Opening

AWKWARD = ["#", '"', "_", "NA", "é", "a,b", "1", "#x", "a\u2028b", "a\x85b", "'", "=1+1", "<s>", "-"]


def load(*contents):
    data = [content.encode() if isinstance(content, str) else content for content in contents]
    sources = [Source(f"file{n}", None, lambda d=d: io.BytesIO(d)) for n, d in enumerate(data)]
    return Opening(sources[0], sources[1:]).load()


def french():
    quoted = '1\t"\t"\tPUNCT\t_\t_\t2\tpunct\t_\t_\n2\tçà\tçà\tADV\t_\t_\t0\troot\t_\t_\n\n'
    return [sample(f"french.{name}").read_text("utf-8") + quoted for name in ("gold", "udpipe-raw")]


@pytest.mark.slow
@pytest.mark.parametrize("side", [0, 1], ids=["gold", "system"])
@pytest.mark.parametrize("way", [*SILENT, *REPAIRED])
def test_rewritten_file_scores_as_the_clean_one(way, side):
    clean = french()
    texts = [(SILENT | REPAIRED)[way](text) if at == side else text for at, text in enumerate(clean)]
    workspace, expected = load(*texts), official(*clean)
    assert counts(workspace.evaluation().comparison, expected) == expected
    assert bool(workspace.problems) == ("repaired:yes" in workspace.signature()) == (way in REPAIRED)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["crlf", "cr", "utf-16", "chat", "no blank lines", "extra blank lines"])
def test_block_boundaries_change_nothing(way, monkeypatch):
    gold, system = french()
    whole = load(gold, (SILENT | REPAIRED)[way](system))
    monkeypatch.setattr(source, "CHUNK", 701)
    pieces = load(gold, (SILENT | REPAIRED)[way](system))
    assert pieces.runs[0].alignment.system.words.equals(whole.runs[0].alignment.system.words)
    assert pieces.problems == whole.problems


@st.composite
def pairs(draw):
    texts = ["", ""]
    for forms in draw(
        st.lists(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=5), min_size=2, max_size=4)
    ):
        for side in (0, 1):
            heads = [draw(st.integers(1, at)) if at else 0 for at in range(len(forms))]
            rows = (
                f"{at}\t{form}\t_\tX\tX\t_\t{head}\tdep\t_\t_\n"
                for at, (form, head) in enumerate(zip(forms, heads, strict=True), 1)
            )
            texts[side] += "".join(rows) + "\n"
    return texts


@pytest.mark.slow
@settings(max_examples=150)
@given(
    pairs(),
    st.sampled_from([*SILENT, *REPAIRED]),
    st.sampled_from(list(SILENT)),
)
def test_awkward_forms_survive_any_rewriting(clean, way, gold_way):
    workspace = load(SILENT[gold_way](clean[0]), (SILENT | REPAIRED)[way](clean[1]))
    expected = official(*clean)
    assert counts(workspace.evaluation().comparison, expected) == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_damaged_bytes_give_a_result_or_our_own_error(seed):
    rng = random.Random(seed)
    assert {try_pair(*damaged_pair(rng)) for _ in range(50)} == {"scored", "refused"}
