"""Every table of the catalogue can be printed and drawn, its counts are its links', and its parts add up."""

import shutil
from pathlib import Path

import numpy as np

from tests.support import listed_count
from tests.sweep.running import Run, noting_crash
from tests.sweep.scores import QUERIES
from tests.sweep.treebanks import Contents
from tests.sweep.unmeasured import unmeasured_figures, unmeasured_metrics
from treeviewer.base.records import replace
from treeviewer.formats.source import Source
from treeviewer.project.printing import Printing
from treeviewer.query.building import conjoin
from treeviewer.query.syntax import quote
from treeviewer.tables.analysis import BASELINE, Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.charts.files import sheet_chart
from treeviewer.tables.findings import findings_json
from treeviewer.tables.sheets.writing import WRITERS, written
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.training_alone import training_alone

_NOT_OF_WORDS = {
    "contexts": {"expected", "sentences"},
    "context-differences": {"expected"},
    "changes": {"net"},
    "change-causes": {"net"},
    "mwe-errors": {"sentence"},
    "suspects": {"sentence", "id", "head", "score"},
    "thresholds": {"threshold"},
}
"""Whole numbers that count nothing in a list."""
_OPEN_THEIR_ERRORS = {"metrics", "kappa"}
"""Tables whose rows open the words that cost them points, and not those that they count."""

_WRONG_WORDS = {
    "findings": ["words"],
    "relations": ["wrong"],
    "subtypes": ["wrong"],
    "causes": ["wrong", "charged"],
}
_LOST_POINTS = {
    "findings": ["points"],
    "relations": ["lost"],
    "subtypes": ["lost"],
    "causes": ["lost", "charged_lost"],
}
_LINKED_ROWS = 6
# Charts and tests side by side are the costly part, so each treebank has only some.
_CHART_SHARE = 0.08
_SIDE_BY_SIDE = 2


def table_runs(treebank):
    return [
        Run("defaults", _check_defaults, treebank),
        Run("findings", _check_findings, treebank),
        Run("options", _check_options, treebank),
        Run("relation", _check_relation, treebank),
        Run("alone", _check_alone, treebank),
        Run("folders", _check_folders, treebank),
    ]


class Tables:
    def __init__(self, treebank, rng, opening=None):
        gold, *systems = map(Source.of, treebank.files)
        self.workspace = (opening or Opening(gold, systems, gold, names=tuple(treebank.systems))).load()
        self.gold, self.rng, self.faults = Contents.of(treebank.gold), rng, []
        self.systems = {name: Contents.of(path) for name, path in treebank.systems.items()}
        self.current = rng.choice(list(self.systems)) if self.workspace.runs else None

    @property
    def analyses(self):
        possible = (one for one in ANALYSES.values() if all(need.met(self.workspace) for need in one.needs))
        return [one for one in possible if not one.reads_project]

    def check(self, analysis, where="", **options):
        """The sheet, unless it could not be made."""
        what = f"{analysis.name} {options} of {self.current} where {where!r}"
        with noting_crash(self.faults, what):
            sheet = analysis.sheet(Request(self.workspace, self.current, where, options)).complete()
            self._print(sheet)
            found = list(self._miscounts(analysis.name, sheet, where))
            if self.current:
                contents = self.gold, self.systems, self.current
                found += unmeasured_figures(analysis.name, options, sheet.head(50), *contents)
            self.faults += [f"{what}: {fault}" for fault in found[:3]]
            return sheet
        return None

    def _print(self, sheet):
        for kind in WRITERS:
            written(sheet, kind, Printing(top=50))
        if sheet.chart and sheet.chart.labels and self.rng.random() < _CHART_SHARE:
            sheet_chart(sheet, self.rng.choice(["png", "svg", "pdf"]), Printing())

    def _miscounts(self, table, sheet, where):
        rows = range(sheet.height)
        if sheet.height > _LINKED_ROWS:
            rows = [rows[0], rows[-1], *self.rng.sample(rows[1:-1], _LINKED_ROWS - 2)]
        for row in rows:
            known = {}
            for column in sheet.columns:
                if (link := sheet.link(row, column.key)) is None or link.query is None:
                    continue
                asked = link, column.key == "mistakes"
                if link.in_training:
                    known[asked] = training_alone(self.workspace).evaluation().select(link.query).count
                if asked not in known:  # Every link must open, whatever its cell holds.
                    workspace = replace(self.workspace, versus=link.versus) if link.versus else self.workspace
                    evaluation = workspace.evaluation(link.system or self.current)
                    known[asked] = listed_count(evaluation, conjoin(where, link.query), column.key)
                count = sheet.frame[column.key][row]
                is_of_words = column.kind == "count" and column.key not in _NOT_OF_WORDS.get(table, ())
                if is_of_words and table not in _OPEN_THEIR_ERRORS and count not in (None, known[asked]):
                    yield f"{column.key} is {count}, but {link} lists {known[asked]}"

    def expect(self, what, parts, whole):
        if abs(parts.sum() - whole) > 1e-6:
            self.faults.append(f"{what} of {self.current} adds up to {parts.sum()}, not to {whole}")


