"""The Python API. Qt is imported only when something is drawn."""

import html
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import format_of, protect_inputs, write_file
from treeviewer.figures.qt.display import display_problem, require_display, require_qt
from treeviewer.formats.objects import as_source
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.writing import token_list
from treeviewer.measures.counts import Counts
from treeviewer.measures.resampling import SEED
from treeviewer.project.file import is_project
from treeviewer.query.building import conjoin
from treeviewer.query.numbers import typed
from treeviewer.sentence.building import sentence_view
from treeviewer.sentence.explanation import tree_graph
from treeviewer.sentence.faults import with_faults
from treeviewer.sheets.latex import as_latex
from treeviewer.sheets.printing import Printing
from treeviewer.sheets.sheet import Sheet
from treeviewer.sheets.text import as_text
from treeviewer.sheets.writing import as_html
from treeviewer.tables.analysis import Request, signed
from treeviewer.tables.catalogue import analysis_named
from treeviewer.tables.findings import findings_json, sample_query
from treeviewer.tables.listings import in_text_order, metric_sheet, notes_within, word_frame
from treeviewer.tables.search import Matches
from treeviewer.treebank.problems import Problem, ProblemGroup, ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.opening import Opening, treebank_taken
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx
    from conllu import TokenList
    from matplotlib.figure import Figure

__all__ = ["Counts", "Problem", "Result", "Scores", "Sentence", "compare"]


def compare(
    gold: object,
    *systems: object,
    names: Sequence[str] = (),
    groups: Mapping[str, Sequence[object]] | None = None,
    punct: str | None = None,
    mwe: str | None = None,
    mwe_relations: Sequence[str] | None = None,
    labels: str | None = None,
    ignore_case: bool | None = None,
    sentences: str | None = None,
    exclude: str | None = None,
    convert: str | None = None,
    strict: bool = False,
    input_format: str | None = None,
    encoding: str | None = None,
    train: object = None,
    k_best: bool = False,
    treebank: str | None = None,
) -> "Result":
    """Compare systems with gold. The options are the command line's, and default to the official scorer's.

    Each of `gold`, `systems` and `train` is a path, a string of several lines, a `conllu` token list,
    a spaCy or Stanza document, or a list of such trees. `gold` may also be the path of a project.
    `groups` has further systems by their names, each a list of runs, such as seeds.
    With folders, or a project that lists treebanks, `treebank` names the one to open.
    """
    if isinstance(names, str):
        raise TreeviewerError("Give `names` as a list with a different name for each system.")
    groups = groups or {}
    if not isinstance(groups, Mapping) or not all(isinstance(runs, list | tuple) for runs in groups.values()):
        raise TreeviewerError("Give `groups` as a dictionary with a list of runs for each name.")
    given = {"punct": punct, "mwe": mwe, "mwe_relations": mwe_relations, "labels": labels, "convert": convert}
    scoring = {**given, "ignore_case": ignore_case, "sentences": sentences, "exclude": exclude}
    opening = Opening(
        os.fspath(gold)
        if isinstance(gold, str | Path) and (is_project(gold) or os.path.isdir(gold))
        else as_source(gold, "gold"),
        [as_source(system, "system") for system in systems],
        None if train is None else as_source(train, "train"),
        ReadOptions(input_format, encoding, strict),
        k_best,
        {name: value for name, value in scoring.items() if value is not None},
        treebank,
        names=tuple(names),
        groups={
            name: [as_source(run, f"{name} run {number}") for number, run in enumerate(runs, 1)]
            for name, runs in groups.items()
        },
    )
    workspace = opening.load()
    log = ProblemLog(workspace.gold.file)
    if treebank is None and (taken := treebank_taken(workspace)):
        message = f'This is {taken}. `treebank=` names another, and analysis("treebanks") scores them all.'
        log.advise(ProblemKind.ONE_OF_SEVERAL, None, message)
    return Result(workspace, advice=log.groups)


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TreeviewerError(f"Give {what} as a string, not as {type(value).__name__}.")
    return value


