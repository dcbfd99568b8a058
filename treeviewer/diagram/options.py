"""What a figure shows of its sentence, and how."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Struct, field
from msgspec.structs import force_setattr

from treeviewer.base.errors import TreeviewerError, check_word_id
from treeviewer.base.options import Option, check_choices, options_of, values_in
from treeviewer.base.records import replace
from treeviewer.diagram.folding.cropping import crop, crop_to_errors, crop_to_words
from treeviewer.diagram.folding.priorities import Priorities, first_mistake
from treeviewer.diagram.layouts.layout import Room, Settings
from treeviewer.diagram.layouts.registry import STACKED, layout_named
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.view import Mark, SentenceView, Tree, gold_length
from treeviewer.diagram.shapes import SMALLEST, Measure, estimated_width
from treeviewer.diagram.style import Style
from treeviewer.project.printing import CENTIMETRES, WIDTH_TITLES

READABLE_POINTS = {"column": 6.0, "page": 6.0, "slide": 12.0}
"""The smallest type that is readable at each width."""
PIXELS_PER_CM = 96 / 2.54
_GIVE = 1.1  # Folding aims at type this much larger than the smallest that is readable.
_TRIM = 11
PAPER_WIDTHS = ("column", "page")
_NAMED_CROPS = ("errors", "focus", "mistake")
_LAST_ID = 100_000
_PAINTED = ("png", "svg", "pdf")
_GRAPHICS = (*_PAINTED, "tex")

Crop = str | int | tuple[int, int] | frozenset[int] | None


def as_crop(value: str | int | Iterable[int] | None) -> Crop:
    """As it is typed or passed. A list of IDs, or IDs with a comma between them, are the words to keep."""
    if value is None or isinstance(value, int) or value in _NAMED_CROPS:
        return value
    if not isinstance(value, str):
        ids = tuple(map(int, value))
        return (ids[0], ids[1]) if isinstance(value, tuple) and len(ids) == 2 else frozenset(ids)
    parts = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in value.rstrip(",").split(",")]
    spans = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
    if len(spans) < len(parts) or ("," in value and not all(0 < a <= b <= _LAST_ID for a, b in spans)):
        raise TreeviewerError(
            f"{value!r} is not a way to crop. Use {', '.join(_NAMED_CROPS)}, or IDs as in 3,5-7,12."
        )
    if "," in value:
        return frozenset(number for first, last in spans for number in range(first, last + 1))
    return spans[0] if "-" in value else spans[0][0]


class FigureOptions(Struct, frozen=True):
    style: Style = field(default_factory=lambda: Style(STACKED.name))
    crop: Annotated[
        Crop,
        Option(
            "the part of the sentence to show: mistake (the mistake of --word), errors (all words from the "
            "first error to the last), focus (the errors, with other words folded), a list of gold IDs "
            "(3,5-7,12), one ID (that word and its heads), or a span (3-9)",
            metavar="PART",
            parse=as_crop,
        ),
    ] = None
    word: int | None = None
    """The ID of the gold word to select, in place of the view's own."""
    width: Annotated[
        str | None,
        Option(
            "fit the figure to an ACL column, a page or a slide",
            "&Width",
            WIDTH_TITLES,
            hint="As on screen",
            only_for=_GRAPHICS,
        ),
    ] = None
    caption: Annotated[
        str | None,
        Option(
            "a caption to replace the sentence's own caption",
            "Ca&ption",
            metavar="TEXT",
            hint="The sentence's own",
        ),
    ] = None
    title: Annotated[bool, Option("do not show the names of the trees", "&Title", only_for=_GRAPHICS)] = True
    scores: Annotated[bool, Option("do not show the scores", "Sc&ores")] = True
    sentence_id: Annotated[
        bool | None, Option("show the sentence's id (default: if the scores are shown)", "Sentence id")
    ] = None
    signature: Annotated[
        bool | None,
        Option(
            "show how the scores were computed (default: if the scores are shown, except with --width "
            "column or page)",
            "Scoring r&ules",
            hint="Show the signature, a line that says how the scores were computed. The metadata "
            "always has it",
        ),
    ] = None
    translation: Annotated[
        bool | None,
        Option(
            "show the translation (default: if the gold has one)",
            "Translat&ion",
            hint="The translation in the gold's comments, such as text_en",
            only_for=_GRAPHICS,
        ),
    ] = None
    legend: Annotated[bool, Option("do not show the legend", "Le&gend")] = True
    counts: Annotated[
        bool,
        Option(
            "do not show how many errors a fold hides",
            "Folded errors",
            hint="The number of errors that each fold hides",
            only_for=_GRAPHICS,
            needs="crop",
        ),
    ] = True
    highlight: Annotated[
        bool | None,
        Option(
            "highlight --word, and draw other mistakes paler (default: on, except with --width column or "
            "page)",
            "Selection",
            hint="The selected word is marked in yellow, and other mistakes are paler",
        ),
    ] = None
    matches: Annotated[
        bool,
        Option("do not mark the words that match the query", "&Mark the matches", rare=True, needs="where"),
    ] = True
    greyscale: Annotated[bool, Option("use no colours", "Gre&yscale", rare=True, only_for=_GRAPHICS)] = False
    transparent: Annotated[
        bool, Option("use a transparent background", "Transparent", rare=True, only_for=_PAINTED)
    ] = False
    dpi: Annotated[int, Option("the resolution of a PNG", "Pixels", rare=True, only_for=("png",))] = 192
    outlines: Annotated[
        bool,
        Option(
            "write the text of an SVG as editable text instead of outlines",
            "Editable te&xt",
            flag="--editable-text",
            opposite="editable",
            rare=True,
            only_for=("svg",),
        ),
    ] = True

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "FigureOptions":
        """From the values of its fields and those of its style, among any others."""
        return cls(replace(cls().style, **values_in(values, Style)), **values_in(values, cls))

    def __post_init__(self) -> None:
        check_choices(self)
        check_choices(self.style)
        force_setattr(self, "crop", as_crop(self.crop))
        if not 10 <= self.dpi <= 100_000:
            raise TreeviewerError("The resolution must be between 10 and 100,000 dpi.")

    @property
    def shows_signature(self) -> bool:
        return self.scores and self.width not in PAPER_WIDTHS if self.signature is None else self.signature

    @property
    def shows_selection(self) -> bool:
        return self.width not in PAPER_WIDTHS if self.highlight is None else self.highlight

    def translation_of(self, view: SentenceView) -> str:
        return f"‘{view.translation}’" if view.translation and self.translation is not False else ""

    def footer(self, view: SentenceView) -> str:
        is_named = self.scores if self.sentence_id is None else self.sentence_id
        name = f"Sentence {view.name}" if is_named else ""
        signature = view.signature.replace("|", " | ") if self.shows_signature else ""
        return f"{name}   {signature}".strip()

    @property
    def widest(self) -> float:
        """In pixels of the layout: a wider figure would have unreadable type at the preset width."""
        if self.width is None:
            return math.inf
        centimetres, points = CENTIMETRES[self.width], READABLE_POINTS[self.width]
        return centimetres * PIXELS_PER_CM * SMALLEST * 0.75 / points + 2 * self.trim

    @property
    def trim(self) -> float:
        """What is cut off each margin, since a page has its own."""
        return _TRIM if self.width and not layout_named(self.style.layout).is_tall else 0

    def cropped(self, view: SentenceView, measure: Measure = estimated_width) -> SentenceView:
        """The view as the figure shows it: selected, folded, and without what is switched off."""
        view = self._part(self.selected(view), measure)
        view = view if self.shows_selection else in_focus(view, None)
        return replace(view, trees=tuple(map(self._plain, view.trees)))

    def selected(self, view: SentenceView) -> SentenceView:
        if self.word is not None:
            check_word_id(self.word, gold_length(view))
            return in_focus(view, view.trees[0].words[self.word - 1].row)
        if self.crop == "mistake" and view.selected is None:
            noted = next((mark.row for mark in reversed(view.choices)), None)
            return in_focus(view, first_mistake(view) if noted is None else noted)
        return view

    def _plain(self, tree: Tree) -> Tree:
        words = (replace(word, matched=False) for word in tree.words) if not self.matches else tree.words
        if not self.counts:
            words = (
                replace(
                    word,
                    fold=word.fold and replace(word.fold, wrong=0),
                    cells={name: cell for name, cell in word.cells.items() if name != "note"},
                )
                for word in words
            )
        return replace(tree, words=tuple(words), scores=tree.scores if self.scores else "")

    def _part(self, view: SentenceView, measure: Measure) -> SentenceView:
        part, size = self.crop, gold_length(view)
        if part == "mistake":
            choice = stored_choice(view)
            kept = frozenset(number for number in (choice.note.kept if choice else ()) if 1 <= number <= size)
            return self._folded(view, kept, measure)
        if isinstance(part, frozenset):
            if not part or not all(1 <= number <= size for number in part):
                raise TreeviewerError(f"Cannot keep those words: the sentence's IDs are 1 to {size}.")
            return self._folded(view, part, measure)
        if part is None or isinstance(part, str):
            return view if part is None else crop_to_words(view) if part == "focus" else crop_to_errors(view)
        first, last = (part, part) if isinstance(part, int) else part
        if not 1 <= first <= last or first > size:
            raise TreeviewerError(
                f"Cannot crop to words {first} to {last}: the sentence ends at word {size}."
            )
        return crop_to_words(view, [first - 1]) if isinstance(part, int) else crop(view, first, last)

    def _folded(self, view: SentenceView, ids: frozenset[int], measure: Measure) -> SentenceView:
        """Fold to these words, or else to the selected word's mistake and what else the width allows."""
        layout, settings = (
            layout_named(self.style.layout),
            Settings(measure, self.style.rows, self.style.notes),
        )
        width = math.inf if layout.is_tall else self.widest / (len(view.trees) if layout.has_panes else 1)
        room = Room(width / _GIVE, give=_GIVE)
        if ids:
            return layout.fit_exactly(view, settings, room, frozenset(number - 1 for number in ids)).view
        if view.selected is None and width == math.inf:
            return view
        priorities = Priorities(view)
        noted = priorities.noted() if settings.notes else []
        required = frozenset[int]().union(*priorities.function_words(["case"]), *noted)
        return layout.fit(view, settings, room, "all" if width < math.inf else "mistake", required).view


FIGURE_OPTIONS = [*options_of(FigureOptions).values(), *options_of(Style).values()]


def stored_choice(view: SentenceView) -> Mark | None:
    """The note or caption with words chosen for the selected word: its own note's first."""
    here = Priorities(view).here if view.choices else None
    found = [mark for mark in view.choices if here is None or here + 1 in mark.note.kept]
    return max(reversed(found), key=lambda mark: mark.row == view.selected, default=None)
