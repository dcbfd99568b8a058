"""The legend: what the looks in a picture mean."""

from collections.abc import Iterator, Sequence

from treeviewer.diagram.folding.boxes import count_shapes
from treeviewer.diagram.layouts.columns import MARGIN, cell_lines
from treeviewer.diagram.layouts.marks import cell_box
from treeviewer.diagram.sentence.view import SentenceView, Status
from treeviewer.diagram.shapes import (
    LABEL,
    STRONG_CELL,
    Box,
    Line,
    Measure,
    Panel,
    Rect,
    Text,
    text_at,
    text_from,
)
from treeviewer.diagram.theme import LOOKS, Look, look_of
from treeviewer.scoring.tag_differences import CELLS

ROW = 22
_SAMPLE = 26
_BETWEEN = 16
_ANOTHER = "another mistake"
_NOUNS = {"mwe": "MWE", "role": "role", "predicate": "sense"}
_BRACKETS = {"token": "multiword token", "mwe": "MWE", "role": "role", "predicate": "predicate"}
_BOXES = {
    ("fold", None): "folded words",
    ("highlight", "note edge"): "highlighted",
    ("selected", "note edge"): "selected word",
    ("path", "unaligned"): "tokenised differently",
    (None, "note edge"): "its head",
}
"""By their fill and their stroke."""
_FAULTS = {Status.MISSED: "gold {} missed", Status.HEAD: "false {}", Status.LABEL: "mislabelled {}"}


def entries(view: SentenceView) -> Iterator[tuple[str, Status, bool]]:
    """Each look that the trees use: its name, its status, and whether it is pale."""
    found = [(view.sides.say(name), status, pale) for name, status, pale in _entries(view)]
    other = view.sides.say(_ANOTHER)
    is_explained = any(name == other for name, _, _ in found)
    for name, status, pale in found:
        yield f"{name} ({other})" if pale and not is_explained else name, status, pale


def _entries(view: SentenceView) -> Iterator[tuple[str, Status, bool]]:
    if len(view.trees) < 2:
        return
    arcs = {(arc.status, arc.pale) for tree in view.trees for arc in tree.arcs}
    brackets = {(bracket.kind, bracket.status) for tree in view.trees for bracket in tree.brackets}
    differing = {name for tree in view.trees for word in tree.words for name in word.differs}
    used = [status for status in Status if {(status, False), (status, True)} & arcs]
    # An unaligned word is never pale, though its arc may be.
    words = (word for tree in view.trees for word in tree.words)
    strong = arcs | {(word.status, False) for word in words if word.status == Status.UNALIGNED}
    yield from ((status.value, status, (status, False) not in strong) for status in used if status.is_error)
    # A look that is only drawn pale has its pale sample above, and no sample may stand for two things.
    if both := [status for status in used if status.is_error and {(status, True), (status, False)} <= strong]:
        yield _ANOTHER, Status.HEAD if Status.HEAD in both else both[0], True
    for kind, noun in _NOUNS.items():
        yield from (
            (name.format(noun), one, False) for one, name in _FAULTS.items() if (kind, one) in brackets
        )
    for name in (name for name in view.judged if name in differing):
        yield _wrong(name), Status.LABEL, False
    yield from ((status.value, status, False) for status in used if not status.is_error)


def _wrong(cell: str) -> str:
    return f"wrong {CELLS[cell] if CELLS[cell].isupper() else CELLS[cell].lower()}"


