"""Exporting the diagram, with a preview of exactly what will be written."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from treeviewer.base.errors import counted
from treeviewer.base.files import format_of
from treeviewer.base.records import replace
from treeviewer.diagram.figure import Figure
from treeviewer.diagram.layouts.registry import STACKED, layout_named
from treeviewer.diagram.options import PIXELS_PER_CM, Crop, FigureOptions, stored_choice
from treeviewer.diagram.qt.exporting import FORMATS, as_image, export_many, figure_of, numbered_paths
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Spot
from treeviewer.diagram.style import Style
from treeviewer.gui.diagram.scenes import Built, Subject
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.exporting.figure_form import FigureForm
from treeviewer.gui.dialogs.exporting.keeping import Keeper
from treeviewer.gui.dialogs.exporting.preview import WordStrip, preview_image
from treeviewer.gui.dialogs.exporting.previewing import PreviewDialog
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import label, row
from treeviewer.gui.widgets.saving import save_in_background, suggested_path
from treeviewer.jobs.drawing import FigureJob, write_figure
from treeviewer.jobs.figures import kept_figure
from treeviewer.jobs.kept import export_of


def _as_on_screen(built: Built | None) -> frozenset[int] | None:
    """The IDs of the words that the window has unfolded, unless that is all."""
    kept = built.folding.kept if built else None
    return None if kept is None else frozenset(column + 1 for column in kept)


def copy_figure(session: Session, built: Built | None) -> None:
    """Copy the figure as the window shows it."""
    style = Style(session.preferences.layout, session.preferences.rows_for(session.current.workspace.gold))
    view = built.whole if built else Subject.of(session).view(session.cursor.sentence)
    _copy_image(session, view, FigureOptions(style, _as_on_screen(built)))


def _copy_image(session: Session, view: SentenceView, options: FigureOptions) -> None:
    def copied(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        session.message.emit("Copied the figure.")

    session.tasks.submit("copy", lambda: as_image(figure_of(view, options), options), copied, step="Copying")


class ExportDialog(PreviewDialog):
    def __init__(
        self, window: QWidget, session: Session, keeper: Keeper, annotator: Annotator, built: Built | None
    ) -> None:
        super().__init__(window, session, keeper, "Export Figure")
        self._subject, self._sentence = Subject.of(session), session.cursor.sentence
        self._annotator, self._on_screen = annotator, _as_on_screen(built)
        # A figure may have any height, so words that were folded only for a low pane or a note return.
        if built and self._on_screen and built.recipe.fits_in_width():
            self._on_screen = None
        view = built.whole if built else self._subject.view(self._sentence)
        self._stored, self._view = stored_choice(view), replace(view, choices=())
        self._span = session.current.workspace.gold.span(self._sentence)
        self._kept = self._first_choice()
        """The IDs of the words that the preview has unfolded."""
        self._chosen, self._was_changed = self._kept, False
        self.form = FigureForm(session.preferences, session.current.workspace.gold)
        self.words = WordStrip()
        self.size_note, self.warning = label(soft=True), label(wrap=True)
        self.form.crop.select("chosen" if self._chosen else "mistake")
        self.form.controls.switches["translation"].setEnabled(bool(view.translation))
        self.form.changed.connect(self._timer.start)
        self.preview.picked.connect(self._pick)
        self.words.toggled.connect(lambda number: self._choose(self._kept ^ {number}))
        self._arrange()

    def _first_choice(self) -> frozenset[int]:
        """The stretch of words that is selected, or else the stored choice, if any."""
        cursor, span = self._session.cursor, self._span
        ends = [
            word - span.start + 1
            for word in (cursor.span_start, cursor.word)
            if word is not None and word in span
        ]
        if len(ends) == 2:
            return frozenset(range(min(ends), max(ends) + 1))
        return frozenset(self._stored.note.kept if self._stored else ()) & set(range(1, len(span) + 1))

    def _arrange(self) -> None:
        matches = len(self._subject.state.order)
        self.shrink = QPushButton("Fold to Fit", autoDefault=False)
        self.save_all = QPushButton(f"Save All {matches:,} List&ed…", autoDefault=False)
        self.save_all.setEnabled(matches > 1)
        self.shrink.clicked.connect(self._shrink)
        self.save_all.clicked.connect(lambda: self._ask_path(many=True))
        self.keep.toggled.connect(lambda on: self.save_all.setEnabled(matches > 1 and not on))
        self._lay_out(
            self.form,
            label("Click a word, in the figure or here, to fold or keep it.", soft=True),
            self.words,
            row(self.warning, self.shrink, grow=self.warning),
            beside_buttons=row(self.size_note, None, self.keep, self.save_all),
        )
        self.shrink.hide()
        self.warning.hide()

    def options(self) -> FigureOptions:
        form = self.form
        crop: Crop = form.crop.value() or None
        if crop == "chosen":
            crop = self._chosen or self._kept or None
        elif crop == "mistake" and form.chosen_layout.is_tall:
            crop = None
        elif crop == "mistake" and not form.width_preset.value():
            crop = self._on_screen
        return form.options(crop)

    def _pick(self, spot: Spot) -> None:
        if spot.columns:
            self._choose(self._kept | {column + 1 for column in spot.columns})
        elif spot.row in self._span:
            self._choose(self._kept - {spot.row - self._span.start + 1})

    def _choose(self, kept: frozenset[int]) -> None:
        """The selected word stays, since the choice is found again by it."""
        if (selected := self._view.selected) is not None and selected in self._span:
            kept |= {selected - self._span.start + 1}
        if kept and kept != self._kept:
            self._chosen = self._kept = kept
            self._was_changed = True
            self.form.crop.select("chosen")
            self._refresh()

    def resizeEvent(self, event: object) -> None:
        self._timer.start()

    def _refresh(self) -> None:
        self._timer.stop()
        options, kind, view, span = self.options(), self.form.format.value(), self._view, self._span
        room, ratio = self.preview.size(), self.devicePixelRatioF()

        def draw() -> tuple[Figure, QImage, frozenset[int]]:
            figure = figure_of(view, options)
            kept = frozenset(word.row - span.start + 1 for word in figure.trees[0].words if word.row in span)
            return figure, preview_image(figure, options, room, ratio), kept

        def show(drawn: tuple[Figure, QImage, frozenset[int]]) -> None:
            figure, image, self._kept = drawn
            self.preview.show_image(image, figure, is_transparent=options.transparent)
            forms = [word.form for word in view.trees[0].words[: len(span)]]
            self.words.show_words(forms, self._kept, right_to_left=view.right_to_left)
            width, height = (side * figure.scale(options) for side in (figure.width, figure.height))
            size = f"{width * options.dpi / 96:,.0f} × {height * options.dpi / 96:,.0f}"
            pixels = f", {size} pixels" if kind == "png" else ""
            self.size_note.setText(f"{width / PIXELS_PER_CM:.1f} × {height / PIXELS_PER_CM:.1f} cm{pixels}")
            self.warning.setText(f"⚠ {warning}" if (warning := figure.warning(options)) else "")
            self.warning.setVisible(bool(warning))
            is_smallest = options.crop == "mistake" and layout_named(options.style.layout) is STACKED
            self.shrink.setVisible(bool(warning) and not is_smallest)

        self._session.tasks.submit("preview", draw, show)

    def _shrink(self) -> None:
        layout = self.form.chosen_layout
        if self.form.crop.value() == "mistake" or layout.has_panes or layout.is_tall:
            self.form.layouts.select(STACKED.name)
        self.form.crop.select("mistake")
        self._refresh()

    def _leave(self) -> None:
        super()._leave()
        self.form.remember(was_exported=self.result() == QDialog.DialogCode.Accepted)
        stored, crop = self._stored.note if self._stored else None, self.form.crop.value()
        if crop == "chosen" and self._was_changed:
            self._annotator.keep_words(tuple(sorted(self._chosen)), stored, self.form.caption.text())
        elif stored and crop == "mistake" and self.result() == QDialog.DialogCode.Accepted:
            self._annotator.keep_words((), stored, "")

    def _copy(self) -> None:
        kind, options = self.form.format.value(), self.options()
        if kind in ("tex", "svg"):
            text = write_figure(self._view, self._job(), kind).text
            data = QMimeData()
            data.setText(text)
            if kind == "svg":
                data.setData("image/svg+xml", text.encode())
            QGuiApplication.clipboard().setMimeData(data)
            self._session.message.emit("Copied the figure.")
        else:
            _copy_image(self._session, self._view, options)
        self.accept()

    def _job(self) -> FigureJob:
        subject, state, span = self._subject, self._subject.state, self._span
        selected, roles = self._view.selected, subject.proposition(self._sentence)
        return FigureJob(
            self._sentence,
            self.options(),
            state.evaluation.name,
            state.selection.query,
            tuple(name for name in subject.also_shown if name != state.evaluation.name),
            selected if selected in span else None,
            tuple(state.workspace.project.notes),
            enhanced=subject.enhanced,
            predicate=roles.predicate_row - span.start + 1 if roles else None,
            standalone=self.form.is_on("document"),
        )

    def _ask_path(self, *, many: bool = False) -> None:
        session, subject, sentence, job = self._session, self._subject, self._sentence, self._job()
        options, kind, separate = job.options, self.form.format.value(), self.form.is_on("separate")
        workspace, view, crop = subject.state.workspace, self._view, self.form.crop.value()
        kept = kept_figure(workspace, job) if self.keep.isChecked() else None

        def save_one(path: Path) -> None:
            if kept:
                keeper.keep(path, export_of(workspace, job.system, job.where, figure=kept))
                return
            save_in_background(
                session,
                path,
                lambda: write_figure(view, job, format_of(path, FORMATS)).content,
            )

        def save_all(path: Path) -> None:
            # Chosen words and a caption belong to one sentence.
            is_chosen = crop == "chosen" or isinstance(options.crop, frozenset)
            general = replace(options, crop="mistake" if is_chosen else options.crop, caption=None)
            sentences = subject.state.order.tolist()
            session.tasks.submit(
                f"export {path}",
                lambda: export_many(
                    sentences,
                    subject.view,
                    general,
                    path,
                    workspace.protected,
                    document=job.standalone,
                    separate=separate,
                    force=True,
                ),
                lambda written: session.message.emit(
                    f"Saved {counted(len(sentences), 'figure')}: {written[0]}"
                    + (" and on" if len(written) > 1 else "")
                ),
                step="Drawing",
            )

        def ask_and_save_all(path: Path) -> None:
            is_one_file = path.suffix.lower() == ".pdf" and not separate
            sentences = subject.state.order.tolist()
            numbered = () if is_one_file else numbered_paths(path, sentences).values()
            prompts.ask_to_replace(window, numbered, lambda: save_all(path))

        window, keeper = self._window, self._keeper
        name = "figures" if many else f"sentence {workspace.gold.name_of(sentence)}"
        self.accept()
        prompts.ask_save(
            self._window,
            "Save Figure",
            suggested_path(session, name, kind),
            {kind: FORMATS[kind]} | FORMATS,
            ask_and_save_all if many else save_one,
        )
