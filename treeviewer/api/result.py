"""A comparison's scores, words and analyses."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from treeviewer.api import contents
from treeviewer.api.averages import Measured, average_scores, measured, signature_of
from treeviewer.api.cells import NotebookCell
from treeviewer.api.hosting import require_window, with_qt
from treeviewer.api.pickling import packed, unpacked
from treeviewer.api.scored import Scored
from treeviewer.api.scores import Scores
from treeviewer.api.sentence import Sentence
from treeviewer.api.shown import ShownDict, ShownList, shown_frame
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import format_of, protect_inputs
from treeviewer.base.lazy import lazy
from treeviewer.base.options import values_in
from treeviewer.base.outputs import write_output
from treeviewer.base.records import replace
from treeviewer.diagram.qt.display import require_qt
from treeviewer.editing.corrected_copy import Written, write_corrected
from treeviewer.jobs.job import Job, Output
from treeviewer.jobs.running import run
from treeviewer.jobs.writing import write
from treeviewer.project.printing import Printing
from treeviewer.query.building import conjoin
from treeviewer.query.fields import BOOLEAN
from treeviewer.query.numbers import typed
from treeviewer.query.relation_filter import relation_query
from treeviewer.scoring.measures.kappa import kappas
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.analysis import Request, treebank_note
from treeviewer.tables.findings import sample_query
from treeviewer.tables.listings import in_text_order, word_frame
from treeviewer.tables.sheets.printing import shown_chart
from treeviewer.treebank.problems import Problem, ProblemGroup
from treeviewer.workspace.opening import with_stored_corrections
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.training_alone import training_alone
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TreeviewerError(f"Give {what} as a string, not as {type(value).__name__}.")
    return value


def _printing(keywords: Mapping[str, Any]) -> Printing:
    show = keywords["show"]
    columns = tuple(show.split(",") if isinstance(show, str) else map(str, show))
    return Printing(**values_in({**keywords, "show": columns}, Printing))


class Result(Scored):
    """One system against the gold, perhaps narrowed by a query. Made by `compare`."""

    def __init__(self, workspace: Workspace, system: str | None = None, query: str = "") -> None:
        super().__init__(workspace, system)
        self._selection = self._evaluation.select(query)
        name = self._evaluation.name
        self._name = name if system == name else workspace.system_of(name)

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (packed(self._workspace), self.name, self._selection.query)

    def _with(self, system: str, query: str) -> "Result":
        return Result(self._workspace, system, query)

    @property
    def _is_study(self) -> bool:
        return self._workspace.inputs.is_study

    @lazy
    def _visits(self) -> list[Visit[Measured]]:
        query = self._selection.query
        return Study.of(self._workspace).results(partial(measured, system=self.name, query=query))

    @property
    def _problems(self) -> list[ProblemGroup]:
        if self._is_study:
            return [group for visit in self._visits for group in visit.problems]
        return self._workspace.problems

    def _require_one_treebank(self, method: str) -> None:
        if self._is_study:
            raise TreeviewerError(
                f"{method}() works on one treebank. Name it, as in "
                f"result.treebank({self.treebanks[0]!r}).{method}(...)."
            )

    @property
    def treebanks(self) -> list[str]:
        """With folders, the names of the treebanks that the result is of."""
        return [entry.name for entry in self._workspace.inputs.studied]

    def treebank(self, name: str) -> "Result":
        """The result of one of the treebanks, within the same selection."""
        workspace = Study.of(self._workspace).workspace(_text(name, "a treebank's name"))
        return Result(workspace, self.name, self._selection.query)

    def _each_treebank(self) -> Iterator[tuple[str, "Result"]]:
        """Those for which the system has a usable file. `problems` names the others."""
        for visit in self._visits:
            if visit.result and (visit.result.metrics or not self.systems):
                yield visit.entry.name, self.treebank(visit.entry.name)

    @property
    def name(self) -> str:
        """The name of the run or group. A group's words and sentences are those of its first run."""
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
        if self._is_study:
            return signature_of(self._visits)
        return self._workspace.signature() if self.name in self.groups else self._evaluation.signature

    @property
    def problems(self) -> list[Problem]:
        """What was repaired, or is doubtful. The API prints nothing, so look here."""
        return [problem for group in self._problems for problem in group.listed()]

    @property
    def scores(self) -> Scores:
        """With several treebanks, the unweighted averages."""
        self._workspace.require_systems()
        if self._is_study:
            return average_scores(self._visits, self.name, self._selection.query)
        compared = Request(self._workspace, self.name, self._selection.query).systems
        remarks = list(filter(None, [treebank_note(self._workspace), *compared.remarks([self.name])]))
        return Scores(self.name, compared.metrics(self.name), self.signature, compared.where, remarks)

    def kappa(self) -> dict[str, float | None]:
        """Cohen's kappa of `Labels`, `UPOS` and `XPOS`, over the selected words that both sides have."""
        self._require_one_treebank("kappa")
        self._workspace.require_systems()
        found = kappas(self._evaluation.comparison, self._selection.filter)
        return {name: one.kappa for name, one in found.items()}

    def system(self, name: str) -> "Result":
        """The result of another of the systems, within the same selection."""
        return self._with(_text(name, "a system's name"), self._selection.query)

    def _narrowed(self, query: str, relation: str | Sequence[str] | None) -> str:
        return conjoin(self._selection.query, relation_query(relation), _text(query, "a query"))

    def where(self, query: str = "", *, relation: str | Sequence[str] | None = None) -> "Result":
        """The result for the selected words that match a query, and have a `relation` in either tree."""
        return self._with(self.name, self._narrowed(query, relation))

    def table(self, *fields: str) -> pl.DataFrame:
        """A row for each selected word, with the main fields or with those named."""
        if self._is_study:
            frames = (
                one.table(*fields).select(pl.lit(name).alias("treebank"), pl.all())
                for name, one in self._each_treebank()
            )
            return pl.concat(frames, how="diagonal_relaxed")
        evaluation = self._evaluation
        rows = in_text_order(evaluation, self._selection.rows)
        if fields:
            columns = map(evaluation.column, dict.fromkeys(_text(name, "each field") for name in fields))
            frame = pl.DataFrame(
                (typed(column) if evaluation.field(column.name).may_be_numeric else column).gather(rows)
                for column in columns
            ).with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
        else:
            frame = word_frame(evaluation, rows)
        flags = (name for name in frame.columns if evaluation.field(name).values == BOOLEAN)
        return frame.with_columns(frame[name] == "true" for name in flags)

    def search(
        self, query: str = "", *, by: str | Sequence[str] = (), relation: str | Sequence[str] | None = None
    ) -> pl.DataFrame:
        """The selected words that match, each in its context; or with `by`, their counts by these fields."""
        names = [_text(name, "each field") for name in (by if isinstance(by, list | tuple) else [by])]
        query = self._narrowed(query, relation)
        job = Job(None, {"by": names}, self.name, query, command="search")
        return shown_frame(run(self._workspace, job).sheet)

    def sample(self, size: int, *, seed: int = SEED) -> "Result":
        """Only the words of a random sample of the selected mistakes."""
        self._require_one_treebank("sample")
        self._workspace.require_systems()
        query = sample_query(self._evaluation, self._selection.query, size, seed)
        return self._with(self.name, query)

    def findings(self, *, by: str = "kind") -> dict[str, Any]:
        """What `treeviewer findings` gives in JSON. It groups by `kind`, `tag` or `word`."""
        output, document = self._document("findings", by=by)
        return ShownDict(document, partial(contents.findings_cell, self._workspace, output, document))

    def training(self) -> "Result":
        """The training file as a treebank of its own, of which a finding's `train_query` can be asked."""
        return Result(training_alone(self._workspace))

    def review(self, top: int | None = None) -> list[dict[str, Any]]:
        """The selected gold words that are worth a look, likeliest first, as in the command's JSON."""
        output, document = self._document("review", top)
        return ShownList(document["words"], partial(contents.review_cell, output))

    def _table(self, name: str, options: dict[str, Any], printing: Printing) -> Output:
        seed = str(options.pop("seed", SEED))
        if not seed.isdecimal():
            raise TreeviewerError(f"The seed {quoted(seed)} is not a whole number, 0 or more.")
        return run(self._workspace, Job(name, options, self.name, self._selection.query, int(seed), printing))

    def _document(
        self, command: str, top: int | None = None, **options: str
    ) -> tuple[Output, dict[str, Any]]:
        job = Job(
            None, options, self.name, self._selection.query, printing=Printing(top=top), command=command
        )
        output = run(self._workspace, job)
        assert output.document
        return output, output.document()

    def analysis(self, name: str, **options: str | float) -> pl.DataFrame:
        """Any table of the window, such as `relations`, `causes`, `pairs`, or `factors` with `by="depth"`."""
        return shown_frame(self._table(name, options, Printing()).sheet)

    def latex(
        self,
        name: str,
        *,
        show: str | Sequence[str] = (),
        top: int | None = None,
        width: str | None = None,
        signed: bool = False,
        decimals: int | None = None,
        transpose: bool = False,
        deviation: str | None = None,
        **options: str | float,
    ) -> str:
        """An analysis as a booktabs table: the columns in `show`, or else the main ones."""
        return write(self._table(name, options, _printing(locals())), "latex").text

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
        from treeviewer.tables.charts.files import chart_caption, chart_figure

        printing = _printing(locals())
        sheet = self._table(name, options, printing).sheet
        chart = shown_chart(sheet, printing)
        return chart_figure(chart, chart_caption(replace(sheet, chart=chart)) if signed else "", width)

    def notes(self) -> pl.DataFrame:
        """A project's notes and verdicts on the selected words, each with its state."""
        job = Job(None, {"notes": True}, self.name, self._selection.query, command="errors")
        return shown_frame(run(self._workspace, job).sheet)

    def corrected(self) -> "Result":
        """The result against the gold with your corrections. Its scores are not official."""
        self._require_one_treebank("corrected")
        corrected = with_stored_corrections(self._workspace).corrected
        return Result(corrected, self.name, self._selection.query)

    def correct(self, path: str | os.PathLike[str], *, take: str | None = None) -> Written:
        """Write a copy of the gold with your corrections, or to a `.patch` file the diff.

        With `take`, the system's analysis is also taken of each mistake at a selected word that matches.
        """
        self._require_one_treebank("correct")
        query = None if take is None else conjoin(self._selection.query, _text(take, "a query"))
        evaluation = with_stored_corrections(self._workspace).evaluation(self._evaluation.name)
        return write_corrected(evaluation, Path(path), query)[0]

    def report(self, path: str | os.PathLike[str], *, notes: bool = False) -> None:
        """Save the HTML report. With `notes`, it has the project's notes, verdicts and corrections."""
        format_of(Path(path), ("html", "htm"))
        protect_inputs(Path(path), self._workspace.protected)
        write_output(Path(path), self._report_html(with_notes=notes))

    def _report_html(self, *, with_notes: bool = False) -> str:
        require_qt()
        from treeviewer.diagram.qt.exporting import draw_svg
        from treeviewer.jobs.report import report_html

        return report_html(
            self._workspace,
            lambda *figure: with_qt(partial(draw_svg, *figure)),
            self.name,
            self._selection.query,
            with_notes=with_notes,
        )

    def _sentence(self, index: int) -> Sentence:
        return Sentence(self._workspace, self._evaluation.name, self._selection, index)

    def sentence(self, name: str | int) -> Sentence:
        """A sentence by its `sent_id`, or by its number from 1."""
        self._require_one_treebank("sentence")
        by_number = isinstance(name, int) and 1 <= name <= self._workspace.gold.sentence_count
        return self._sentence(int(name) - 1 if by_number else self._workspace.find_sentence(str(name)))

    def sentences(self) -> Iterator[Sentence]:
        """The sentences with a selected word."""
        if self._is_study:
            return (sentence for _, one in self._each_treebank() for sentence in one.sentences())
        return (self._sentence(index) for index in np.flatnonzero(self._selection.per_sentence).tolist())

    def show(self) -> None:
        """Open the window, and wait until it is closed, unless a Qt event loop is already running."""
        require_window()
        from treeviewer.gui.application import show_workspace

        show_workspace(self._workspace, self.name if self.systems else None, self._selection.query)

    @lazy
    def _cell(self) -> NotebookCell:
        about = self._workspace, self.name, self._selection.query
        if self._is_study:
            return contents.treebanks_cell(*about)
        if not self.systems:
            return contents.gold_cell(*about)
        if contents.is_sample(self._selection.query):
            return contents.sample_cell(*about)
        return contents.scores_cell(*about, self.scores)

    def __repr__(self) -> str:
        return self._cell.text

    def _repr_html_(self) -> str:
        return self._cell.html


def _restored(workspace: bytes, system: str, query: str) -> Result:
    return Result(unpacked(workspace), system, query)
