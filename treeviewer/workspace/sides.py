"""What the two sides are called: gold and system, or by names that take neither for right."""

from msgspec import Struct

from treeviewer.project.notes import VERDICTS, Note
from treeviewer.scoring.tag_differences import CELLS

GOLD_IS_CORRECT = "Gold is right"
"""The stored verdict in place of "parser" on a word that no parser has wrong."""
_VERDICT_TITLES = VERDICTS | {GOLD_IS_CORRECT: "Gold is correct"}
# The usual wording, and the neutral one. In that, {0} is the gold's name and {1} the system's.
_NEUTRAL = {
    "Gold": "{0}",
    "Predicted": "{1}",
    "System": "{1}",
    "In the gold": "In {0}",
    "Not in the gold": "Not in {0}",
    "Gold words": "Words of {0}",
    "All agree, against the gold": "All agree, against {0}",
    "Not in the system": "Not in {1}",
    **{f"Gold {noun}": f"{{0}}: {noun}" for noun in ("head", "relation", "arc")},
    **{f"Predicted {noun}": f"{{1}}: {noun}" for noun in ("head", "relation", "arc")},
    "Its gold arc": "Its arc in {0}",
    "Its predicted arc": "Its arc in {1}",
    "Parser error": "Prefer {0}",
    "Gold is wrong": "Prefer {1}",
    "Correct": "Same",
    "Error": "Difference",
    "Errors": "Differences",
    "Errors only": "Differences only",
    "Mistake": "Difference",
    "Mistakes": "Differences",
    "Wrong": "Different",
    "Wrong head": "Other head",
    "Wrong label": "Other label",
    "Wrong heads": "Different heads",
    "Wrong labels only": "Different labels only",
    "Most mistakes": "Most differences",
    "Most wrong heads": "Most different heads",
    "Most wrong labels": "Most different labels",
    "Kind of mistake": "Kind of difference",
    "Mistakes by wrong tag": "Differences by tag",
    "Mistakes by word": "Differences by word",
    "Kinds of mistake": "Kinds of difference",
    "Punctuation alone is attached or labelled wrongly": "Punctuation is attached or labelled differently",
    "Text is split into too many words": "Text is split into more words",
    "Text is split into too few words": "Text is split into fewer words",
    "What the parser does again and again": "What {1} does differently from {0}",
    "Causes of errors": "Causes of differences",
    **{
        f"Confusions of {noun}, gold to predicted": f"Confusions of {noun}, {{0}} to {{1}}"
        for noun in ("relation", "UPOS", "XPOS", "role")
    },
    "the gold": "{0}",
    "With a wrong head": "With another head",
    "Wrong value": "Other value",
    "LAS lost": "LAS points",
    "UAS lost": "UAS points",
    "Wrong tag": "Other tag",
    **{f"Gold {noun}": f"{{0}}: {noun}" for noun in ("UPOS", "XPOS")},
    **{f"Predicted {noun}": f"{{1}}: {noun}" for noun in ("UPOS", "XPOS")},
    "mistake": "difference",
    "wrong word": "word",
    "• its mistake": "• its difference",
    "wrong": "different",
    "wrong arc": "different arc",
    "correct": "same",
    "gold arc missed": "arc in {0}",
    "wrong head": "other head in {1}",
    "wrong label": "other label in {1}",
    "another mistake": "another difference",
    "errors folded away": "differences folded away",
    "system's sentence break": "sentence break in {1}",
    **{f"wrong {noun}": f"different {noun}" for noun in ("tag", "UPOS", "XPOS", "lemma", "features")},
    **{f"wrong {noun}": f"different {noun}" for noun in ("feature set", "MWE", "role")},
    **{f"gold {noun} missed": f"{noun} in {{0}}" for noun in ("MWE", "role", "sense")},
    **{f"false {noun}": f"{noun} in {{1}}" for noun in ("MWE", "role", "sense")},
    **{f"mislabelled {noun}": f"{noun} labelled differently" for noun in ("MWE", "role", "sense")},
}


class Sides(Struct, frozen=True):
    gold: str | None = None
    """The gold's own name. With one, the sides are neutral."""
    system: str = ""

    @property
    def are_neutral(self) -> bool:
        return self.gold is not None

    def say(self, phrase: str) -> str:
        """One of the program's fixed phrases, as it suits these sides."""
        if self.are_neutral and phrase in _NEUTRAL:
            return _NEUTRAL[phrase].format(self.gold, self.system)
        return phrase

    def verdict(self, tag: str) -> str:
        return self.say(_VERDICT_TITLES[tag]) if tag in _VERDICT_TITLES else tag

    def text_of(self, note: Note) -> str:
        if note.kind != "verdict":
            return note.text
        return f"{CELLS[note.column]}: {self.verdict(note.text)}" if note.column else self.verdict(note.text)

    @property
    def errors(self) -> str:
        """What a list of them is headed."""
        return (
            f"Differences between {self.gold} and {self.system}" if self.gold else f"Errors of {self.system}"
        )

    def contrast(self, word: str, gold: str, system: str) -> str:
        return f"{word}: {self.gold} has {gold}; {self.system} has {system}."
