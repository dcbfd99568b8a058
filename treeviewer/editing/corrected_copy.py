"""Handing corrections on: a copy of the gold file that has them, or a patch."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from treeviewer.analysis.review.validating import Validator
from treeviewer.base.errors import InputError, counted, quoted
from treeviewer.base.files import protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.base.records import replace
from treeviewer.editing.making_corrections import by_sentence
from treeviewer.editing.taking import Taker, breaches_with
from treeviewer.formats.cell_edits import AS_CONLLU, as_patch, patch_folder, with_cells
from treeviewer.formats.compression import compressed_as
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.project.notes import CORRECTED_COLUMNS
from treeviewer.treebank.enhanced import deps_items, repeats
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import (
    APPLIED,
    ARC_COLUMNS,
    HELD_BACK,
    OUTDATED,
    UNPLACED,
    Edits,
    cell_of,
    edited,
    with_deps,
)
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.snapshot import Snapshot

PATCHES = (".patch", ".diff")
_LEFT_OUT = {
    OUTDATED: "the gold file has changed there",
    HELD_BACK: "a sentence would be no tree",
    UNPLACED: "the gold file lacks the word",
}
_NAMED = 5


@dataclass(frozen=True)
class Written:
    """What a corrected copy holds. Words are given by their lines in the gold file."""

    corrected: tuple[int, ...]
    skipped: tuple[tuple[int, str], ...]
    """Those that were to be taken and were not, each with the reason."""
    stale_deps: tuple[int, ...]
    summary: str
    warnings: tuple[str, ...]


def _has_stale_deps(corrected: Treebank, row: int) -> bool:
    """Whether DEPS has more than the basic arc, which may have been derived from the old one."""
    arc = cell_of(corrected, row, "head"), cell_of(corrected, row, "deprel")
    return not all(repeats(item, arc) for item in deps_items(corrected.words["deps"][row]))


def _broken_rules(validator: Validator, edits: Edits) -> list[str]:
    """What the user insisted on, or what has become a breach since the file changed."""
    words = validator.gold.words
    new = [
        breach
        for sentence in sorted(by_sentence(validator.gold, edits))
        for breach in sorted(
            {*breaches_with(validator, sentence, edits)} - {*breaches_with(validator, sentence)}
        )
    ]
    return [
        f"Line {words['line'][one.word]}, {quoted(words['form'][one.word], 20)} now breaks a rule of UD: "
        f"{one.statement}."
        for one in new
    ]


def _content(snapshot: Snapshot, edits: Edits, corrected: Treebank, path: Path) -> bytes:
    source, gold = snapshot.inputs.gold, snapshot.file_gold
    options = replace(snapshot.inputs.options, strict=False)
    before = b"".join(source.chunks()) if gold.file_columns else b""
    after = with_cells(before, options.gold_encoding, gold, with_deps(gold, edits))
    # The reader repairs much, so only reading the copy shows that it says what was meant.
    remedy = f"If the file has changed, reload it. Else: {AS_CONLLU}"
    unfaithful = InputError(gold.file, None, "A copy would not read as the corrected gold.", remedy)
    try:
        again = read_treebank(Source.from_bytes(after, gold.file), is_gold=True, options=options)
    except InputError as error:
        raise unfaithful from error
    names = ["form", "deps", *CORRECTED_COLUMNS]
    if not again.words.select(names).equals(corrected.words.select(names)):
        raise unfaithful
    if path.suffix.lower() not in PATCHES:
        return compressed_as(path.suffix, after)
    if source.path is None or source.compressed or b"\0" in before:
        cause = "A patch needs a plain file: not compressed, piped, pasted or in UTF-16."
        raise InputError(gold.file, None, cause, "Write a corrected copy instead.")
    return as_patch(source.path, before, after)


def _warnings(snapshot: Snapshot, skipped: dict[int, str], stale: list[int]) -> list[str]:
    words, states = snapshot.file_gold.words, Counter(snapshot.corrections.states.values())
    found = [
        f"Left out {counted(states[state], 'correction')} ({state}): {reason}."
        for state, reason in _LEFT_OUT.items()
        if states[state]
    ]
    if skipped:
        found.append(
            f"Skipped {counted(len(skipped), 'word')}{', such as' if len(skipped) > _NAMED else ''}:"
        )
        found += (
            f"Line {words['line'][row]}, {quoted(words['form'][row], 20)}: {skipped[row]}"
            for row in sorted(skipped)[:_NAMED]
        )
    if stale:
        lines = ", ".join(str(words["line"][row]) for row in stale[:20]) + (", …" if len(stale) > 20 else "")
        found.append(
            f"DEPS has arcs that cannot be derived, and may be stale for {counted(len(stale), 'word')}: "
            f"{'lines' if len(stale) > 1 else 'line'} {lines}."
        )
    return found


def write_corrected(
    evaluation: Evaluation, path: Path, take: str | None = None, *, force: bool = False
) -> tuple[Written, Treebank]:
    """Write the copy, or by its name the patch. The second result is the gold that it gives."""
    snapshot = evaluation.snapshot
    protect_inputs(path, snapshot.protected)
    gold, source = snapshot.file_gold, snapshot.inputs.gold.path
    validator, edits, skipped = Validator(gold), snapshot.corrections.edits, dict[int, str]()
    if take is not None:
        snapshot.require_systems()
        matches = evaluation.select(take).rows[: len(gold)]
        edits, skipped = Taker(evaluation, validator).take_all(matches, edits)
    corrected = edited(gold, edits)
    write_output(path, _content(snapshot, edits, corrected, path), force=force)
    rows, lines = sorted(edits), gold.words["line"]
    stale = [row for row in rows if edits[row].keys() & ARC_COLUMNS and _has_stale_deps(corrected, row)]
    summary = f"Wrote {path}, which corrects {counted(len(rows), 'word')}."
    if applied := list(snapshot.corrections.states.values()).count(APPLIED):
        summary += f" The gold file already has {counted(applied, 'correction')}."
    if rows and source and path.suffix.lower() in PATCHES:
        summary += f" Run git apply in {patch_folder(source)}."
    written = Written(
        tuple(lines[row] for row in rows),
        tuple((lines[row], skipped[row]) for row in sorted(skipped)),
        tuple(lines[row] for row in stale),
        summary,
        (*_warnings(snapshot, skipped, stale), *_broken_rules(validator, edits)),
    )
    return written, corrected
