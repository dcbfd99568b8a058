"""The alignment of a pooled corpus, from those of its files. No word is aligned across files."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np

from treeviewer.alignment.alignment import Alignment, Segments
from treeviewer.alignment.differences import COMMON_ONLY
from treeviewer.formats.reading import strict_refusal
from treeviewer.treebank.problems import ProblemKind, ProblemLog, merged_by_folder
from treeviewer.treebank.treebank import Treebank

_ADVICE = "Its words count as wrong, unless --sentences common leaves them out."


def joined_alignment(
    gold: Treebank, system: Treebank, files: Mapping[str, Alignment], *, strict: bool, verbatim: bool
) -> Alignment:
    """`files` has those that both sides have. `verbatim` compares the cells as they are written."""
    partner, missing = np.full(len(gold), -1, np.int32), np.ones(len(gold), bool)
    home, order = np.full(len(system), -1, np.int32), np.arange(len(system), dtype=np.int32)
    tokens, sentences = (Segments(np.zeros(len(gold), bool), np.zeros(len(system), bool)) for _ in range(2))
    for name, one in files.items():
        in_gold, in_system = gold.words_of(name), system.words_of(name)
        partner[in_gold] = np.where(one.partner < 0, -1, one.partner + in_system.start)
        home[in_system] = np.where(one.home < 0, -1, one.home + gold.file_spans[name].start)
        missing[in_gold] = one.missing
        for whole, own in ((tokens, one.tokens), (sentences, one.sentences)):
            whole.gold[in_gold], whole.system[in_system] = own.gold, own.system
        if one.order is not None:
            order[in_system] = one.order + in_system.start
    unpaired = _unpaired(gold, system, files).groups
    if strict and unpaired:
        raise strict_refusal(unpaired[0].examples[0])
    problems = merged_by_folder([*unpaired, *(group for one in files.values() for group in one.problems)])
    is_in_order = not unpaired and all(one.order is None for one in files.values())
    if verbatim:
        gold, system = gold.verbatim, system.verbatim
    return Alignment(
        gold, system, partner, home, missing, tokens, sentences, problems, None if is_in_order else order
    )


def _unpaired(gold: Treebank, system: Treebank, paired: Mapping[str, Alignment]) -> ProblemLog:
    log = ProblemLog(system.file)
    for side, other, kind in (
        (gold, system, ProblemKind.MISSING_FILE),
        (system, gold, ProblemKind.EXTRA_FILE),
    ):
        message = f"{PurePath(other.file).name} has no such file, or an empty one. {_ADVICE}"
        for name in side.file_spans:
            if name not in paired:
                log.about(side.parts[name].file).advise(kind, None, message, COMMON_ONLY, repair=True)
    return log
