"""Which encoding a file is in. That is chardet's to say."""

import threading

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.progress import READER_THREAD

# One bad byte in the sample rules UTF-8 out, so a larger one would misread more than it saves.
_SAMPLE = 256 << 10
# Plain ASCII can pass for the first two. The others are rare, or a code page of Windows extends them.
_NEVER_GUESSED = ("utf-7", "hz", *(f"iso8859-{part}" for part in (1, 3, 4, 9, 10, 14, 15, 16)))
_models_lock = threading.Lock()  # Two threads would each unpack chardet's models.


def choose_encoding(start: bytes, given: str | None) -> str:
    """`given` is for files that are not Unicode, so that it can be meant for one file of a pair."""
    import chardet

    with _models_lock:
        found = chardet.detect(
            start,
            max_bytes=len(start) + 1 if given else _SAMPLE,
            encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
            exclude_encodings=_NEVER_GUESSED,
            compat_names=False,
        )["encoding"]
    if given and not (found and found.startswith("utf")):
        return given
    return "utf-8" if found in (None, "ascii", "utf-8-sig") else str(found)


def check_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise TreeviewerError(f"Unknown encoding {quoted(name)}. Use a name such as cp1252.") from None
    return name


def preload_detector() -> None:
    """Unpack chardet's models on another core while the program is being imported."""
    import chardet  # noqa: F401  Two threads that both import keep handing each other the GIL.

    arguments = ("é".encode(), None)
    threading.Thread(target=choose_encoding, args=arguments, name=READER_THREAD, daemon=True).start()
