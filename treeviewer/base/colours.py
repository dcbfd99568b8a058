"""The colours of diagrams and charts. The hues follow Okabe and Ito's palette for colour-blind readers."""

Theme = dict[str, str]

LIGHT: Theme = {
    "paper": "#ffffff",
    "ink": "#1c2230",
    "soft": "#5c6575",
    "arc": "#98a0ad",
    "faint": "#8b93a1",
    "rule": "#e2e5ea",
    "missed": "#00795a",
    "head": "#c8410b",
    "label": "#0a67b2",
    "unaligned": "#a23c8c",
    "match": "#e3edfb",
    "selected": "#ffeeb2",
    "hover": "#eceef2",
    "highlight": "#fff4c9",
    "note": "#fff9e0",
    "note edge": "#c9a227",
    "path": "#e6dcfa",
    "pale missed": "#7fbcac",
    "pale head": "#e5a488",
    "pale label": "#88b4d9",
    "pale unaligned": "#d19ec6",
    "fold": "#f0f2f6",
    "count": "#fde9e0",
}
DARK: Theme = {
    "paper": "#1b1e24",
    "ink": "#e9ecf1",
    "soft": "#aab2c0",
    "arc": "#7a8494",
    "faint": "#7d8696",
    "rule": "#343a45",
    "missed": "#3ccfa1",
    "head": "#ff8f5a",
    "label": "#62b5f5",
    "unaligned": "#e591d3",
    "match": "#253a57",
    "selected": "#594a14",
    "hover": "#30353f",
    "highlight": "#453c1a",
    "note": "#35301c",
    "note edge": "#c9a227",
    "path": "#41355f",
    "pale missed": "#359176",
    "pale head": "#ad6948",
    "pale label": "#4a80ad",
    "pale unaligned": "#9c6a94",
    "fold": "#282c35",
    "count": "#46291d",
}
GREY: Theme = (
    dict.fromkeys(["ink", "missed", "head", "label", "unaligned"], "#000000")
    | dict.fromkeys(["match", "selected", "hover", "highlight", "path", "rule"], "#e4e4e4")
    | {"paper": "#ffffff", "note": "#f6f6f6", "soft": "#555555", "note edge": "#555555"}
    | {"arc": "#909090", "faint": "#8a8a8a", "fold": "#f0f0f0", "count": "#e4e4e4"}
    | dict.fromkeys(["pale missed", "pale head", "pale label", "pale unaligned"], "#8a8a8a")
)
SERIES = ("label", "head", "missed", "unaligned", "note edge", "soft")
