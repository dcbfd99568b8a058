"""What the two sides are called: gold and system, or by names that take neither for right."""

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.project.notes import VERDICTS, Note
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.tables.sheets.sheet import Sheet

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
    "Kinds of mistake": "Kinds of difference",
    "Punctuation alone is attached or labelled wrongly": "Punctuation is attached or labelled otherwise",
    "Text is cut into too many words": "Text is cut into more words",
    "Text is cut into too few words": "Text is cut into fewer words",
    "What the parser does again and again": "What {1} does otherwise than {0}",
    "Causes of errors": "Causes of differences",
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
    **{f"mislabelled {noun}": f"{noun} labelled otherwise" for noun in ("MWE", "role", "sense")},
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
        return self.say(VERDICTS[tag]) if tag in VERDICTS else tag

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

    def headed(self, sheet: Sheet) -> Sheet:
        """With headings that suit these sides. Keys stay as they are."""
        if not self.are_neutral:
            return sheet
        refine, frame, (subject, comma, rest) = sheet.refine, sheet.frame, sheet.title.partition(", ")
        if of_kinds := "title" in frame.columns:
            frame = frame.with_columns(frame["title"].replace({one: self.say(one) for one in _NEUTRAL}))
        rest = rest.replace("gold to predicted", f"{self.gold} to {self.system}", 1)
        chart = sheet.chart and replace(
            sheet.chart,
            labels=list(map(self.say, sheet.chart.labels)) if of_kinds else sheet.chart.labels,
            label_axis=self.say(sheet.chart.label_axis),
            value_axis=self.say(sheet.chart.value_axis),
        )
        return replace(
            sheet,
            title=self.say(subject) + comma + rest,
            chart=chart,
            note=sheet.note.replace("n/a: the gold has", f"n/a: {self.gold} has"),
            columns=[replace(column, title=self.say(column.title)) for column in sheet.columns],
            frame=frame,
            refine=refine and (lambda: self.headed(refine())),
        )
