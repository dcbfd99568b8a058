"""No figure is shown for something that the files do not hold."""

import re

_NEEDS = {
    "UPOS": "upos",
    "XPOS": "xpos",
    "UFeats": "universal feats",
    "Lemmas": "lemma",
    "ELAS": "deps",
    "EULAS": "deps",
}
_COMBINES = {
    "AllTags": {"upos", "xpos", "universal feats"},
    "MLAS": {"upos", "universal feats"},
    "BLEX": {"lemma"},
}
_METRICS = {*_NEEDS, *_COMBINES, "LAS", "UAS", "CLAS"}
_TAGS = {"upos", "xpos", "feats", "lemma"}
_FIGURES = ("score", "difference", "p", "number", "figure")
_OF_ALL_SYSTEMS = {("oracle", "oracle"), ("oracle", "found")}


def unmeasured_metrics(gold, system):
    """Those whose column either file lacks.

    One of several columns does without those that both files lack, unless the system has no tags at all.
    """
    in_both = gold.columns & system.columns
    in_the_way = gold.columns ^ system.columns if system.columns & _TAGS else _TAGS
    return {name for name, column in _NEEDS.items() if column not in in_both} | {
        name for name, columns in _COMBINES.items() if columns & in_the_way
    }


def _column_behind(table, row, column):
    """The column of the files that a cell is about, where that is not through a metric."""
    if table in ("upos-confusions", "xpos-confusions"):
        return table.removesuffix("-confusions")
    if table == "features" and column.kind in _FIGURES:
        return "upos" if row == "UPOS" else "feats"
    return "upos" if (table, column.key) == ("causes", "tag") else None


def unmeasured_figures(table, options, sheet, gold, systems, current):
    """The faults of a sheet. `gold` and each of `systems` are the contents of a file."""
    unmeasured = {name: unmeasured_metrics(gold, system) for name, system in systems.items()}
    features = gold.features.union(*(system.features for system in systems.values()))
    for record, texts in zip(sheet.records(), sheet.cells(), strict=True):
        names = [record[column.key] for column in sheet.columns if column.kind == "text"]
        row = names[0] if names else ""
        if table == "features" and row not in {*features, "UPOS"}:
            yield f"no file has the feature {row}"
        for column, text in zip(sheet.columns, texts, strict=True):
            about = [name for name in (column.key.partition(":")[2], *names) if name in systems] or [current]
            if needed := _column_behind(table, row, column):
                is_void = any(needed not in gold.columns & systems[name].columns for name in about)
            else:  # A row or a column may name a metric; the others follow the option.
                metrics = {column.key, row} & _METRICS or {options.get("metric")}
                lacks = {name: bool(metrics & found) for name, found in unmeasured.items()}
                of_all = (table, column.key) in _OF_ALL_SYSTEMS
                is_void = (
                    column.kind in _FIGURES
                    and column.key != "x"
                    and (all(lacks.values()) if of_all else any(lacks[name] for name in about))
                )
            if is_void and column.kind != "text" and re.search(r"\d", text):
                yield f"{row} has {column.key} {text}, which the files cannot measure"
                return
