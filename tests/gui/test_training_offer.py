import gzip
import shutil

import pytest

from tests.support import sample
from treeviewer.formats.source import Source
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.training_beside import training_beside


@pytest.mark.parametrize(
    ("gold", "beside", "offered"),
    [
        ("en_ewt-ud-test.conllu", "en_ewt-ud-train.conllu en_gum-ud-train.conllu", "en_ewt-ud-train.conllu"),
        ("en_ewt-ud-dev.conllu.gz", "en_ewt-ud-train.conllu.xz", "en_ewt-ud-train.conllu.xz"),
        ("gold.conllu", "a-ud-train.conllu a-ud-train.conllu.gz", "a-ud-train.conllu"),
        ("gold.conllu", "en_ewt-ud-train.conllu en_gum-ud-train.conllu", None),
        ("en_pud-ud-test.conllu", "en_ewt-ud-train.conllu", None),
        ("en_ewt-ud-train.conllu", "en_ewt-ud-train.conllu.gz", None),
        ("gold.conllu", "a-ud-train.conllu.bak a-ud-train.txt", None),
    ],
)
def test_only_the_golds_own_training_file_is_offered(tmp_path, gold, beside, offered):
    for name in (gold, *beside.split()):
        (tmp_path / name).touch()
    assert training_beside(Inputs(Source.of(tmp_path / gold))) == (offered and tmp_path / offered)


@pytest.mark.slow
def test_one_click_adds_the_training_file(start, tmp_path):
    gold = shutil.copy(sample("english.gold"), tmp_path / "en_x-ud-test.conllu")
    user = start(gold, sample("english.udpipe"))
    offer = user.window.toolbar.training
    assert offer.isHidden()
    train = tmp_path / "en_x-ud-train.conllu.gz"
    train.write_bytes(gzip.compress(gold.read_bytes()))
    user.open(gold, sample("english.udpipe"))
    assert offer.isVisible() and user.session.current.workspace.train is None
    user.click(offer)
    assert user.session.current.workspace.inputs.train.path == train
    assert offer.isHidden() and user.window.analysis.tabs.current == "Findings"
