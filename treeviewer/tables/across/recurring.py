"""The kinds of mistake that recur in many treebanks, and those that are peculiar to one."""

from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Floats, Ints
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, conjoin
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.syntax import unparse
from treeviewer.scoring.counts import percent
from treeviewer.tables.across.grid import by_treebank
from treeviewer.tables.across.kinds import FIRST, KindsAcross
from treeviewer.tables.sheets.chart import DOTS_NOTE, Chart
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.systems.common import numbers
from treeviewer.workspace.sides import Sides

_CHARTED = 12
_TIMES = 3
_FEWEST_MISTAKES = 5
_EXAMPLES = 3
_SUBJECTS = {"kind": "Mistakes", "tag": "Mistakes by wrong tag", "word": "Mistakes by word"}


def _sheet(
    found: KindsAcross, kinds: Ints, which: str, figures: list[tuple[Column, pl.Series]], note: str
) -> Sheet:
    """A row for each of these kinds, which opens it where it is worst."""
    headings, worst = [found.headings[kind] for kind in kinds], found.worst[kinds].tolist()
    examples = [found.example(kind, at) for kind, at in zip(kinds, worst, strict=True)]
    say = Sides(found.study.inputs.gold_name, found.run).say
    spans = [one.span if one else None for one in examples]
    texts = {
        "title": [say(one.brief_title or one.title) for one in headings],
        "labels": [one.labels for one in headings],
        "example": [one.text if one else None for one in examples],
    }
    columns = [
        Column("title", found.listing.sorting.noun),
        *(
            [Column("labels", "Labels", help="The gold's label or tag, and the system's")]
            if any(texts["labels"])
            else []
        ),
        *(column for column, _ in figures),
        Column("example", "Example", help="The leading word is marked", spans=spans.__getitem__, detail=True),
    ]
    values = [pl.Series(key, cells, pl.String) for key, cells in texts.items()]
    values += [series.alias(column.key) for column, series in figures]
    top = kinds[:_CHARTED].tolist()
    series = found.grid.series(found.measure, top, found.grid.mean())
    titles = [say(found.headings[kind].title) for kind in top]
    return Sheet(
        f"{say(_SUBJECTS[found.listing.by])} {which}",
        columns,
        pl.DataFrame(values),
        f"{note} {found.remarks}".strip(),
        found.signature,
        Chart("spread", titles, [series], found.listing.sorting.title, found.measure) if top else None,
        system=found.run,
        own_chart_note=f"{DOTS_NOTE} {found.remarks}".strip(),
        row_links=lambda row: found.link(kinds[row], worst[row]),
        row_ids=lambda row: headings[row].name,
    ).worded(say)


def _score(key: str, title: str, help: str, values: Floats) -> tuple[Column, pl.Series]:
    return Column(key, title, "score", help), numbers(key, values)


def _names(found: KindsAcross, treebanks: Ints) -> pl.Series:
    return pl.Series(found.grid.treebanks, dtype=pl.String).gather(treebanks)


def recurring_sheet(found: KindsAcross) -> Sheet:
    grid, kinds = found.grid, np.arange(len(found.headings))
    first = f"The treebanks in which it is among the {FIRST} costliest kinds"
    figures = [
        _score("points", "Mean cost", f"{found.measure}, as the mean over the treebanks", grid.mean()),
        *(
            _score(f"group:{name}", name, f"The mean over {', '.join(members)}", grid.mean(members))
            for name, members in found.study.inputs.studied_groups.items()
        ),
        (
            Column("among_first", f"Top-{FIRST} count", "count", first, links=lambda _: NO_LINK),
            pl.Series(found.among_first),
        ),
        (Column("worst", "Worst in", help="The treebank where it costs most"), _names(found, found.worst)),
        _score(
            "worst_points", "Cost there", f"{found.measure} in that treebank", grid.values[kinds, found.worst]
        ),
    ]
    note = (
        f"{found.measure}: the mean over {counted(len(grid.treebanks), 'treebank')}, in how many of them "
        f"the kind is among the {FIRST} costliest, and where it costs most."
    )
    if np.isnan(grid.values).any():
        note += " A mean leaves out the treebanks whose gold does not have the kind's labels or tags."
    return _sheet(found, kinds, "that recur", figures, note)


