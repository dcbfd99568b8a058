"""What can be seen of a wrong head, in the window and in a figure. Heads are taken from the comparison."""

import numpy as np

from treeviewer.diagram.qt.exporting import figure_of
from treeviewer.diagram.shapes import Text

SEED = 15
FUNCTION_WORDS = ("case", "mark", "cc", "aux", "cop")


def wrong_heads(evaluation, count):
    comparison = evaluation.comparison
    rows = np.flatnonzero(comparison.wrong & comparison.aligned & ~comparison.right_head)
    return np.random.default_rng(SEED).choice(rows, min(count, len(rows)), replace=False).tolist()


def is_inside(box, area):
    return area.contains(box.left, box.top) and area.contains(box.right, box.bottom)


def word_and_heads_are_in_view(diagram, comparison, row):
    """In every tree that has them, in type of 14 pixels. A head in another sentence is named on its arc."""
    area, sentence = diagram.in_view().grown(0.5, 0.5), comparison.sentence[row]
    heads = (int(comparison.gold_head[row]), int(comparison.system_head[row]))
    for one in (row, *(head for head in heads if head >= 0 and comparison.sentence[head] == sentence)):
        words = [spot for spot in diagram.spots(one) if spot.kind == "word" and spot.tree < 2]
        if not words or not all(is_inside(spot.bounds, area) for spot in words):
            return False
    sizes = {shape.font.size for shape in diagram.scene.panels[0].front if isinstance(shape, Text)}
    return max(sizes) * diagram.zoom > 13.99


def function_words_are_in_view(diagram, evaluation, row):
    """The gold's case, mark, cc, aux and cop of the word and of both its heads."""
    comparison, gold, area = evaluation.comparison, evaluation.gold, diagram.in_view().grown(0.5, 0.5)
    three = {row, int(comparison.gold_head[row]), int(comparison.system_head[row])}
    for at in gold.span(int(gold.sentence[row])):
        if (
            gold.parent[at] >= 0
            and gold.parent[at] in three
            and gold.words["deprel"][at].split(":")[0] in FUNCTION_WORDS
        ):
            words = [spot for spot in diagram.spots(at) if spot.kind == "word" and spot.tree < 2]
            if not words or not all(is_inside(spot.bounds, area) for spot in words):
                return False
    return True


def labels_are_in_view(diagram, row):
    area = diagram.in_view().grown(0.5, 0.5)
    return all(is_inside(spot.bounds, area) for spot in diagram.spots(row) if spot.tree < 2)


def explanation_is_whole(bar):
    label = bar.statement
    lines, seen, metrics = label.lines, label.visibleRegion().boundingRect(), label.fontMetrics()
    return (
        "".join("".join(lines).split()) == "".join(label.text().split()) != ""
        and len(lines) * metrics.height() <= seen.height()
        and max(map(metrics.horizontalAdvance, lines)) <= seen.width() + 1
    )


def overlapping(shapes):
    """The first two texts that overlap, if any."""
    texts = sorted((shape for shape in shapes if isinstance(shape, Text)), key=lambda text: text.bounds.left)
    for at, text in enumerate(texts):
        for other in texts[at + 1 :]:
            if other.bounds.left >= text.bounds.right:
                break
            if text.bounds.grown(-0.1, -0.1).overlaps(other.bounds):
                return text.text, other.text
    return None


def smallest_type(figure, options):
    """In points."""
    sizes = (shape.font.size for _, _, part in figure.parts for shape in part if isinstance(shape, Text))
    return min(sizes) * 0.75 * figure.scale(options)


def exported(view, options, gold, row):
    """The figure, and whether it has the word's prepositions as words."""
    figure = figure_of(view, options)
    span = gold.span(int(gold.sentence[row]))
    wanted = {
        at for at in span if gold.parent[at] == row and gold.words["deprel"][at].split(":")[0] == "case"
    }
    return figure, wanted <= {spot.row for _, spot in figure.spots if spot.kind == "word"}
