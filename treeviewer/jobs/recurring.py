"""What `findings` prints of many treebanks. Each file is read once for all its tables."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output, Table
from treeviewer.jobs.tables import request_of, shortened
from treeviewer.query.building import conjoin
from treeviewer.tables.across.breakdowns import breakdown_sheet
from treeviewer.tables.across.figures import CAUSES, FiguresAcross, TreebankFigures, count_figures
from treeviewer.tables.across.grid import by_treebank, run_meant
from treeviewer.tables.across.kinds import KindsAcross, TreebankKinds, count_kinds
from treeviewer.tables.across.recurring import kinds_json, peculiar_sheet, recurring_sheet
from treeviewer.tables.analysis import Request, signed
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.kind_listing import Listing
from treeviewer.tables.loss import Share, cause_query, loss_by_cause
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.workspace import Workspace


class _OfTreebank(Struct, frozen=True):
    kinds: TreebankKinds
    causes: TreebankFigures | None
    loss: list[Share]


def _count(workspace: Workspace, run: str, where: str, listing: Listing) -> _OfTreebank | None:
    if (kinds := count_kinds(workspace, run, where, listing)) is None:
        return None
    causes = count_figures(workspace, CAUSES, [run], run, where, {})
    return _OfTreebank(kinds, causes, loss_by_cause(Request(workspace, run, where)))


class _Findings(Struct, frozen=True, dict=True):
    study: Study
    run: str
    where: str
    listing: Listing

    @lazy
    def _visits(self) -> list[Visit[_OfTreebank | None]]:
        return self.study.results(partial(_count, run=self.run, where=self.where, listing=self.listing))

    @lazy
    def kinds(self) -> KindsAcross:
        visits = [
            Visit(one.entry, one.result.kinds if one.result else None, refusal=one.refusal)
            for one in self._visits
        ]
        return KindsAcross.of_visits(self.study, self.run, self.listing, visits)

    @lazy
    def causes(self) -> FiguresAcross:
        visits: list[Visit[TreebankFigures | None]] = [
            Visit(one.entry, one.result.causes if one.result else None, refusal=one.refusal)
            for one in self._visits
        ]
        return FiguresAcross(self.study, {self.run: [self.run]}, visits)

    def cause_sheet(self) -> Sheet:
        """Of many treebanks, only the means."""
        sheet = breakdown_sheet(self.causes)
        return replace(sheet, columns=[column for column in sheet.columns if not column.detail])

    def document(self, top: int | None) -> Document:
        kinds, found, grid = self.kinds, self.causes, self.causes.grids[self.run]
        counted = (one.result for one in self._visits if one.result and one.entry.name in found.scored)
        parts = [part for one in counted for part in one.loss]
        means = grid.mean().tolist()
        causes = [
            {
                "title": key.label,
                "query": conjoin(self.where, cause_query([str(cause)])),
                "mistakes": sum(part.mistakes for part in parts if part.cause == cause),
                "words": found.sizes[cause],
                "points": means[row],
                "treebanks": by_treebank(grid.treebanks, grid.values[row]),
            }
            for row, (cause, key) in enumerate(found.keys.items())
        ]
        return {
            "signature": kinds.signature,
            "system": self.run,
            "treebanks": list(kinds.counted),
            "mistakes": sum(part.mistakes for part in parts),
            "words": sum(part.words for part in parts),
            "causes": causes,
            **kinds_json(kinds, self.where, top),
        }


def recurring_findings(workspace: Workspace, job: Job, rows_as_text: int) -> Output:
    given = {"by": job.options["by"]} if "by" in job.options else {}
    listing = Listing.of(ANALYSES["recurring"].checked(request_of(workspace, job), given).options)
    study = Study.of(workspace)
    found = _Findings(study, run_meant(study, job.system), job.where, listing)

    def table(sheet: Callable[[], Sheet], *not_in: str) -> Table:
        return Table(lambda _: signed(sheet(), "", job.where), not_in=not_in, is_of_study=True)

    tables = [
        shortened(table(lambda: recurring_sheet(found.kinds)), rows_as_text),
        shortened(table(lambda: peculiar_sheet(found.kinds), "csv"), rows_as_text),
        table(found.cause_sheet, "csv"),
    ]
    document = partial(found.document, job.printing.top)
    return Output(job, tables, document, ["top"], ["system", "by"], is_of_study=True)
