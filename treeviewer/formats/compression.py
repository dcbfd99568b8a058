"""Compressed files, by their names. When a file is read, only its content says whether it is compressed."""

import io
import os

from xopen import xopen

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def uncompressed_name(name: str) -> str:
    root, suffix = os.path.splitext(name)
    return root if suffix.lower() in COMPRESSED_SUFFIXES else name


def compressed_as(suffix: str, data: bytes) -> bytes:
    """The content of a file with this suffix."""
    if suffix.lower() not in COMPRESSED_SUFFIXES:
        return data
    buffer = io.BytesIO()
    with xopen(buffer, "wb", compresslevel=6, threads=0, format=suffix[1:].lower()) as stream:
        stream.write(data)
    return buffer.getvalue()
