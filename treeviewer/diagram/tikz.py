"""A sentence as source for the LaTeX package tikz-dependency, with its error marks and notes."""

from collections.abc import Iterator
from itertools import pairwise

from treeviewer.base.colours import GREY, LIGHT
from treeviewer.base.latex import Typesetting, latex_with_fonts
from treeviewer.base.records import replace
from treeviewer.base.text import runs_from_left, visible
from treeviewer.diagram.arcs import LEVEL, ArcPlan, level_heights, shown
from treeviewer.diagram.layouts.columns import Columns, cell_lines
from treeviewer.diagram.layouts.layout import rows_of
from treeviewer.diagram.layouts.registry import layout_named
from treeviewer.diagram.legend import entries
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.view import Mark, SentenceView, Status, Tree, Word
from treeviewer.diagram.shapes import Font, estimated_width
from treeviewer.diagram.theme import look_of
from treeviewer.project.printing import CENTIMETRES

_POINTS = 0.66  # Of a pixel of the layout, with words in 10 pt type.
_LEVEL = 13
_BOXES = {
    "none": "draw=none",
    "pill": "draw=tv{0}, rounded corners=4pt",
    "square": "draw=tv{0}, sharp corners",
    "filled": "draw=tv{0}, fill=tv{0}, rounded corners=2pt",
    "dotted": "draw=tv{0}, densely dotted, rounded corners=2pt",
}


def _text(text: str) -> str:
    # Inside deptext, `\&` separates columns.
    return latex_with_fonts(text).replace(r"\&", r"\symbol{38}")


def _style_name(status: Status, pale: bool = False) -> str:
    return f"tv {'pale ' * (pale and status.is_error)}{status.name.lower()}"


def _definitions(options: FigureOptions, view: SentenceView) -> Iterator[str]:
    theme = GREY if options.greyscale else LIGHT
    looks = {(status, False): look_of(status) for status in Status}
    if any(arc.pale for tree in view.trees for arc in tree.arcs):
        looks |= {(status, True): look_of(status, True) for status in Status if status.is_error}
    colours = ["soft", "paper", "note", "highlight", "path", "fold", "count", "selected"]
    for name in (*colours, *(look.colour for look in looks.values())):
        yield rf"\definecolor{{tv{name.replace(' ', '')}}}{{HTML}}{{{theme[name][1:].upper()}}}%"
    for (status, pale), look in looks.items():
        look = replace(look, colour=look.colour.replace(" ", ""), text=look.text.replace(" ", ""))
        dash = (
            f", dash pattern=on {look.dash[0] * 0.6:.1f}pt off {look.dash[1] * 0.6:.1f}pt"
            if look.dash
            else ""
        )
        weight = r"\bfseries" if status.is_error else ""
        font = r"\scriptsize" + weight
        label = (
            f"solid, thin, fill=white, {_BOXES[look.box].format(look.colour)}, text=tv{look.text}, "
            f"font={font}, inner sep=1.5pt"
        )
        name = _style_name(status, pale)
        # The package shrinks its labels to seven tenths.
        larger = r"inner sep=2pt, font=\normalsize" + weight
        yield (
            rf"\tikzset{{{name} line/.style={{draw=tv{look.colour}, line "
            rf"width={look.width / 2:.1f}pt{dash}}},"
        )
        yield rf"  {name} box/.style={{{label}}}}}%"
        yield rf"\depstyle{{{name}}}{{edge style={{{name} line}}, label style={{{name} box, {larger}}}}}%"


