"""Every action, declared once. The menus, the keys and the help's list of keys all come from here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from treeviewer.comparison.cells import CELLS
from treeviewer.comparison.scoring import CHOICES
from treeviewer.figures.layout import LAYOUTS
from treeviewer.gui import commands
from treeviewer.gui.dialogs.importing import ask_to_import
from treeviewer.gui.dialogs.opening import ask_to_open
from treeviewer.gui.dialogs.sampling import ask_for_sample
from treeviewer.gui.dialogs.sides import ask_for_sides
from treeviewer.gui.dialogs.systems import SystemsDialog
from treeviewer.gui.frame import Frame
from treeviewer.gui.panels.welcome import recent_title
from treeviewer.gui.state.files import SAMPLE_FILES
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import menu_text
from treeviewer.gui.widgets.keys import ON_MAC
from treeviewer.gui.widgets.palette import THEMES
from treeviewer.project.notes import VERDICTS
from treeviewer.roles.annotation import has_roles

Run = Callable[[Frame], object]
Test = Callable[[Frame], bool]


def always(_: Frame) -> bool:
    return True


def is_open(w: Frame) -> bool:
    return w.session.state is not None


def has_system(w: Frame) -> bool:
    return is_open(w) and bool(w.session.current.workspace.runs)


def has_systems(w: Frame) -> bool:
    return is_open(w) and len(w.session.current.workspace.runs) > 1


def has_role_file(w: Frame) -> bool:
    return is_open(w) and has_roles(w.session.current.workspace.gold)


def has_enhanced(w: Frame) -> bool:
    return is_open(w) and w.session.current.corpus.metrics["ELAS"].gold > 0


@dataclass(frozen=True)
class Action:
    title: str
    run: Run
    keys: str = ""
    """With spaces between them."""
    enabled: Test = is_open
    checked: Test | None = None
    name: str = ""
    """For those that a button or a context menu has too."""
    optional: bool = False
    """Whether it is hidden, not greyed, where the files do not call for it."""


@dataclass(frozen=True)
class Menu:
    title: str
    entries: "list[Action | Menu | None] | Callable[[Frame], Iterator[Action | None]]"
    """None is a separator. A function fills the menu each time it opens."""
    enabled: Test = always
    optional: bool = False


def _layout(name: str, title: str) -> Action:
    return Action(
        title,
        lambda w: w.session.looks.set_layout(name),
        "",
        always,
        lambda w: w.session.preferences.layout == name,
    )


def _theme(name: str, title: str) -> Action:
    return Action(
        title,
        lambda w: w.session.looks.set_theme(name),
        "",
        always,
        lambda w: w.session.preferences.theme == name,
    )


def _row(name: str, title: str, keys: str) -> Action:
    return Action(
        title,
        lambda w: w.session.looks.toggle_row(name),
        keys,
        checked=lambda w: name in w.session.preferences.rows,
    )


def _scoring(title: str, option: str) -> Menu:
    def choice(value: str, text: str) -> Action:
        def chosen(w: Frame) -> bool:
            return bool(getattr(w.session.current.workspace.scoring, option) == value)

        return Action(text, lambda w: w.session.choose_scoring(option, value), "", has_system, chosen)

    return Menu(title, [choice(value, text) for value, text in CHOICES[option].items()], has_system)


def _with(function: Callable[[Frame, str], object], value: str) -> Run:
    return lambda w: function(w, value)


def _recent(window: Frame) -> Iterator[Action]:
    def entry(files: list[str]) -> Action:
        return Action(menu_text(recent_title(files)), lambda w: w.files.open_paths(files), enabled=always)

    return map(entry, window.session.preferences.recent)


def _also_shown(window: Frame) -> Iterator[Action]:
    def entry(name: str) -> Action:
        def toggle(w: Frame) -> None:
            w.session.looks.toggle_system(name)

        return Action(menu_text(name), toggle, checked=lambda w: name in w.session.looks.also_shown)

    state = window.session.current
    return (entry(name) for name in state.workspace.names if name != state.evaluation.name)


def _saved_queries(window: Frame) -> Iterator[Action | None]:
    queries, now = window.annotator.store.project.queries, window.session.current.selection.query
    yield Action("Save This Query…", lambda w: w.annotator.save_query(), enabled=lambda _: bool(now))
    for name in (name for name, query in queries.items() if query == now):
        yield Action(
            f"Forget “{menu_text(name)}”", _with(lambda w, name: w.annotator.forget_query(name), name)
        )
    yield None
    for name, query in queries.items():
        yield Action(menu_text(name), _with(lambda w, query: w.session.change(query=query), query))


def _own_verdict(number: int) -> Action:
    return Action(
        f"Own Tag {number + 1}", lambda w: w.annotator.give_own_verdict(number), str(number + 4), has_system
    )


def _toggle_punctuation(w: Frame) -> None:
    w.session.change_scoring(
        punct="exclude" if w.session.latest_workspace().scoring.punct == "include" else "include"
    )


def _ignores_case(w: Frame) -> bool:
    return w.session.current.workspace.scoring.ignore_case


def _is_reviewing(w: Frame) -> bool:
    return w.session.review.is_shown


def _can_judge(w: Frame) -> bool:
    return has_system(w) or _is_reviewing(w)


def _errors_only(w: Frame) -> bool:
    return w.session.current.request.errors_only


def _keeps_exports(w: Frame) -> bool:
    return is_open(w) and bool(w.session.store.project.exports)


def _can_name(w: Frame) -> bool:
    return has_system(w) and not w.session.current.evaluation.run.is_earlier


def _has_corrections(w: Frame) -> bool:
    return is_open(w) and bool(w.session.store.project.corrections)


def _can_swap(w: Frame) -> bool:
    return (
        has_system(w)
        and not w.session.current.evaluation.run.is_earlier
        and w.session.current.evaluation.run.source is not w.session.current.workspace.inputs.gold
    )


_FILE: list[Action | Menu | None] = [
    Action("&Open…", lambda w: ask_to_open(w, w.session, w.files), "Ctrl+O", always, name="open"),
    Action("Open &Folders…", lambda w: ask_to_open(w, w.session, w.files, folders=True), "", always),
    Menu("Open &Recent", _recent, lambda w: bool(w.session.preferences.recent)),
    Menu(
        "Open Sa&mple",
        [Action(name, _with(lambda w, n: w.files.open_sample(n), name), "", always) for name in SAMPLE_FILES],
    ),
    None,
    Action(
        "&Add Systems…",
        lambda w: commands.ask_files(w, "Add Systems", w.files.add_systems, several=True),
        "Ctrl+Shift+O",
        name="add",
    ),
    Action(
        "Name and &Group Systems…",
        lambda w: prompts.present(SystemsDialog(w, w.session)),
        "",
        has_systems,
        optional=True,
    ),
    Action("Remove This S&ystem", lambda w: w.files.remove_system(), "", has_systems, optional=True),
    Action(
        "Add &Training File…",
        lambda w: commands.ask_files(w, "Training File", lambda f: w.files.set_training(f[0])),
    ),
    Action("S&wap Gold and Predicted", lambda w: w.files.swap(), "Ctrl+Shift+W", _can_swap),
    Action("Nam&e the Two Sides…", lambda w: ask_for_sides(w, w.session), "", _can_name),
    Action("Re&load", lambda w: w.files.reload(), "F5"),
    Action(
        "Compare with the &Earlier Run",
        commands.show_run_change,
        enabled=lambda w: is_open(w) and bool(w.files.changes),
        optional=True,
    ),
    None,
    Action("&Save Project As…", lambda w: w.annotator.save_as(), "Ctrl+S"),
    Action("Recover &Notes…", lambda w: w.recoverer.show_sets(), enabled=always),
    Action("&Import Notes…", lambda w: ask_to_import(w, w.session, w.annotator)),
    None,
    Action("&Quit", lambda w: w.close(), "Ctrl+Q", always),
]
# On macOS, these keys work in the system's file dialogs only through menu items of just these titles.
_MAC_CLIPBOARD = [
    Action("Cut", lambda _: commands.edit_focused("cut"), "Ctrl+X", always),
    Action("Copy", lambda _: commands.edit_focused("copy"), "Ctrl+C", always),
    Action(
        "Paste", lambda w: None if commands.edit_focused("paste") else commands.paste(w), "Ctrl+V", always
    ),
    Action("Select All", lambda _: commands.edit_focused("selectAll"), "Ctrl+A", always),
]
_EDIT: list[Action | Menu | None] = [
    Action(
        "&Undo", lambda w: w.annotator.undo_stack.undo(), "Ctrl+Z", lambda w: w.annotator.undo_stack.canUndo()
    ),
    Action(
        "&Redo",
        lambda w: w.annotator.undo_stack.redo(),
        "Ctrl+Shift+Z Ctrl+Y",
        lambda w: w.annotator.undo_stack.canRedo(),
    ),
    None,
    *(_MAC_CLIPBOARD if ON_MAC else [Action("&Paste Trees", commands.paste, "Ctrl+V", always)]),
    None,
    Action("Add &Note…", lambda w: w.annotator.add_note(), "A", name="note"),
    Action("&Highlight Words", lambda w: w.annotator.toggle_highlight(), "H", name="highlight"),
    Action("&Caption…", lambda w: w.annotator.set_caption(), "C", name="caption"),
    Menu(
        "&Verdict",
        [
            *(
                Action(
                    title,
                    _with(lambda w, tag: w.annotator.give_verdict(tag), tag),
                    str(key),
                    _can_judge,
                    name=tag,
                )
                for key, (tag, title) in enumerate(VERDICTS.items(), 1)
            ),
            Action(
                "A Tag of Your Own…", lambda w: w.annotator.give_own_verdict(), "T", _can_judge, name="tag"
            ),
            Menu("Your Tags", [_own_verdict(number) for number in range(6)]),
            Action("Remove Verdict", lambda w: w.annotator.give_verdict(None), "0", _can_judge),
        ],
        _can_judge,
    ),
    Menu(
        "Correct the &Gold",
        [
            Action("&Take the Other Analysis", lambda w: w.corrector.take(), "Y", name="take"),
            Action("Take the Predicted Ta&gs", lambda w: w.corrector.take_tags(), "Shift+Y", has_system),
            Action("Choose Another &Head", lambda w: w.corrector.choose_head(), "B", name="head"),
            Action("&Correct the Word…", lambda w: w.corrector.edit(), "Shift+B F2", name="correct"),
            Action("&Remove Correction", lambda w: w.corrector.withdraw(), "", _has_corrections),
        ],
        is_open,
    ),
    Action("&Your Name…", lambda w: w.annotator.ask_author(), "", always),
]
_VIEW: list[Action | Menu | None] = [
    Action("Next &Layout", commands.next_layout, "L", has_system),
    Menu("La&yout", [_layout(name, title) for name, title in LAYOUTS.items()], has_system),
    Menu(
        "&Rows",
        [_row(name, title, f"Ctrl+{key}") for key, (name, title) in enumerate(CELLS.items(), 1)],
        is_open,
    ),
    Action(
        "&Focus on the Errors",
        lambda w: w.session.looks.toggle_focus(),
        "F",
        has_system,
        lambda w: w.session.preferences.focus,
    ),
    Action(
        "E&nhanced Dependencies",
        lambda w: w.session.looks.toggle_enhanced(),
        "D",
        has_enhanced,
        lambda w: w.session.looks.enhanced,
        optional=True,
    ),
    Action("Re&view the Gold", lambda w: w.toggle_review(), "Shift+R", checked=_is_reviewing),
    Menu("&Also Show", _also_shown, has_systems, optional=True),
    None,
    Action("Zoom &In", lambda w: w.diagram.zoom_by(1), "Ctrl++ Ctrl+= +", name="zoom-in"),
    Action("Zoom &Out", lambda w: w.diagram.zoom_by(-1), "Ctrl+- -", name="zoom-out"),
    Action("Fi&t", lambda w: w.diagram.fit(), "Z Ctrl+0"),
    Action(
        "&Unfold Everything",
        lambda w: w.diagram.toggle_folding(),
        "U",
        checked=lambda w: w.diagram.unfolded,
        name="unfold",
    ),
    Action("&Whole Sentence", lambda w: w.diagram.show_whole(), "W"),
    None,
    Action(
        "Mistake &Bar",
        lambda w: w.session.looks.toggle_inspector(),
        "I",
        is_open,
        lambda w: w.session.preferences.inspector,
    ),
    Action(
        "Detail&s of the Word",
        lambda w: w.session.looks.toggle_details(),
        "Shift+I",
        is_open,
        lambda w: w.session.preferences.details,
        name="details",
    ),
    Action(
        "All &Metrics",
        lambda w: w.metrics.turn(),
        "",
        has_system,
        lambda w: bool(w.metrics.pages.currentIndex()),
    ),
    Action("Enlarge the &Diagram", lambda w: w.toggle_panels(), "F3", checked=lambda w: w.panels.isHidden()),
    Action(
        "Enlarge the Analysis",
        lambda w: w.analysis.enlarge.toggle(),
        "F4",
        lambda w: is_open(w) and bool(w.analysis.analysis),
    ),
    Menu("T&heme", [_theme(name, title) for name, title in THEMES.items()]),
]
_DIFFERENCES = {
    "Arcs": "",
    **{title: f"differs.{cell}=true" for cell, title in CELLS.items()},
    "Tags or Features": "lost.AllTags=true",
}
_GO: list[Action | Menu | None] = [
    Action("&Next Mistake", lambda w: w.session.cursor.step(1), "N", name="next"),
    Action("&Previous Mistake", lambda w: w.session.cursor.step(-1), "P Shift+N", name="previous"),
    Action("Next &Wrong Arc", lambda w: w.session.cursor.step(1, "errors"), "E", has_system),
    Action("Previous Wr&ong Arc", lambda w: w.session.cursor.step(-1, "errors"), "Shift+E", has_system),
    Action("Next &Match", lambda w: w.session.cursor.step(1, "matches"), "X"),
    Action("Previous Matc&h", lambda w: w.session.cursor.step(-1, "matches"), "Shift+X"),
    Action("Next &Sentence", lambda w: w.session.cursor.step_sentence(1), "J"),
    Action("Previous Sen&tence", lambda w: w.session.cursor.step_sentence(-1), "K"),
    Action("&Go to Sentence…", commands.go_to_sentence, "G Ctrl+G"),
    Action("Next S&ystem", commands.next_system, "S", has_systems, optional=True),
    Action("Next Predi&cate", lambda w: w.diagram.next_predicate(), "V", has_role_file, optional=True),
    None,
    Action("&Query", lambda w: w.focus_on(w.toolbar.query), "/ Ctrl+L"),
    Action("Filter by &Relation…", lambda w: w.toolbar.relation.open(), "R"),
    Menu(
        "&Differences in",
        [
            Action(title, _with(lambda w, query: w.session.change(query=query), query))
            for title, query in _DIFFERENCES.items()
        ],
        has_system,
    ),
    Action("Search the L&ist", lambda w: w.search_list(), "Ctrl+F"),
    Action(
        "Errors On&ly",
        lambda w: w.session.change(errors_only=not _errors_only(w)),
        "O",
        has_system,
        _errors_only,
    ),
    Action("Ran&dom Sample of Mistakes…", lambda w: ask_for_sample(w, w.session), "", has_system),
    Action("Cancel, or Clear the Q&uery", commands.escape, "Esc", always),
    Action(
        "&Back",
        lambda w: w.session.step_history(-1),
        "Alt+Left",
        lambda w: w.session.history.can_step(-1),
        name="back",
    ),
    Action(
        "&Forward",
        lambda w: w.session.step_history(1),
        "Alt+Right",
        lambda w: w.session.history.can_step(1),
        name="forward",
    ),
    Menu("Sa&ved Queries", _saved_queries, is_open),
    None,
    Action("Next Analysis", lambda w: w.step_analysis(1), "] Ctrl+PgDown"),
    Action("Previous Analysis", lambda w: w.step_analysis(-1), "[ Ctrl+PgUp"),
    Action("Next Table of This Analysis", lambda w: w.analysis.step_view(), ";"),
    Action("Next List", lambda w: w.step_list(), "M"),
    Action("Next Pane", lambda w: w.step_focus(), "F6"),
]
_SCORING: list[Action | Menu | None] = [
    Action("With or &Without Punctuation", _toggle_punctuation, ".", has_system),
    _scoring("&Punctuation", "punct"),
    _scoring("&Multiword Expressions", "mwe"),
    Action("MWE &Relations…", commands.ask_mwe_relations),
    _scoring("&Labels", "labels"),
    Action(
        "&Ignore Case",
        lambda w: w.session.change_scoring(ignore_case=not _ignores_case(w)),
        "",
        has_system,
        _ignores_case,
    ),
    _scoring("&Sentences", "sentences"),
    _scoring("Con&vert the Trees", "convert"),
    Action("Leave &Out Words…", commands.ask_exclusion, "", has_system),
    None,
    Action(
        "Show the &Unofficial Score Without Gold Errors",
        lambda w: w.session.looks.toggle_unofficial(),
        "",
        has_system,
        lambda w: w.session.preferences.unofficial,
    ),
]
_EXPORT: list[Action | Menu | None] = [
    Action("&Figure…", commands.export_figure, "Ctrl+E", name="export"),
    Action("&Copy Figure", commands.copy_figure, "Ctrl+Shift+C", name="copy"),
    Action("&Screenshot of the Window…", commands.save_screenshot, "Ctrl+Shift+S"),
    None,
    Action("&Report…", commands.save_report),
    Action("Analysis &Table…", lambda w: commands.export_analysis(w, chart=False), "Ctrl+T"),
    Action("Analysis C&hart…", lambda w: commands.export_analysis(w, chart=True), "", has_system),
    Action("&Notes…", commands.save_notes),
    None,
    Action("Write &Kept Exports", lambda w: w.keeper.write(), "Ctrl+Shift+E", _keeps_exports, optional=True),
    Action("&List of Kept Exports…", lambda w: w.keeper.show_list(), "", _keeps_exports, optional=True),
    None,
    Action("C&orrected Gold…", lambda w: w.corrector.save(patch=False), "", _has_corrections, optional=True),
    Action(
        "Corrections as &a Patch…",
        lambda w: w.corrector.save(patch=True),
        "",
        _has_corrections,
        optional=True,
    ),
    None,
    Action("Listed &Words…", commands.save_words),
    Action("Listed &Gold Sentences as CoNLL-U…", lambda w: commands.save_sentences(w, predicted=False)),
    Action(
        "Listed &Predicted Sentences as CoNLL-U…",
        lambda w: commands.save_sentences(w, predicted=True),
        "",
        has_system,
    ),
]
MENUS = [
    Menu("&File", _FILE),
    Menu("&Edit", _EDIT),
    Menu("&View", _VIEW),
    Menu("&Go", _GO),
    Menu("&Scoring", _SCORING),
    Menu("E&xport", _EXPORT),
    Menu(
        "&Tools",
        [Action("&Label Roles…", commands.label_roles, "", has_role_file)],
        has_role_file,
        optional=True,
    ),
    Menu(
        "&Help",
        [
            Action("&Commands…", lambda w: w.commands_wanted.emit(), "Ctrl+K", always),
            Action("&Keys", lambda w: w.show_help("keys"), "F1 ?", always),
            Action("&Tutorial", lambda w: w.show_help("tutorial"), "", always),
            Action("&Queries, with Examples", lambda w: w.show_help("queries"), "", always),
            Action("&About", commands.about, "", always),
        ],
    ),
]
