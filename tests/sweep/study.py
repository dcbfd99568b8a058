"""Folders of treebanks at once: each cell is that of its treebank alone, and the scores are official."""

import json

import polars as pl

import treeviewer
from tests.sweep.running import Run, noting_crash, output_of
from tests.sweep.treebanks import Treebank, official_counts, treebank_named
from treeviewer.base.errors import TreeviewerError
from treeviewer.tables.catalogue import ANALYSES


def study_runs(names, folder, seed):
    """The treebanks must have the same systems."""
    folder.mkdir()
    treebanks = [treebank_named(name, folder, seed) for name in names]
    folders = Treebank(folder.name, folder / "gold", {name: folder / name for name in treebanks[0].systems})
    checks = {"scores": _check_scores, "lists": _check_lists, "tables": _check_tables}
    return [Run(name, check, folders, (treebanks,)) for name, check in checks.items()]


def _check_scores(folders, _, treebanks):
    rows = json.loads(output_of("score", *folders.files, "--format", "json"))["treebanks"]
    by_name = {row["name"]: {cell["name"]: cell for cell in row["systems"]} for row in rows}
    for treebank in treebanks:
        cells, names = by_name[treebank.name], ",".join(treebank.systems)
        for system, cell in cells.items():
            for metric, expected in official_counts(treebank, system).items():
                found = tuple(cell["metrics"][metric][key] for key in ("correct", "gold", "system"))
                if found != tuple(expected):
                    yield f"{treebank.name}, {system}, {metric}: officially {expected}, not {found}"
        alone = json.loads(output_of("compare", *treebank.files, "--names", names, "--format", "json"))
        best = max(alone["systems"], key=lambda one: one["score"])["name"]
        pairs = [(pair["a"], pair["b"]) for pair in alone["pairs"] if pair["significant"]["permutation"]]
        below = {name for pair in pairs if best in pair for name in pair} - {best}
        if below != {name for name, cell in cells.items() if cell["below_best"]}:
            yield f"{treebank.name}: alone, those below the best are {below}"


def _check_lists(folders, _, treebanks):
    for command, *options in (["errors"], ["search", "--where", "gold.rel=obl"], ["review"]):
        options += ["--names", ",".join(folders.systems), "--format", "json", "--top", "40"]
        words = json.loads(output_of(command, *folders.files, *options))["words"]
        for treebank in treebanks:
            alone = json.loads(output_of(command, *treebank.files, *options))["words"]
            own = [word for word in words if word["treebank"] == treebank.name]
            if own != [{"treebank": treebank.name, **word} for word in alone]:
                yield f"{command}: the words of {treebank.name} are not those of its files alone"


def _table(result, name):
    options = {"queries": "Nouns: gold.upos=NOUN; Long arcs: gold.length>3"} if name == "queries" else {}
    try:
        return result.analysis(name, **options)
    except TreeviewerError as error:
        if "this needs" in str(error):
            return pl.DataFrame()
        raise


def _check_tables(folders, rng, treebanks):
    system, faults = rng.choice(list(folders.systems)), []
    whole, *parts = (
        treeviewer.compare(*one.files, names=list(one.systems)).system(system)
        for one in (folders, *treebanks)
    )
    for name, analysis in ANALYSES.items():
        if analysis.slow or analysis.across or analysis.covers == "treebanks":
            continue
        with noting_crash(faults, name):
            table = _table(whole, name)
            for treebank, part in zip(treebanks, parts, strict=True):
                alone = _table(part, name)
                own = table.filter(pl.col("treebank") == treebank.name) if table.width else table
                if own.height != alone.height or (own.height and own[alone.columns].rows() != alone.rows()):
                    faults.append(f"{name}: the rows of {treebank.name} are not those of its files alone")
    return faults
