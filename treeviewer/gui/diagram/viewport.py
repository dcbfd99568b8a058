"""Panels on screen: fitted, zoomed and scrolled together."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from treeviewer.base.records import replace
from treeviewer.diagram.layouts.arc_drawing import heading_shapes
from treeviewer.diagram.layouts.columns import MARGIN
from treeviewer.diagram.layouts.layout import HEADING
from treeviewer.diagram.qt.painter import ShapePainter, measure
from treeviewer.diagram.shapes import (
    LABEL,
    TITLE,
    WORD,
    Box,
    Line,
    Panel,
    Rect,
    Shape,
    Spot,
    TreeHeading,
    text_from,
)
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import current_theme

LEGIBLE = 14 / WORD.size
_LARGEST_FIT = 1.14
_ZOOM_RANGE = (0.05, 4.0)
_ZOOM_STEP = 1.2
_MARGIN = 6
_NAME_LINE = 17
_BESIDE_A_NAME = 8
_GUTTER = 7  # Without it, arcs seem to run on into the next tree.


class Scene:
    """Panels with their shapes' bounds as arrays, so that only what is in view gets painted."""

    def __init__(
        self,
        panels: list[Panel],
        legend: Panel | None = None,
        right_to_left: bool = False,
        names: float = 0,
        *,
        is_folded: bool = False,
    ) -> None:
        """`names` is the width of a strip at the left for the trees' names, if they do not stand above."""
        self.names, self.is_folded = names, is_folded
        self.panels, self.legend, self.right_to_left = panels, legend or Panel(), right_to_left
        self.width, self.height = panels[0].width, panels[0].height
        self._layers = [[panel.back, panel.lines + panel.front] for panel in panels]
        self._bounds = [
            [np.array([shape.bounds for shape in layer]).reshape(-1, 4) for layer in layers]
            for layers in self._layers
        ]
        self.spots: list[dict[int, list[Spot]]] = [{} for _ in panels]
        for panel, by_row in zip(panels, self.spots, strict=True):
            for spot in panel.spots:
                by_row.setdefault(spot.row, []).append(spot)

    def visible(self, panel: int, layer: int, area: Rect) -> list[Shape]:
        left, top, right, bottom = self._bounds[panel][layer].T
        seen = (left < area.right) & (right > area.left) & (top < area.bottom) & (bottom > area.top)
        return [self._layers[panel][layer][index] for index in np.flatnonzero(seen).tolist()]