def legend(
    view: SentenceView,
    width: float,
    measure: Measure,
    *,
    panels: Sequence[Panel] = (),
    rows: Sequence[str] = (),
    has_tooltips: bool = False,
    notice: str = "",
) -> Panel:
    """Each entry is a piece of its arc with the shape of its label, so that greyscale loses nothing.

    The view is the one that is drawn in the `panels`, with these `rows`. Where there are tooltips, the marks
    that mean no error are left to them. A `notice` stands last.
    """
    panel = Panel(height=ROW)
    x = float(MARGIN)

    def add(name: str, sample: float, colour: str = "soft") -> tuple[float, float]:
        """Write the name, and tell where its sample starts."""
        nonlocal x
        size = sample + 6 + measure(name, LABEL)
        if x > MARGIN and x + size > width - MARGIN:
            x, panel.height = MARGIN, panel.height + ROW - 4
        left, y = x, panel.height - ROW / 2
        panel.front.append(text_from(left + sample + 6, y, name, LABEL, colour, measure))
        panel.width, x = max(panel.width, left + size + MARGIN), left + size + _BETWEEN
        return left, y

    def add_cell(name: str, *, is_judged: bool) -> None:
        left, y = add(name, 20)
        panel.front.append(
            text_at(left + 10, y, "Aa", STRONG_CELL, "paper" if is_judged else "label", measure)
        )
        panel.lines.append(cell_box(Rect.around(left + 10, y, 14, 14), is_judged))

    judged = {view.sides.say(_wrong(name)) for name in view.judged}
    for name, status, pale in entries(view):
        if name in judged:
            add_cell(name, is_judged=True)
        else:
            _sample(panel, look_of(status, pale), *add(name, _SAMPLE))
    if any(word.matched for tree in view.trees for word in tree.words):
        left, y = add("matches the query", 16)
        panel.front.append(Box(Rect(left, y - 6, left + 16, y + 6), "match", "label", 3))
    if any(tree.breaks for tree in view.trees):
        left, y = add(view.sides.say("system's sentence break"), 4)
        colour = LOOKS[Status.UNALIGNED].colour
        panel.lines += [Line(((left + side, y - 8), (left + side, y + 8)), colour, 1.2) for side in (0, 3)]
    shapes = [shape for one in panels for shape in one.shapes]
    marked = [shape for shape in shapes if isinstance(shape, Text) and shape.font.size == STRONG_CELL.size]
    if boxed := {text.text for text in marked if text.colour == "label"}:
        words = [word for tree in view.trees for word in tree.words]
        cells = {name for word in words for name in word.differs if boxed & {*cell_lines(word, name)}}
        if names := [name for name in CELLS if name in cells and name in rows and name not in view.judged]:
            add_cell(", ".join(view.sides.say(_wrong(name)) for name in names), is_judged=False)
    shapes = [] if has_tooltips else shapes
    brackets = {one.kind for tree in view.trees for one in tree.brackets if not one.status.is_error}
    for kind in (kind for kind in _BRACKETS if shapes and kind in brackets):
        left, y = add(_BRACKETS[kind], 22)
        ends = (left, y - 4), (left, y + 3), (left + 22, y + 3), (left + 22, y - 4)
        panel.lines.append(Line(ends, "soft", 1, (3, 2) if kind == "mwe" else ()))
    if any(isinstance(shape, Line) and shape.colour == "path" for shape in shapes):
        left, y = add("path to the argument", _SAMPLE)
        panel.lines.append(Line(((left, y), (left + _SAMPLE, y)), "path", 9))
    boxes = {(shape.fill, shape.stroke): shape for shape in shapes if isinstance(shape, Box)}
    for look in (look for look in _BOXES if look in boxes):
        left, y = add(_BOXES[look], 16)
        panel.front.append(Box(Rect(left, y - 6, left + 16, y + 6), *look, 3, boxes[look].dash))
    counts = (int(text.text) for text in marked if text.colour == "head" and text.font.bold)
    if folded := next(counts, 0):
        left, y = add(view.sides.say("errors folded away"), 18)
        panel.front += count_shapes(folded, left + 9, y, measure)
    if notice:
        add(notice, 0, "ink")
    return panel


def _sample(panel: Panel, look: Look, x: float, y: float) -> None:
    dash = tuple(length * 0.6 for length in look.dash)
    panel.lines.append(Line(((x, y), (x + _SAMPLE, y)), look.colour, min(look.width, 1.8), dash))
    if look.box != "none":
        fill = look.colour if look.box == "filled" else "paper"
        radius = {"pill": 4, "square": 0}.get(look.box, 2)
        panel.front.append(Box(Rect.around(x + _SAMPLE / 2, y, 10, 8), fill, look.colour, radius))
