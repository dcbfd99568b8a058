"""The few internals that these tests cannot do without. This file follows them when they move."""

from tests.gui.conftest import start
from treeviewer.gui.state.preferences import Preferences
from treeviewer.project.file import dumps, load

# A fixture: start(*paths).notes has the kind, word and text of each note that the window finds.
__all__ = ["save_settings_again", "saved_again", "start"]


def saved_again(project):
    """The text that saving a project would write."""
    return dumps(load(project), project)


def save_settings_again():
    Preferences.load().save()
