"""A random case on disk, opened by the product and counted again beside it."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.properties.queries import EVERYTHING, Query, random_query
from tests.properties.recount import Recount
from tests.properties.treebanks import random_case, random_scoring
from treeviewer import TreeviewerError
from treeviewer.project.file import dumps
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.verdicts import judge
from treeviewer.workspace.workspace import Workspace

SEEDS = range(int(os.environ.get("PROPERTY_CASES", 12)))


def write(folder, *parses):
    for parse in parses:
        (folder / f"{parse.name}.conllu").write_text(parse.text(), "utf-8")
    return [str(folder / f"{parse.name}.conllu") for parse in parses]


@dataclass
class Case:
    project: Path
    workspace: Workspace
    recount: Recount
    where: Query
    current: str

    def has(self, column, *systems):
        """Whether the gold and these systems, or else all, fill the column."""
        return not any(self.recount.lacks(name, column) for name in systems or "abc")

    @property
    def is_labelled_alike(self):
        return len({self.has("deprel", name) for name in "abc"}) == 1

    def refuses(self, name, *, unless, **options):
        """Checks that the table is refused, unless the files hold what it is about."""
        if not unless:
            with pytest.raises(TreeviewerError, match=r"this needs|has no labels"):
                self.sheet(name, **options)
        return not unless

    def sheet(self, name, **options):
        where = self.where.text if ANALYSES[name].selective else ""
        return ANALYSES[name].sheet(Request(self.workspace, self.current, where, options))

    @property
    def rows(self):
        return self.recount.rows(self.current, self.where)

    def counts(self, system, metric):
        return self.recount.counts(system, metric, self.where, self.current)

    def score(self, system, metric):
        return self.recount.score(system, metric, self.where, self.current)


def make_case(seed, folder, sentences=7):
    rng, gold, systems = random_case(seed, sentences)
    scoring = random_scoring(rng)
    exclude = random_query(rng, 1) if rng.random() < 0.5 else None
    gold_file, *files = write(folder, gold, *systems)
    options = scoring | {"exclude": exclude and exclude.text}
    loaded = Opening(gold_file, files, train=gold_file, scoring=options).load()
    project, faulty = loaded.project, rng.sample(range(len(gold.words)), min(4, len(gold.words)))
    for row in faulty:
        project = judge(loaded, loaded.runs[0].alignment, [row], "gold").applied_to(project)
    path = folder / "case.treeviewer"
    path.write_text(dumps(replace(project, setup=loaded.inputs.setup(loaded.scoring)), path), "utf-8")
    recount = Recount(gold, systems, scoring, exclude, [gold.words[row] for row in faulty])
    where = random_query(rng) if rng.random() < 0.6 else EVERYTHING
    return Case(path, Opening(str(path)).load(), recount, where, rng.choice("abc"))
