"""What the HTML report and a notebook's cells share. Their markup is in `resources/parts.html`."""

import base64
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from treeviewer.base.packaged import RESOURCES
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.scoring.counts import Counts
from treeviewer.tables.analysis import Request
from treeviewer.tables.loss import Loss, loss_of, rivals
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.evaluation import Evaluation

if TYPE_CHECKING:
    from jinja2 import Environment


class Section(Struct, frozen=True):
    sheet: Sheet
    hidden_rows: int
    chart: str | None = None

    @classmethod
    def of(cls, sheet: Sheet, rows: int, chart: str | None = None) -> "Section":
        return cls(sheet.head(rows), max(sheet.height - rows, 0), chart)


def embedded(svg: bytes) -> str:
    """An SVG in an `img` is a document of its own, so its ids and styles cannot affect the page."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def headline_scores(evaluation: Evaluation, where: str) -> dict[str, Counts]:
    if evaluation.is_alone:
        return {}
    rows = evaluation.select(where).rows if where else slice(None)
    return evaluation.about(where).scores.all(rows, ["UAS", "LAS"], evaluation.measure_of(where))


def loss_bars(request: Request) -> list[Loss]:
    """The whole loss and, with several systems, the gap to the baseline."""
    bars = [] if request.evaluation.is_alone else [loss_of(request)]
    if pair := rivals(request):
        bars.append(loss_of(replace(request, options={"baseline": pair[0]})))
    return [bar for bar in bars if bar.shares]


@cache
def _environment(longest_text: int | None) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    def shown(value: object) -> object:
        if type(value) is not str:  # Markup is a subclass of str.
            return value
        is_cut = longest_text is not None and len(value) > longest_text
        return visible(value[:longest_text] + "…" if is_cut else value)

    return Environment(
        loader=FileSystemLoader(RESOURCES), autoescape=True, undefined=StrictUndefined, finalize=shown
    )


def page(template: str, longest_text: int | None = None, /, **values: object) -> str:
    return _environment(longest_text).get_template(template).render(values)
