"""The errors that users see as a message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class TreeviewerError(Exception):
    """Bad input or usage. The text is complete and fit to show."""


class InputError(TreeviewerError):
    """A file that cannot be used: where, why, and what to do about it."""

    def __init__(self, file: str, line: int | None, cause: str, remedy: str) -> None:
        super().__init__(file, line, cause, remedy)
        self.file = file
        self.line = line
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.cause} {self.remedy}"


class NotInstalledError(TreeviewerError):
    """A system library or a font is missing. The text says what to install."""


def how_to_install(packages: str, *, also_colab: bool = True) -> str:
    text = f"On Debian or Ubuntu, run `sudo apt-get install {packages}`."
    if not also_colab:
        return text
    return f"{text} In Colab, run `!apt-get update && apt-get install -y {packages}` and restart the session."


def check_word_id(word: int, length: int) -> None:
    if not 1 <= word <= length:
        raise TreeviewerError(f"There is no word {word}: the sentence's IDs are 1 to {length}.")


def place(file: str, line: int | None) -> str:
    return file if line is None else f"{file}, line {line}"


def quoted(text: str, limit: int = 60) -> str:
    """A user's text for a message: short, and with no character that a terminal would act on."""
    short = text if len(text) <= limit else text[:limit] + "…"
    return "'" + "".join(c if c.isprintable() else " " if c.isspace() else "�" for c in short) + "'"


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """A sentence that names the nearest of the names, or nothing where none is near."""
    nearest = get_close_matches(wrong, list(names), n=1, cutoff=0.6)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
