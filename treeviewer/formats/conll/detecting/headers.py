"""Columns that the file names itself, in a header row or in `# global.columns`."""

from collections.abc import Sequence

from treeviewer.base.records import replace
from treeviewer.formats.conll.column_formats import ColumnFormat, table_of
from treeviewer.formats.conll.column_names import PREDICTABLE, meaning
from treeviewer.formats.conll.detecting.first_rows import FirstLine, FirstRows
from treeviewer.formats.conll.irregular_lines import NUMBER, extent


def header_of(sample: FirstRows) -> FirstLine | None:
    """The line above the rows that names most columns, or else one that is as wide as they are."""
    first = sample.rows[0].number if sample.rows else 1 << 60
    above = [line for line in sample.lines if line.number < first and "_" not in line.cells][-20:]
    known = [(sum(bool(meaning(cell)[0]) for cell in line.cells), line) for line in above]
    named = [(count, line) for count, line in known if count >= 2 and extent(line.cells) <= sample.width + 1]
    wide = [line for line in above if len(line.cells) == sample.width and any(map(str.isalpha, line.text))]
    return max(named, key=lambda entry: entry[0])[1] if named else wide[-1] if wide else None


def header_names(header: FirstLine, sample: FirstRows) -> list[str]:
    names = header.cells[: max(extent(header.cells), min(sample.width, len(header.cells)))]
    # R's write.table gives its row numbers no name.
    shifted = len(header.cells) == sample.width - 1 == sample.filled - 1 and sample.is_counter(0)
    heads = [index for index, name in enumerate(names) if meaning(name)[0] == "head"]
    return ["", *names] if shifted and any(index + 1 in sample.trees for index in heads) else names


def named_format(names: Sequence[str], sample: FirstRows | None = None) -> ColumnFormat:
    """With a sample, a name counts only if its column can be what it says."""
    claims: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for index, name in enumerate(names):
        column, rank, side = meaning(name)
        if column == "id" and sample and not _counts_words(index, sample):
            column, rank = "sentence", 99
        if column and (sample is None or _can_be(column, index, sample)):
            claims.setdefault((column, side if column in PREDICTABLE else ""), []).append((rank, index))
    at = {key: min(found)[1] for key, found in claims.items()}
    columns, beside = [""] * len(names), False
    for column in dict.fromkeys(column for column, _ in at):
        gold, *predicted = (at[column, side] for side in ("gold", "", "system") if (column, side) in at)
        columns[gold] = column
        if predicted:
            columns[predicted[-1]], beside = f"p{column}", True
    # Labels that have no twin belong to the heads of their side.
    for side in ("", "system"):
        if "pdeprel" not in columns and ("deprel", side) in at and ("head", side) in at:
            columns[at["deprel", side]] = "pdeprel" if columns[at["head", side]] == "phead" else "deprel"
    if not beside and "plemma" not in columns:  # The PHEAD of CoNLL-X is a projective head, not a parse.
        columns = ["" if column in ("phead", "pdeprel") else column for column in columns]
    return replace(table_of(tuple(columns)), prefers_prediction=beside)


def _counts_words(index: int, sample: FirstRows) -> bool:
    if sample.ids:
        return index in sample.ids
    # Numbers that run through the file are the words' own if the heads are not counted by sentence.
    if sample.is_counter(index):
        return not sample.trees or index in sample.running_ids.values()
    return not sample.is_of_sentences(index)


def _can_be(column: str, index: int, sample: FirstRows) -> bool:
    if column == "head":
        return sample.mostly(index, lambda cell: cell in ("_", "") or NUMBER.fullmatch(cell))
    if column == "sentence":
        return sample.is_of_sentences(index) or (not sample.ids and sample.opens.sum() == 1)
    if column == "form":
        return not (sample.is_of_sentences(index) and " " in sample.column(index)[0])
    return True
