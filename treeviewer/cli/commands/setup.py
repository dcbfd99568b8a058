"""treeviewer setup: shell completion and the desktop entry."""

import argparse
import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import write_file
from treeviewer.base.packaged import RESOURCES
from treeviewer.cli.commands.window import add_options
from treeviewer.cli.main import COMMANDS
from treeviewer.cli.output import say, write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="{completion,desktop}")
    shell = commands.add_parser("completion", help="print a completion script for a shell")
    shell.add_argument("shell", choices=["bash", "zsh", "tcsh"])
    shell.set_defaults(run=completion)
    commands.add_parser("desktop", help="add treeviewer to a Linux desktop's menu").set_defaults(run=desktop)


def completion(options: argparse.Namespace) -> int:
    import shtab

    parser = argparse.ArgumentParser("treeviewer")
    add_options(parser)
    commands = parser.add_subparsers()
    for name, summary in COMMANDS.items():
        importlib.import_module(f"treeviewer.cli.commands.{name}").add_arguments(
            commands.add_parser(name, help=summary)
        )
    script: str = shtab.complete(parser, options.shell)
    # Wherever no option or choice fits, a file name is wanted.
    write(re.sub(r"(?m)^complete (?=-[oF])", "complete -o default ", script))
    return 0


def desktop(_: argparse.Namespace) -> int:
    if sys.platform in ("win32", "darwin"):
        raise TreeviewerError("Desktop entries are for Linux. Here, make a shortcut to treeviewer-gui.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    python = "".join("\\\\" + c if c in '"`$' else c for c in sys.executable.replace("\\", "\\" * 4)).replace(
        "%", "%%"
    )
    command = f'"{python}"' if hasattr(sys, "frozen") else f'"{python}" -m treeviewer'
    entry = (
        (RESOURCES / "treeviewer.desktop").read_text("utf-8").replace("Exec=treeviewer", f"Exec={command}")
    )
    files = {
        data / "applications" / "treeviewer.desktop": entry.encode(),
        data / "icons" / "hicolor" / "scalable" / "apps" / "treeviewer.svg": (
            RESOURCES / "icon.svg"
        ).read_bytes(),
        data / "mime" / "packages" / "treeviewer.xml": (RESOURCES / "treeviewer-mime.xml").read_bytes(),
    }
    for path, content in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TreeviewerError(
                f"{path.parent}: cannot be made ({error.strerror}). Set XDG_DATA_HOME."
            ) from error
        write_file(path, content)
        say(f"wrote {path}")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if not shutil.which(tool) or subprocess.run([tool, data / folder], capture_output=True).returncode:
            say(f"warning: file managers will offer treeviewer only after `{tool} {data / folder}`.")
    return 0
