"""Where the bundle starts. It has no interpreter to try the display in, so it does that itself."""

import sys

from treeviewer.diagram.qt.display import TRIAL, TRIAL_FLAG

if sys.argv[1:] == [TRIAL_FLAG]:
    exec(TRIAL)
else:
    from treeviewer.cli.main import run

    run()
