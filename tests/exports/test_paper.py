"""A results section made only by kept exports."""

import re
import shlex
import shutil
from pathlib import Path

from tests.exports.typesetting import compiled
from tests.support import ROOT, SAMPLES


def test_the_manual_s_section_compiles(run, tmp_path, monkeypatch, qapp):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    blocks = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs" / "paper.md").read_text("utf-8")))
    for line in blocks["sh"].splitlines():
        outcome = run(*shlex.split(line)[1:])
        assert (outcome.status, "warning" in outcome.err) == (0, False), outcome.err
    assert all(Path(name).stem in blocks["latex"] for name in outcome.out.split())
    assert compiled(tmp_path, blocks["latex"]) == []
