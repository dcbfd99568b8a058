"""The oracle over k-best lists equals that over one file for each rank."""

import pytest

from tests.support import ROOT, blocks, conllu, sample
from treeviewer.alignment.build import align
from treeviewer.workspace import ranks


def oracle(run, *arguments):
    rows = run("compare", *arguments, "--table", "oracle", "--format", "json").json["tables"][0]["rows"]
    return [(row["score"], row["oracle"], row["found"]) for row in rows]


def test_every_rank_is_on_the_same_sentences(run):
    folder = ROOT / "tests" / "faults" / "oracle-150"
    rows = oracle(run, folder / "gold.conllu", folder / "kbest.conllu", "--k-best", "--sentences", "parsed")
    assert len(rows) == 2
    assert all(own <= best <= found <= 100 for own, best, found in rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        "",
        "--punct exclude --mwe collapsed",
        "--metric LEM --sentences parsed",
        "--sentences common --metric MLAS",
        "--where sentence.number>3 --exclude gold.upos=DET",
        "--where error=head",
        "--exclude error=label",
    ],
)
@pytest.mark.parametrize("own_tokens", [False, True])
def test_uneven_lists(run, tmp_path, options, own_tokens):
    gold, first, second = (
        blocks(sample(f"english.{name}"))[:9] for name in ("gold", "udpipe", "udpipe-swap")
    )
    lists = [list(one)[: 1 + at % 3] for at, one in enumerate(zip(first, second, gold, strict=True))][1:]
    gold += [conllu("a/2/nsubj b/0/root"), conllu("c/2/nsubj d/0/root e/2/obj")]
    lists.append([conllu("a/0/root b/1/obj"), conllu("a/2/nsubj b/1/obj")])
    if own_tokens:
        lists.append([conllu("cd/0/root e/1/obl"), conllu("cd/0/root e/1/obj")])
    (tmp_path / "gold").write_text("".join(gold), "utf-8")
    (tmp_path / "lists").write_text("".join(map("".join, lists)), "utf-8")
    files = [tmp_path / f"rank{rank}" for rank in range(3)]
    for rank, path in enumerate(files):
        path.write_text("".join(one[min(rank, len(one) - 1)] for one in lists), "utf-8")
    expected = oracle(run, tmp_path / "gold", *files, *options.split())
    assert oracle(run, tmp_path / "gold", tmp_path / "lists", "--k-best", *options.split()) == expected


def test_one_long_list_costs_only_its_own_words(run, tmp_path, monkeypatch):
    aligned = []
    monkeypatch.setattr(ranks, "align", lambda gold, system: aligned.append(len(gold)) or align(gold, system))
    sentences = [f"w{at}/0/root it/1/obj" for at in range(50)]
    (tmp_path / "gold").write_text(conllu(*sentences))
    (tmp_path / "lists").write_text(conllu(*["w0/0/root it/1/obl"] * 19, *sentences))
    rows = oracle(run, tmp_path / "gold", tmp_path / "lists", "--k-best")
    assert [best for _, best, _ in rows] == [99] * 19 + [100]
    assert aligned == [2] * 19
