"""Differences in lemmas, tags and features, as a list."""

from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints
from treeviewer.scoring.tag_differences import CELLS, wrong_cells
from treeviewer.tables.listings import errors_json
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.word_lists import PLACE, WORD, word_list
from treeviewer.workspace.evaluation import Evaluation


def cell_sheet(evaluation: Evaluation, rows: Ints, cells: tuple[str, ...], title: str) -> Sheet:
    """A row for each of these words' cells that differs."""

    def part(cell: str) -> pl.DataFrame:
        chosen = rows[wrong_cells(evaluation.comparison, cell)[rows]]
        values = {
            name: evaluation.column(f"{name}.{cell}").gather(chosen).cast(pl.String)
            for name in ("gold", "system", "verdict")
        }
        return pl.DataFrame(values | {"row": pl.Series(chosen)}).with_columns(field=pl.lit(CELLS[cell]))

    frame = pl.concat(map(part, cells)).sort("row", maintain_order=True)
    verdicts = {tag: evaluation.sides.verdict(tag) for tag in frame["verdict"].drop_nulls()}
    columns = [*PLACE, WORD, Column("field", "Field"), Column("gold", "Gold"), Column("system", "Predicted")]
    if verdicts:
        columns.append(Column("verdict", "Verdict"))
        frame = frame.with_columns(pl.col("verdict").replace(verdicts))
    return word_list(evaluation, frame["row"].to_numpy(), title, columns, **frame.to_dict())


def cells_json(evaluation: Evaluation, rows: Ints, cells: tuple[str, ...]) -> list[dict[str, Any]]:
    wrong = np.column_stack([wrong_cells(evaluation.comparison, cell)[rows] for cell in cells])
    return [
        word | {"differs": [cell for cell, is_wrong in zip(cells, flags, strict=True) if is_wrong]}
        for word, flags in zip(errors_json(evaluation, rows), wrong, strict=True)
    ]
