"""Making and changing notes, with undo. Every change is saved at once."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.editing.making_corrections import withdraw
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser
from treeviewer.gui.widgets.note_box import NoteBox
from treeviewer.gui.widgets.saving import save_folder
from treeviewer.jobs.renaming import renamed_exports
from treeviewer.project import homes
from treeviewer.project.change import Change
from treeviewer.project.file import SUFFIX, Setup
from treeviewer.project.notes import CORRECTION, GOLD_IS_WRONG, KINDS, VERDICTS, Note, Place
from treeviewer.project.store import ProjectGoneError, Store
from treeviewer.workspace.naming import stem
from treeviewer.workspace.sides import GOLD_IS_CORRECT
from treeviewer.workspace.verdicts import by_mistake, judge, with_arcs

_TARGETS = {
    "word": "The word",
    "system": "Its predicted arc",
    "gold": "Its gold arc",
    "sentence": "The sentence",
}


class _Step(QUndoCommand):
    """Each undo or redo starts from the notes as they are now, which another window may have edited."""

    def __init__(self, title: str, annotator: "Annotator", change: Change, expected: Change) -> None:
        super().__init__(title)
        self._annotator, self._change, self._expected, self._is_new = annotator, change, expected, True

    def redo(self) -> None:
        store = self._annotator.store
        with suppress(TreeviewerError):  # The save reports it.
            store.refresh()
        change = self._change.rebased(self._expected, store.project, insist=self._is_new)
        self._change, self._expected, self._is_new = change.undoing(store.project), change, False
        self._annotator.apply(change)

    def undo(self) -> None:
        self.redo()


class Annotator(QObject):
    save_failed = Signal(str)
    saved = Signal()
    undo_changed = Signal()
    gold_blamed = Signal(int)
    """This word got the verdict that the gold is wrong."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(session)
        self._session, self._window = session, window
        self._last_store: Store | None = None
        self._store_before: Store | None = None
        self._setup_seen: Setup | None = None
        self.undo_stack, self._stack_before = QUndoStack(self), QUndoStack(self)
        for stack in (self.undo_stack, self._stack_before):
            stack.indexChanged.connect(self.undo_changed)
        session.changed.connect(self._follow)

    @property
    def store(self) -> Store:
        return self._session.store

    def _follow(self) -> None:
        """Keep a named project's files and scoring the same as the window's."""
        workspace = self._session.current.workspace
        setup = workspace.inputs.setup(workspace.table_scoring or workspace.scoring)
        seen, self._setup_seen = self._setup_seen, setup
        if self.store is not self._last_store:
            self.undo_stack, self._stack_before = self._stack_before, self.undo_stack
            if self.store is not self._store_before:  # Back from the training file, undo goes on.
                self.undo_stack.clear()
            self._last_store, self._store_before = self.store, self._last_store
            self.undo_changed.emit()
            self.saved.emit()
            if not self.store.is_saved:
                self._save()
            self._keep_encodings(setup)
        elif seen and setup != seen:
            exports = renamed_exports(self.store.project, seen, setup)
            if self.store.project.setup == seen if self.store.is_named else exports:
                self.apply(Change(setup=setup, exports=exports))

    def _keep_encodings(self, shown: Setup) -> None:
        """Those that were named in order to open a project's own files."""
        stored = self.store.project.setup
        options = replace(
            stored.options,
            encoding=shown.options.encoding or stored.options.encoding,
            gold_encoding=shown.options.gold_encoding or stored.options.gold_encoding,
        )
        named = replace(stored, options=options)
        if self.store.is_named and named != stored and shown.paths and set(shown.paths) <= set(stored.paths):
            self.apply(Change(setup=named))

    def apply(self, change: Change) -> None:
        workspace = self._session.current.workspace
        self.store.open_files = workspace.inputs.setup(workspace.scoring)
        self.store.stage(change)
        self._session.follow_store()
        self._save()

    def _save(self) -> None:
        self._session.tasks.submit(
            f"save {id(self.store)}",
            self.store.save,
            lambda _: self._saved(),
            failed=lambda error: self.save_failed.emit(f"Your notes are not saved yet. {error}"),
        )

    def _saved(self) -> None:
        self.saved.emit()
        self._session.follow_store()

    def reload_notes(self) -> None:
        with suppress(TreeviewerError):  # The next save reports it.
            self.store.refresh()
        self._session.follow_store()

    def do(self, title: str, change: Change, expected: Change | None = None, *, signed: bool = True) -> None:
        """One step of undo. `expected` has the notes as the user saw them, if that was a while ago."""
        if signed:
            change = change.signed(self._session.preferences.author, self.store.project)
        self.undo_stack.push(_Step(title, self, change, expected or change.undoing(self.store.project)))

    def _put(self, title: str, note: Note) -> None:
        self.do(title, Change({note.uid: note}))

    def find(self, uid: str) -> Note | None:
        return next((note for note in self.store.project.notes if note.uid == uid), None)

    def gold_word(self) -> int | None:
        """The selected word, if the gold has it. Notes hang on gold words so that they outlast a system."""
        word = None if self._session.cursor.node else self._session.cursor.word
        return word if word is not None and word < len(self._session.current.workspace.gold) else None

    def _new(self, kind: str, word: int | None) -> Note:
        return self._session.current.workspace.anchors.note(
            kind, "", Place(self._session.cursor.sentence, word)
        )

    def add_note(self, target: str = "") -> None:
        """By default, on the word or arc that was clicked."""
        word, store, clicked = self.gold_word(), self.store, self._session.cursor.clicked
        side = "gold" if clicked and clicked.kind in ("word", "label") and not clicked.tree else "system"
        target = target or (side if clicked and clicked.kind == "label" else "word")
        blank = on_error = self._new("word", word)
        evaluation, system = self._session.current.evaluation, ""
        if clicked and clicked.tree and self._session.looks.also_shown:
            workspace = self._session.current.workspace
            system = clicked.tree_name if clicked.tree_name in workspace.names else evaluation.name
            evaluation = workspace.evaluation(system)
        if word is not None and not (evaluation.is_alone or evaluation.comparison.right[word]):
            on_error = with_arcs(blank, evaluation.run.alignment, word)
        text = NoteBox()
        targets = {
            key: evaluation.sides.say(title)
            for key, title in _TARGETS.items()
            if word is not None or key == "sentence"
        }
        on = Chooser("What the note is on", lambda _: text.setFocus(), targets)
        on.select(target if target in targets else "sentence")

        def add() -> None:
            if text.text() and store is self.store:
                chosen = on.value()
                note = replace(blank if chosen in ("gold", "sentence") else on_error, text=text.text())
                kind = "arc" if chosen in ("gold", "system") else chosen
                note = replace(note, word=0, form="") if kind == "sentence" else note
                tree = {"word": side, "gold": "gold"}.get(chosen, "system")
                named = "" if chosen in ("gold", "sentence") else system
                self._put("Add Note", replace(note, kind=kind, side=tree, system=named))

        title = f"Note on “{blank.form}”" if blank.form else "Note on the Sentence"
        prompts.present(prompts.Form(self._window, title, [("&Note", text), ("&On", on)], add, "Add"))

    def edit(self, uid: str) -> None:
        if note := self.find(uid):
            self._ask_text(note, "Edit Note")

    def _with_its_like(self, note: Note) -> list[Note]:
        """A verdict is shown once for a mistake, so what is done to it is done on all its words."""
        state = self._session.current
        latest = self._session.with_latest_notes()
        groups = by_mistake(latest, state.evaluation.comparison) if note.kind == "verdict" else []
        return next((group for group in groups if note in group), [note])

    def _ask_text(self, note: Note, title: str) -> None:
        store, notes = self.store, self._with_its_like(note)

        def then(text: str) -> None:
            if store is self.store and text != note.text:
                stays = text or note.kind in ("span", CORRECTION)
                change = Change({one.uid: replace(one, text=text) if stays else None for one in notes})
                self.do(title, change, Change({one.uid: one for one in notes}))

        if note.kind in ("verdict", "caption"):
            prompts.ask_text(self._window, title, f"{KINDS[note.kind]}:", note.text, then)
            return
        box = NoteBox(note.text)
        prompts.present(prompts.Form(self._window, title, [("&Note", box)], lambda: then(box.text())))

    def delete(self, uid: str) -> None:
        if (note := self.find(uid)) and note.kind == CORRECTION:
            self.withdraw([note])
        elif note:
            self.do("Delete Note", Change({one.uid: None for one in self._with_its_like(note)}))

    def withdraw(self, corrections: list[Note]) -> None:
        change = withdraw(self._session.with_latest_notes(), corrections)
        self.do("Remove Correction", change)
        if len(change.notes) > len(corrections):
            self._session.message.emit(
                "The other corrected heads in this sentence were removed too, so that it is still a tree."
            )

    def ask_author(self) -> None:
        def then(name: str) -> None:
            self._session.preferences.author = name
            self._session.looks.changed.emit()

        question = "The name on your new notes and corrections:"
        prompts.ask_text(self._window, "Your Name", question, self._session.preferences.author, then)

    def move(self, uid: str, dx: float, dy: float) -> None:
        if note := self.find(uid):
            self._put("Move Note", replace(note, dx=round(note.dx + dx), dy=round(max(note.dy + dy, 0))))

    def _here(self, kind: str) -> list[tuple[Note, Place]]:
        anchors = self._session.current.workspace.anchors
        placed = ((note, anchors.place(note)) for note in self.store.project.notes if note.kind == kind)
        return [
            (note, place)
            for note, place in placed
            if place and place.sentence == self._session.cursor.sentence
        ]

    def set_caption(self) -> None:
        existing = self._here("caption")
        self._ask_text(existing[-1][0] if existing else self._new("caption", None), "Caption")

    def keep_words(self, kept: tuple[int, ...], holder: Note | None, caption: str) -> None:
        """Store a figure's words with the note that had them, the word's note, or else the caption."""
        word = self.gold_word()
        own = [note for kind in ("word", "arc") for note, place in self._here(kind) if place.word == word]
        found = [
            self.find(holder.uid) if holder else None,
            *own[::-1],
            *(n for n, _ in self._here("caption")[::-1]),
        ]
        note = next(filter(None, found), None) or replace(self._new("caption", None), text=caption)
        is_empty = note.kind == "caption" and not (note.text or kept)
        self.do("Choose Words", Change({note.uid: None if is_empty else replace(note, kept=kept)}))

    def toggle_highlight(self) -> None:
        """Highlight the selected words, or remove the highlight that the word has."""
        word, other = self.gold_word(), self._session.cursor.span_start
        if word is None:
            self._session.message.emit("Select a gold word first; Shift extends the selection.")
            return
        covering = [
            note
            for note, place in self._here("span")
            if place.word is not None and 0 <= word - place.word < note.length
        ]
        if covering and other is None:
            self.do("Remove Highlight", Change({note.uid: None for note in covering}))
            return
        first, last = sorted(
            (word, word if other is None or other >= len(self._session.current.workspace.gold) else other)
        )
        self._put("Highlight", replace(self._new("span", first), length=last - first + 1))
        self._session.cursor.select(word)

    def own_tags(self) -> list[str]:
        tags = (note.text for note in self.store.project.notes if note.kind == "verdict")
        return [tag for tag in dict.fromkeys(tags) if tag not in VERDICTS]

    def give_verdict(self, tag: str | None) -> None:
        """Give or remove the verdict of a whole mistake. After giving one, move on to the next."""
        session, state, word = self._session, self._session.current, self.gold_word()
        is_case = session.review.place_of(word) is not None
        if word is None or (
            tag and not is_case and state.evaluation.comparison.right[word] and not state.errors[word]
        ):
            session.message.emit("A verdict is for a mistake. Press N to go to the next one.")
            return
        if is_case and tag == "parser" and state.evaluation.comparison.right[word]:
            tag = GOLD_IS_CORRECT
        latest = session.with_latest_notes()
        rows = state.mistake_rows(word) if state.topic.name == "arcs" else [word]
        if (change := judge(latest, state.evaluation.run.alignment, rows, tag, state.cells_at(word))).notes:
            self.do("Verdict", change)
            if tag:
                session.cursor.step(1, "mistakes")
            if tag == GOLD_IS_WRONG:
                self.gold_blamed.emit(word)

    def give_own_verdict(self, number: int | None = None) -> None:
        tags = self.own_tags()
        if number is not None and number < len(tags):
            self.give_verdict(tags[number])
        else:
            question = "Your own tag (keys 4 to 9 apply your first six tags):"
            prompts.ask_text(
                self._window, "Verdict", question, "", lambda tag: self.give_verdict(tag) if tag else None
            )

    def save_query(self) -> None:
        query = self._session.current.selection.query
        prompts.ask_text(
            self._window,
            "Save Query",
            "Name:",
            query,
            lambda name: self.do("Save Query", Change(queries={name or query: query})),
        )

    def forget_query(self, name: str) -> None:
        self.do("Forget Query", Change(queries={name: None}))

    def save_as(self) -> None:
        workspace = self._session.current.workspace
        gold, store = workspace.inputs.gold, self.store

        def save(path: Path) -> None:
            setup = workspace.inputs.setup(workspace.table_scoring or workspace.scoring)
            self._session.tasks.submit(
                f"save as {path}",
                lambda: store.save_as(path, setup, homes.unnamed_path(gold.path, workspace.fingerprint)),
                lambda _: done(path),
                step=f"Saving {path.name}",
            )

        def done(path: Path) -> None:
            unsaved = not all(source.path for source in (gold, *workspace.inputs.systems))
            self._session.preferences.opened([str(path)])
            self._session.message.emit(
                f"Saved {path}." + (" Pasted or piped trees are not part of it." if unsaved else "")
            )
            self._saved()

        prompts.ask_save(
            self._window,
            "Save Project As",
            save_folder(self._session) / (stem(gold.name) + SUFFIX),
            {SUFFIX[1:]: "Project"},
            save,
        )

    def may_leave(self) -> bool:
        """False, with a question to the user, while there are notes on no disk or their project is gone."""
        store = self.store
        gone: TreeviewerError | None = None
        try:
            store.save(wait=0)  # If another window has the lock, the notes wait in the data folder.
        except TreeviewerError as error:
            gone = error if isinstance(error, ProjectGoneError) else None
        if store.is_at_risk:
            question = "Your latest notes could not be saved. Save them somewhere else, or give them up"
            otherwise = "Give Them Up"
        elif gone:
            question = (
                f"{gone} Your latest notes are in your data folder, and will be offered when you open "
                "the project or its gold file. Save them as a project, or leave them there"
            )
            otherwise = "Leave Them There"
        else:
            return True
        question += ", and try again."
        prompts.ask_choice(
            self._window, question, {"Save Project As…": self.save_as, otherwise: store.give_up}
        )
        return False