class Viewport(Guarded, QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene([Panel(1, 1)])
        self.zoom = 1.0
        self.fitting = True
        self._size = QSize()
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setMinimumHeight(120)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(30)

    def underlay(self, panel: int) -> list[Shape]:
        """Shapes to paint under the arcs and words."""
        return []

    def refit(self) -> None:
        """Called when the room for the scene has changed, with the pane's size or the zoom."""

    def pane_size(self) -> tuple[float, float]:
        size, scene = self.viewport().size(), self.scene
        return max(size.width() - scene.names, 1) / len(scene.panels), max(
            size.height() - scene.legend.height, 1
        )

    def _room(self) -> tuple[float, float]:
        """Measured without scroll bars, so that their coming and going cannot change the fit."""
        room, scene = self.maximumViewportSize(), self.scene
        return (room.width() - scene.names) / len(scene.panels) - 1, room.height() - scene.legend.height - 1

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        self._arrange()

    def _arrange(self) -> None:
        scene, (width, height) = self.scene, self._room()
        if self.fitting:
            largest = 1 if scene.is_folded else _LARGEST_FIT
            self.zoom = min(max(min(width / scene.width, height / scene.height), LEGIBLE), largest)
        # Two bars that are needed only because of each other would come and go for ever.
        # The 2 pixels allow for rounding, so that a bar which is needed here is also shown below.
        needs_a_bar = max(scene.width * self.zoom - width, scene.height * self.zoom - height) > _MARGIN + 2
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        for bar, room_there, size in zip(bars, self.pane_size(), (scene.width, scene.height), strict=True):
            # A scroll bar that would only uncover the margin would hide more than it shows.
            beyond = int(size * self.zoom - room_there)
            bar.setRange(0, beyond if needs_a_bar and beyond > _MARGIN else 0)
            bar.setPageStep(int(room_there))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        if (size := self.maximumViewportSize()) != self._size:
            self._size = size
            self.refit()

    def origin(self, panel: int) -> QPointF:
        """Where a panel's corner is in the viewport. One that is smaller than its pane is centred."""
        width, height = self.pane_size()
        x = max((width - self.scene.width * self.zoom) / 2, 0) - self.horizontalScrollBar().value()
        y = max((height - self.scene.height * self.zoom) * 0.6, 0) - self.verticalScrollBar().value()
        return QPointF(self.scene.names + panel * width + x, y)

    def locate(self, position: QPointF) -> tuple[int, QPointF]:
        """The panel under a point of the viewport, and the point in that panel."""
        panel = min(max(int(position.x() // self.pane_size()[0]), 0), len(self.scene.panels) - 1)
        return panel, (position - self.origin(panel)) / self.zoom

    def in_view(self) -> Rect:
        corner, (width, height) = (
            (QPointF(self.scene.names, 0) - self.origin(0)) / self.zoom,
            self.pane_size(),
        )
        return Rect(corner.x(), corner.y(), corner.x() + width / self.zoom, corner.y() + height / self.zoom)

    def centre_on(self, x: float, y: float) -> None:
        width, height = self.pane_size()
        self.horizontalScrollBar().setValue(round(x * self.zoom - width / 2))
        self.verticalScrollBar().setValue(round(y * self.zoom - height / 2))

    def reveal(self, box: Rect) -> None:
        """Scroll no further than it takes to show this."""
        seen = self.in_view()
        x, y = seen.centre
        x += max(box.right + 8 - seen.right, 0) + min(box.left - 8 - seen.left, 0)
        self.centre_on(x, y + max(box.bottom + 8 - seen.bottom, 0) + min(box.top - 8 - seen.top, 0))

    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None:
        """Zoom around the anchor, or else around the middle."""
        width, height = self.pane_size()
        anchor = anchor or QPointF(self.scene.names + width / 2, height / 2)
        panel, point = self.locate(anchor)
        self.fitting, self.zoom = False, min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._arrange()
        left = self.scene.names + panel * width
        self.horizontalScrollBar().setValue(round(point.x() * self.zoom - anchor.x() + left))
        self.verticalScrollBar().setValue(round(point.y() * self.zoom - anchor.y()))
        self.zoomed()

    def zoomed(self) -> None:
        """Called when the user has changed the zoom."""

    def zoom_by(self, steps: float) -> None:
        self.zoom_to(self.zoom * _ZOOM_STEP**steps)

    def zoom_to_whole(self) -> None:
        width, height = self._room()
        self.zoom_to(min((width - 1) / self.scene.width, (height - 1) / self.scene.height, _LARGEST_FIT))

    def event(self, event: QEvent) -> bool:
        """A pinch on a trackpad zooms."""
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_to(
                self.zoom * (1 + event.value()), self.viewport().mapFromGlobal(event.globalPosition())
            )
            event.accept()
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_to(self.zoom * _ZOOM_STEP ** (delta.y() / 120), event.position())
        elif not delta.x() and (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not self.verticalScrollBar().maximum()
        ):
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - delta.y())
        else:
            super().wheelEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (width, height), area = current_theme(), self.pane_size(), self.in_view().grown(8, 8)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme["paper"]))
            painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)  # Or else it is the window's.
            shapes = ShapePainter(painter, theme)
            for index in range(len(self.scene.panels)):
                painter.save()
                gutter = _GUTTER if len(self.scene.panels) > 1 else 0
                names = self.scene.names
                painter.setClipRect(QRectF(index * width + gutter, 0, names + width - 2 * gutter, height))
                painter.save()
                painter.setClipRect(QRectF(names + index * width + gutter, 0, width - 2 * gutter, height))
                painter.translate(self.origin(index))
                painter.scale(self.zoom, self.zoom)
                shapes.draw(
                    [
                        *self.scene.visible(index, 0, area),
                        *self.underlay(index),
                        *self.scene.visible(index, 1, area),
                    ]
                )
                painter.restore()
                shapes.draw(self._names() if names else self._headings(index))
                painter.restore()
                if index:
                    shapes.draw([Line(((index * width, 6), (index * width, height - 2)), "rule")])
            painter.translate(2, height)
            shapes.draw(self.scene.legend.shapes)

    def _headings(self, index: int) -> list[Shape]:
        """Each tree's name stays in view with its tree. It may cover an arc at worst, and never a text."""
        top, panel = self.origin(index).y(), self.scene.panels[index]
        texts = [spot.bounds for spot in panel.spots]
        everything = texts + [spot.line.bounds for spot in panel.spots if spot.line]
        shapes: list[Shape] = []
        for number, heading in enumerate(panel.headings):
            start, end = top + heading.top * self.zoom, top + heading.bottom * self.zoom
            y, name = min(max(start if number else 0, 0), end - HEADING) + 4, replace(heading, scores="")
            shapes += (
                self._clear_of(everything, heading, index, y)
                or self._clear_of(everything, name, index, y)
                or self._clear_of(texts, name, index, y)
            )
        return shapes

    def _clear_of(self, boxes: list[Rect], heading: TreeHeading, index: int, y: float) -> list[Shape]:
        """The heading at the first place of its line that is free of the boxes, if there is one."""
        width, origin = self.pane_size()[0], self.origin(index)
        x = edge = index * width + MARGIN + 2
        texts = heading_shapes(heading, x, y, measure)
        length, line = texts[-1].bounds.right - x, texts[0].bounds
        top, bottom = ((side - origin.y()) / self.zoom for side in (line.top, line.bottom))
        for box in sorted((b for b in boxes if b.top < bottom and b.bottom > top), key=lambda b: b.left):
            if origin.x() + box.left * self.zoom < x + length + _BESIDE_A_NAME:
                x = max(x, origin.x() + box.right * self.zoom + _BESIDE_A_NAME)
        if x > edge and x + length > (index + 1) * width - _GUTTER:
            return []
        ground = Rect(x, line.top, x + length, line.bottom).grown(4, 1)
        return [Box(ground, "paper"), *heading_shapes(heading, x, y, measure)]

    def _names(self) -> list[Shape]:
        """Each tree's names and scores, in the strip beside the middle of what is in view of it."""
        top, height, shapes = self.origin(0).y(), self.pane_size()[1], list[Shape]()
        for heading in self.scene.panels[0].headings:
            lines = [(name, TITLE, "ink") for name in heading.name.split(", ")]
            lines += [(heading.scores, LABEL, "soft")] if heading.scores else []
            start, end = top + heading.top * self.zoom, top + heading.bottom * self.zoom
            middle = min(max((max(start, 0) + min(end, height)) / 2, start + 20), end - 20)
            for number, (text, font, colour) in enumerate(lines):
                while len(text) > 1 and measure(text, font) > self.scene.names - MARGIN + 0.5:
                    text = text[:-2] + "…"
                y = middle + _NAME_LINE * (number - (len(lines) - 1) / 2)
                shapes.append(text_from(MARGIN + 2, y, text, font, colour, measure))
        return shapes
