import pytest

from tests.support import SAMPLES, sample

GOLD, PATTERN = sample("english.gold"), SAMPLES / "english.udpipe-*.conllu"
MATCHES = sample("english.udpipe-raw"), sample("english.udpipe-swap")


@pytest.mark.slow
def test_a_pattern_is_its_files_in_order(run):
    for before in ([], ["--group", "runs"]):
        spelled = run("score", GOLD, *before, *MATCHES, "--format", "json").json
        assert run("score", GOLD, *before, PATTERN, "--format", "json").json == spelled


def test_a_pattern_with_no_match_is_named(run):
    outcome = run("score", GOLD, SAMPLES / "none*.conllu")
    assert outcome.status == 2 and "none*.conllu" in outcome.err


def test_a_query_is_no_pattern(run, tmp_path, monkeypatch):
    command = "search", GOLD, "--where", "gold.form=th*", "--format", "json"
    before = run(*command).json
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.form=this").touch()
    assert run(*command).json == before
