"""A change to a project, which can be merged with those of other windows and taken back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from treeviewer.project.file import Project, Setup
from treeviewer.project.notes import Note


@dataclass(frozen=True)
class Change:
    """Notes by their uid and queries by their name; None removes one."""

    notes: Mapping[str, Note | None] = field(default_factory=dict)
    queries: Mapping[str, str | None] = field(default_factory=dict)
    setup: Setup | None = None

    def then(self, later: "Change") -> "Change":
        return Change(
            {**self.notes, **later.notes}, {**self.queries, **later.queries}, later.setup or self.setup
        )

    def applied_to(self, project: Project) -> Project:
        notes = {**{note.uid: note for note in project.notes}, **self.notes}
        queries = {
            name: query for name, query in {**project.queries, **self.queries}.items() if query is not None
        }
        return Project(self.setup or project.setup, queries, tuple(note for note in notes.values() if note))

    def undoing(self, project: Project) -> "Change":
        """The change that takes this one back, once it has been applied to the project."""
        notes = {note.uid: note for note in project.notes}
        return Change(
            {uid: notes.get(uid) for uid in self.notes}, {n: project.queries.get(n) for n in self.queries}
        )

    def rebased(self, expected: "Change", project: Project, *, insist: bool) -> "Change":
        """For a project whose notes may no longer be as `expected`, since another window has changed them.

        Only the fields that this change alters are set. Where both altered one, this wins if it `insist`s.
        """
        present, notes = self.undoing(project).notes, dict(self.notes)
        for uid, new in self.notes.items():
            old, now = expected.notes.get(uid), present[uid]
            if new and old and now:
                altered = {
                    name: getattr(new, name)
                    for name, was in asdict(old).items()
                    if getattr(new, name) != was and (insist or getattr(now, name) == was)
                }
                notes[uid] = replace(now, **altered)
            elif new and (old or now) and not insist:
                notes[uid] = now
        return replace(self, notes=notes)
