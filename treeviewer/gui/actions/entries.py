"""What a menu holds, and the conditions that several menus share."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from treeviewer.gui.frame import Frame
from treeviewer.roles.annotation import has_roles

Run = Callable[[Frame], object]
Test = Callable[[Frame], bool]


def always(_: Frame) -> bool:
    return True


def has_files(w: Frame) -> bool:
    return w.session.state is not None


def is_open(w: Frame) -> bool:
    """Whether sentences are in view, which they are not in the overview of all treebanks."""
    return has_files(w) and not w.session.is_overview


def has_scores(w: Frame) -> bool:
    return has_files(w) and (w.session.is_overview or bool(w.session.current.workspace.runs))


def has_system(w: Frame) -> bool:
    return is_open(w) and bool(w.session.current.workspace.runs)


def has_systems(w: Frame) -> bool:
    return has_files(w) and len(w.session.current.workspace.runs) > 1


def has_role_file(w: Frame) -> bool:
    return is_open(w) and has_roles(w.session.current.workspace.gold)


def has_enhanced(w: Frame) -> bool:
    return is_open(w) and w.session.current.workspace.gold.has_enhanced


def is_reviewing(w: Frame) -> bool:
    return is_open(w) and w.session.review.is_shown


def has_corrections(w: Frame) -> bool:
    return is_open(w) and bool(w.session.store.project.corrections)


def with_value(function: Callable[[Frame, str], object], value: str) -> Run:
    return lambda w: function(w, value)


class Action(Struct, frozen=True):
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
    help: str = ""
    """One sentence, where the title cannot say enough."""


class Menu(Struct, frozen=True):
    title: str
    entries: "list[Action | Menu | None] | Callable[[Frame], Iterator[Action | None]]"
    """None is a separator. A function fills the menu each time it opens."""
    enabled: Test = always
    optional: bool = False
    in_palette: Sequence[Action] = ()
    """Its rarer commands, which only their keys and the command palette run."""
