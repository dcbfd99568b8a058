"""From what the window is set to show, to the scene of one sentence."""

from collections.abc import Sequence

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.diagram.arcs import shown
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.choosing import Reach
from treeviewer.diagram.folding.priorities import Priorities
from treeviewer.diagram.layouts.columns import MARGIN
from treeviewer.diagram.layouts.layout import HEADING, Fitted, Layout, Room, Settings, rows_of
from treeviewer.diagram.legend import legend
from treeviewer.diagram.qt.painter import measure
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.corrected import with_corrections, with_proposal
from treeviewer.diagram.sentence.faults import with_faults
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.roles import choose_proposition, sentence_propositions, with_roles
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import LABEL, NOTE, TITLE, Panel, text_from
from treeviewer.gui.diagram.viewport import LEGIBLE, Scene
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.view_state import ViewState
from treeviewer.query.word_fields import is_about_empty_nodes
from treeviewer.roles.propositions import Proposition

CHOOSER_WIDTH = 320
_CHOOSER_HEIGHT = 32
_AT_ONCE = 150
_ANY_HEIGHT = 100_000
_ROOMY_LEVEL = 28
_WIDEST_NAME = 200
_SCROLL_BAR = 16


class Subject(Struct, frozen=True):
    """What the window shows of its sentences, as a value that a worker or an export can take along."""

    state: ViewState
    also_shown: tuple[str, ...]
    enhanced: bool
    predicate: int | None
    word: int | None
    corrected: bool = False
    """Whether the gold tree has the project's corrections."""
    needed: tuple[int, ...] = ()
    proposed: tuple[tuple[int, tuple[int, str]], ...] = ()
    """The rows, with head and label, of the review's proposal for the selected word."""

    @classmethod
    def of(cls, session: Session) -> "Subject":
        return cls(
            session.current,
            # A system may be chosen before the state that has it arrives.
            tuple(name for name in session.looks.also_shown if name in session.current.workspace.names),
            session.looks.enhanced or is_about_empty_nodes(session.current.selection.query),
            session.cursor.predicate,
            session.cursor.word,
            needed=session.review.likely_heads(session.cursor.word),
        )

    def proposition(self, sentence: int) -> Proposition | None:
        found = sentence_propositions(self.state.evaluation, sentence)
        return choose_proposition(found, self.predicate, self.word, self.state.selection.role_rows)

    def view(self, sentence: int) -> SentenceView:
        """With the selected word in focus, if it is in this sentence."""
        state, current = self.state, self.state.evaluation
        workspace = state.workspace
        edits = workspace.corrections.edits if self.corrected else {}
        corrected = workspace.corrected if edits and edits.keys() & workspace.gold.span(sentence) else None
        proposed = {row: arc for row, arc in self.proposed if row in workspace.gold.span(sentence)}
        others = [workspace.evaluation(name) for name in self.also_shown if name != current.name]
        view = sentence_view(
            current,
            sentence,
            others=others,
            matches=state.selection.filter,
            enhanced=self.enhanced and not proposed,
            corrected=corrected,
        )
        if corrected:
            view, current = with_corrections(view, workspace.corrections), corrected.evaluation(current.name)
        if proposed:
            return in_focus(with_proposal(view, proposed), self.word)
        view = with_faults(view, current, state.selection.query)
        found = self.proposition(sentence)
        view = with_roles(view, found, self.word) if found else view
        is_here = self.word is not None and current.comparison.sentence[self.word] == sentence
        return replace(in_focus(view, self.word), needed=self.needed) if is_here else view


class Built(Struct, frozen=True):
    whole: SentenceView
    folding: Folding
    view: SentenceView
    """As it is drawn."""
    scene: Scene
    recipe: "Recipe"


