"""Situations, answers and constructions in plain words."""

from collections.abc import Mapping

from treeviewer.analysis.terms import TAGS, tag_name, with_article
from treeviewer.analysis.training.conventions import Convention

_PLACES = {"left": "after its head", "right": "before its head", "root": "as the root"}


def situation_text(values: Mapping[str, str | None]) -> str:
    """For columns of `keys_of` with their values, as in "a numeral after its head, a noun"."""
    text = f"“{values['word']}”" if "word" in values else _tagged(values["tag"])
    if marker := values.get("marker"):
        text += f" with “{marker}”"
    if "before" in values:
        return f"{text} right after “{values['before']}”"
    if "after" in values:
        return f"{text} right before “{values['after']}”"
    if "head_word" in values:
        return f"{text} {_PLACES[str(values['side'])]} “{values['head_word']}”"
    if "head_tag" in values:
        return f"{text} {_PLACES[str(values['side'])]}, {_tagged(values['head_tag'])}"
    return text


def answer_texts(convention: Convention) -> tuple[str, str]:
    """The gold's answer and the training file's. Their sides are named only where they differ."""
    answers = convention.gold, convention.train
    is_same_side = convention.gold.side == convention.train.side
    gold, train = (
        one.label if is_same_side or one.side == "root" else f"{one.label} {_PLACES[one.side]}"
        for one in answers
    )
    return gold, train


def construction_text(tag: str, label: str, head_tag: str | None) -> str:
    return f"{_tagged(tag)} as {label}" + (f" of {_tagged(head_tag)}" if head_tag else "")


def _tagged(tag: str | None) -> str:
    return with_article(tag_name(tag)) if tag in TAGS else f"a word tagged {tag}"
