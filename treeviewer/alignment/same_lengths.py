"""Pairing sentences by their ids and lengths, where the forms are placeholders or are spelled differently."""

import numpy as np

from treeviewer.alignment.sentence_matching import Placing
from treeviewer.base.columns import Ints, codes, ranges
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

_FEWEST_WORDS = 5
_COMPARED_WORDS = 2000
_MOST = 0.9
# Lengths that rise and fall together this often are no accident, and no result of sorting.
_TURNS = 8


def has_placeholder_forms(treebank: Treebank) -> bool:
    """Whether all words have the same form, such as `_` where a licence hides the text."""
    forms = treebank.words["form"]
    return len(forms) >= _FEWEST_WORDS and all(one.n_unique() == 1 for one in (forms.head(100), forms))


def placeholders_mislead(gold: Treebank, system: Treebank) -> bool:
    """Whether equal placeholders would align the words of different sentences."""
    if not (has_placeholder_forms(gold) and has_placeholder_forms(system)):
        return False
    if np.array_equal(np.sort(gold.lengths), np.sort(system.lengths)):
        ids = gold.sent_ids, system.sent_ids
        has_moved_ids = not ids[0].equals(ids[1]) and ids[0].sort().equals(ids[1].sort())
        return has_moved_ids or not np.array_equal(gold.lengths, system.lengths)
    return False


def paired_by_lengths(placing: Placing, log: ProblemLog) -> dict[int, int]:
    """The gold sentence of each system sentence. Empty where the forms should decide."""
    gold, system = placing.gold.treebank, placing.system.treebank
    pairs = {s: g for s, g in placing.gold_with_same_id.items() if system.lengths[s] == gold.lengths[g]}
    basis = "sent_id and length"
    if len(pairs) < _MOST * system.sentence_count:
        in_order = np.array_equal(gold.lengths, system.lengths)
        pairs = {sentence: sentence for sentence in range(gold.sentence_count)} if in_order else {}
        basis = "order and length"
    if hidden := [one for one in (system, gold) if has_placeholder_forms(one)]:
        where = "" if hidden[0] is system else " of the gold"
        cause = f"Every form{where} is the same placeholder"
        if not pairs:
            raise log.refusal(
                None,
                f"{cause}, and the sentences do not have the lengths of those in {gold.file}.",
                "Give the same sentences in the same order, or with the same sent_id comments.",
            )
    elif pairs and _is_respelled(placing, pairs):
        cause = "Many forms differ from the gold's"
    else:
        return {}
    message = f"{cause}. Sentences were matched by {basis}, and words by position."
    log.repaired(ProblemKind.CHANGED_TEXT, None, message)
    return pairs


def _is_respelled(placing: Placing, pairs: dict[int, int]) -> bool:
    """Whether many forms differ, and yet the files must have the same words."""
    from rapidfuzz.distance import Indel

    gold, system = placing.gold, placing.system
    system_sentences, gold_sentences = np.array(list(pairs.items())).T
    lengths = gold.treebank.lengths[gold_sentences]
    gold_forms = gold.spans.form.gather(ranges(gold.treebank.starts[gold_sentences], lengths))
    system_forms = system.spans.form.gather(ranges(system.treebank.starts[system_sentences], lengths))
    equal = (codes(gold_forms) == codes(system_forms)).mean()
    if equal >= _MOST or any(placing.has_text_of_another(*pair) for pair in pairs.items()):
        return False
    if _turns(lengths[np.argsort(gold_sentences)]) >= _TURNS:
        return True
    words = zip(gold_forms.head(_COMPARED_WORDS), system_forms.head(_COMPARED_WORDS), strict=True)
    similarities = [Indel.normalized_similarity(one, other) for one, other in words if one != other]
    return bool(similarities) and bool(equal < 0.5 <= np.mean(similarities))


def _turns(lengths: Ints) -> int:
    steps = np.diff(lengths)
    return int(min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)))
