"""Joining the treebanks of several files into one corpus."""

from collections.abc import Mapping
from itertools import accumulate

import numpy as np
import polars as pl

from treeviewer.treebank.problems import merged_by_folder
from treeviewer.treebank.treebank import Part, Treebank

_BLANKS = {"mwe": "*", "predicate": "_", "arguments": ""}
"""What a word has in a column that only other files have."""


def joined(folder: str, files: Mapping[str, Treebank]) -> Treebank:
    """The files in this order, by the names that `sentence.file` gives them. Each word keeps its own line."""
    parts = list(files.values())
    first_words = list(accumulate(map(len, parts), initial=0))
    first_sentences = list(accumulate((part.sentence_count for part in parts), initial=0))
    has_prediction = all(part.has_prediction for part in parts)
    words = pl.concat([part.words for part in parts], how="diagonal", rechunk=True)
    words = words.drop(() if has_prediction else ("phead", "pdeprel"), strict=False).with_columns(
        pl.col(name).fill_null(blank) for name, blank in _BLANKS.items() if name in words.columns
    )

    def stacked(frames: list[pl.DataFrame], column: str, offsets: list[int]) -> pl.DataFrame:
        shifted = (
            frame.with_columns((pl.col(column) + offset).cast(frames[0].schema[column]))
            for frame, offset in zip(frames, offsets, strict=False)
        )
        return pl.concat(shifted, how="diagonal_relaxed", rechunk=True)

    def as_written(part: Treebank, name: str) -> pl.Series:
        if name in part.as_written:
            return part.as_written[name]
        if name == "token":
            return part.multiword_tokens["form"]
        return part.words[name] if name in part.words.columns else words[name].clear(len(part)).fill_null("*")

    starts = [part.starts[:-1] + offset for part, offset in zip(parts, first_words, strict=False)]
    layouts = {part.file_columns for part in parts}
    return Treebank(
        folder,
        max(parts, key=lambda part: part.words.width).format,
        words,
        np.concatenate([*starts, first_words[-1:]]).astype(np.int32),
        stacked([part.multiword_tokens for part in parts], "first", first_words),
        stacked([part.empty_nodes for part in parts], "sentence", first_sentences),
        stacked([part.comments for part in parts], "sentence", first_sentences),
        merged_by_folder(group for part in parts for group in part.problems),
        next((part.irregularity for part in parts if part.irregularity), None),
        {
            name: pl.concat([as_written(part, name) for part in parts], rechunk=True)
            for name in sorted({name for part in parts for name in part.as_written})
        },
        has_prediction,
        layouts.pop() if len(layouts) == 1 else (),
        pl.Series(list(files)).gather(np.repeat(np.arange(len(parts)), np.diff(first_sentences))),
        {
            name: Part(part.file, part.format, part.file_columns, part.irregularity)
            for name, part in files.items()
        },
    )
