"""Handing corrections on: a copy of the gold that has them, or a patch."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from treeviewer.analysis.review.validating import Validator
from treeviewer.base.errors import InputError, TreeviewerError, counted, quoted
from treeviewer.base.files import WriteError, protect_inputs
from treeviewer.base.outputs import refuse_to_replace, write_output
from treeviewer.base.records import replace
from treeviewer.editing.making_corrections import by_sentence
from treeviewer.editing.taking import Taker, breaches_with
from treeviewer.formats.cell_edits import AS_CONLLU, as_patch, patch_folder, with_cells
from treeviewer.formats.compression import compressed_as
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.registry import has_reader_suffix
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
    HELD_BACK: "a sentence would not be a tree",
    UNPLACED: "the word is missing from the gold file",
}
_NAMED = 5
Line = int | tuple[str, int]


@dataclass(frozen=True)
class Written:
    """What a corrected copy holds. Words are given by their lines in the gold file.

    In a pooled folder, each is a pair of the file's name and the line.
    """

    corrected: tuple[Line, ...]
    skipped: tuple[tuple[Line, str], ...]
    """Those that were to be taken and were not, each with the reason."""
    stale_deps: tuple[Line, ...]
    summary: str
    warnings: tuple[str, ...]


def _line(gold: Treebank, row: int) -> Line:
    line: int = gold.words["line"][row]
    return (gold.files[int(gold.sentence[row])], line) if gold.parts else line


def _numbered(gold: Treebank, row: int) -> str:
    line = _line(gold, row)
    return str(line) if isinstance(line, int) else f"{line[1]} of {line[0]}"


def _word_at_line(gold: Treebank, row: int) -> str:
    return f"Line {_numbered(gold, row)}, {quoted(gold.words['form'][row], 20)}"


def _has_stale_deps(corrected: Treebank, row: int) -> bool:
    """Whether DEPS has more than the basic arc, which may have been derived from the old one."""
    arc = cell_of(corrected, row, "head"), cell_of(corrected, row, "deprel")
    return not all(repeats(item, arc) for item in deps_items(corrected.words["deps"][row]))


def _broken_rules(validator: Validator, edits: Edits) -> list[str]:
    """What the user insisted on, or what has become a breach since the file changed."""
    new = [
        breach
        for sentence in sorted(by_sentence(validator.gold, edits))
        for breach in sorted(
            {*breaches_with(validator, sentence, edits)} - {*breaches_with(validator, sentence)}
        )
    ]
    return [
        f"{_word_at_line(validator.gold, one.word)} now breaks a rule of UD: {one.statement}." for one in new
    ]


def _content(snapshot: Snapshot, source: Source, gold: Treebank, edits: Edits, path: Path) -> bytes:
    options, corrected = replace(snapshot.inputs.options, strict=False), edited(gold, edits)
    before = b"".join(source.chunks()) if gold.file_columns else b""
    after = with_cells(before, options.gold_encoding, gold, with_deps(gold, edits))
    # The reader repairs much, so only reading the copy shows that it says what was meant.
    remedy = f"If the file has changed, reload it. If not: {AS_CONLLU}"
    unfaithful = InputError(gold.file, None, "The copy would not be read back as the corrected gold.", remedy)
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


def _edits_by_file(gold: Treebank, edits: Edits) -> dict[str, Edits]:
    """With the words counted within their files."""
    found: dict[str, dict[int, Mapping[str, str]]] = defaultdict(dict)
    for row in sorted(edits):
        name = gold.files[int(gold.sentence[row])]
        found[name][row - gold.words_of(name).start] = edits[row]
    return dict(found)


def _file_in(folder: Source, gold: Treebank, name: str) -> Source:
    return folder.inside(Path(gold.parts[name].file).name)


def _write_patch(snapshot: Snapshot, edits: Edits, path: Path, *, force: bool) -> Path | None:
    """One patch for all the files of a pool. The result is the folder in which it is applied."""
    gold, patches, folders = snapshot.file_gold, [], set()
    for name, own in _edits_by_file(gold, edits).items():
        source = _file_in(snapshot.inputs.gold, gold, name)
        patches.append(_content(snapshot, source, gold.part(name), own, path))
        folders.add(patch_folder(Path(source.location)))
    if len(folders) > 1:
        raise TreeviewerError("The gold files link into several folders. Write corrected copies instead.")
    write_output(path, b"".join(patches), force=force)
    return next(iter(folders), None)


def _write_copies(snapshot: Snapshot, edits: Edits, folder: Path, *, force: bool) -> None:
    """Every file of a pool, so that the folder can stand in for the gold's. Each keeps its name."""
    if folder.is_file() or (has_reader_suffix(folder.name) and not folder.is_dir()):
        raise WriteError(
            f"{folder}: the corrections of pooled files are written to a folder. Name a folder, or a "
            ".patch file."
        )
    gold, contents, protected = snapshot.file_gold, {}, snapshot.protected
    by_file = _edits_by_file(gold, edits)
    for name in gold.parts:
        source, path = _file_in(snapshot.inputs.gold, gold, name), folder / name
        if path.exists():
            protect_inputs(path, protected)
        if name in by_file:
            contents[path] = _content(snapshot, source, gold.part(name), by_file[name], path)
        else:
            contents[path] = compressed_as(path.suffix, b"".join(source.chunks()))
        if not force:
            refuse_to_replace(path, contents[path])
    with suppress(OSError):  # Writing the first file says what is wrong.
        folder.mkdir(exist_ok=True)
    for path, content in contents.items():
        write_output(path, content, force=True)


