"""The menus that choose what is shown, and how: View and Go."""

from collections.abc import Iterator

from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.sentence.cells import ROW_TITLES, misc_rows
from treeviewer.gui import commands
from treeviewer.gui.actions.entries import (
    Action,
    Menu,
    always,
    has_enhanced,
    has_files,
    has_role_file,
    has_system,
    has_systems,
    is_open,
    is_reviewing,
    with_value,
)
from treeviewer.gui.dialogs.sampling import ask_for_sample
from treeviewer.gui.frame import Frame
from treeviewer.gui.widgets.common import menu_text
from treeviewer.gui.widgets.palette import THEMES
from treeviewer.scoring.tag_differences import CELLS

_MOST_MISC_ROWS = 30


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


def _rows(w: Frame) -> tuple[str, ...]:
    state = w.session.state
    return w.session.preferences.rows_for(state.workspace.gold) if state else ()


def _row(name: str, title: str, keys: str = "") -> Action:
    return Action(
        title, lambda w: w.session.looks.toggle_row(name, _rows(w)), keys, checked=lambda w: name in _rows(w)
    )


def _misc_rows(window: Frame) -> Iterator[Action]:
    """The items that either file has, and any other that is switched on."""
    alignment = window.session.current.evaluation.run.alignment
    names = {*misc_rows(alignment.gold), *misc_rows(alignment.system), *_rows(window)} - {*CELLS, "id"}
    for name in sorted(names, key=lambda name: (name not in ROW_TITLES, name))[:_MOST_MISC_ROWS]:
        yield _row(name, menu_text(ROW_TITLES.get(name, name.removeprefix("misc."))))
    if not names:
        yield Action("These files have nothing in MISC", lambda _: None, enabled=lambda _: False)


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
            f"Forget “{menu_text(name)}”",
            with_value(lambda w, name: w.annotator.forget_query(name), name),
            "",
            has_files,
        )
    yield None
    for name, query in queries.items():
        yield Action(
            menu_text(name), with_value(lambda w, query: w.session.change(query=query), query), "", has_files
        )


def _errors_only(w: Frame) -> bool:
    return w.session.current.errors_only


def _fit(w: Frame, *, only_errors: bool = False) -> None:
    if w.session.preferences.focus != only_errors:
        w.session.looks.toggle("focus")
    w.diagram.fit()


