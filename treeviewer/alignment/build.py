"""Aligning two treebanks: as the official scorer does where their texts agree, and with repairs where not."""

from functools import partial

import numpy as np

from treeviewer.alignment import differences
from treeviewer.alignment.alignment import Alignment, Segments, shared_segments
from treeviewer.alignment.changed_sentences import CLOSE, HALF, ChangedSentences
from treeviewer.alignment.joining import joined_alignment
from treeviewer.alignment.same_lengths import has_placeholder_forms, paired_by_lengths, placeholders_mislead
from treeviewer.alignment.sentence_matching import Placing
from treeviewer.alignment.spans import RunningText, Spans, loosely
from treeviewer.alignment.word_matching import MAX_REGION, align_words
from treeviewer.base import progress
from treeviewer.base.columns import (
    VALUE,
    Ints,
    Mask,
    dictionary,
    distinct_values,
    per_value,
    ranges,
)
from treeviewer.base.records import replace
from treeviewer.formats.reading import strict_refusal
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank


def align(gold: Treebank, system: Treebank, *, strict: bool = False) -> Alignment:
    progress.report("Aligning words")
    if gold.parts and system.parts and gold is not system:
        golds = {name: gold.part(name) for name in gold.file_spans if name in system.file_spans}
        files = {name: align(part, system.part(name), strict=strict) for name, part in golds.items()}
        verbatim = any(one.gold is not golds[name] for name, one in files.items())
        return joined_alignment(gold, system, files, strict=strict, verbatim=verbatim)
    log = ProblemLog(system.file)
    if not strict and placeholders_mislead(gold, system):
        return replace(_align_by_sentence(gold, system, log), problems=log.groups)
    # Where the official scorer takes both files, its reading of the forms decides which words align.
    official = gold.irregularity is None and system.irregularity is None
    readings = [(gold, system)]
    if official and (gold.as_written or system.as_written):
        readings.insert(0, (gold.verbatim, system.verbatim))
    if len(readings) == 1 and _same_words(gold, system):
        return _align_in_order(gold, system)
    for reading in readings:
        with progress.in_background([partial(_exact_text, one) for one in reading]) as made:
            texts = made[0].result(), made[1].result()
        if texts[0].same_as(texts[1]):
            alignment = _align_equal_texts(*texts, log)
            is_verbatim = reading[0] is not gold
            matters = is_verbatim and differences.spelling_matters(
                alignment, gold, system, log, strict=strict
            )
            if is_verbatim and not (strict and matters):
                alignment = replace(alignment, gold=gold, system=system)
            return replace(alignment, problems=log.groups)
        if strict:
            raise strict_refusal(differences.first_difference(*texts))
    return replace(_align_by_sentence(gold, system, log), problems=log.groups)


def _same_words(gold: Treebank, system: Treebank) -> bool:
    """Whether the system was given the gold's sentences, tokens and words."""
    return (
        np.array_equal(gold.starts, system.starts)
        and gold.words["form"].equals(system.words["form"])
        and gold.multiword_tokens.drop("misc").equals(system.multiword_tokens.drop("misc"))
    )


def _align_in_order(gold: Treebank, system: Treebank) -> Alignment:
    system.share_words(gold)
    partner, missing = np.arange(len(gold), dtype=np.int32), np.zeros(len(gold), bool)
    tokens, sentences = (Segments(opens, opens) for opens in (gold.opens_token, gold.position == 1))
    return Alignment(gold, system, partner, gold.sentence, missing, tokens, sentences)


def _exact_text(treebank: Treebank) -> RunningText:
    text = RunningText.exact(treebank)
    _ = text.text, text.spans
    return text


def _align_equal_texts(gold: RunningText, system: RunningText, log: ProblemLog) -> Alignment:
    partner = _align_spans(gold.spans, system.spans, log)
    missing = np.zeros(len(partner), bool)
    return _alignment(gold, system.treebank, partner, system.spans.start, system.spans.end, missing)


def _align_spans(gold: Spans, system: Spans, log: ProblemLog) -> Ints:
    partner, cuts = align_words(gold, system)
    message = f"Multiword tokens overlap for more than {MAX_REGION:,} words, which were aligned in pieces."
    log.repaired_all(ProblemKind.OVERLAPPING_TOKENS, len(cuts), ((None, message) for _ in cuts))
    return partner


def _alignment(
    text: RunningText, system: Treebank, partner: Ints, start: Ints, end: Ints, missing: Mask
) -> Alignment:
    """`start` and `end` are the system words' places in the gold text, negative where they have none."""
    gold = text.treebank
    home, aligned = np.full(len(system), -1, np.int32), partner >= 0
    home[partner[aligned]] = gold.sentence[aligned]
    unaligned = np.flatnonzero(home < 0)
    home[unaligned] = np.searchsorted(text.bounds, start[unaligned], "right") - 1
    spans = (text.spans.start, start), (text.spans.end, end)
    tokens = shared_segments((np.flatnonzero(gold.opens_token), np.flatnonzero(system.opens_token)), *spans)
    sentences = shared_segments((gold.starts[:-1], system.starts[:-1]), *spans)
    return Alignment(gold, system, partner, home, missing, tokens, sentences)


