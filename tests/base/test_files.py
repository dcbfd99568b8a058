import os
import threading
from pathlib import Path

import pytest

from treeviewer.base import files
from treeviewer.base.files import WriteError, write_file


@pytest.fixture
def in_use(tmp_path, monkeypatch):
    """A file and a stream that holds it open. Other systems are made to refuse as Windows does."""
    (path := tmp_path / "table.csv").write_bytes(b"old")
    with path.open("rb") as stream:
        if os.name != "nt":

            def replace(source, target):
                if not stream.closed:
                    raise PermissionError
                os.replace(source, target)

            monkeypatch.setattr(Path, "replace", replace)
        yield path, stream


def test_a_file_in_use_is_written_once_it_is_free(in_use, monkeypatch):
    path, stream = in_use
    monkeypatch.setattr(files, "_PAUSES", (0.02,) * 500)
    threading.Timer(0.1, stream.close).start()
    write_file(path, "new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_in_use_is_named_and_kept(in_use, monkeypatch):
    path, _ = in_use
    monkeypatch.setattr(files, "_PAUSES", (0.01,))
    with pytest.raises(WriteError, match=r"table\.csv: .*another program"):
        write_file(path, "new")
    assert [one.read_bytes() for one in path.parent.iterdir()] == [b"old"]
