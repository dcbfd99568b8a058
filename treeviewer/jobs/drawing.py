"""A figure as one job, for `draw`, Python, the window and kept figures."""

from msgspec import Struct

from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.display import require_qt
from treeviewer.diagram.sentence.for_figure import figure_view
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.jobs.writing import Rendered
from treeviewer.project.notes import Note
from treeviewer.workspace.workspace import Workspace


class FigureJob(Struct, frozen=True):
    sentence: int
    options: FigureOptions
    system: str | None = None
    where: str = ""
    others: tuple[str, ...] = ()
    """The systems that are drawn beside the current one."""
    row: int | None = None
    """The selected word."""
    notes: tuple[Note, ...] = ()
    """The project's notes that may be shown."""
    callouts: tuple[tuple[int, str], ...] = ()
    """Texts by gold ID."""
    enhanced: bool = False
    predicate: int | None = None
    """The gold ID of the word whose roles are shown."""
    standalone: bool = False


def run_figure(workspace: Workspace, job: FigureJob) -> SentenceView:
    current = workspace.evaluation(job.system)
    callouts = [workspace.anchors.on_word(job.sentence, word, text) for word, text in job.callouts]
    return figure_view(
        current,
        job.sentence,
        current.select(job.where),
        others=[workspace.evaluation(name) for name in job.others],
        notes=[*job.notes, *callouts],
        enhanced=job.enhanced,
        predicate=job.predicate,
        row=job.row,
    )


def width_warning(view: SentenceView, options: FigureOptions) -> str | None:
    from treeviewer.diagram.qt.exporting import figure_of

    return figure_of(view, options).warning(options) if options.width else None


def write_figure(view: SentenceView, job: FigureJob, kind: str) -> Rendered:
    require_qt()
    from treeviewer.diagram.qt.exporting import render

    return Rendered(
        render(view, job.options, kind, document=job.standalone), width_warning(view, job.options)
    )