def _peculiar(found: KindsAcross) -> tuple[Ints, Floats]:
    """Such kinds, the most marked first; and the costs of all kinds without those where they are worst."""
    kinds, elsewhere = np.arange(len(found.headings)), found.grid.values.copy()
    elsewhere[kinds, found.worst] = np.nan
    there, second = found.grid.values[kinds, found.worst], np.fmax.reduce(elsewhere, axis=1)
    is_frequent = found.amounts("mistakes")[kinds, found.worst] >= _FEWEST_MISTAKES
    chosen = np.flatnonzero(is_frequent & (there >= _TIMES * second - 1e-9))
    return chosen[np.argsort((second - there)[chosen], kind="stable")], elsewhere


def peculiar_sheet(found: KindsAcross) -> Sheet:
    kinds, elsewhere = _peculiar(found)
    worst, second = found.worst[kinds], np.nan_to_num(elsewhere[kinds], nan=-1).argmax(axis=1)
    mistakes = found.amounts("mistakes")[kinds, worst].astype(np.int64)

    def second_link(row: int) -> Link:
        return found.link(kinds[row], second[row]) or NO_LINK

    def leading_link(row: int) -> Link | None:
        return found.link(kinds[row], worst[row], *found.leading(kinds[row], worst[row]))

    times = Column(
        "mistakes", "Times", "count", "Mistakes of this kind there", links=leading_link, detail=True
    )
    most = Column("elsewhere", "Elsewhere, at most", "score", "In the second worst treebank")
    figures = [
        (Column("treebank", "Treebank"), _names(found, worst)),
        (
            times,
            pl.Series(mistakes),
        ),
        _score("points", "Cost there", f"{found.measure} in that treebank", found.grid.values[kinds, worst]),
        (replace(most, links=second_link), numbers("", elsewhere[kinds, second])),
    ]
    note = (
        f"{found.measure}. Each kind occurs at least {_FEWEST_MISTAKES} times in its treebank, and costs at "
        f"least {_TIMES} times as much there as in any other. That can point at the treebank's annotation."
    )
    return _sheet(found, kinds, "peculiar to one treebank", figures, note)


def kinds_json(found: KindsAcross, where: str, top: int | None) -> dict[str, Any]:
    """The counts are sums over the treebanks. `treebanks` lacks those where a kind is n/a."""
    grid, means, among_first = found.grid, found.grid.mean().tolist(), found.among_first.tolist()
    groups = {
        name: numbers("", grid.mean(members)).to_list()
        for name, members in found.study.inputs.studied_groups.items()
    }
    mistakes, words, shared, wrong_tags = map(found.amounts, ("mistakes", "words", "shared", "wrong_tags"))
    totals = zip(*(one.sum(axis=1).tolist() for one in (mistakes, words, shared, wrong_tags)), strict=True)
    sums = [[None if np.isnan(total) else total for total in row] for row in totals]

    def entry(kind: int) -> dict[str, Any]:
        heading, points = found.headings[kind], grid.values[kind]
        times, wrong, by_others, mistagged = sums[kind]
        worst_first = np.argsort(-points, kind="stable").tolist() if among_first[kind] else []
        examples = [(at, one) for at in worst_first if (one := found.example(kind, at))][:_EXAMPLES]
        return {
            "title": heading.title,
            "kind": heading.name,
            "query": conjoin(where, unparse(all_of(found.of_kind(kind), *found.leading(kind)))),
            "mistakes": int(times or 0),
            "words": int(wrong or 0),
            "points": means[kind],
            "treebanks": by_treebank(found.grid.treebanks, points),
            "groups": {name: of_group[kind] for name, of_group in groups.items()},
            "among_first_ten": among_first[kind],
            "worst": grid.treebanks[found.worst[kind]],
            "shared": None if by_others is None else percent(by_others, int(times or 0)),
            "wrong_tag": None if mistagged is None else int(mistagged),
            "examples": [
                {"treebank": grid.treebanks[at]}
                | {"sentence": one.sentence, "sent_id": one.sent_id, "id": one.id, "text": one.text}
                for at, one in examples
            ],
        }

    return {
        "kinds": list(map(entry, range(len(found.headings))[:top])),
        "peculiar": list(map(entry, _peculiar(found)[0].tolist()[:top])),
    }
