import re
import runpy
import sys

import pytest

from tests.roles.role_support import TEST, TRAIN
from tests.support import ROOT, corpus


@pytest.mark.slow
def test_the_parser_costs_roles_on_the_paths_that_it_gets_wrong(tmp_path, monkeypatch, capsys):
    pytest.importorskip("ufal.udpipe")
    part = tmp_path / "part.conllu"
    sentences = corpus(TEST).read_text(encoding="utf-8").split("\n\n")[:100]
    part.write_text("\n\n".join(sentences) + "\n\n", encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["", str(corpus(TRAIN)), str(part), str(corpus("models/en.udpipe"))])
    runpy.run_path(str(ROOT / "scripts" / "parser_cost.py"), run_name="__main__")
    losses = re.findall(r"wrong path: .* (\d+) of the (\d+) right roles lost", capsys.readouterr().out)
    assert len(losses) == 2
    assert all(2 * int(on_wrong_paths) > int(lost) > 0 for on_wrong_paths, lost in losses)
