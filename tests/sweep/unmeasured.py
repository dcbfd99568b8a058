"""No figure is shown for something that the files do not hold."""

import re

_ONE_COLUMN = {
    "UPOS": "upos",
    "XPOS": "xpos",
    "UFeats": "feats",
    "Lemmas": "lemma",
    "ELAS": "deps",
    "EULAS": "deps",
}
_SEVERAL_COLUMNS = {"AllTags": {"upos", "xpos", "feats"}, "MLAS": {"upos", "feats"}, "BLEX": {"lemma"}}
_COLUMN_OF_TABLE = {"upos-confusions": "upos", "xpos-confusions": "xpos", "features": "feats"}
_FIGURES = ("score", "difference", "p", "number", "figure")


def unmeasured_metrics(gold, system):
    """Those whose column either file lacks; and those of several columns, if only one file lacks one."""
    in_both, in_one = gold.columns & system.columns, gold.columns ^ system.columns
    return {name for name, column in _ONE_COLUMN.items() if column not in in_both} | {
        name for name, columns in _SEVERAL_COLUMNS.items() if columns & in_one
    }


def unmeasured_figures(table, options, sheet, gold, systems, current):
    """The faults of a sheet. `gold` and each of `systems` are the contents of a file."""
    unmeasured = {name: unmeasured_metrics(gold, system) for name, system in systems.items()}
    needed = _COLUMN_OF_TABLE.get(table)
    features = gold.features.union(*(system.features for system in systems.values()))
    for record, texts in zip(sheet.records(), sheet.cells(), strict=True):
        names = [record[column.key] for column in sheet.columns if column.kind == "text"]
        if table == "features" and names[0] not in {*features, *_ONE_COLUMN}:
            yield f"no file has the feature {names[0]}"
        for column, text in zip(sheet.columns, texts, strict=True):
            is_figure = column.kind in _FIGURES or (needed and table != "features" and column.kind == "count")
            if not is_figure or not re.search(r"\d", text):
                continue
            about = [name for name in (column.key.partition(":")[2], *names) if name in systems] or [current]
            # A row or a column may name a metric; the others follow the option.
            named = {column.key, *names[:1]} & {*_ONE_COLUMN, *_SEVERAL_COLUMNS, "LAS", "UAS", "CLAS"}
            metrics = named or {options.get("metric")}
            if any(metrics & unmeasured[name] for name in about) or (
                needed and any(needed not in gold.columns & systems[name].columns for name in about)
            ):
                yield f"{names[:1]} has {column.key} {text}, which the files cannot measure"
                return
