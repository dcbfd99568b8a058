"""Correcting the gold: taking an analysis, choosing a head in the diagram, and typing a word's cells."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from treeviewer.analysis.review.validating import Validator
from treeviewer.base.columns import distinct_values
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.text import isolated
from treeviewer.editing.corrected_copy import Written, write_corrected
from treeviewer.editing.making_corrections import CorrectionError, correct, corrections_on, system_cells
from treeviewer.editing.taking import RuleError, Taker, checked
from treeviewer.formats.compression import uncompressed_name
from treeviewer.gui.diagram.view import Diagram
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.word_form import ask_for_cells
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.saving import save_folder
from treeviewer.project.notes import CORRECTED_COLUMNS
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import Edits, cell_of
from treeviewer.workspace.naming import stem


class Corrector(QObject):
    asked = Signal(str, object)
    """A question or a refusal for the banner, with its answers."""
    settled = Signal()

    def __init__(self, session: Session, annotator: Annotator, diagram: Diagram, window: QWidget) -> None:
        super().__init__(session)
        self._session, self._annotator, self._diagram, self._window = session, annotator, diagram, window
        self._below: int | None = None
        """The word that was refused as a head, since it hangs under the dependent."""
        self._has_offered = False
        diagram.word_chosen.connect(self._head_chosen)
        annotator.gold_blamed.connect(self._offer)
        session.cursor.moved.connect(self.cancel)

    def _word(self) -> int | None:
        if (word := self._annotator.gold_word()) is None:
            self._session.message.emit("Select a gold word first.")
        return word

    def _named(self, row: int) -> str:
        return f"“{isolated(self._session.current.workspace.gold.words['form'][row][:40])}”"

    def _cells(self, row: int) -> dict[str, str]:
        latest = self._session.with_latest_notes()
        cells = {column: cell_of(latest.gold, row, column) for column in CORRECTED_COLUMNS}
        return cells | dict(latest.corrections.edits.get(row, {}))

    def apply(self, edits: Edits) -> None:
        """One step of undo. Raises where the correction is refused."""
        change = correct(self._session.with_latest_notes(), edits)
        self.cancel()
        if change.notes:
            self._annotator.do("Correction", change)
        else:
            self._session.message.emit("The gold already has this analysis.")

    def _check(self, edits: Edits) -> None:
        latest = self._session.with_latest_notes()
        checked(Validator(latest.gold), latest.corrections.edits, edits)

    def _attempt(self, find: Callable[[], Edits], *, insists: bool = False) -> None:
        try:
            edits = find()
            if not insists:
                self._check(edits)
            self.apply(edits)
        except CorrectionError as error:
            self.cancel()
            gold = self._session.current.workspace.gold

            def insist() -> None:
                if gold is self._session.current.workspace.gold:  # Else the rows may mean other words.
                    self._attempt(lambda: edits, insists=True)

            answers = {"Correct Anyway": insist} if isinstance(error, RuleError) else {}
            self.asked.emit(f"Not corrected. {error}", answers)

    def take(self) -> None:
        """The review's proposal, or else the system's analysis of the whole mistake."""
        if (word := self._word()) is None:
            return
        state = self._session.current
        evaluation = state.evaluation
        if proposed := self._session.review.proposal(word):
            self._attempt(lambda: proposed)
        elif state.topic.name == "tags":
            self.take_tags(*state.topic.cells)
        elif not (evaluation.is_alone or evaluation.comparison.right[word]):
            taker = Taker(evaluation, Validator(state.workspace.gold))
            self._attempt(lambda: taker.mistake(word, self._session.with_latest_notes().corrections.edits))
        else:
            self._session.message.emit(
                "There is no other analysis of this word to take. Press B to choose a head."
            )

    def take_tags(self, *columns: str) -> None:
        """Take these columns from the system, or by default all that it predicts."""
        if (word := self._word()) is not None:
            alignment = self._session.current.evaluation.run.alignment
            words = alignment.system.words
            filled = [name for name in columns or CELLS if distinct_values(words[name]).to_list() != ["_"]]
            self._attempt(lambda: {word: system_cells(alignment, word, filled)})

    def choose_head(self) -> None:
        if (word := self._word()) is not None:
            self._below = None
            self._diagram.choose_head_of(word)
            self._diagram.setFocus()
            self.asked.emit(
                f"Choose the head of {self._named(word)}: click it in the text or the tree, "
                "or use the arrows and Enter.",
                {"Cancel": self.cancel},
            )

    def cancel(self) -> bool:
        """Whether a head was being chosen."""
        word = self._diagram.dependent
        self.settled.emit()
        self._diagram.choose_head_of(None)
        return word is not None

    def _head_chosen(self, head: int) -> None:
        word, gold = self._diagram.dependent, self._session.current.workspace.gold
        if word is None:
            return
        if head == word:
            self._session.message.emit("A word cannot be its own head. Choose another.")
            return
        if head >= len(gold):
            self._session.message.emit("The gold does not have this word. Choose a gold word.")
            return
        arc, others = {"head": str(gold.position[head])}, {}
        if head == self._below:
            others = {head: {name: self._cells(word)[name] for name in ("head", "deprel")}}
        try:
            correct(self._session.with_latest_notes(), {**others, word: arc})
        except CorrectionError as error:
            self._below, names = head, (self._named(head), self._named(word))
            again = "Choose {} again to put it in the place of {}, or choose another head.".format(*names)
            self.asked.emit(f"{error} {again}", {"Cancel": self.cancel})
            return
        self.cancel()
        self._session.cursor.select(word)
        self._ask(word, arc, others)

    def edit(self) -> None:
        if (word := self._word()) is not None:
            self._ask(word, {}, {})

    def _ask(self, word: int, given: Mapping[str, str], others: Edits) -> None:
        gold, present = self._session.current.workspace.gold, self._cells(word)
        doubted: list[Edits] = []

        def then(cells: Mapping[str, str]) -> None:
            if gold is not self._session.current.workspace.gold:
                raise CorrectionError("The files were reloaded in the meantime. Cancel, and start again.")
            edits = {**others, word: {name: new for name, new in cells.items() if new != present[name]}}
            try:
                self._check(edits)
            except RuleError as error:
                if edits not in doubted:
                    doubted.append(edits)
                    raise CorrectionError(f"{error} Press Enter to correct it anyway.") from error
            self.apply(edits)

        ask_for_cells(self._window, gold, word, present | dict(given), then)

    def withdraw(self) -> None:
        if (word := self._word()) is not None:
            rows = self._session.current.mistake_rows(word)
            found = [note for _, note in corrections_on(self._session.with_latest_notes(), rows)]
            if found:
                self._annotator.withdraw(found)
            else:
                self._session.message.emit("This word has no correction.")

    def _offer(self, word: int) -> None:
        """Offer to correct the gold. Only once, since the verdict may be all that the user wants."""
        session, gold = self._session, self._session.current.workspace.gold

        def there(act: Callable[[], None]) -> Callable[[], None]:
            def answer() -> None:
                session.cursor.go_to(int(gold.sentence[word]), word)
                act()

            return answer

        if not self._has_offered:
            self._has_offered = True
            self.asked.emit(
                f"Correct the gold at {self._named(word)} too? You can also press Y or B on any selected "
                "word.",
                {"Take the Prediction": there(self.take), "Choose a Head": there(self.choose_head)},
            )

    def save(self, *, patch: bool) -> None:
        session, name = self._session, Path(self._session.current.workspace.gold.file).name
        plain = Path(uncompressed_name(name))
        suffix = "patch" if patch else plain.suffix[1:].lower() or "txt"

        def write(path: Path) -> None:
            latest = self._session.with_latest_notes()
            session.preferences.export_folder = str(path.parent)
            session.tasks.submit(
                f"export {path}",
                lambda: write_corrected(latest.evaluation(), path, force=True),
                done,
                step="Correcting",
            )

        def done(outcome: tuple[Written, Treebank]) -> None:
            written = outcome[0]
            session.message.emit(written.summary)
            if written.warnings:
                prompts.show_error(
                    self._window, TreeviewerError("\n\n".join([written.summary, *written.warnings]))
                )

        def write_into(chosen: list[str]) -> None:
            copies = [Path(chosen[0], file) for file in session.current.workspace.gold.parts]
            prompts.ask_to_replace(self._window, copies, lambda: write(Path(chosen[0])))

        if session.current.workspace.gold.parts and not patch:
            title = "Folder for the Corrected Files"
            prompts.ask_files(self._window, title, str(save_folder(session)), write_into, folders=True)
            return
        title = "Patch" if patch else "Corrected Gold"
        suggested = save_folder(session) / f"{stem(name)}.corrected.{suffix}"
        prompts.ask_save(self._window, f"Save {title}", suggested, {suffix: title}, write)
