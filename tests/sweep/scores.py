"""The official counts; and identical systems get identical numbers, whichever is current."""

import json
import shutil
from pathlib import Path

import treeviewer
from tests.sweep.running import Run, noting_crash, output_of
from tests.sweep.treebanks import Contents, official_counts
from tests.sweep.unmeasured import unmeasured_metrics
from treeviewer.base.errors import TreeviewerError
from treeviewer.tables.catalogue import ANALYSES

QUERIES = [
    "gold.rel=nsubj",
    "system.rel=obj",
    "gold.upos!=NOUN",
    "sentence.length>5",
    "sentence.parsed=true",
    "error=any",
    "not error=head",
]


def official_runs(treebank):
    return [Run(system, _check_official, treebank, (system,)) for system in treebank.systems]


def _check_official(treebank, _, system):
    files = treebank.gold, treebank.systems[system]
    expected, unmeasured = official_counts(treebank, system), unmeasured_metrics(*map(Contents.of, files))
    for flags in ([], ["--strict"]):
        metrics = json.loads(output_of("score", *files, "--format", "json", *flags))["systems"][0]["metrics"]
        for name, (correct, gold, predicted) in expected.items():
            found, what = metrics[name], " ".join([name, *flags])
            if (found["correct"], found["gold"], found["system"]) != (correct, gold, predicted):
                yield f"{what}: the official counts are {expected[name]}, not {found}"
            elif (name in unmeasured and not flags) or not gold + predicted:
                if not flags and found["f1"] is not None:
                    yield f"{what} is {found['f1']}, though the files cannot measure it"
            elif found["f1"] is None or abs(found["f1"] - 200 * correct / (gold + predicted)) > 1e-9:
                yield f"{what} is {found['f1']}, from the counts {expected[name]}"


def twin_runs(treebank):
    return [Run("scores", _check_twin_scores, treebank), Run("tables", _check_twin_tables, treebank)]


def _twins(treebank, rng):
    """A system, another, and a copy of the first."""
    first, other = rng.sample(list(treebank.systems.values()), 2)
    files = {"first": first, "other": other, "copy": first}
    return [shutil.copy(path, Path(f"{name}.conllu")) for name, path in files.items()]


def _check_twin_scores(treebank, rng):
    files = _twins(treebank, rng)
    for query in ("sentence.parsed=true", rng.choice(["", *QUERIES])):
        seen = []
        for current in ("first", "copy", "other"):
            arguments = "--where", query, "--system", current, "--format", "json"
            systems = json.loads(output_of("score", treebank.gold, *files, *arguments))["systems"]
            seen.append(metrics := {system["name"]: system["metrics"] for system in systems})
            if metrics["first"] != metrics["copy"]:
                yield f"--where {query!r} --system {current}: identical files score differently"
        # A query on a system's output is about the current one, so there only the twins must agree.
        of_gold = not query or query.startswith(("gold.", "sentence.length"))
        if seen[0] != seen[1] or (of_gold and seen[0] != seen[2]):
            yield f"--where {query!r}: the scores depend on --system"


def _rows_of(result, table):
    """None for a table that needs something which the files lack."""
    try:
        return result.analysis(table).rows()
    except TreeviewerError as error:
        if "this needs" in str(error):
            return None
        raise


def _check_twin_tables(treebank, rng):
    result = treeviewer.compare(treebank.gold, *_twins(treebank, rng))
    faults, query = [], rng.choice(["", *QUERIES])
    first, copy = (result.system(name).where(query) for name in ("first", "copy"))
    for name, analysis in ANALYSES.items():
        is_plain = not (analysis.slow or analysis.reads_project)
        if analysis.command == "score" and is_plain and (analysis.selective or not query):
            with noting_crash(faults, f"{name} where {query!r}"):
                tables = [_rows_of(one, name) for one in (first, copy)]
                if repr(tables[0]).replace("'first'", "'copy'") != repr(tables[1]):
                    faults.append(f"{name} where {query!r} differs between identical files")
    for current in (first, copy):
        what = f"where {query!r}, with {current.name} current"
        ranking = {row.pop("name"): row for row in current.analysis("ranking").to_dicts()}
        if ranking["first"] != ranking["copy"]:
            faults.append(f"ranking {what}: {ranking['first']} and {ranking['copy']}")
        for pair in current.analysis("pairs").to_dicts():
            is_of_twins = {pair["a"], pair["b"]} == {"first", "copy"}
            if is_of_twins and any(pair[key] for key in ("difference", "fixed", "broken")):
                faults.append(f"pairs {what}: {pair}")
    return faults
