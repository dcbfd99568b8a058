"""Each kind of mistake in plain words."""

from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.kinds import TOP, Kind
from treeviewer.analysis.terms import RELATIONS, TAGS, relation_name, tag_name, with_article

_PLAIN = {
    (Type.PUNCTUATION, None): "Punctuation alone is attached or labelled wrongly",
    (Type.TOKENISATION, "more"): "Text is split into too many words",
    (Type.TOKENISATION, "fewer"): "Text is split into too few words",
    (Type.TOKENISATION, "other"): "Words are tokenised or spelled differently",
    (Type.SPLIT, "cut"): "A false break cuts a sentence",
    (Type.SPLIT, "joined"): "A sentence is joined to its neighbour",
    (Type.UNPARSED, "missing"): "The text is missing from the system's file",
    (Type.UNPARSED, "headless"): "Words are given no usable head",
}
# Swaps that have a name in the field, by the promoted word's gold relation and the deposed head's new one.
_NAMED_SWAPS = {
    ("parataxis", "ccomp"): "The verb that reports a quotation or clause is made its head",
    ("ccomp", "parataxis"): "A quotation or clause is made the head of the verb that reports it",
    ("flat", "compound"): "A name or title is read as a compound, headed by a later word",
    ("compound", "flat"): "A compound is read as a flat name, headed by an earlier word",
    ("compound", "compound"): "Head and modifier of a compound change places",
    ("conj", "conj"): "The conjuncts of a coordination change places",
}


def kind_title(kind: Kind, *, beside_labels: bool = False) -> str:
    if plain := _PLAIN.get((kind.type, kind.detail)):
        return plain
    gold, system = _relation(kind.gold_label), _relation(kind.system_label)
    if kind.type == Type.SWAP:
        # The labels tell such kinds apart where the title stands alone.
        labels = "" if beside_labels else kind_labels(kind)
        swapped = "Head and dependent swapped" + (f" ({labels})" if labels else "")
        text = _NAMED_SWAPS.get((kind.gold_label or "", kind.system_label or ""), swapped)
    elif kind.type == Type.LABEL:
        text = f"{gold} is labelled " + (
            f"as {system}" if kind.system_label in RELATIONS else f"{kind.system_label}"
        )
    elif kind.type == Type.ATTACHMENT:
        text = _attachment(kind, gold, system)
    elif kind.detail == "missed":
        text = f"an expression joined by {kind.gold_label} is taken apart"
        text += "" if kind.system_label == "_" else f", with a member as {system}"
    else:
        text = f"{gold} is drawn into a false expression, as {kind.system_label}"
    return text[0].upper() + text[1:]


def kind_labels(kind: Kind) -> str:
    """The labels behind the plain words."""
    if kind.gold_label in (None, "_") or kind.system_label is None:
        return ""
    if kind.system_label == "_":
        return str(kind.gold_label)
    if kind.type == Type.SWAP:
        return f"{kind.gold_label} ↔ {kind.system_label}"
    return (
        kind.gold_label
        if kind.gold_label == kind.system_label
        else f"{kind.gold_label} → {kind.system_label}"
    )


def _relation(label: str | None) -> str:
    if label in ("root", "_"):
        return "the root" if label == "root" else "a word"
    return with_article(relation_name(label)) if label in RELATIONS and label else f"a word labelled {label}"


def _word(tag: str | None, *, another: bool = False) -> str:
    name = "word" if tag in (None, "_") else tag_name(tag) if tag in TAGS and tag else f"word tagged {tag}"
    return f"another {name}" if another else with_article(name)


def _attachment(kind: Kind, gold: str, system: str) -> str:
    known = kind.gold_head not in (TOP, None, "_")
    subject = f"{gold} of {_word(kind.gold_head)}" if known else gold
    if kind.system_head == TOP:
        return f"{subject} is made a root" + ("" if kind.system_label in ("root", "_") else f", as {system}")
    text = f"{subject} is attached to {_word(kind.system_head, another=kind.gold_head == kind.system_head)}"
    return text if kind.system_label in (kind.gold_label, "_") else f"{text}, as {system}"
