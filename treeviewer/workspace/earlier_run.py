"""A system against its own earlier run, after its file was written anew."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from treeviewer.alignment.build import align
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.query.building import equals, link_to
from treeviewer.query.link import Link
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.inputs import Run
from treeviewer.workspace.naming import numbered
from treeviewer.workspace.verdicts import FIXED, STILL_WRONG, WRONG_OTHERWISE, fate_of
from treeviewer.workspace.workspace import Workspace


class RunChange(Struct, frozen=True):
    system: str
    earlier: Run
    before: float | None
    after: float | None
    """The two LAS."""
    fixed: int
    broken: int
    marked: Counter[str]
    """What became of those of the earlier run's mistakes that have a note or a verdict."""

    def link(self, *changes: str) -> Link:
        return link_to(equals("change", *changes), system=self.system, versus=self.earlier.name)

    def in_words(self) -> str:
        before, after, text = self.before, self.after, f"{self.system} has changed on disk."
        if before is not None and after is not None:
            change = f"{after - before:+z.2f}".replace("-", "−")
            text += f" LAS {before:.2f} → {after:.2f} ({change})."
        if total := self.marked.total():
            fixed = self.marked[FIXED]
            rest = (
                f"{count:,} {fate}" for fate in (STILL_WRONG, WRONG_OTHERWISE) if (count := self.marked[fate])
            )
            verb = "is" if 1 in (fixed, total) else "are"
            text += f" {fixed:,} of your {counted(total, 'marked mistake')} {verb} fixed"
            text += "".join(f", {part}" for part in rest) + "."
        return text


def with_earlier(workspace: Workspace, earlier: Run) -> Workspace:
    """With the earlier run as one more system. It is none of the inputs, so no project ever names it."""
    if any(run is earlier for run in workspace.runs):
        return workspace
    return workspace.of_runs((*workspace.own_runs, earlier))


def run_change(workspace: Workspace, old: Run) -> RunChange | None:
    """A run against its earlier self, both on the new gold. None where words and arcs are the same."""
    now, before = workspace.evaluation(old.name).run.alignment.system, old.alignment.system
    if all(now.words[name].equals(before.words[name]) for name in ("form", "head", "deprel")):
        return None
    (name,) = numbered([f"{old.name} (earlier)"], [*workspace.names, *workspace.groups])
    earlier = Run(name, old.source, align(workspace.gold, before), is_earlier=True)
    both = replace(with_earlier(workspace, earlier), versus=name)
    first, second = both.evaluation(name), both.evaluation(old.name)
    return RunChange(
        old.name,
        earlier,
        first.scores.all(names=["LAS"])["LAS"].f1,
        second.scores.all(names=["LAS"])["LAS"].f1,
        second.select("change=fixed").count,
        second.select("change=broken").count,
        _marked(first, second),
    )


def changes_since(
    old: Workspace, new: Workspace, rewritten: Collection[Path], known: Mapping[str, RunChange]
) -> tuple[dict[str, RunChange], bool]:
    """Each system's last change, and whether any is new. An unchanged file keeps its earlier run."""
    changes, has_news = {}, False
    paths = {run.name: run.source.path for run in new.runs}
    for run in old.own_runs:
        if run.source.path is None or paths.get(run.name) != run.source.path:
            continue
        with suppress(TreeviewerError):  # The earlier run may not fit a gold file that has changed too.
            is_rewritten = any(run.source.path in (path, path.parent) for path in rewritten)
            change = run_change(new, run) if is_rewritten else None
            has_news |= change is not None
            if change is None and run.name in known:
                change = run_change(new, replace(known[run.name].earlier, name=run.name))
            if change:
                changes[run.name] = change
    return changes, has_news


def _marked(earlier: Evaluation, now: Evaluation) -> Counter[str]:
    """A mistake is fixed once all its marked words are right."""
    snapshot, numbers = now.snapshot, mistakes_of(earlier.comparison).number
    fates: dict[int, set[str]] = defaultdict(set)
    for note in snapshot.project.notes:
        place = snapshot.anchors.place(note)
        if place and (row := place.word) is not None and numbers[row] >= 0:
            fate = fate_of(now.run.alignment, note, row, is_right=bool(now.comparison.right[row]))
            if fate:
                fates[int(numbers[row])].add(fate)
    return Counter(found.pop() if len(found) == 1 else WRONG_OTHERWISE for found in fates.values())
