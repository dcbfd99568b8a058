"""Writes the parts of the manual that come from the code: its generated tables, and its pictures."""

import re
from collections.abc import Iterable

from treeviewer.analysis.causes import CAUSES
from treeviewer.analysis.review.ud_rules import UD_RULES
from treeviewer.base.packaged import DOCS, SAMPLES
from treeviewer.cli.main import main
from treeviewer.query.word_fields import WORD_FIELDS
from treeviewer.workspace.fields import FIELDS


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def fields(entries: Iterable[tuple[str, str]]) -> str:
    return table(["Field", "Meaning"], ([f"`{name}`", help.replace("*", r"\*")] for name, help in entries))


def with_tables(page: str) -> str:
    tables = {
        "causes": table(["`cause=`", "Cause", "Rule"], ([f"`{c.name}`", c.title, c.rule] for c in CAUSES)),
        "ud rules": ", ".join(f"`{rule.name}`" for rule in UD_RULES) + ".\n",
        "word fields": fields((entry.name, entry.help) for entry in WORD_FIELDS),
        "other fields": fields(
            (f.name, f.help) for f in FIELDS if not f.name.startswith(("gold.", "system."))
        ),
    }
    return re.sub(
        r"(?s)<!-- ([\w ]+) -->\n.*?<!-- /\1 -->",
        lambda m: f"<!-- {m[1]} -->\n{tables[m[1]]}\n<!-- /{m[1]} -->",
        page,
    )


def draw_pictures() -> None:
    files = [str(SAMPLES / f"english.{name}.conllu") for name in ("gold", "udpipe")]
    images = DOCS / "images"
    images.mkdir(exist_ok=True)
    assert main([*files, "--size", "1280x720", "--screenshot", str(images / "window.png")]) == 0
    note = "6=The object of “read”"
    assert (
        main(
            [
                "draw",
                *files,
                "--layout",
                "mirrored",
                "--note",
                note,
                "--dpi",
                "120",
                "-o",
                str(images / "figure.png"),
            ]
        )
        == 0
    )


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(with_tables(path.read_text("utf-8")), "utf-8", newline="\n")
    draw_pictures()
