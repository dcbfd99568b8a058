"""treeviewer draw"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from treeviewer.base.errors import TreeviewerError, counted, quoted
from treeviewer.base.files import format_of
from treeviewer.base.options import Option, options_of
from treeviewer.base.outputs import write_output
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli.commands.keep import keep
from treeviewer.cli.flags import add_flags
from treeviewer.cli.output import say, terminal_width
from treeviewer.cli.unused import PURPOSES, warn_of_unread
from treeviewer.diagram.layouts.registry import LAYOUTS, VERTICAL, layout_named
from treeviewer.diagram.options import FIGURE_OPTIONS, FigureOptions
from treeviewer.diagram.qt.display import require_qt
from treeviewer.diagram.sentence.for_figure import notes_for_figure
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.style import Style
from treeviewer.formats.writing import as_conllu
from treeviewer.jobs.drawing import FigureJob, run_figure, width_warning, write_figure
from treeviewer.jobs.figures import kept_figure
from treeviewer.jobs.kept import export_of
from treeviewer.jobs.tables import read_by_fields
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace

_FORMATS = ("png", "svg", "pdf", "tex", "txt", "conllu")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_output(
        parser, "the file to write: .png, .svg, .pdf, .tex, .txt or .conllu; - prints the trees as text"
    )
    parser.add_argument(
        "--sentence",
        metavar="S",
        help="the sent_id or number of the sentence (default: the first sentence, or all that --where finds)",
    )
    parser.add_argument(
        "--word", type=shared.natural, metavar="ID", help="mark this gold word and its mistake"
    )
    parser.add_argument(
        "--note",
        metavar="ID=TEXT",
        action="append",
        default=[],
        help="add a note to the gold word with this ID",
    )
    group = parser.add_argument_group("the figure")
    group.add_argument(
        "--layout",
        choices=list(LAYOUTS),
        help="how the trees are arranged (default: stacked, or vertical for text)",
    )
    add_flags(group, Style)
    add_flags(group, FigureOptions)
    group.add_argument(
        "--notes",
        action=argparse.BooleanOptionalAction,
        help="show the project's notes, verdicts and corrections (default: only those of --note)",
    )
    group.add_argument(
        "--enhanced", action="store_true", help="draw the enhanced graphs instead of the basic trees"
    )
    group.add_argument(
        "--predicate", type=int, metavar="ID", help="show the semantic roles of this gold word"
    )
    group.add_argument(
        "--standalone",
        action="store_true",
        help="write TikZ as a complete LaTeX document instead of a snippet",
    )
    group.add_argument(
        "--separate",
        action="store_true",
        help="write one PDF for each matching sentence, instead of one PDF with many pages",
    )
    parser.add_argument(
        "--keep", action="store_true", help="keep the figure in the project, for `treeviewer export`"
    )
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _callout(argument: str) -> tuple[int, str]:
    number, sign, text = argument.partition("=")
    if not (sign and number.strip().isdecimal() and len(number) < 9):
        raise TreeviewerError(f"--note {quoted(argument)}: write ID=TEXT, with the ID of a gold word.")
    return int(number), text


def _word(current: Evaluation, sentence: int, number: int) -> int:
    span = current.gold.span(sentence)
    if not 1 <= number <= len(span):
        name = quoted(current.gold.name_of(sentence))
        raise TreeviewerError(f"--word {number}: sentence {name} has {counted(len(span), 'word')}.")
    return span[number - 1]


def _kind(path: Path) -> str:
    return "txt" if str(path) == "-" else path.suffix.lower().removeprefix(".")


def _purpose(option: Option) -> str:
    """What an option is for, as in "a PNG, SVG or PDF"."""
    if option.needs:
        return f"a figure with --{option.needs}"
    if not option.only_for:
        return "figures"
    *others, last = ("TikZ" if kind == "tex" else kind.upper() for kind in option.only_for)
    article = {"svg": "an ", "tex": ""}.get(option.only_for[0], "a ")
    return article + (f"{', '.join(others)} or {last}" if others else last)


_PURPOSES = {
    **{name: PURPOSES[name] for name in ("train", "versus")},
    **dict.fromkeys([*options_of(Scoring), "system"], "figures and --where"),
    **dict.fromkeys(["layout", "word", "enhanced", "predicate"], "figures"),
    "standalone": "TikZ",
    "separate": "a PDF of all the sentences that --where finds",
    "translation": "a PNG, SVG, PDF or TikZ figure of a sentence that has a translation",
    "highlight": "a figure with --word or --crop mistake",
    "notes": "a figure with notes",
    "note": "a figure that shows notes",
    "where": "figures, or for choosing sentences without --sentence",
}


def _check_options(options: argparse.Namespace, *, many: bool, has_notes: bool, is_translated: bool) -> None:
    kind = _kind(options.output)
    if kind == "txt" and options.layout and layout_named(options.layout) is not VERTICAL:
        raise TreeviewerError("Text output has only the vertical layout. Leave out --layout.")
    read = read_by_fields(options.where, options.exclude)
    if many or kind != "conllu":
        read |= {*options_of(Scoring), "system", "where"}
    if kind != "conllu":
        read |= {"layout", "word", "enhanced", "predicate"}
        acting = (option for option in FIGURE_OPTIONS if option.acts_on(kind) and option.name != "notes")
        read |= {option.name for option in acting if not option.needs or getattr(options, option.needs)}
        if not is_translated:
            read.discard("translation")
        if options.word is None and options.crop != "mistake":
            read.discard("highlight")
        if has_notes or options.note:
            read.add("notes")
        if options.notes is not False:
            read.add("note")
    if kind == "tex":
        read.add("standalone")
    if kind == "pdf" and many:
        read.add("separate")
    warn_of_unread(options, read, {option.name: _purpose(option) for option in FIGURE_OPTIONS} | _PURPOSES)


def run(options: argparse.Namespace) -> int:
    # The word is selected in the view, which a kept figure finds again by its place.
    figure = FigureOptions.of(vars(options) | {"word": None})
    workspace, current = shared.load(options, least=0, of_one=True)
    path = options.output
    selection = current.select(options.where)
    inputs = workspace.protected
    many = options.sentence is None and bool(selection.query)
    if many and (options.note or options.word is not None):
        flag = "--note" if options.note else "--word"
        raise TreeviewerError(f"{flag} is for one sentence. Name it with --sentence.")
    sentences = (
        np.flatnonzero(selection.per_sentence).tolist()
        if many
        else [0 if options.sentence is None else workspace.find_sentence(options.sentence)]
    )
    if not sentences:
        raise TreeviewerError("No sentence matches, so there is nothing to draw. Widen the query.")
    is_translated = options.translation is not None and any(map(workspace.gold.translation, sentences))
    _check_options(options, many=many, has_notes=bool(workspace.project.notes), is_translated=is_translated)
    if options.keep and (many or _kind(path) in ("txt", "conllu")):
        raise TreeviewerError("--keep needs one --sentence, and a PNG, SVG, PDF or TikZ file.")
    if _kind(path) == "conllu":
        write_output(path, as_conllu(workspace.gold, sentences), inputs=inputs)
        return 0
    job = FigureJob(
        sentences[0],
        figure,
        current.name,
        options.where,
        tuple(name for name in workspace.names if name != current.name),
        None if options.word is None else _word(current, sentences[0], options.word),
        tuple(notes_for_figure(workspace.project.notes, with_private=bool(options.notes))),
        tuple(map(_callout, options.note)),
        options.enhanced,
        options.predicate,
        options.standalone,
    )
    if options.keep:
        kept = kept_figure(workspace, job)
        keep(workspace, export_of(workspace, current.name, options.where, figure=kept), options)
    elif _kind(path) == "txt":
        views = (run_figure(workspace, replace(job, sentence=sentence)) for sentence in sentences)
        _write_text(views, replace(figure, width=None), path, inputs)
    elif len(sentences) > 1 or (many and options.separate):
        _write_many(workspace, job, sentences, path, separate=options.separate)
    else:
        view = run_figure(workspace, job)
        made = write_figure(view, job, format_of(path, _FORMATS))
        if made.warning:
            say(f"warning: sentence {view.name}: {made.warning}")
        write_output(path, made.content, inputs=inputs)
    return 0


def _write_text(
    views: Iterable[SentenceView], figure: FigureOptions, path: Path, inputs: Sequence[Path]
) -> None:
    from treeviewer.cli.trees import figures, plain, print_lines

    if str(path) == "-":
        print_lines(figures(views, figure, terminal_width(), whole=False))
    else:
        write_output(path, plain(figures(views, figure, None)), inputs=inputs)


def _write_many(
    workspace: Workspace, job: FigureJob, sentences: Sequence[int], path: Path, *, separate: bool
) -> None:
    require_qt()
    from treeviewer.diagram.qt.exporting import export_many

    format_of(path, _FORMATS)
    warnings: list[str] = []

    def view_of(sentence: int) -> SentenceView:
        view = run_figure(workspace, replace(job, sentence=sentence))
        if not warnings and (warning := width_warning(view, job.options)):
            warnings.append(warning)
            say(f"warning: sentence {view.name}: {warning}")
        return view

    written = export_many(
        sentences, view_of, job.options, path, workspace.protected, document=job.standalone, separate=separate
    )
    files = f"{written[0]} to {written[-1]}" if len(written) > 1 else written[0]
    say(f"drew {counted(len(sentences), 'sentence')}: {files}")
