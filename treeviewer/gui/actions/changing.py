"""The menus that change the notes, the gold and the scores: Edit and Scoring."""

from treeviewer.base.options import Option, options_of
from treeviewer.gui import commands
from treeviewer.gui.actions.entries import (
    Action,
    Menu,
    always,
    has_corrections,
    has_files,
    has_scores,
    has_system,
    is_open,
    is_reviewing,
    with_value,
)
from treeviewer.gui.frame import Frame
from treeviewer.gui.widgets.keys import ON_MAC
from treeviewer.project.notes import VERDICTS
from treeviewer.scoring.options import Scoring


def _own_verdict(number: int) -> Action:
    return Action(
        f"Own Tag {number + 1}", lambda w: w.annotator.give_own_verdict(number), str(number + 4), has_system
    )


def _toggle_punctuation(w: Frame) -> None:
    w.session.change_scoring(
        punct="exclude" if w.session.latest_request.scoring.punct == "include" else "include"
    )


def _scoring(option: Option) -> Action | Menu:
    """A menu of choices, a switch, or an item that asks for the value."""
    name = option.name
    # Queries can ask for the MWEs of a gold that is viewed alone.
    enabled = has_files if name == "mwe_relations" else has_scores

    def value(w: Frame) -> object:
        return getattr(w.session.current.request.scoring, name)

    def choice(chosen: str, title: str) -> Action:
        return Action(
            title,
            lambda w: w.session.choose_scoring(name, chosen),
            "",
            enabled,
            lambda w: value(w) == chosen,
            help=option.meanings.get(chosen, ""),
        )

    if option.choices:
        return Menu(option.label, [choice(*one) for one in option.choices.items()], enabled)
    if option.is_switch:
        return Action(
            option.label,
            lambda w: w.session.choose_scoring(name, not value(w)),
            "",
            enabled,
            lambda w: bool(value(w)),
        )
    return Action(f"{option.label}…", lambda w: commands.ask_scoring(w, option), "", enabled)


def _can_judge(w: Frame) -> bool:
    return has_system(w) or is_reviewing(w)


# On macOS, these keys work in the system's file dialogs only through menu items of just these titles.
_MAC_CLIPBOARD = [
    Action("Cut", lambda _: commands.edit_focused("cut"), "Ctrl+X", always),
    Action("Copy", lambda _: commands.edit_focused("copy"), "Ctrl+C", always),
    Action(
        "Paste", lambda w: None if commands.edit_focused("paste") else commands.paste(w), "Ctrl+V", always
    ),
    Action("Select All", lambda _: commands.edit_focused("selectAll"), "Ctrl+A", always),
]
EDIT: list[Action | Menu | None] = [
    Action(
        "&Undo", lambda w: w.annotator.undo_stack.undo(), "Ctrl+Z", lambda w: w.annotator.undo_stack.canUndo()
    ),
    Action(
        "&Redo",
        lambda w: w.annotator.undo_stack.redo(),
        "Ctrl+Shift+Z Ctrl+Y",
        lambda w: w.annotator.undo_stack.canRedo(),
    ),
    *([None, *_MAC_CLIPBOARD] if ON_MAC else []),
    None,
    Action("Add &Note…", lambda w: w.annotator.add_note(), "A", name="note"),
    Menu(
        "&Verdict",
        [
            *(
                Action(
                    title,
                    with_value(lambda w, tag: w.annotator.give_verdict(tag), tag),
                    str(key),
                    _can_judge,
                    name=tag,
                )
                for key, (tag, title) in enumerate(VERDICTS.items(), 1)
            ),
            Action(
                "A Tag of Your Own…", lambda w: w.annotator.give_own_verdict(), "T", _can_judge, name="tag"
            ),
            Menu("Your Tags", [_own_verdict(number) for number in range(6)]),
            Action("Remove Verdict", lambda w: w.annotator.give_verdict(None), "0", _can_judge),
        ],
        _can_judge,
    ),
    Menu(
        "Correct the &Gold",
        [
            Action(
                "&Take the Prediction or Proposal",
                lambda w: w.corrector.take(),
                "Y",
                name="take",
                help="Copy the predicted arcs of this mistake into the gold. In the review, copy "
                "the proposed arcs",
            ),
            Action("Take the Predicted Ta&gs", lambda w: w.corrector.take_tags(), "Shift+Y", has_system),
            Action("Choose Another &Head", lambda w: w.corrector.choose_head(), "B", name="head"),
            Action("&Correct the Word…", lambda w: w.corrector.edit(), "Shift+B F2", name="correct"),
            Action("&Remove Correction", lambda w: w.corrector.withdraw(), "", has_corrections),
        ],
        is_open,
    ),
]
EDIT_IN_PALETTE = [
    *([] if ON_MAC else [Action("Paste Trees", commands.paste, "Ctrl+V", always)]),
    Action("Highlight Words", lambda w: w.annotator.toggle_highlight(), "H", name="highlight"),
    Action("Caption…", lambda w: w.annotator.set_caption(), "C", name="caption"),
    Action("Your Name…", lambda w: w.annotator.ask_author(), "", always),
]


_OPTIONS = [option for option in options_of(Scoring).values() if option.label]
_UNOFFICIAL = Action(
    "Show the &Unofficial Score Without Gold Errors",
    lambda w: w.session.looks.toggle("unofficial"),
    "",
    has_system,
    lambda w: w.session.preferences.unofficial,
)
SCORING: list[Action | Menu | None] = [
    *(_scoring(option) for option in _OPTIONS if not option.rare),
    Menu("M&ore", [*(_scoring(option) for option in _OPTIONS if option.rare), None, _UNOFFICIAL], has_files),
]
SCORING_IN_PALETTE = [Action("With or Without Punctuation", _toggle_punctuation, ".", has_scores)]
