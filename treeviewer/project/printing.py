"""What of a table is printed, and how wide. A kept export stores it."""

from typing import Annotated

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.options import Option, check_choices

CENTIMETRES = {"column": 7.7, "page": 16.0, "slide": 30.0}
"""An ACL paper's column and page, and a slide."""
WIDTH_TITLES = {"column": "ACL column (7.7 cm)", "page": "Page (16 cm)", "slide": "Slide (30 cm)"}
MOST_DECIMALS = 6
_TABLES = ("text", "csv", "markdown", "latex")


class Printing(Struct, frozen=True, forbid_unknown_fields=True):
    show: Annotated[
        tuple[str, ...],
        Option(
            "the columns to show, by key, title or number, or all (default: all, but only the main columns "
            "in LaTeX)",
            metavar="LIST",
            parse=lambda text: tuple(text.split(",")),
        ),
    ] = ()
    top: Annotated[int | None, Option("show only the first N rows", "&Rows", metavar="N")] = None
    width: Annotated[
        str | None,
        Option(
            "fit the table or chart to an ACL column, a page or a slide",
            "&Width",
            WIDTH_TITLES,
            hint="As wide as needed",
            only_for=("latex", "chart"),
        ),
    ] = None
    signed: Annotated[
        bool,
        Option(
            "print the signature (how the scores were computed) under a LaTeX table, or under a chart with "
            "--width",
            "Print the si&gnature",
            hint="A line that says how the scores were computed",
            only_for=("latex", "chart"),
        ),
    ] = False
    decimals: Annotated[
        int | None,
        Option(
            "the number of decimals in scores (default: 2, but unrounded in CSV)",
            "&Decimals",
            metavar="N",
            only_for=_TABLES,
        ),
    ] = None
    transpose: Annotated[
        bool,
        Option("swap a table's rows and columns", "Swa&p rows and columns", only_for=_TABLES),
    ] = False
    deviation: Annotated[
        str | None,
        Option(
            "how the standard deviation of runs is printed (default: full, but small in LaTeX if space is "
            "short)",
            "Std. de&viation",
            {"full": "Full size", "small": "Small", "none": "Not shown"},
            hint="Full size if it fits",
            only_for=_TABLES,
        ),
    ] = None

    def __post_init__(self) -> None:
        check_choices(self)
        if self.top is not None and (not isinstance(self.top, int) or self.top < 0):
            raise TreeviewerError(f"The number of rows must be a whole number, 0 or more, not {self.top!r}.")
        decimals = self.decimals
        if decimals is not None and (type(decimals) is not int or not 0 <= decimals <= MOST_DECIMALS):
            raise TreeviewerError(
                f"The number of decimals must be a whole number from 0 to {MOST_DECIMALS}, not {decimals!r}."
            )
