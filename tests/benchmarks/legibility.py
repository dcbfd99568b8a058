"""python -m tests.benchmarks.legibility [window] [wide] [figures] [--count N] [--layout L] [--pictures DIR]

How often a wrong head can be seen in the real window, on four treebanks and on eight of the wide corpus,
and how figures for an ACL column come out.
"""

import argparse
import gc
import os
import statistics
import tempfile
from pathlib import Path

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from tests import legibility
from tests.support import CORPUS, workspace
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.exporting import as_image
from treeviewer.diagram.qt.painter import ensure_application
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.style import Style
from treeviewer.gui.application import settle
from treeviewer.gui.window import Window

FILES = {
    "English PUD": ("conll2018/en_pud", "HIT-SCIR-18"),
    "French Sequoia": ("conll2018/fr_sequoia", "HIT-SCIR-18"),
    "Hebrew": ("he_iahltwiki", "udpipe.raw"),
    "Latin": ("la_circse", "udpipe.raw"),
}
WIDE = ("de_gsd", "cs_cac", "nl_alpino", "eu_bdt", "ga_idt", "ko_kaist", "pcm_nsc", "ur_udtb")
SIZES = ((1440, 900), (1280, 720))


def paths(name):
    if name in WIDE:
        return [CORPUS / "wide" / side / f"{name}.conllu.xz" for side in ("gold", "Stanford-18")]
    folder, system = FILES[name]
    return CORPUS / folder / "gold.conllu", CORPUS / folder / f"{system}.conllu"


def in_the_window(name, count, layouts):
    window = Window(remember=False)
    window.showNormal()
    window.files.open_paths([str(path) for path in paths(name)])
    settle(window)
    session, diagram = window.session, window.diagram
    comparison = session.current.evaluation.comparison
    rows = legibility.wrong_heads(session.current.evaluation, count)
    for size in SIZES:
        for layout in layouts:
            session.looks.set_layout(layout)
            window.resize(*size)
            settle(window)
            seen = labels = overlaps = judged = arcless = cut = 0
            for row in rows:
                session.cursor.go_to(int(comparison.sentence[row]), row)
                settle(window)
                seen += legibility.word_and_heads_are_in_view(diagram, comparison, row)
                labels += legibility.labels_are_in_view(diagram, row)
                judged += legibility.function_words_are_in_view(diagram, session.current.evaluation, row)
                cut += not legibility.explanation_is_whole(window.bar)
                arcless += not diagram.built.folding.all_arcs
                overlaps += any(legibility.overlapping(panel.front) for panel in diagram.scene.panels)
            print(
                f"{name}, {size[0]}x{size[1]}, {layout} (pane {diagram.width()}x{diagram.height()}): "
                f"word and heads {seen / len(rows):.1%}, its labels {labels / len(rows):.1%}, "
                f"function words {judged / len(rows):.1%}, {overlaps} with overlaps, "
                f"{arcless} with arcs left out, {cut} explanations cut off",
                flush=True,
            )
            gc.collect()
    window.close()


def in_a_column(name, count, pictures):
    evaluation = workspace(*paths(name)).evaluation()
    gold, leaders = evaluation.gold, mistakes_of(evaluation.comparison).leader
    rows = np.random.default_rng(legibility.SEED).choice(leaders, count, replace=False).tolist()
    for layout in ("stacked", "difference"):
        sizes, kept = [], 0
        for number, row in enumerate(rows):
            options = FigureOptions(Style(layout), "mistake", width="column", word=int(gold.position[row]))
            view = sentence_view(evaluation, int(gold.sentence[row]))
            figure, has_prepositions = legibility.exported(view, options, gold, row)
            sizes.append(legibility.smallest_type(figure, options))
            kept += has_prepositions
            if pictures and number < 20:
                as_image(figure, options).save(str(pictures / f"{name}-{layout}-{number:02}.png"))
        print(
            f"{name}, ACL column, {layout}: {sum(size > 5.999 for size in sizes)} of {count} with no text "
            f"under 6 pt (median of the smallest: {statistics.median(sizes):.1f} pt), "
            f"{kept} keep the preposition",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["window", "wide", "figures"])
    parser.add_argument("--count", type=int)
    parser.add_argument("--layout", action="append", choices=list(LAYOUTS))
    parser.add_argument("--pictures", type=Path)
    options = parser.parse_args()
    gc.disable()  # As in the program itself: a collection in a worker must not free Qt objects.
    ensure_application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEVIEWER_HOME"] = home
        for name in FILES:
            if "window" in options.parts:
                in_the_window(name, options.count or 250, options.layout or LAYOUTS)
            if "figures" in options.parts:
                in_a_column(name, options.count or 100, options.pictures)
        for name in WIDE if "wide" in options.parts else ():
            in_the_window(name, options.count or 250, options.layout or LAYOUTS)


if __name__ == "__main__":
    main()
