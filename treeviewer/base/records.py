"""Copying a record, which is a `msgspec.Struct`, with some fields changed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # They do the same, but mypy checks the names and types of the fields only for this one.
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["replace"]
