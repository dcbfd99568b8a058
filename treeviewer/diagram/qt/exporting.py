"""Figures as PNG, SVG, PDF and TikZ. Each is made in memory, so that no half file is ever left."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from treeviewer.base import progress
from treeviewer.base.colours import GREY, LIGHT
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import format_of, protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.diagram.figure import Figure, compose
from treeviewer.diagram.options import PIXELS_PER_CM, FigureOptions
from treeviewer.diagram.qt.painter import (
    ShapePainter,
    ensure_application,
    is_outlined,
    measure,
    require_fonts,
)
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.tikz import as_tikz
from treeviewer.project.printing import CENTIMETRES

FORMATS = {"png": "PNG", "svg": "SVG", "pdf": "PDF", "tex": "LaTeX (TikZ)"}
_DEFAULTS = re.compile(rb' (?:\w+-opacity="1"|vector-effect="none"|transform="matrix\(1,0,0,1,0,0\)")')
# Qt dates and numbers each PDF, so that no two would have the same bytes.
_PDF_DATES = re.compile(rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:\w+Date="[^"]*"')
_PDF_IDS = re.compile(rb"(uuid:|/ID \[ ?)([0-9a-f<> -]{32,})")
_MAX_SIDE = 32_000
_MAX_PIXELS = 200_000_000
_MAX_PDF_SIDE = 19_000  # Readers show pages of up to 200 inches.


def figure_of(view: SentenceView, options: FigureOptions) -> Figure:
    ensure_application()
    return compose(view, options, measure)


def paint(
    painter: QPainter, figure: Figure, options: FigureOptions, scale: float, outlines: str = "none"
) -> None:
    theme = GREY if options.greyscale else LIGHT
    painter.save()
    painter.scale(scale, scale)
    if not options.transparent:
        painter.fillRect(QRectF(0, 0, figure.width + 2, figure.height + 2), QColor(theme["paper"]))
    shapes = ShapePainter(painter, theme, outlines=outlines)
    for x, y, part in figure.parts:
        painter.translate(x, y)
        shapes.draw(part)
        painter.translate(-x, -y)
    painter.restore()


def as_image(figure: Figure, options: FigureOptions) -> QImage:
    require_fonts(figure.texts)
    scale = figure.scale(options) * options.dpi / 96
    width, height = math.ceil(figure.width * scale), math.ceil(figure.height * scale)
    fits = max(width, height) <= _MAX_SIDE and width * height <= _MAX_PIXELS
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied) if fits else QImage()
    if image.isNull():
        raise TreeviewerError(
            f"The picture would be {width:,} by {height:,} pixels, too large for a bitmap. "
            "Crop it, lower the resolution, or save it as SVG or PDF."
        )
    image.fill(Qt.GlobalColor.transparent if options.transparent else Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint(painter, figure, options, scale)
    if figure.signature:
        image.setText("Description", figure.signature)
    image.setDotsPerMeterX(round(options.dpi / 0.0254))
    image.setDotsPerMeterY(round(options.dpi / 0.0254))
    return image


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png_bytes(image: QImage) -> bytes:
    image.setText("Software", "treeviewer")
    return _written(lambda buffer: QImageWriter(buffer, b"png").write(image))


def as_svg(figure: Figure, options: FigureOptions) -> bytes:
    outlines = "all" if options.outlines else "right-to-left"
    outlined = [text for text in figure.texts if is_outlined(text, outlines)]
    require_fonts(outlined)

    def write(buffer: QBuffer) -> None:
        scale = figure.scale(options)
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(96)
        generator.setSize(QSize(math.ceil(figure.width * scale), math.ceil(figure.height * scale)))
        generator.setViewBox(QRectF(0, 0, figure.width, figure.height))
        generator.setTitle(figure.title)
        # Outlines cannot be searched or read aloud, so the description has their texts.
        about = f"Dependency trees drawn by treeviewer. {figure.signature}".strip()
        generator.setDescription("\n".join([about, *(text.text for text in outlined)]))
        with QPainter(generator) as painter:
            paint(painter, figure, options, 1, outlines)

    # Qt opens a group for every change of pen, and leaves most of them empty.
    svg = re.sub(rb"<g [^<>]*>\s*</g>\s*", b"", _written(write))
    # It also gives every group a font, and spells out defaults.
    svg = re.sub(rb"\sfont-family=[^<>]*(>\s*<(?:path|rect|polyline) [^<>]*>\s*</g>)", rb"\1", svg)
    svg = re.sub(rb"<(?:g|path) [^<>]*>", lambda tag: _DEFAULTS.sub(b"", tag[0]), svg)
    if figure.cjk_language:  # Editable text gets its letter shapes by this.
        svg = svg.replace(b"<svg ", f'<svg xml:lang="{figure.cjk_language}" '.encode(), 1)
    return svg


def as_pdf(figures: Iterable[Figure], options: FigureOptions) -> bytes:
    """A page for each figure, cut to its size."""

    def write(buffer: QBuffer) -> None:
        writer, painter = QPdfWriter(buffer), QPainter()
        writer.setResolution(96)
        writer.setCreator("treeviewer")
        try:
            for figure in figures:
                require_fonts(figure.texts)
                scale = min(figure.scale(options), _MAX_PDF_SIDE / max(figure.width, figure.height))
                if options.width:  # A page has whole points, and must not be rounded up past the column.
                    points = math.floor(CENTIMETRES[options.width] * PIXELS_PER_CM * 0.75) - 0.01
                    scale = min(scale, points / 0.75 / figure.width)
                size = QSizeF(math.ceil(figure.width * scale * 0.75), math.ceil(figure.height * scale * 0.75))
                writer.setPageSize(
                    QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
                )
                writer.setTitle(figure.signature)  # Qt writes no subject or keywords.
                writer.setPageMargins(QMarginsF())
                writer.newPage() if painter.isActive() else painter.begin(writer)
                paint(painter, figure, options, scale)
        finally:
            if painter.isActive():
                painter.end()

    # Blanks and zeros of the same length leave the file's offsets right.
    pdf = _PDF_DATES.sub(lambda date: b" " * len(date[0]), _written(write))
    return _PDF_IDS.sub(lambda ids: ids[1] + re.sub(rb"[0-9a-f]", b"0", ids[2]), pdf)


def render(view: SentenceView, options: FigureOptions, kind: str, *, document: bool = False) -> bytes:
    figure = figure_of(view, options)
    if kind == "tex":
        return as_tikz(figure, options, document=document).encode()
    if kind == "png":
        return png_bytes(as_image(figure, options))
    return as_svg(figure, options) if kind == "svg" else as_pdf([figure], options)


def draw_svg(view: SentenceView, options: FigureOptions) -> bytes:
    return render(view, options, "svg")


def numbered_paths(path: Path, sentences: Sequence[int]) -> dict[int, Path]:
    digits = len(str(max(sentences, default=0) + 1))
    return {
        sentence: path.with_name(f"{path.stem}-{sentence + 1:0{digits}}{path.suffix}")
        for sentence in sentences
    }


def export_many(
    sentences: Sequence[int],
    view_of: Callable[[int], SentenceView],
    options: FigureOptions,
    path: Path,
    inputs: Sequence[Path],
    *,
    document: bool = False,
    separate: bool = False,
    force: bool = False,
) -> list[Path]:
    """One PDF with a page for each sentence, or else a file for each, with its number in the name."""
    kind = format_of(path, FORMATS)
    if not sentences:
        raise TreeviewerError("No sentence matches, so there is nothing to draw. Widen the query.")
    steps = progress.track(sentences, "Drawing")
    if kind == "pdf" and not separate:
        protect_inputs(path, inputs)
        write_output(
            path, as_pdf((figure_of(view_of(sentence), options) for sentence in steps), options), force=force
        )
        return [path]
    paths = numbered_paths(path, sentences)
    for one in paths.values():
        protect_inputs(one, inputs)
    for sentence in steps:
        write_output(
            paths[sentence], render(view_of(sentence), options, kind, document=document), force=force
        )
    return list(paths.values())
