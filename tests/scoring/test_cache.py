"""What is kept from one scoring for the next must never change a count."""

import random

import pytest
from msgspec.structs import replace

from tests.support import CHOICES, compare, sample, with_cells, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.scoring import punctuation
from treeviewer.scoring.advice import advise
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.options import Scoring

OPTIONS = {**CHOICES, "ignore_case": [False, True], "mwe_relations": [None, "compound,punct", "case"]}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["english.udpipe", "english.udpipe-raw"])
def test_a_scoring_counts_the_same_whatever_came_before(name):
    chance = random.Random(name)

    def shout(cells):
        return [*cells[:7], cells[7].upper(), *cells[8:]] if chance.random() < 0.1 else cells

    gold, system = sample("english.gold"), with_cells(sample(name).read_text("utf-8"), shout)
    used, scoring = compare(gold, system).alignment, Scoring()
    for _ in range(100):
        option = chance.choice(list(OPTIONS))
        scoring = replace(scoring, **{option: chance.choice(list(OPTIONS[option]))})
        later, first = Comparison(used, scoring), Comparison(replace(used), scoring)
        assert not first.alignment.results
        assert Scorer(later).all() == Scorer(first).all(), scoring
        assert advise(later) == advise(first), scoring


def test_the_next_sentence_scans_no_tags_for_its_signature(monkeypatch):
    current = workspace(sample("english.gold"), sample("english.udpipe"), punct="exclude").evaluation()
    sentence_view(current, 0)
    monkeypatch.setattr(punctuation, "holds", lambda *_: pytest.fail("The tags were scanned again."))
    assert sentence_view(current, 1).signature.startswith("punct:upos|")
