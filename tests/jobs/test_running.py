import pytest

import treeviewer
from tests.support import sample

FILES = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
NAMED = [*FILES, "--names", "old,new"]


@pytest.mark.slow
def test_command_python_and_kept_export_give_one_table(run, tmp_path):
    path = tmp_path / "t.tex"
    kept = ["--table", "factors", "--option", "by=distance", "--project", tmp_path / "p.treeviewer"]
    run("keep", *FILES[:2], *kept, "--top", 3, "-o", path)
    printed = run("score", *FILES[:2], "--by", "distance", "--top", 3, "--format", "latex").out
    assert "tabular" in printed
    assert printed == treeviewer.compare(*FILES[:2]).latex("factors", by="distance", top=3)
    assert printed == path.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("table", [["--by", "distance"], ["--table", "causes"]])
def test_several_systems_stand_side_by_side_against_the_first(run, table):
    unasked = run("score", *NAMED, *table)
    assert "Differs from old" in unasked.out
    assert unasked.out == run("score", *NAMED, *table, "--baseline", "old").out


@pytest.mark.slow
def test_another_table_is_printed_for_each_system_but_csv_says_which_it_has(run):
    def kappa(*more):
        return run("score", *NAMED, "--table", "kappa", *more)

    assert kappa().out == kappa("--system", "old").out + "\n" + kappa("--system", "new").out
    first = kappa("--format", "csv")
    assert first.out == kappa("--format", "csv", "--system", "old").out
    assert "the CSV shows old" in first.err
