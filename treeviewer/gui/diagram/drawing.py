"""What the diagram shows of the current sentence: its folding, its place in view, and the selection."""

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QPaintEvent, QResizeEvent

from treeviewer.base.records import replace
from treeviewer.diagram.folding.choosing import Reach
from treeviewer.diagram.layouts.registry import SIDE_BY_SIDE, layout_named
from treeviewer.diagram.pointing import glow, outline, outlined_heads, reversed_arcs
from treeviewer.diagram.sentence.view import NO_ROW, SentenceView, columns_of
from treeviewer.diagram.shapes import Box, Panel, Rect, Shape, Spot
from treeviewer.gui.diagram.predicates import PredicateChooser
from treeviewer.gui.diagram.scenes import Built, Recipe, Subject
from treeviewer.gui.diagram.viewport import Scene, Viewport
from treeviewer.gui.state.session import Session

_IDLE_MS = 25


class SentenceDrawing(Viewport):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.built: Built | None = None
        self.unfolded = False
        self.dependent: int | None = None
        """The word whose head is being chosen."""
        self._wants_whole = False
        """Whether to zoom out once a long sentence is laid out."""
        self._opened: frozenset[int] = frozenset()
        """The words of the folds that were clicked."""
        self._is_pinned = False
        """Whether the word that is being selected was picked where it stands."""
        self._pressed: tuple[QPointF, Spot | None] | None = None
        self._shown_word: int | None = None
        self._prepared: dict[Recipe, Built] = {}
        self._is_new = False
        """Whether the scene has yet to be painted. Only then is there time for the next."""
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._shows_proposal = False
        self._idle.timeout.connect(self._prepare_next)
        self.setAccessibleName("Dependency trees")
        self.predicates = PredicateChooser(self, session)
        session.cursor.moved.connect(self._start_afresh)
        session.looks.changed.connect(self.rebuild)
        session.notes_changed.connect(lambda: self.rebuild(recentre=False, hold=True))
        session.cursor.pointed.connect(self._point)
        session.review.changed.connect(self._follow_review)

    @property
    def view(self) -> SentenceView | None:
        """The sentence as it is drawn."""
        return self.built.view if self.built else None

    def _recipe(self, subject: Subject, sentence: int, *, hold: bool = False) -> Recipe:
        preferences, size = self._session.preferences, self.maximumViewportSize()
        is_same = self.built is not None and self.built.whole.sentence == sentence
        reach: Reach | None = "errors" if preferences.focus else None if self.unfolded else "all"
        layout = layout_named(preferences.layout)
        is_choosing = self.dependent is not None and not layout.is_tall
        edits = self._session.review.proposal(subject.word) if self.dependent is None else None
        proposed = tuple((row, (int(arc["head"]), arc["deprel"])) for row, arc in (edits or {}).items())
        return Recipe(
            replace(subject, corrected=True, proposed=proposed),
            sentence,
            SIDE_BY_SIDE if is_choosing else layout,
            preferences.rows_for(subject.state.workspace.gold),
            (size.width(), size.height()),
            reach if self.dependent is None else None,
            None if self.fitting else self.zoom,
            self._opened if is_same else frozenset(),
            self.built.folding if self.built and is_same and hold else None,
            self._is_pinned,
            is_choosing,
        )

    def _prepare_next(self) -> None:
        """Lay out the next mistake, and in a later pause the next sentence, while the user looks at this."""
        session, cursor = self._session, self._session.cursor
        if (state := session.state) is None or session.tasks.is_busy("state"):
            return
        places: list[tuple[int, int | None] | None] = [state.step(cursor.sentence, cursor.word, 1, "next")]
        if (place := state.place_from(cursor.sentence, 1)) < len(state.order):
            sentence = int(state.order[place])
            places.append((sentence, next(iter(state.walks["next"].stops_in(sentence)), None)))
        for sentence, word in filter(None, places):
            recipe = self._recipe(replace(Subject.of(session), word=word), sentence, hold=True)
            if recipe.is_quick and recipe not in self._prepared:
                self._prepared[recipe] = recipe.build()
                self._idle.start()
                return

    def _follow_review(self) -> None:
        """A proposal comes and goes with the list, though the cursor stays."""
        session = self._session
        if (self.built and session.review.proposal(session.cursor.word)) or self._shows_proposal:
            self.rebuild(recentre=False, hold=True)

    def _start_afresh(self) -> None:
        self._opened = frozenset()
        self.rebuild()

    def choose_head_of(self, word: int | None) -> None:
        """Meanwhile the gold has all the room, unfolded, so that any word can be chosen and none moves."""
        if word != self.dependent:
            self.dependent = word
            self.rebuild()

    def refit(self) -> None:
        self.rebuild()

    def zoomed(self) -> None:
        if not self.unfolded:
            self.rebuild()

    def fit(self) -> None:
        self.fitting, self.unfolded = True, False
        self._start_afresh()

    def toggle_folding(self) -> None:
        self.fitting, self.unfolded = True, not self.unfolded
        if self.unfolded and self._session.preferences.focus:
            self._session.looks.toggle("focus")
        self._start_afresh()

    def show_whole(self) -> None:
        """Show the whole sentence, however small it gets."""
        if not self.unfolded:
            self.toggle_folding()
        self._wants_whole = self.built is None
        self.zoom_to_whole()

    def rebuild(self, *, recentre: bool = True, hold: bool = False, reveal: range = range(0)) -> None:
        """With `hold`, the folding stays if it can. `reveal` has gold words, from 0, to bring into view."""
        session = self._session
        if session.state is None:
            return
        self._shown_word = session.cursor.word

        def show(built: Built) -> None:
            known = {spot.uid for panel in self.scene.panels for spot in panel.spots}
            self.built = built
            self.show_scene(built.scene)
            spots = [spot for panel in self.scene.panels for spot in panel.spots]
            if self._wants_whole:
                self._wants_whole = False
                self.zoom_to_whole()
            elif recentre:
                self.recentre()
            rows = {word.row for word in built.whole.trees[0].words[reveal.start : reveal.stop]}
            for spot in reversed(spots):
                is_opened = spot.kind == "word" and spot.row in rows and not spot.tree
                if is_opened or (spot.uid not in known and not recentre):
                    self.reveal(spot.bounds)

        self.predicates.follow_cursor()
        self._place_chooser()
        recipe = self._recipe(Subject.of(session), session.cursor.sentence, hold=hold)
        self._shows_proposal = bool(recipe.subject.proposed)
        prepared, self._prepared = self._prepared, {}
        self._idle.stop()
        self._is_new = True
        if recipe.is_quick:
            session.tasks.drop("diagram")
            built = prepared.get(recipe) or recipe.build()
            self._prepared[recipe] = built  # A new state and a new size often ask for the same one.
            show(built)
        else:
            if not hold:
                self.built = None
                self.show_scene(Scene([Panel(1, 1)]))
            session.tasks.submit("diagram", recipe.build, show)

    def _place_chooser(self) -> None:
        self.predicates.adjustSize()
        corner = self.viewport().rect().bottomRight()
        self.predicates.move(
            corner.x() - self.predicates.width() - 12, corner.y() - self.predicates.height() - 2
        )

    def next_predicate(self) -> None:
        self.predicates.choose_next()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_new:
            self._is_new = False
            self._idle.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_chooser()

    def _point(self) -> None:
        if self._session.cursor.word != self._shown_word:
            if not self._is_pinned and self.built and not self.spots(self._session.cursor.word):
                self._opened = frozenset()
            self.rebuild(recentre=self._pressed is None, hold=True)
        self.viewport().update()

    def spots(self, row: int | None, panel: int | None = None) -> list[Spot]:
        panels = self.scene.spots if panel is None else [self.scene.spots[panel]]
        return (
            [spot for by_row in panels for spot in by_row.get(row, ()) if spot.kind in ("word", "label")]
            if row is not None
            else []
        )

    def recentre(self) -> None:
        """Centre on the selected word, with as much of its arcs as there is room for."""
        row, (width, height) = self._session.cursor.word, self.pane_size()
        spots = [spot for spot in self.spots(row) if spot.tree < 2]
        width, height = width / self.zoom, height / self.zoom
        words = [spot.bounds for spot in spots if spot.kind == "word"]
        if not words:
            first = next(
                (spot.bounds for spot in self.scene.panels[0].spots if spot.kind == "word"), Rect(0, 0, 0, 0)
            )
            self.centre_on(self.scene.width * self.scene.right_to_left, first.bottom + 40 - height / 2)
            return
        seen = self.in_view()
        parts = [spot.bounds for spot in spots] + [spot.line.bounds for spot in spots if spot.line]
        if self._is_pinned and all(
            seen.contains(box.left, box.top) and seen.contains(box.right, box.bottom) for box in words
        ):
            return
        if layout_named(self._session.preferences.layout).stacks_trees:
            # The other tree's words, also where this one has no partner.
            rows = {
                spot.tree: spot.bounds
                for spot in self.scene.panels[0].spots
                if spot.kind == "word" and spot.tree < 2
            }
            words += [Rect(words[0].left, box.top, words[0].right, box.bottom) for box in rows.values()]
        (x, _), top, bottom = words[0].centre, min(box.top for box in parts), max(box.bottom for box in parts)
        middle = (min(box.left for box in parts) + max(box.right for box in parts)) / 2
        reach = max(width / 2 - 110, 0)
        notes = [
            spot.bounds for by_row in self.scene.spots for spot in by_row.get(spots[0].row, ()) if spot.uid
        ]
        lowest = max(box.bottom for box in words) + 24
        if max([lowest, *(box.bottom for box in notes)]) - min(box.top for box in words + notes) < height:
            top, lowest = min(box.top for box in parts + notes), max([lowest, *(box.bottom for box in notes)])
        if max(bottom, lowest) - top < height:
            y = (top + max(bottom, lowest)) / 2
        elif bottom > lowest:  # Mirrored: the words, with as much of both trees as fits.
            y = (words[0].top + min(spot.line.points[-1][1] for spot in spots if spot.line and spot.tree)) / 2
        else:  # The last row of tags gives way to the label of the word's gold arc.
            y = min(max(top + height - 1, lowest if notes else lowest - 23), lowest) - height / 2
        self.centre_on(min(max(middle, x - reach), x + reach), y)

    def underlay(self, panel: int) -> list[Shape]:
        session = self._session
        shapes: list[Shape] = []
        if session.cursor.span_start is not None and session.cursor.word is not None:
            first, last = sorted((session.cursor.span_start, session.cursor.word))
            shapes += [
                Box(s.bounds, "selected")
                for row in self.scene.spots[panel]
                if first <= row <= last
                for s in self.spots(row, panel)
                if s.kind == "word"
            ]

        def spots_of(row: int) -> list[Spot]:
            return self.scene.spots[panel].get(row, [])

        if nodes := [spot for spot in spots_of(NO_ROW) if spot.node and spot.node == session.cursor.node]:
            return [Box(spot.bounds, "selected", "note edge", 5) for spot in nodes]
        for row, colour in (
            (self.dependent, "note"),
            (session.cursor.hovered, "hover"),
            (session.cursor.word, "selected"),
        ):
            shapes += [] if row is None else glow(spots_of, row, colour)
        if self.built and session.cursor.word is not None:
            shapes += reversed_arcs(self.built.whole, spots_of, session.cursor.word)
        if (
            row := session.cursor.word if session.cursor.hovered is None else session.cursor.hovered
        ) is not None:
            shapes += outlined_heads(spots_of, row)
            shapes += [
                outline(spot) for spot in spots_of(NO_ROW) if spot.columns and self._hides_head(spot, row)
            ]
        return shapes

    def _hides_head(self, fold: Spot, row: int) -> bool:
        if self.built is None:
            return False
        tree = self.built.whole.trees[fold.tree]
        heads = (arc.head for arc in tree.arcs if tree.words[arc.dependent].row == row)
        return any(head is not None and columns_of(tree.words[head]).start in fold.columns for head in heads)