class Recipe(Struct, frozen=True):
    """The inputs of a scene. Equal recipes give equal scenes."""

    subject: Subject
    sentence: int
    layout: Layout
    rows: tuple[str, ...]
    size: tuple[int, int]
    reach: Reach | None
    """None leaves the sentence unfolded."""
    zoom: float | None = None
    """The user's own, if any."""
    opened: frozenset[int] = frozenset()
    held: Folding | None = None
    """The folding on screen. It stays if it shows the selected word with its heads, and fits."""
    pinned: bool = False
    """Whether the folding on screen stays in any case."""
    gold_alone: bool = False

    @property
    def is_quick(self) -> bool:
        """Whether it is short enough to be laid out on the window's thread."""
        words = len(self.subject.state.evaluation.comparison.sentence_rows(self.sentence))
        return words * (1 + len(self.subject.also_shown)) <= _AT_ONCE

    def fits_in_width(self) -> bool:
        """Whether the whole sentence would be shown if the pane were high enough."""
        high = replace(self, size=(self.size[0], _ANY_HEIGHT), held=None)
        return self.is_quick and high.build().folding.kept is None

    def build(self) -> Built:
        view, layout, (width, height) = self.subject.view(self.sentence), self.layout, self.size
        if self.gold_alone:
            view = replace(view, trees=view.trees[:1], marks=())
        # One wide pane has room to spare beside the trees, and none above them.
        gutter = 0 if layout.has_panes or layout.is_tall else _names_width(view)
        settings = Settings(measure, self.rows, heading=0 if gutter else HEADING)
        pane = width / len(view.trees) - 2 if layout.has_panes else width - gutter - _SCROLL_BAR
        zoom, give = (1, 1 / LEGIBLE) if self.zoom is None else (self.zoom, 1)
        key, reserved = _legend(view, width), -1.0
        # The legend has what the folding leaves in view, and the folding has the height that it leaves.
        while key.height > reserved:
            reserved = key.height
            room = Room(pane / zoom, (height - reserved - 2) / zoom, give, _ROOMY_LEVEL)
            fitted = self._fitted(view, settings, room)
            folding, drawn, panels = fitted.folding, fitted.view, fitted.panels
            key = _legend(layout.as_drawn(drawn), width, panels, rows_of(drawn, self.rows), _notice(fitted))
        scene = Scene(
            panels,
            key,
            view.right_to_left and not layout.is_tall,
            gutter,
            is_folded=folding.kept is not None,
        )
        return Built(view, folding, drawn, scene, self)

    def _fitted(self, view: SentenceView, settings: Settings, room: Room) -> Fitted:
        if self.reach is None:
            return self.layout.folded(view, settings, Folding())
        if self.held and (self.pinned or self.held.shows(_wanted(view))):
            same = self.layout.folded(view, settings, self.held)
            panel = same.panels[0]
            if self.pinned or max(panel.width / room.width, panel.height / room.height) <= room.give:
                return same
        has_errors = any(word.status.is_error for tree in view.trees for word in tree.words)
        return self.layout.fit(view, settings, room, self.reach if has_errors else "all", self.opened)


def _wanted(view: SentenceView) -> frozenset[int]:
    priorities = Priorities(view)
    return priorities.essentials().union(
        *priorities.needed_to_judge(), *priorities.own_mistake(), *priorities.links()
    )


def _names_width(view: SentenceView) -> float:
    """The same for every sentence, so that the trees keep their place."""
    names = (measure(shown(tree.name), TITLE) for tree in view.trees)
    return min(max(measure("UAS 100.0  LAS 100.0", LABEL), *names), _WIDEST_NAME) + MARGIN


def _notice(fitted: Fitted) -> str:
    return "" if fitted.folding.all_arcs else "Arcs are hidden: F3 makes room, U shows all"


def _legend(
    view: SentenceView, width: float, panels: Sequence[Panel] = (), rows: Sequence[str] = (), notice: str = ""
) -> Panel:
    has_chooser = any(bracket.kind == "predicate" for tree in view.trees for bracket in tree.brackets)
    room = width - CHOOSER_WIDTH if has_chooser else width
    key = legend(view, room, measure, panels=panels, rows=rows, has_tooltips=True, notice=notice)
    if view.caption:
        key.front.append(text_from(MARGIN, key.height + 8, visible(view.caption), NOTE, "ink", measure))
        key.height += 20
    key.height = max(key.height + 2, _CHOOSER_HEIGHT if has_chooser else 0)
    return key
