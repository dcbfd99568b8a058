"""The menus in their order."""

from treeviewer.gui import commands
from treeviewer.gui.actions.changing import EDIT, SCORING
from treeviewer.gui.actions.entries import Action, Menu, always, has_role_file
from treeviewer.gui.actions.files import EXPORT, FILE
from treeviewer.gui.actions.looking import GO, VIEW

MENUS = [
    Menu("&File", FILE),
    Menu("&Edit", EDIT),
    Menu("&View", VIEW),
    Menu("&Go", GO),
    Menu("&Scoring", SCORING),
    Menu("E&xport", EXPORT),
    Menu(
        "&Tools",
        [Action("&Label Roles…", commands.label_roles, "", has_role_file)],
        has_role_file,
        optional=True,
    ),
    Menu(
        "&Help",
        [
            Action("&Commands…", lambda w: w.commands_wanted.emit(), "Ctrl+K", always),
            Action("&Keys", lambda w: w.show_help("keys"), "F1 ?", always),
            Action("&Tutorial", lambda w: w.show_help("tutorial"), "", always),
            Action("&Queries, with Examples", lambda w: w.show_help("queries"), "", always),
            Action("&About", commands.about, "", always),
        ],
    ),
]
