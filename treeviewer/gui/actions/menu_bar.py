"""The menus in their order."""

from treeviewer.gui import commands
from treeviewer.gui.actions import changing, files, looking
from treeviewer.gui.actions.entries import Action, Menu, always, has_role_file
from treeviewer.gui.dialogs.labelling import ask_to_label

MENUS = [
    Menu("&File", files.FILE, in_palette=files.FILE_IN_PALETTE),
    Menu("&Edit", changing.EDIT, in_palette=changing.EDIT_IN_PALETTE),
    Menu("&View", looking.VIEW, in_palette=looking.VIEW_IN_PALETTE),
    Menu("&Go", looking.GO, in_palette=looking.GO_IN_PALETTE),
    Menu("&Scoring", changing.SCORING, in_palette=changing.SCORING_IN_PALETTE),
    Menu("E&xport", files.EXPORT, in_palette=files.EXPORT_IN_PALETTE),
    Menu(
        "&Tools",
        [Action("&Label Roles…", lambda w: ask_to_label(w, w.session, w.files), "", has_role_file)],
        has_role_file,
        optional=True,
    ),
    Menu(
        "&Help",
        [
            Action("All &Commands…", lambda w: w.commands_wanted.emit(), "Ctrl+K", always),
            Action("&Keys", lambda w: w.show_help("keys"), "F1 ?", always),
            Action("&Tutorial", lambda w: w.show_help("tutorial"), "", always),
            Action("&About", commands.about, "", always),
        ],
        in_palette=[Action("Queries, with Examples", lambda w: w.show_help("queries"), "", always)],
    ),
]
