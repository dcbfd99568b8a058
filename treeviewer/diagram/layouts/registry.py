"""The layouts of a diagram, apart from their geometry, which the command line need not wait for."""

LAYOUTS = {
    "side-by-side": "Side by side",
    "stacked": "Stacked",
    "mirrored": "Mirrored",
    "vertical": "Vertical",
    "difference": "Difference",
}