class _Writer:
    def __init__(self, view: SentenceView, options: FigureOptions) -> None:
        self.view, self.options = view, options
        self._labels: dict[str, str] = {}
        """For each note on an arc that is drawn, the place of the arc's label."""
        self.rows = rows_of(view, options.style.rows)
        plans = [ArcPlan(tree, estimated_width) for tree in view.trees]
        self.columns = Columns(view, plans, self.rows, estimated_width)
        self.arcs = [
            plan.place([self.columns.centre(word) for word in plan.tree.words], self.columns.direction)
            for plan in plans
        ]

    def _heading(self, tree: Tree) -> str:
        scores = tree.scores if tree.words else "This sentence is missing from the file"
        name = rf"{{\small\bfseries {_text(shown(tree.name))}}}\quad" if self.options.title else ""
        return rf"{name}{{\scriptsize {_text(scores)}}}"

    def picture(self, index: int, below: int | None) -> Iterator[str]:
        tree = self.view.trees[index]
        if not tree.words:
            yield self._heading(tree)
            return
        order = sorted(range(len(tree.words)), key=lambda at: self.columns.centre(tree.words[at]))
        column = {word: number for number, word in enumerate(order, 1)}
        words = [tree.words[at] for at in order]
        lines = [[self._form(word) for word in words]]
        lines += [[self._cell(word, name) for word in words] for name in self.rows]
        if below is not None:
            system_words = [self.view.trees[below].words[at] for at in order]
            differing = (name for name in self.rows if any(name in word.differs for word in system_words))
            lines += [
                [self._cell(word, name) if name in word.differs else "" for word in system_words]
                for name in differing
            ]
        deepest = max((len(word.fold.lines) for word in words if word.fold), default=0)
        lines += [[r"\scriptsize\strut"] + [""] * (len(words) - 1)] * (deepest - len(lines))
        yield r"\begin{dependency}[edge slant=0pt, edge horizontal padding=3pt]"
        yield r"\begin{deptext}[column sep=0pt, row sep=0pt, nodes={inner xsep=0pt}]"
        extents = [self.columns.extent(word.start, word.end) for word in words]
        gaps = [rf" \&[{max(b[0] - a[1], 0) * _POINTS:.0f}pt] " for a, b in pairwise(extents)]
        yield "".join(cell + gap for cell, gap in zip(lines[0], [*gaps, r" \\"], strict=True))
        yield from (r" \& ".join(cell or "{}" for cell in line) + r" \\" for line in lines[1:])
        yield r"\end{deptext}"
        yield from self._folds(tree, column)
        yield from self._edges(index, column, "")
        yield from self._under_words(tree, column, below is None)
        if below is not None:
            yield from self._edges(below, column, ", edge below")
        if self.options.style.notes:
            yield from self._notes(words, index, below)
        yield rf"\node[anchor=south west] at (current bounding box.north west) {{{self._heading(tree)}}};"
        if below is not None:
            yield (
                r"\node[anchor=north west] at (current bounding box.south west) "
                rf"{{{self._heading(self.view.trees[below])}}};"
            )
        yield r"\end{dependency}"

    def _in_line(self, text: str) -> str:
        """TeX neither orders a word's runs nor turns its brackets."""
        return "{}".join(map(_text, runs_from_left(text))) if self.view.right_to_left else _text(text)

    def _form(self, word: Word) -> str:
        left, right = self.columns.extent(word.start, word.end)
        if word.fold:
            return rf"\makebox[{(right - left) * _POINTS:.0f}pt]{{\strut}}"
        text = self._in_line(shown(word.form))
        text = rf"\textbf{{{text}}}" if word.status.is_error else text
        colour = {Status.UNSCORED: "tvfaint", Status.UNALIGNED: "tvunaligned"}.get(word.status)
        text = rf"\textcolor{{{colour}}}{{{text}}}" if colour else text
        if word.row == self.view.selected and self.options.highlight:
            text = rf"{{\fboxsep=1.5pt\colorbox{{tvselected}}{{{text}}}}}"
        text = rf"{{\fboxsep=1.5pt\fbox{{{text}}}}}" if word.matched else text
        return rf"\makebox[{(right - left) * _POINTS:.0f}pt]{{\strut {text}}}"

    def _folds(self, tree: Tree, column: dict[int, int]) -> Iterator[str]:
        for index, word in enumerate(tree.words):
            if not word.fold:
                continue
            left, right = self.columns.extent(word.start, word.end)
            look = (
                r"anchor=north, align=center, inner sep=2pt, rounded corners=3pt, fill=tvfold, text=tvsoft, "
                rf"font=\scriptsize, minimum width={(right - left) * _POINTS - 4:.0f}pt"
            )
            text = r"\\".join(f"{{{self._in_line(line)}}}" for line in word.fold.lines)
            top = rf"[yshift=-2pt]\wordref{{1}}{{{column[index]}}}.north"
            yield rf"\node[{look}] (fold) at ({top}) {{{text}}};"
            if word.fold.wrong:
                look = r"rounded corners=3.5pt, inner sep=1.5pt, fill=tvcount, text=tvhead, font=\scriptsize"
                place = "north east" if any(arc.head == index for arc in tree.arcs) else "north"
                yield rf"\node[{look}\bfseries] at ([yshift=3pt]fold.{place}) {{{word.fold.wrong}}};"

    def _cell(self, word: Word, name: str) -> str:
        lines = [self._in_line(line) if name == "lemma" else _text(line) for line in cell_lines(word, name)]
        text = r"\shortstack{" + r"\\".join(lines) + "}" if len(lines) > 1 else "".join(lines)
        if name in word.differs and name in self.view.judged:
            return rf"{{\scriptsize\bfseries\fboxsep=1pt\colorbox{{tvlabel}}{{\color{{tvpaper}}{text}}}}}"
        if name in word.differs:
            return rf"{{\scriptsize\color{{tvlabel}}\bfseries\underline{{{text}}}}}"
        return rf"{{\scriptsize\color{{tvsoft}}{text}}}"

    def _edges(self, tree: int, column: dict[int, int], below: str) -> Iterator[str]:
        heights = level_heights(self.arcs[tree])
        for placed in self.arcs[tree]:
            arc = placed.arc
            height = heights[placed.level] * _LEVEL / LEVEL
            style = f"{_style_name(arc.status, arc.pale)}, edge height={height:.0f}pt{below}"
            if below and arc.head is None:  # There the package ignores the height, and takes four units.
                style += f", edge unit distance={(height + 5) / 4:.1f}pt"
            # The package stores the label of the last arc, but not that of a root.
            label = r"\edef\tvlabelnode{\rootref}" if arc.head is None else r"\storelabelnode\tvlabelnode"
            ends = f"{{{column[arc.dependent]}}}{{{_text(shown(arc.text))}}}"
            yield (
                rf"\deproot[{style}]{ends}"
                if arc.head is None
                else rf"\depedge[{style}]{{{column[arc.head]}}}{ends}"
            )
            if arc.chosen_by:
                names = r"\\".join(_text(shown(name)) for name in arc.chosen_by)
                anchor, side = ("north", "south") if below else ("south", "north")
                look = rf"anchor={anchor}, align=center, inner sep=1pt, text=tvsoft, font=\scriptsize"
                yield label
                yield rf"\node[{look}, fill=white] at (\tvlabelnode.{side}) {{{names}}};"
            row = self.view.trees[tree].words[arc.dependent].row
            for mark in self.view.marks:
                if mark.note.kind == "arc" and mark.row == row and self._tree_of(mark) == tree:
                    self._labels[mark.note.uid] = name = f"label{len(self._labels)}"
                    yield rf"{label}\coordinate ({name}) at (\tvlabelnode);"

    def _under_words(self, tree: Tree, column: dict[int, int], with_brackets: bool) -> Iterator[str]:
        edge = "west" if self.columns.direction > 0 else "east"
        for word in tree.breaks:
            cell = rf"\wordref{{1}}{{{column[word]}}}"
            yield rf"\draw[tvunaligned, double] ({cell}.south {edge}) -- ({cell}.north {edge});"
        placed: list[tuple[int, int, int]] = []
        for bracket in tree.brackets if with_brackets else ():
            first, last = min(column[m] for m in bracket.members), max(column[m] for m in bracket.members)
            level = 1 + max(
                (lower for start, end, lower in placed if start <= last and first <= end), default=0
            )
            placed.append((first, last, level))
            left, right = (
                (
                    rf"([xshift={shift}pt, yshift=-{level * 11 - 6}pt]\wordref{{1}}{{{at}}}.{side} |- "
                    r"\matrixref.south)"
                )
                for at, side, shift in ((first, "west", 3), (last, "east", -3))
            )
            label = f"node[{_style_name(bracket.status)} box] {{{_text(shown(bracket.label))}}}"
            yield rf"\draw[tvsoft] {left} ++(0,3pt) -- {left} -- {label} {right} -- ++(0,3pt);"

    def _notes(self, words: list[Word], index: int, below: int | None) -> Iterator[str]:
        for number, mark in enumerate(self.view.marks):
            under = [
                at for at, word in enumerate(words, 1) if word.start < mark.end and mark.start < word.end
            ]
            if mark.note.kind == "span" and under:
                ends = (
                    rf"(\wordref{{1}}{{{under[0]}}}.south west) rectangle "
                    rf"(\wordref{{1}}{{{under[-1]}}}.north east)"
                )
                yield rf"\draw[tvsoft, fill=tvhighlight, fill opacity=0.4, rounded corners=2pt] {ends};"
            if mark.text and self._tree_of(mark) in (index, below):
                at = rf"\wordref{{1}}{{{under[len(under) // 2]}}}.center" if under else None
                if at and below is not None:  # The lower tree's arrowheads stand at the words' centres.
                    yield rf"\coordinate (beside{number}) at ([xshift=7pt]{at});"
                    at = f"beside{number}"
                yield from self._callout(f"note{number}", mark, at, self._tree_of(mark) == below)

    def _callout(self, name: str, mark: Mark, word: str | None, lower_tree: bool) -> Iterator[str]:
        """A note's node, on the outer side of its arc's tree, or else under everything."""
        label = self._labels.get(mark.note.uid)
        side, facing, shift = ("north", "south", 5) if label and not lower_tree else ("south", "north", -5)
        width = ", text width=5cm" if estimated_width(mark.text, Font(7)) > 140 else ""
        style = rf"anchor={facing}, draw=tvsoft, fill=tvnote, rounded corners=2pt, font=\scriptsize{width}"
        x = label or word or r"\matrixref.center"
        place = f"[yshift={shift}pt]{x} |- current bounding box.{side}"
        yield rf"\node[{style}] ({name}) at ({place}) {{{_text(mark.text)}}};"
        if word:
            target = label or rf"{word} |- \matrixref.south"
            line = rf"\draw[tvsoft, thin] ({name}.{facing}) -- ({target});"
            yield rf"\begin{{pgfonlayer}}{{depgroups}}{line}\end{{pgfonlayer}}"

    def _tree_of(self, mark: Mark) -> int:
        noted = min(1, len(self.view.trees) - 1)
        on_gold = mark.note.kind == "arc" and mark.note.side == "gold"
        return 0 if on_gold or not self.view.trees[noted].words else noted


