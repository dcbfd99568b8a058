import numpy as np
import pytest

from tests.support import sample, workspace


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 1])
def test_few_and_many_marked_rows_are_counted_alike(share):
    texts = (sample(f"english.{name}").read_text("utf-8") for name in ("gold", "udpipe-raw"))
    comparison = workspace(*texts).evaluation().comparison
    marked = np.random.default_rng(1).random(len(comparison)) < share
    sentences = comparison.sentence[marked].tolist()
    expected = [sentences.count(number) for number in range(comparison.alignment.gold.sentence_count)]
    assert comparison.per_sentence(marked).tolist() == expected
