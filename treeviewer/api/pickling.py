"""A workspace as bytes, without what holds only in this process: revisions, and caches of codes."""

import io
import pickle
from typing import Any

from msgspec import Struct

from treeviewer.base.forks import require_threads
from treeviewer.project.notes import Anchors
from treeviewer.workspace.snapshot import Revisions
from treeviewer.workspace.workspace import Workspace


def _built(kind: type, values: dict[str, object]) -> object:
    return kind(**values)


class _Pickler(pickle.Pickler):
    def reducer_override(self, one: object) -> Any:
        if isinstance(one, Revisions):
            return Revisions, ()
        if isinstance(one, Anchors):
            return Anchors, (one.gold,)
        if isinstance(one, Struct):
            names = (name for name in one.__struct_fields__ if not name.startswith("_"))
            return _built, (type(one), {name: getattr(one, name) for name in names})
        return NotImplemented


def packed(workspace: Workspace) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(workspace)
    return buffer.getvalue()


def unpacked(content: bytes) -> Workspace:
    require_threads()
    workspace: Workspace = pickle.loads(content)
    return workspace
