"""The readers. Dialogs, folders and options ask here, each time, which formats and suffixes there are."""

from fnmatch import fnmatchcase

from treeviewer.formats.conll.column_reader import COLUMN_READER
from treeviewer.formats.content import Content
from treeviewer.formats.interface import Reader
from treeviewer.formats.shapes.sniffers import SHAPE_READERS

_readers: dict[str, Reader] = {}


def register_reader(reader: Reader) -> None:
    if taken := {reader.name, *reader.formats} & {"auto", *_readers, *input_formats()}:
        raise ValueError(f"The name {min(taken)!r} is taken.")
    _readers[reader.name] = reader


def input_formats() -> dict[str, str]:
    """The names that --input-format takes, with their titles."""
    return {name: title for reader in _readers.values() for name, title in reader.formats.items()}


def suffixes() -> list[str]:
    return list(dict.fromkeys(suffix for reader in _readers.values() for suffix in reader.suffixes))


def has_reader_suffix(file_name: str) -> bool:
    return any(fnmatchcase(file_name.lower(), f"*{suffix}") for suffix in suffixes())


def reader_for(content: Content, input_format: str | None) -> Reader:
    """The reader of the named format, or else the last registered that knows the content."""
    return next(
        reader
        for reader in reversed(_readers.values())
        if (input_format in reader.formats if input_format else reader.sniff(content))
    )


register_reader(COLUMN_READER)  # First, and so asked last: it takes any file, and says why one is refused.
for _reader in SHAPE_READERS:
    register_reader(_reader)
