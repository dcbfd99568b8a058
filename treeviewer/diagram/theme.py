"""The look of each kind of arc. Every kind differs in shape too, so greyscale loses nothing."""

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import Status


class Look(Struct, frozen=True):
    colour: str
    width: float
    dash: tuple[float, ...] = ()
    """In pixels."""
    box: str = "none"
    """Around the label: none, pill, square, filled or dotted."""
    text: str = "soft"


LOOKS = {
    Status.CORRECT: Look("arc", 1.2),
    Status.UNSCORED: Look("faint", 0.8, (2, 3), text="faint"),
    Status.MISSED: Look("missed", 2.0, box="pill", text="missed"),
    Status.HEAD: Look("head", 2.0, (6, 3), "square", "head"),
    Status.LABEL: Look("label", 1.8, box="filled", text="paper"),
    Status.UNALIGNED: Look("unaligned", 2.0, (2, 3), "dotted", "unaligned"),
}
_PALE_LOOKS = {
    status: replace(
        look,
        colour=f"pale {look.colour}",
        width=1.4,
        text=look.text if look.box == "filled" else f"pale {look.text}",
    )
    for status, look in LOOKS.items()
    if status.is_error
}


def look_of(status: Status, pale: bool = False) -> Look:
    """An error is pale where another mistake is in focus."""
    return _PALE_LOOKS[status] if pale and status.is_error else LOOKS[status]
