"""The main window: the frame with its menus, the signals between its parts, and its saved geometry."""

from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from treeviewer.base.text import visible
from treeviewer.diagram.shapes import Spot
from treeviewer.gui import commands
from treeviewer.gui.dialogs.column_names import ask_for_columns
from treeviewer.gui.dialogs.command_palette import Command, CommandPalette
from treeviewer.gui.dialogs.encoding import ask_for_encoding
from treeviewer.gui.dialogs.opening import receive
from treeviewer.gui.dialogs.systems import group_seeds, offer_text, suggested_groups
from treeviewer.gui.frame import Frame
from treeviewer.gui.menus import Menus, keys_page
from treeviewer.gui.panels.browsing.browser import TABS
from treeviewer.gui.state.overview import treebank_choices
from treeviewer.gui.state.preferences import Bookmark
from treeviewer.gui.training_visit import TrainingVisit
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import popup_menu
from treeviewer.gui.widgets.palette import apply_theme
from treeviewer.query.syntax import QueryError
from treeviewer.tables.catalogue import ANALYSES

SIZE = (1440, 900)
_TITLE_BAR = 40


class Window(Frame):
    def __init__(self, *, remember: bool = True) -> None:
        """Without `remember`, it neither reads nor writes the user's settings and unnamed notes."""
        super().__init__(keys_page, remember=remember)
        self._remember = remember
        self._shown_problems: list[str] = []
        self._offered_groups: object = None
        self._training = TrainingVisit(self)
        self.menus = Menus(self)
        for panel in (self.toolbar, self.header, self.bar):
            panel.take_actions(self.menus.named)
        self.overview.groups.stand_for(self.menus.named["group treebanks"])
        self.metrics.take_menu(self.menus.top["Scoring"])
        self.setAcceptDrops(True)
        self._connect()
        self._restore()
        self.follow_looks()
        self.menus.update()

    def _connect(self) -> None:
        session, files, annotator, banner = self.session, self.files, self.annotator, self.banner
        files.may_leave = self._may_leave
        files.resumed.connect(self._resume)
        self.commands_wanted.connect(self._show_commands)
        session.tasks.failed.connect(lambda error: prompts.show_error(self, error))
        session.changed.connect(self._enter)
        files.columns_needed.connect(lambda unclear, then: ask_for_columns(self, unclear, then))
        files.encoding_needed.connect(lambda bad, then: ask_for_encoding(self, bad, then))
        session.query_failed.connect(self._explain_query)
        session.notes_changed.connect(self._show_title)
        session.looks.changed.connect(self._looks_changed)
        for signal in (
            session.changed,
            session.refused,
            session.notes_changed,
            session.review.changed,
            session.looks.changed,
            annotator.undo_changed,
        ):
            signal.connect(self._update_menus)
        files.opened.connect(self._opened)
        files.opened.connect(self._offer_groups)
        files.run_changed.connect(lambda: commands.show_run_change(self))
        for wanted in (self.analysis.export_wanted, self.overview.export_wanted, self.toolbar.table.clicked):
            wanted.connect(lambda: commands.export_analysis(self))
        files.held_back.connect(
            lambda text: banner.show_message("files", text, {"Load It Anyway": files.reload})
        )
        annotator.save_failed.connect(
            lambda text: banner.show_message("saving", text, {"Save Project As…": annotator.save_as})
        )
        annotator.saved.connect(lambda: banner.dismiss("saving"))
        files.polled.connect(self.overview.check_disk)
        files.notes_touched.connect(annotator.reload_notes)
        for signal in (files.notes_touched, annotator.saved):
            signal.connect(self.recoverer.look_after_loss)
        answers = {"Add": self.recoverer.accept, "Do Not Add": self.recoverer.decline}
        self.recoverer.found.connect(lambda text: self.notes_banner.show_message("found", text, answers))
        for panel in (self.analysis, self.overview, self.metrics, self.bar, self.browser.notes):
            panel.followed.connect(self.follower.follow)
        self.toolbar.query.entered.connect(self._focus_page)
        self.header.text.word_chosen.connect(self.diagram.word_chosen)
        self.diagram.note_moved.connect(annotator.move)
        self.diagram.note_opened.connect(lambda uid: annotator.edit(uid) if uid else annotator.add_note())
        self.diagram.menu_wanted.connect(self._show_context_menu)

    def _restore(self) -> None:
        preferences, room = self.session.preferences, self.screen().availableSize()
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.geometry.encode())):
            self.resize(*SIZE)
            if self._remember and (room.width() < SIZE[0] or room.height() < SIZE[1] + _TITLE_BAR):
                self.resize(room * 0.9)
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for splitter, state in zip((self.split, self.panels), preferences.splitters, strict=False):
            splitter.restoreState(QByteArray.fromBase64(str(state).encode()))
            splitter.setHandleWidth(1)

    def _may_leave(self) -> bool:
        """Asked before other files are opened, and before closing. It keeps the user's place in these."""
        session, cursor = self.session, self.session.cursor
        if (state := session.state) and self._remember:
            gold, word, analysis = state.workspace.gold, self.annotator.gold_word(), self.analysis.analysis
            bookmark = Bookmark(
                gold.name_of(cursor.sentence),
                0 if word is None else int(gold.position[word]),
                state.selection.query,
                state.evaluation.name,
                TABS[self.browser.tabs.currentIndex()],
                analysis.name if analysis else "",
            )
            files, store = state.workspace.inputs.protected, session.store
            session.preferences.keep_bookmark(files, bookmark)
            if store.path and store.is_named:  # It may have been saved since the files were opened.
                session.preferences.keep_bookmark([*files, store.path], bookmark)
        return self.annotator.may_leave()

    def _resume(self, bookmark: Bookmark) -> None:
        self.browser.show_tab(bookmark.list_tab)
        if ANALYSES.get(bookmark.analysis) in self.analysis.available():
            self.analysis.show_analysis(bookmark.analysis)

    def _show_commands(self) -> None:
        prompts.present(palette := CommandPalette(self, self._commands))
        self.session.changed.connect(palette.refresh)

    def _commands(self) -> list[Command]:
        found = [one for one in self.menus.commands() if one.title != "All Commands…"]
        if state := self.session.state:
            found += [
                Command(one.title, f"Table › {one.tab}", "", partial(self.show_analysis, one.name))
                for one in self.tables.available()
            ]
            found += [
                Command(title, "Treebank", "", partial(self.toolbar.choose_treebank, name))
                for name, title in treebank_choices(state.request).items()
            ]
            found += [
                Command(name, "System", "", partial(self.session.change, system=name))
                for name in state.workspace.names
            ]
        return found

    def _update_menus(self) -> None:
        self.menus.update()

    def _looks_changed(self) -> None:
        apply_theme(self, self.session.preferences.theme)
        self._save_preferences()

    def _save_preferences(self) -> None:
        if self._remember:
            self.session.preferences.save()

    def _enter(self) -> None:
        workspace = self.session.current.workspace
        if self.pages.currentWidget() is not (
            page := self.overview if self.session.is_overview else self.split
        ):
            self._turn_to(page)
        if not workspace.inputs.project_files:
            self.session.preferences.keep_scoring(workspace.inputs.protected, workspace.scoring)
        self.banner.dismiss("query")
        if not suggested_groups(workspace):
            self.groups_banner.hide()
        self._show_title()

    def _turn_to(self, page: QWidget) -> None:
        if self.pages.currentWidget() is self.overview:  # One treebank starts with the table that all had.
            if (analysis := self.overview.counterpart) and analysis in self.analysis.available():
                self.analysis.show_analysis(analysis.name)
            self._tell_problems()
        if page is self.overview:
            self.corrector.cancel()
            self.banner.dismiss("files")
            self.run_banner.hide()
        self.pages.setCurrentWidget(page)
        self.toolbar.show()
        self._focus_page()

    def _focus_page(self) -> None:
        (self.overview.table if self.session.is_overview else self.diagram).setFocus()

    def _show_title(self) -> None:
        state = self.session.current
        workspace, store = state.workspace, self.session.store
        names = [PurePath(workspace.gold.file).name]
        if self.session.is_overview:
            names = [treebank_choices(state.request)[""]]
        elif workspace.runs:
            names.append(state.evaluation.name)
        project = f" ({store.path.name})" if store.path and store.is_named else ""
        self.setWindowTitle(visible(f"{' · '.join(names)}{project} — treeviewer"))

    def _opened(self) -> None:
        self._save_preferences()
        self.banner.dismiss("files")
        self.notes_banner.hide()
        self.run_banner.hide()
        if self._remember:
            self.recoverer.look()
        # The problems of the training file and of the gold were told when they were read.
        if not (self._training.is_turning or self.session.is_overview):
            self._tell_problems()

    def _tell_problems(self) -> None:
        groups, shown = self.session.current.workspace.problems, self._shown_problems
        self._shown_problems = [group.summary() for group in groups]
        if groups and self._shown_problems != shown:
            group = min(groups, key=lambda group: group.offer is None)
            answers = {"Show Problems": self.browser.show_problems}
            if offer := group.offer:
                answers = {
                    offer.label: lambda: self.session.choose_scoring(offer.option, offer.value)
                } | answers
            more = f" ({group.count - 1:,} more like it)" if group.count > 1 else ""
            more += "".join(
                f" Also: {other.title.lower()} ({other.count:,})."
                for other in groups[:3]
                if other is not group
            )
            self.banner.show_message(
                "files",
                f"{PurePath(group.examples[0].file).name}: {group.examples[0].message}{more}",
                answers,
            )

    def _offer_groups(self) -> None:
        """Once for the same runs, however often they are reloaded."""
        if self._training.is_turning:
            return
        groups, offered = suggested_groups(self.session.current.workspace), self._offered_groups
        self._offered_groups = groups
        if groups and groups != offered:
            self.groups_banner.show_message(
                "groups", offer_text(groups), {"Group Them": partial(group_seeds, self.session)}
            )

    def _explain_query(self, error: QueryError) -> None:
        text = f"{error.message} The selection is unchanged."
        self.banner.show_message("query", text, {"Examples": lambda: self.show_help("queries")})

    def _show_context_menu(self, spot: Spot | None, position: QPoint) -> None:
        annotator, target, noun = self.annotator, "sentence", "Sentence"
        if spot and spot.kind == "word":
            target, noun = "word", "Word"
        elif spot:
            target, noun = "system" if spot.tree else "gold", "Arc"
        with popup_menu(self, position) as menu:
            if spot and spot.uid:
                menu.addAction("Edit Note…", lambda: annotator.edit(spot.uid))
                menu.addAction("Delete Note", lambda: annotator.delete(spot.uid))
            else:
                menu.addAction(f"Note on This {noun}…", lambda: annotator.add_note(target))
            for names in (
                ["highlight", "caption"],
                ["parser", "gold", "ambiguous", "tag"] if spot else [],
                ["take", "head", "correct"] if spot else [],
                ["copy", "export"],
            ):
                menu.addSeparator()
                menu.addActions([self.menus.named[name] for name in names])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if commands.receive_data(self, event.mimeData()):
            event.acceptProposedAction()

    def receive_files(self, paths: list[str]) -> None:
        receive(self, self.session, self.files, paths)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.annotator.reload_notes()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_leave():
            event.ignore()
            return
        preferences = self.session.preferences
        preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        if not self.is_tall and all(
            widget.isVisible() for widget in (self.upper, self.analysis, self.metrics)
        ):
            preferences.splitters = [
                bytes(one.saveState().toBase64().data()).decode() for one in (self.split, self.panels)
            ]
        self._save_preferences()
        self.files.stop()
        self.session.tasks.shut_down()