def _check_defaults(treebank, rng):
    tables = Tables(treebank, rng)
    sheets = {analysis.name: tables.check(analysis) for analysis in tables.analyses}
    las = tables.workspace.evaluation(tables.current).scores.counts("LAS")
    correct, gold = las.correct, len(tables.gold.relations)
    for columns, whole in ((_WRONG_WORDS, gold - correct), (_LOST_POINTS, 100 - 100 * correct / gold)):
        for name, keys in columns.items():
            for key in keys if sheets[name] else ():
                tables.expect(f"{name}: {key}", sheets[name].frame[key], whole)
    for name in ("relations", "subtypes", "factors"):
        if sheets[name]:
            tables.expect(f"{name}: gold", sheets[name].frame["gold"], gold)
    baseline = rng.choice(list(treebank.systems))
    for analysis in rng.sample([one for one in tables.analyses if one.counter], _SIDE_BY_SIDE):
        sheet = tables.check(analysis, baseline=baseline)
        if sheet and analysis.name in ("findings", "causes"):
            lost = sheet.frame[f"score:{tables.current}"]
            tables.expect(f"{analysis.name} side by side", lost, 100 - 100 * correct / gold)
    return tables.faults


def _check_findings(treebank, rng):
    """The causes add up to the loss and to the gap, and each statement counts what its link lists."""
    tables = Tables(treebank, rng)
    workspace, gold = tables.workspace, len(tables.gold.relations)
    found = findings_json(Request(workspace, tables.current), top=3)

    def lost(system):
        return 100 - 100 * workspace.evaluation(system).scores.counts("LAS").correct / gold

    def points(entries):
        return np.array([one["points"] for one in entries])

    tables.expect("The bar", points(found["causes"]), lost(tables.current))
    if gap := found["gap"]:
        tables.expect("The gap", points(gap["causes"]), lost(gap["baseline"]) - lost(gap["system"]))
    for one in (*found["opening"], *found["causes"]):
        listed = workspace.evaluation(one.get("system") or tables.current).select(one["query"]).count
        if listed != one["words"] or "because" in one.get("text", ""):
            tables.faults.append(f"{one} of {tables.current} lists {listed} words")
    tables.check(ANALYSES["findings"], by="word", baseline="")
    return tables.faults


def _check_options(treebank, rng):
    """Within a selection, with options chosen by chance, and with what the files lack."""
    tables = Tables(treebank, rng)
    lacking = sorted(unmeasured_metrics(tables.gold, tables.systems[tables.current]))
    has_tags = all("UPOS" not in unmeasured_metrics(tables.gold, one) for one in tables.systems.values())
    for analysis in tables.analyses:
        choices = {option.key: list(option.choices(tables.workspace)) for option in analysis.options}
        if analysis.selective and not analysis.slow:
            options = {key: rng.choice(values) for key, values in choices.items()}
            if "axis" in options:  # The systems' names have no numbers for a scale.
                options["axis"] = "1,2,4"
            if analysis.name == "findings" and not has_tags:
                options["by"] = "kind"
            if analysis.counter and rng.random() < 0.8:
                options[BASELINE.key] = ""
            tables.check(analysis, rng.choice(QUERIES), **options)
        if metrics := [name for name in lacking if name in choices.get("metric", ())]:
            tables.check(analysis, metric=rng.choice(metrics))
    return tables.faults


def _check_relation(treebank, rng):
    tables = Tables(treebank, rng)
    where = f"relation{rng.choice(['=', '!='])}{quote(rng.choice(list(tables.gold.relations)))},aux:pass"
    for analysis in tables.analyses:
        if analysis.selective and not analysis.slow and analysis.covers != "treebanks":
            tables.check(analysis, where)
    tables.check(ANALYSES["factors"], where, by="sentence.length_bin")
    tables.check(ANALYSES["relations"], where, baseline=tables.current)
    return tables.faults


def _check_alone(treebank, rng):
    tables = Tables(treebank, rng, Opening(Source.of(treebank.gold), []))
    counts = ANALYSES["counts"]
    fields = list(counts.options[0].choices(tables.workspace))
    for field in ["feats.Absent", *rng.sample(fields, 6)]:
        tables.check(counts, by=field)
    for analysis in tables.analyses:
        tables.check(analysis)
    return tables.faults


def _check_folders(treebank, rng):
    """A table of treebanks, which has this one under two names."""
    for folder, path in {"gold": treebank.gold, **treebank.systems}.items():
        Path(folder).mkdir()
        for name in ("one", "two"):
            shutil.copy(path, Path(folder, f"{name}.conllu"))
    tables = Tables(treebank, rng, Opening("gold", list(treebank.systems)))
    for analysis in tables.analyses:
        if analysis.covers == "treebanks":
            tables.check(analysis)
    return tables.faults
