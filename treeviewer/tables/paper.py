"""The columns that each table leaves out in a paper, unless they are asked for."""

from treeviewer.tables.sheets.sheet import Sheet

_RELATIONS = "lost system uas wrong"
_FACTORS = "system recall_interval precision_interval wrong lost"
_PAIRS = "fixed broken permutation bootstrap mcnemar t error_reduction detectable_at_80 margin_of_error"
_COUNTS = "correct gold system"
_DETAILS = {
    "findings": "shared commonest preferred example",
    "relations": _RELATIONS,
    "subtypes": _RELATIONS,
    "causes": "wrong lost knockon tag",
    "factors": _FACTORS,
    "context-differences": "expected",
    "mwes": "system correct",
    "mwe-categories": "system correct token_f1 partial missed spurious",
    "mwe-errors": "sentence",
    "metrics": f"aligned_accuracy {_COUNTS}",
    "features": "confused missed spurious",
    "trees": "skipped help",
    "ranking": "interval parsed on_parsed",
    "pairs": _PAIRS,
    "oracle": "gap",
    "suspects": "sentence head",
    "thresholds": "uas_below las_below above uas_above las_above f05",
    "roles": _COUNTS,
    "role-errors": "meaning",
    "role-boundaries": "meaning",
    "role-factors": _FACTORS,
    "role-pairs": _PAIRS,
}


def for_paper(analysis: str, sheet: Sheet) -> Sheet:
    return sheet.with_details(_DETAILS.get(analysis, "").split())