def as_tikz(view: SentenceView, options: FigureOptions, *, document: bool = False) -> str:
    view = options.cropped(view)
    plan = layout_named(options.style.layout).tikz(view)
    writer = _Writer(plan.view, options)
    rows = ["\n\\qquad\n".join("\n".join(writer.picture(*trees)) for trees in row) for row in plan.rows]
    width = max(writer.columns.width * _POINTS, 200)
    if options.legend and (looks := list(entries(view))):
        samples = (
            (
                rf"\tikz[baseline=-2pt]{{\draw[{_style_name(s, pale)} line] (0,0) -- "
                rf"node[{_style_name(s, pale)} box] {{{_text(name)}}} ({len(name) * 4 + 28}pt,0);}}"
            )
            for name, s, pale in looks
        )
        rows.append(rf"\parbox{{{width:.0f}pt}}{{\raggedright " + "\n\\hskip 4pt\n".join(samples) + "}")
    caption = view.caption if options.caption is None else options.caption
    for text, size in ((caption, r"\small"), (options.footer(view), r"\scriptsize")):
        if text:
            rows.append(rf"\parbox{{{width:.0f}pt}}{{\raggedright{size} {_text(text)}}}")
    body = (
        "\\begin{tabular}{@{}l@{}}\n" + " \\\\[2pt]\n".join(f"{{{row}}}" for row in rows) + "\n\\end{tabular}"
    )
    if options.width:
        room = f"{CENTIMETRES[options.width]}cm"
        body = f"\\resizebox{{\\ifdim\\width>{room} {room}\\else\\width\\fi}}{{!}}{{%\n{body}}}"
    needs = Typesetting(body, view.cjk_language)
    hidden = [f"% {visible(view.signature)}"] if view.signature and not options.shows_signature else []
    snippet = [*hidden, *_definitions(options, view), body]
    if not document:
        return "\n".join(
            [rf"% Needs \usepackage{{tikz-dependency}}. {needs.advice()}", *needs.macros(), *snippet, ""]
        )
    opening = [
        f"% !TEX program = {'xelatex' if needs.needs_unicode else 'pdflatex'}",
        r"\documentclass[border=4pt]{standalone}",
        *needs.preamble(),
        r"\usepackage{tikz-dependency}",
        r"\begin{document}%",
    ]
    return "\n".join([*opening, *snippet, r"\end{document}", ""])