_FOLDING: list[Action | Menu | None] = [
    Action(
        "Fold to &Fit",
        _fit,
        "Z Ctrl+0",
        checked=lambda w: not (w.diagram.unfolded or w.session.preferences.focus),
    ),
    Action(
        "Fold All but the &Errors",
        lambda w: _fit(w, only_errors=not w.session.preferences.focus),
        "F",
        has_system,
        lambda w: w.session.preferences.focus,
    ),
    Action(
        "&Unfold",
        lambda w: w.diagram.toggle_folding(),
        "U",
        checked=lambda w: w.diagram.unfolded,
        name="unfold",
    ),
    Action("Unfold and &Zoom Out", lambda w: w.diagram.show_whole(), "W"),
]
VIEW: list[Action | Menu | None] = [
    Menu("&Layout", [_layout(name, layout.title) for name, layout in LAYOUTS.items()], has_system),
    Menu(
        "&Rows",
        [
            *(_row(name, title, f"Ctrl+{key}") for key, (name, title) in enumerate(CELLS.items(), 1)),
            _row("id", ROW_TITLES["id"]),
            Menu("&Glosses and Other MISC", _misc_rows, is_open),
        ],
        is_open,
    ),
    Menu("&Folding", _FOLDING, is_open),
    Action(
        "E&nhanced Dependencies",
        lambda w: w.session.looks.toggle_enhanced(),
        "D",
        has_enhanced,
        lambda w: w.session.looks.enhanced,
        optional=True,
    ),
    Menu("&Also Show", _also_shown, lambda w: is_open(w) and has_systems(w), optional=True),
    None,
    Action(
        "&Details",
        lambda w: w.session.looks.toggle("details"),
        "Shift+I",
        is_open,
        lambda w: w.session.preferences.details,
        name="details",
    ),
    Action("Re&view the Gold", lambda w: w.toggle_review(), "Shift+R", checked=is_reviewing),
    None,
    Menu("T&heme", [_theme(name, title) for name, title in THEMES.items()]),
]
VIEW_IN_PALETTE = [
    Action("Next Layout", commands.next_layout, "L", has_system),
    Action("Zoom In", lambda w: w.diagram.zoom_by(1), "Ctrl++ Ctrl+= +", name="zoom-in"),
    Action("Zoom Out", lambda w: w.diagram.zoom_by(-1), "Ctrl+- -", name="zoom-out"),
    Action("Mistake Bar", lambda w: w.session.looks.toggle("inspector"), "I"),
    Action("Enlarge the Diagram", lambda w: w.toggle_panels(), "F3"),
    Action(
        "Enlarge the Analysis",
        lambda w: w.analysis.enlarge.toggle(),
        "F4",
        lambda w: is_open(w) and bool(w.analysis.analysis),
    ),
]
_DIFFERENCES = {
    "Arcs": "",
    **{title: f"differs.{cell}=true" for cell, title in CELLS.items()},
    "Tags or Features": "lost.AllTags=true",
}
GO: list[Action | Menu | None] = [
    Action("&Next Mistake", lambda w: w.session.cursor.step(1), "N", name="next"),
    Action("&Previous Mistake", lambda w: w.session.cursor.step(-1), "P Shift+N", name="previous"),
    Action("&Go to Sentence…", commands.go_to_sentence, "G Ctrl+G"),
    None,
    Action("Filter by &Relation…", lambda w: w.toolbar.relation.open(), "R", has_files),
    Action("Ran&dom Sample of Mistakes…", lambda w: ask_for_sample(w, w.session), "", has_system),
    Menu("Sa&ved Queries", _saved_queries, has_files),
]
GO_IN_PALETTE = [
    Action("Next Wrong Arc", lambda w: w.session.cursor.step(1, "errors"), "E", has_system),
    Action("Previous Wrong Arc", lambda w: w.session.cursor.step(-1, "errors"), "Shift+E", has_system),
    Action("Next Match", lambda w: w.session.cursor.step(1, "matches"), "X"),
    Action("Previous Match", lambda w: w.session.cursor.step(-1, "matches"), "Shift+X"),
    Action("Next Sentence", lambda w: w.session.cursor.step_sentence(1), "J"),
    Action("Previous Sentence", lambda w: w.session.cursor.step_sentence(-1), "K"),
    Action("Next System", commands.next_system, "S", has_systems),
    Action("Next Predicate", lambda w: w.diagram.next_predicate(), "V", has_role_file),
    Action("Query", lambda w: w.focus_on(w.toolbar.query), "/ Ctrl+L", has_files),
    *(
        Action(
            f"Differences in {title}",
            with_value(lambda w, to: w.session.change(query=to), query),
            "",
            has_system,
        )
        for title, query in _DIFFERENCES.items()
    ),
    Action("Search the List", lambda w: w.search_list(), "Ctrl+F"),
    Action("Errors Only", lambda w: w.session.change(errors_only=not _errors_only(w)), "O", has_system),
    Action("Cancel, or Clear the Query", commands.escape, "Esc", always),
    Action(
        "Back",
        lambda w: w.session.step_history(-1),
        "Alt+Left",
        lambda w: w.session.history.can_step(-1),
        name="back",
    ),
    Action(
        "Forward",
        lambda w: w.session.step_history(1),
        "Alt+Right",
        lambda w: w.session.history.can_step(1),
        name="forward",
    ),
    Action("Next Analysis", lambda w: w.step_analysis(1), "] Ctrl+PgDown", has_files),
    Action("Previous Analysis", lambda w: w.step_analysis(-1), "[ Ctrl+PgUp", has_files),
    Action("Next Table of This Analysis", lambda w: w.tables.step_view(), ";", has_files),
    Action("Next List", lambda w: w.step_list(), "M"),
    Action("Next Pane", lambda w: w.step_focus(), "F6"),
]
