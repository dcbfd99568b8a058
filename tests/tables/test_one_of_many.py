"""A figure for some of the treebanks is never passed off as one for all."""

import treeviewer
from tests.support import ROOT

FAULTS = ROOT / "tests" / "faults"
FOLDERS = [FAULTS / "first-treebank" / name for name in ("gold", "A", "B")]


def test_a_kept_table_names_its_treebank(run, tmp_path):
    table = tmp_path / "ranking.tex"
    run("keep", *FOLDERS, "--table", "ranking", "--project", tmp_path / "p.treeviewer", "-o", table)
    printed = [line for line in table.read_text().splitlines() if not line.startswith("%")]
    assert any("This is aa, one of 3 treebanks." in line for line in printed)


def test_findings_and_scores_name_their_treebank(run):
    assert "This is aa, one of 3" in run("findings", *FOLDERS).out
    assert "This is bb, one of 3" in run("findings", *FOLDERS, "--treebank", "bb", "--baseline", "A").out
    assert "This is aa, one of 3" in str(treeviewer.compare(*FOLDERS).scores)
    assert "one of 3" not in run("score", *FOLDERS).out


def test_a_system_that_lacks_a_treebank_has_no_average(run):
    folders = [FAULTS / "partial-average" / name for name in ("gold", "good", "bad")]
    good, bad = run("score", *folders, "--format", "json").json["averages"]
    assert (good["score"] is None, bad["score"], bad["treebanks"]) == (False, None, 1)
    average = next(line for line in run("score", *folders).out.splitlines() if line.startswith("Average"))
    assert average.split()[-1] == "n/a*"