def _loose_texts(gold: Treebank, system: Treebank) -> tuple[RunningText, RunningText]:
    # `New_York` stands for `New York` where the gold has that.
    known = distinct_values(gold.words["form"])
    spaced = known.filter(known.str.contains(r"\p{Zs}"))
    joined = spaced.str.replace_all(r"\p{Zs}", "_").str.to_lowercase()
    meant = dict(zip(joined.to_list(), spaced.to_list(), strict=True))
    meant = {key: form for key, form in meant.items() if key not in known} if meant else meant
    restore = VALUE.str.to_lowercase().replace_strict(meant, default=VALUE).cast(dictionary("form"))

    def text(treebank: Treebank) -> RunningText:
        columns = treebank.token_column("form"), treebank.words["form"]
        return RunningText(treebank, *(loosely(per_value(c, restore) if meant else c) for c in columns))

    return text(gold), text(system)


def _match_by_forms(placing: Placing, changed: ChangedSentences, log: ProblemLog) -> None:
    placing.by_running_text()
    if placing.ids_are_the_golds:
        changed.by_id(same_length=True)
    placing.by_sentence_text()
    placing.by_neighbours()
    placing.in_gaps()
    changed.by_position(CLOSE)
    if placing.ids_are_the_golds:
        changed.by_id(same_length=False)
    placing.in_gaps()
    changed.by_position(HALF)
    placing.by_neighbours()
    changed.by_place(same_id=False)
    placed = np.array([place is not None for place in placing.places], bool)
    differences.refuse_other_text(placing.gold.treebank, placing.missing(), placed, log)
    # Only now, since ids and lengths alone must not make another text pass for the gold's.
    if placing.ids_are_the_golds:
        changed.by_place(same_id=True)


def _align_by_sentence(gold: Treebank, system: Treebank, log: ProblemLog) -> Alignment:
    gold_text, system_text = _loose_texts(gold, system)
    placing = Placing(gold_text, system_text)
    changed = ChangedSentences(placing)
    changed.by_pairs(paired_by_lengths(placing, log))
    if not (has_placeholder_forms(gold) or has_placeholder_forms(system)):
        _match_by_forms(placing, changed, log)

    places = np.array([place or (-1, -1) for place in placing.places], np.int32)
    missing = placing.missing()
    exact = places[:, 0] >= 0
    exact[list(changed.windows)] = False
    shift = (places[:, 0] - system_text.bounds[:-1]).astype(np.int32)[system.sentence]
    start, end = (
        np.where(exact[system.sentence], side + shift, -1)
        for side in (system_text.spans.start, system_text.spans.end)
    )

    in_order = np.argsort(places[:, 0], kind="stable")
    order = ranges(system.starts[in_order], system.lengths[in_order]).astype(np.int32)
    system_words = order[start[order] >= 0]
    candidates = ~missing
    for window in changed.windows.values():
        candidates[window.start : window.stop] = False
    gold_words = np.flatnonzero(candidates)
    found = _align_spans(
        gold_text.spans[gold_words], replace(system_text.spans, start=start, end=end)[system_words], log
    )
    partner = np.full(len(gold), -1, np.int32)
    partner[gold_words[found >= 0]] = system_words[found[found >= 0]]

    pairs = [
        pair
        for sentence in progress.track(list(changed.windows), "Aligning words")
        for pair in changed.pairs(sentence)
    ]
    gold_paired, system_paired = np.array(pairs, np.int32).reshape(-1, 2).T
    partner[gold_paired] = system_paired
    _place_changed_words(gold_text, system, places, ~exact, (gold_paired, system_paired), start, end)
    alignment = replace(_alignment(gold_text, system, partner, start, end, missing), order=order)
    differences.report_repairs(alignment, places[:, 0], log)
    return alignment


def _place_changed_words(
    text: RunningText,
    system: Treebank,
    places: Ints,
    changed: Mask,
    pairs: tuple[Ints, Ints],
    start: Ints,
    end: Ints,
) -> None:
    """Give the words of changed sentences their partners' spans, or else an empty one where they stand."""
    gold, (gold_words, system_words) = text.treebank, pairs
    start[system_words] = text.spans.start[gold_words]
    # A word that is only a part of a gold token does not end it, and so is no hit for Tokens.
    whole = gold.opens_token[gold_words] | ~system.opens_token[system_words]
    closes = np.append(gold.opens_token[1:], [True])[gold_words]
    end[system_words] = np.where(closes, text.spans.end[gold_words], -1)
    start[system_words[~whole]] = text.spans.end[gold_words[~whole]] - 1
    matched = np.flatnonzero(changed & (places[:, 0] >= 0))
    for edge, words, offsets in (
        (start, system.starts[matched], 0),
        (end, system.starts[matched + 1] - 1, 1),
    ):
        edge[words] = np.where(edge[words] < 0, places[matched, offsets], edge[words])
    words = ranges(system.starts[matched], system.lengths[matched])
    start[words] = start[np.maximum.accumulate(np.where(start[words] >= 0, words, 0))]
