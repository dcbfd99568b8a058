"""A change to a project, which can be merged with those of other windows and taken back."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from msgspec import Struct, field

from treeviewer.base.records import replace
from treeviewer.project.exports import Export
from treeviewer.project.file import Project, Setup
from treeviewer.project.notes import Note


class Change(Struct, frozen=True):
    """Notes by their uid, queries by their name and exports by their file; None removes one."""

    notes: Mapping[str, Note | None] = field(default_factory=dict)
    queries: Mapping[str, str | None] = field(default_factory=dict)
    setup: Setup | None = None
    exports: Mapping[Path, Export | None] = field(default_factory=dict)

    @property
    def has_work(self) -> bool:
        """Whether it holds something that the user made, and not only the names of files."""
        return bool(self.notes or self.queries or self.exports)

    def then(self, later: "Change") -> "Change":
        return Change(
            {**self.notes, **later.notes},
            {**self.queries, **later.queries},
            later.setup or self.setup,
            {**self.exports, **later.exports},
        )

    def applied_to(self, project: Project) -> Project:
        notes = {note.uid: note for note in project.notes}
        numbers = count(max((note.order for note in project.notes), default=0) + 1)
        for uid, note in self.notes.items():
            if note:
                notes[uid] = replace(note, order=notes[uid].order if uid in notes else next(numbers))
            else:
                notes.pop(uid, None)
        queries = {
            name: query for name, query in {**project.queries, **self.queries}.items() if query is not None
        }
        exports = {path: one for path, one in {**project.exports, **self.exports}.items() if one}
        return Project(self.setup or project.setup, queries, tuple(notes.values()), exports)

    def signed(self, author: str, project: Project) -> "Change":
        """With this author and today's date on the notes that say something new."""
        today, known = datetime.now().astimezone().date().isoformat(), self.undoing(project).notes

        def sign(note: Note) -> Note:
            old = known[note.uid]
            return note if old and old.version == note.version else replace(note, author=author, date=today)

        return replace(self, notes={uid: note and sign(note) for uid, note in self.notes.items()})

    def undoing(self, project: Project) -> "Change":
        """The change that takes this one back, once it has been applied to the project."""
        notes = {note.uid: note for note in project.notes}
        return Change(
            {uid: notes.get(uid) for uid in self.notes},
            {n: project.queries.get(n) for n in self.queries},
            exports={path: project.exports.get(path) for path in self.exports},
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
                    for name in old.__struct_fields__
                    if getattr(new, name) != (was := getattr(old, name))
                    and (insist or getattr(now, name) == was)
                }
                notes[uid] = replace(now, **altered)
            elif new and (old or now) and not insist:
                notes[uid] = now
        return replace(self, notes=notes)