def _printing(show: str | Sequence[str], top: int | None, width: str | None, signed: bool) -> Printing:
    return Printing(tuple(show.split(",") if isinstance(show, str) else map(str, show)), top, width, signed)


def _start_qt() -> None:
    require_qt()
    from treeviewer.figures.qt.painter import ensure_application, has_application

    # Qt starts only once in a process, so it gets the display now if `show` may want it later.
    if not has_application():
        ensure_application(display=display_problem() is None)


class Scores(Mapping[str, Counts]):
    """Each metric by its name, with the signature of the settings."""

    def __init__(self, name: str, metrics: Mapping[str, Counts], signature: str, query: str) -> None:
        self.signature = signature
        self._metrics = metrics
        self._sheet = signed(metric_sheet({name: metrics}), signature, query)

    def __getitem__(self, name: str) -> Counts:
        return self._metrics[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def to_dict(self, prefix: str = "") -> dict[str, float]:
        """Each metric's F1, for a logger. One that is undefined is left out."""
        return {prefix + name: float(counts.f1) for name, counts in self.items() if counts.f1 is not None}

    def __repr__(self) -> str:
        return as_text(self._sheet)

    def _repr_html_(self) -> str:
        return as_html(self._sheet)


class Result:
    """One system against the gold, perhaps narrowed by a query. Made by `compare`."""

    def __init__(
        self,
        workspace: Workspace,
        system: str | None = None,
        query: str = "",
        *,
        advice: Sequence[ProblemGroup] = (),
    ) -> None:
        self._workspace, self._evaluation = workspace, workspace.evaluation(system)
        self._selection = self._evaluation.select(query)
        run = self._evaluation.name
        self._name = run if system == run else workspace.system_of(run)
        self._advice = advice

    def _with(self, system: str, query: str) -> "Result":
        return Result(self._workspace, system, query, advice=self._advice)

    @property
    def _problems(self) -> list[ProblemGroup]:
        return [*self._advice, *self._workspace.problems]

    @property
    def name(self) -> str:
        """Of a run or a group. A group's words and sentences are those of its first run."""
        return self._name

    @property
    def systems(self) -> list[str]:
        return list(self._workspace.systems)

    @property
    def groups(self) -> dict[str, list[str]]:
        """The names of each group's runs, which `system` takes too."""
        return self._workspace.groups

    @property
    def signature(self) -> str:
        return self._workspace.signature() if self.name in self.groups else self._evaluation.signature

    @property
    def problems(self) -> list[Problem]:
        """What was repaired, or is doubtful. The API prints nothing, so look here."""
        return [problem for group in self._problems for problem in group.listed()]

    @property
    def scores(self) -> Scores:
        self._workspace.require_systems()
        metrics = Request(self._workspace, self.name, self._selection.query).systems.metrics(self.name)
        return Scores(self.name, metrics, self.signature, self._selection.query)

    def system(self, name: str) -> "Result":
        """The same for another of the systems."""
        return self._with(_text(name, "a system's name"), self._selection.query)

    def where(self, query: str) -> "Result":
        """Only the words that match."""
        return self._with(self.name, conjoin(self._selection.query, _text(query, "a query")))

    def table(self, *fields: str) -> pl.DataFrame:
        """A row for each selected word, with the main fields or with those named."""
        rows = in_text_order(self._evaluation, self._selection.rows)
        if not fields:
            return word_frame(self._evaluation, rows)
        names = dict.fromkeys(_text(name, "each field") for name in fields)
        columns = map(self._evaluation.column, names)
        frame = pl.DataFrame(
            (typed(column) if self._evaluation.field(column.name).may_be_numeric else column).gather(rows)
            for column in columns
        )
        return frame.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))

    def search(self, query: str = "", *, by: str | Sequence[str] = ()) -> pl.DataFrame:
        """The selected words that match, each in its context; or with `by`, their counts by these fields."""
        names = [_text(name, "each field") for name in (by if isinstance(by, list | tuple) else [by])]
        query = conjoin(self._selection.query, _text(query, "a query"))
        return Matches(self._evaluation, query, names).sheet().values()

    def sample(self, size: int, *, seed: int = SEED) -> "Result":
        """Only the words of a random sample of the selected mistakes."""
        self._workspace.require_systems()
        query = sample_query(self._evaluation, self._selection.query, size, seed)
        return self._with(self.name, query)

    def findings(self) -> dict[str, Any]:
        """The kinds of mistake and the hard contexts, as `treeviewer findings` gives them in JSON."""
        self._workspace.require_systems()
        return findings_json(Request(self._workspace, self.name, self._selection.query))

    def _sheet(self, name: str, options: dict[str, Any]) -> Sheet:
        analysis, seed = analysis_named(name), str(options.pop("seed", SEED))
        if not seed.isdecimal():
            raise TreeviewerError(f"The seed {quoted(seed)} is not a whole number from 0.")
        request = Request(self._workspace, self.name, self._selection.query, seed=int(seed))
        return analysis.sheet(analysis.checked(request, options)).complete()

    def analysis(self, name: str, **options: str | float) -> pl.DataFrame:
        """Any table of the window, such as `relations`, `causes`, `pairs`, or `factors` with `by="depth"`."""
        return self._sheet(name, options).values()

    def latex(
        self,
        name: str,
        *,
        show: str | Sequence[str] = (),
        top: int | None = None,
        width: str | None = None,
        signed: bool = False,
        **options: str | float,
    ) -> str:
        """An analysis as a booktabs table: the columns in `show`, or else the main ones."""
        return as_latex(self._sheet(name, options), _printing(show, top, width, signed))

    def chart(
        self,
        name: str,
        *,
        show: str | Sequence[str] = (),
        top: int | None = None,
        width: str = "page",
        signed: bool = False,
        **options: str | float,
    ) -> "Figure":
        """An analysis's chart as a matplotlib figure, as wide as a `column`, a `page` or a `slide`."""
        from treeviewer.figures.charts import chart_caption, chart_figure

        printing, sheet = _printing(show, top, width, signed), self._sheet(name, options)
        return chart_figure(printing.chart(sheet), chart_caption(sheet) if signed else "", width)

    def notes(self) -> pl.DataFrame:
        """A project's notes and verdicts on the selected words, each with its state."""
        return notes_within(self._evaluation, self._selection.query).values()

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save the HTML report."""
        format_of(Path(path), ("html", "htm"))
        protect_inputs(Path(path), self._workspace.protected)
        _start_qt()
        from treeviewer.figures.qt.exporting import draw_svg
        from treeviewer.figures.report import report_html

        write_file(Path(path), report_html(self._workspace, draw_svg, self.name, self._selection.query))

    def sentence(self, name: str | int) -> "Sentence":
        """A sentence by its `sent_id`, or by its number from 1."""
        by_number = isinstance(name, int) and 1 <= name <= self._workspace.gold.sentence_count
        return Sentence(self, int(name) - 1 if by_number else self._workspace.find_sentence(str(name)))

    def sentences(self) -> "Iterator[Sentence]":
        """Those with a selected word."""
        return (Sentence(self, index) for index in np.flatnonzero(self._selection.per_sentence).tolist())

    def show(self) -> None:
        """Open the window, and wait until it is closed, unless a Qt event loop is already running."""
        require_display()
        from treeviewer.gui.application import show_workspace

        show_workspace(self._workspace, self.name if self.systems else None, self._selection.query)

    def __repr__(self) -> str:
        return (
            repr(self.scores) if self.systems else f"<{self._workspace.gold.sentence_count:,} gold sentences>"
        )

    def _repr_html_(self) -> str:
        warnings = "".join(f"<p>Warning: {html.escape(group.summary())}</p>" for group in self._problems)
        return (self.scores._repr_html_() if self.systems else html.escape(repr(self))) + warnings


class Sentence:
    """A gold sentence with the system's analysis of it. Made by `Result.sentence`."""

    def __init__(self, result: Result, index: int) -> None:
        self._result, self._index = result, index
        gold = result._workspace.gold
        self.number: int = index + 1
        self.sent_id: str | None = gold.sent_ids[index]
        self.text: str = gold.texts[index]

    def _side(self, side: str) -> tuple[Treebank, int]:
        alignment = self._result._evaluation.run.alignment
        if side == "gold":
            return alignment.gold, self._index
        if side != "system":
            raise TreeviewerError(f"The side is 'gold' or 'system', not {side!r}.")
        system_sentences = np.unique(alignment.system.sentence[alignment.system_words(self._index)])
        if len(system_sentences) != 1 or alignment.system.lengths[system_sentences[0]] != len(
            alignment.system_words(self._index)
        ):
            raise TreeviewerError(
                f"The system has no one sentence for sentence {self.number}: it lacks it, or split the text "
                f"differently. Use where('sentence.number={self.number}').table() for its words."
            )
        return alignment.system, int(system_sentences[0])

    def to_networkx(self, side: str = "gold") -> "nx.DiGraph":
        """Nodes are word IDs, with 0 for the root; edges run from head to dependent and have `deprel`."""
        return tree_graph(*self._side(side))

    def to_conllu(self, side: str = "gold") -> "TokenList":
        return token_list(*self._side(side))

    def _render(
        self, kind: str, notes: Mapping[int, str], layout: str, rows: Iterable[str], **options: Any
    ) -> bytes:
        _start_qt()
        from treeviewer.figures.layout import Style
        from treeviewer.figures.options import FigureOptions
        from treeviewer.figures.qt.exporting import render

        result = self._result
        extra = [result._workspace.anchors.on_word(self._index, word, text) for word, text in notes.items()]
        view = sentence_view(
            result._evaluation, self._index, matches=result._selection.filter, extra_notes=extra
        )
        view = with_faults(view, result._evaluation)
        return render(view, FigureOptions(Style(layout, tuple(rows)), **options), kind)

    def draw(
        self,
        path: str | os.PathLike[str],
        *,
        layout: str = "stacked",
        rows: Iterable[str] = ("upos",),
        notes: Mapping[int, str] | None = None,
        caption: str | None = None,
        word: int | None = None,
        crop: str | int | Iterable[int] | None = None,
        width: str | None = None,
        legend: bool = True,
        scores: bool = True,
        title: bool = True,
        sentence_id: bool | None = None,
        signature: bool | None = None,
        counts: bool = True,
        greyscale: bool = False,
        transparent: bool = False,
        dpi: int = 192,
    ) -> None:
        """Save as PNG, SVG, PDF or TikZ, by the name's ending. `notes` has a text for gold word IDs.

        `crop="mistake"` folds around the gold ID `word`; a list of IDs folds all other words.
        """
        kind = format_of(Path(path), ("png", "svg", "pdf", "tex"))
        looks = {
            "legend": legend,
            "scores": scores,
            "title": title,
            "sentence_id": sentence_id,
            "signature": signature,
            "counts": counts,
            "word": word,
            "greyscale": greyscale,
            "transparent": transparent,
            "dpi": dpi,
        }
        content = self._render(
            kind, notes or {}, layout, rows, caption=caption, crop=crop, width=width, **looks
        )
        write_file(Path(path), content, inputs=self._result._workspace.protected)

    def __repr__(self) -> str:
        return f"<Sentence {self.sent_id or self.number}: {self.text}>"

    def _repr_svg_(self) -> str:
        return self._render("svg", {}, "stacked", ("upos",)).decode()
