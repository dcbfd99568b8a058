"""Where the user's settings and unnamed projects are kept."""

import os
from pathlib import Path


def data_folder() -> Path:
    if home := os.environ.get("TREEVIEWER_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("treeviewer", appauthor=False)
