"""Fields that are true or false come as Booleans, so that `if row["knockon"]` means what it says."""

import polars as pl

import treeviewer
from tests.support import sample


def test_flags_are_booleans():
    result = treeviewer.compare(sample("english.gold"), sample("english.udpipe"))
    for name in ("knockon", "sentence.parsed", "lost.MLAS", "differs.upos", "systems.agree"):
        column = result.table(name)[name]
        assert (column.dtype, column.sum()) == (pl.Boolean, result.where(f"{name}=true").table().height)
    assert result.table()["knockon"].equals(result.table("knockon")["knockon"])
