"""The runs of one system are not independent witnesses, and one run does not stand for a method."""

import pytest

import treeviewer
from tests.support import ROOT, conllu, sample

SEEDS = ROOT / "tests" / "faults" / "seeds-as-witnesses"
ONE_GROUP = [SEEDS / "gold.conllu", "--group", "m", *sorted(SEEDS.glob("seed*"))]
CAUTION = "A single run is taken as fixed"


def test_three_seeds_are_one_system(run):
    printed = run("compare", *ONE_GROUP, "--table", "agreement").out
    assert "Wrong in 1 of 1 system " in printed
    assert "of 3" not in printed
    assert "fault" not in printed


def test_seeds_share_no_mistake_with_another_system(run):
    kinds = run("findings", *ONE_GROUP, "--format", "json").json["kinds"]
    assert [kind["shared"] for kind in kinds] == [None, None]


def test_seeds_do_not_outvote_the_gold(run):
    assert run("review", *ONE_GROUP, "--format", "json").json["cases"] == 0


def test_a_group_errs_where_most_of_its_runs_do(tmp_path):
    def file(name, labels):
        words = (f"w{at}/1/{label}" for at, label in enumerate(labels.split()))
        (tmp_path / name).write_text(conllu(" ".join(["v/0/root", *words])))
        return tmp_path / name

    gold, lone = file("gold", "obj obj obj"), file("lone", "obl obl obl")
    runs = [file("a", "obl obl obl"), file("b", "obj obl obl"), file("c", "obj obj obl")]
    result = treeviewer.compare(gold, lone, groups={"m": runs})
    assert result.table("systems.wrong", "mistake.shared").rows() == [(0, None), (1, 0), (2, 1), (2, 1)]
    assert result.analysis("agreement")["words"].to_list() == [1, 2, 1, 1]
    assert result.system("a").table("mistake.shared").to_series().to_list() == [None, 1, 1, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["compare --table pairs", "compare --table matrix", "score --table relations --baseline a"]
)
def test_a_verdict_on_plain_files_has_the_caution_about_single_runs(run, command):
    name, *rest = command.split()
    files = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-raw")]
    assert CAUTION in " ".join(run(name, *files, "--names", "a,b", *rest).out.split())
