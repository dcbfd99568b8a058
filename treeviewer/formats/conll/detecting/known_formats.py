"""Whether the content bears out one of the formats that have a name."""

import re
from collections.abc import Iterator

from treeviewer.base.records import replace
from treeviewer.formats.conll.column_formats import COLUMN_FORMATS, ColumnFormat
from treeviewer.formats.conll.detecting.evidence import ColumnEvidence
from treeviewer.formats.conll.detecting.first_rows import FirstRows
from treeviewer.formats.conll.irregular_lines import EMPTY, NUMBER, ROW_ID

_CUPT_MARK = re.compile(r"\*|\d+(?::[^;]+)?(?:;\d+(?::[^;]+)?)*")
# In fewer words, tags vary as much as forms do.
_ENOUGH_WORDS = 20


def known_format(evidence: ColumnEvidence) -> ColumnFormat | None:
    return next((one for one in _of_this_width(evidence.sample) if _is_borne_out(one, evidence)), None)


def _is_borne_out(candidate: ColumnFormat, evidence: ColumnEvidence) -> bool:
    """Its columns can be what it says, and nothing that it names is plainly in another column."""
    sample = evidence.sample
    at = {column: index for index, column in enumerate(candidate.columns) if column}

    def elsewhere(found: list[int], *names: str) -> bool:
        return bool(found) and not any(at.get(name) in found for name in names)

    heads = [at[name] for name in ("head", "phead") if name in at]
    is_parsed = any(sample.mostly(index, NUMBER.fullmatch) for index in heads)
    if (
        not all(sample.mostly(i, lambda cell: cell in EMPTY or NUMBER.fullmatch(cell)) for i in heads)
        or ("id" in at and not sample.mostly(at["id"], ROW_ID.fullmatch))
        or all(sample.mostly(at[name], NUMBER.fullmatch) for name in ("form", "deprel"))
        or (sample.trees and elsewhere(sample.ids, "id", "head"))
    ):
        return False
    of_words = [at[name] for name in ("form", "lemma", "upos", "xpos", "feats") if name in at]
    if candidate.name != "conllu" and any(map(evidence.describes_heads, of_words)):
        return False
    has_few_words = len(sample.words) < _ENOUGH_WORDS
    has_labels_elsewhere = elsewhere(evidence.labels, "deprel", "pdeprel")
    has_heads_elsewhere = elsewhere(list(sample.trees), "head", "phead")
    if at["head"] == 6:
        # These are taken as the official scorer takes them, also with poor heads or with no labels.
        if has_heads_elsewhere and not (is_parsed and at["deprel"] in evidence.labels):
            return False
        if has_few_words:
            return not elsewhere(evidence.columns("deprel"), "deprel", "form") or not sample.values(7)
        has_forms = evidence.kinds[at["form"]] in ("text", "") or not evidence.columns("text")
        return has_forms and not (has_labels_elsewhere and sample.values(at["deprel"]))
    if evidence.kinds[at["form"]] == "text" and at["form"] in evidence.labels:
        has_labels_elsewhere = not has_few_words  # One verb may be the root of each of a few sentences.
    if not is_parsed or has_heads_elsewhere or has_labels_elsewhere:
        return False
    if candidate.open_ended:
        return True
    if at["form"] in sample.ids or elsewhere(evidence.columns("upos"), "xpos", "form"):
        return False
    return has_few_words or not (
        elsewhere(evidence.forms(ask_gold=False), "form") and elsewhere(evidence.forms(), "form")
    )


def _of_this_width(sample: FirstRows) -> Iterator[ColumnFormat]:
    """The named formats that have as many columns, and their own marks in those beside the tree."""
    width, formats = sample.width, COLUMN_FORMATS
    if sample.filled == 4 and sample.is_table:
        yield formats["malt-tab"]
    if sample.filled <= 7 <= width and (
        not sample.values(4)
        or "O" in sample.values(4)
        or not sample.mostly(3, str.isupper)
        or len(sample.words) < 5
    ):
        yield formats["corenlp"]
    if width >= 12 and not sample.mostly(6, NUMBER.fullmatch):
        yield formats["conll09"]
    if width >= 11 and not sample.mostly(6, NUMBER.fullmatch) and not sample.mostly(10, str.isalpha):
        yield formats["conll08"]
    if width < 8:
        return
    eleventh = set(sample.column(10)) - {"", "_"}
    if set(sample.column(8)) - {"", "_"} == {"Y"}:
        yield formats["up-other"]
    elif sample.filled > 10 or (eleventh and width > 10):
        yield formats[_wide(sample, eleventh)]
    elif width < 10 and not any(len(row.cells) == 10 for row in sample.words):
        # Rows that lost their empty last cells are narrower than the format.
        yield replace(formats["conllx"], columns=formats["conllx"].columns[:width])
    else:
        yield formats["conllx" if sample.mostly(8, NUMBER.fullmatch) else "conllu"]


def _wide(sample: FirstRows, eleventh: set[str]) -> str:
    if sample.width == 19 and all(re.fullmatch(r"\d+:\d+", cell) for cell in eleventh):
        return "conllulex"
    if all(map(_CUPT_MARK.fullmatch, eleventh)) and not all(map(str.isdecimal, eleventh)):
        return "cupt"
    if 2 * sum(bool(re.fullmatch(r"\D.*\.\w+", cell)) for cell in eleventh) > len(eleventh):
        return "up"
    return "conllu-plus"
