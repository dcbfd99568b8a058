"""Keys as this system names them. Qt itself takes Ctrl in a shortcut to mean Cmd on macOS."""

import sys

ON_MAC = sys.platform == "darwin"


def named_keys(text: str) -> str:
    return text.replace("Ctrl+", "Cmd+").replace("Alt+", "Option+") if ON_MAC else text