def _warnings(snapshot: Snapshot, skipped: dict[int, str], stale: list[int]) -> list[str]:
    gold, states = snapshot.file_gold, Counter(snapshot.corrections.states.values())
    found = [
        f"Left out {counted(states[state], 'correction')} ({state}): {reason}."
        for state, reason in _LEFT_OUT.items()
        if states[state]
    ]
    if skipped:
        found.append(
            f"Skipped {counted(len(skipped), 'word')}{', such as' if len(skipped) > _NAMED else ''}:"
        )
        found += (f"{_word_at_line(gold, row)}: {skipped[row]}" for row in sorted(skipped)[:_NAMED])
    if stale:
        lines = ", ".join(_numbered(gold, row) for row in stale[:20]) + (", …" if len(stale) > 20 else "")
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
    gold, source = snapshot.file_gold, snapshot.inputs.gold
    validator, edits, skipped = Validator(gold), snapshot.corrections.edits, dict[int, str]()
    if take is not None:
        snapshot.require_systems()
        matches = evaluation.select(take).rows[: len(gold)]
        edits, skipped = Taker(evaluation, validator).take_all(matches, edits)
    corrected = edited(gold, edits)
    is_patch, patched = path.suffix.lower() in PATCHES, None
    if not gold.parts:
        write_output(path, _content(snapshot, source, gold, edits, path), force=force)
        patched = patch_folder(source.path) if is_patch and source.path else None
    elif is_patch:
        patched = _write_patch(snapshot, edits, path, force=force)
    else:
        _write_copies(snapshot, edits, path, force=force)
    rows = sorted(edits)
    stale = [row for row in rows if edits[row].keys() & ARC_COLUMNS and _has_stale_deps(corrected, row)]
    summary = f"Wrote {path}, which corrects {counted(len(rows), 'word')}."
    if applied := list(snapshot.corrections.states.values()).count(APPLIED):
        summary += f" The gold file already has {counted(applied, 'correction')}."
    if rows and patched:
        summary += f" Run git apply in {patched}."
    written = Written(
        tuple(_line(gold, row) for row in rows),
        tuple((_line(gold, row), skipped[row]) for row in sorted(skipped)),
        tuple(_line(gold, row) for row in stale),
        summary,
        (*_warnings(snapshot, skipped, stale), *_broken_rules(validator, edits)),
    )
    return written, corrected
