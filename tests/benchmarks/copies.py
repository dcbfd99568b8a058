"""Larger treebanks from a small one, whose copies differ so that repetition flatters nothing."""

import random
import string


def enlarged(path, copies, folder):
    """Each copy has its own ids, and its own substitution of letters in forms, lemmas and texts.

    A substitution keeps the running text equal across files, however they cut it into tokens.
    """
    target = folder / f"{copies}.{path.name}"
    if copies == 1:
        return path
    if target.exists():
        return target
    lines = [line.split("\t") for line in path.read_text("utf-8").split("\n")[:-1]]
    with target.open("w", encoding="utf-8") as stream:
        for copy in range(copies):
            letters = "".join(random.Random(copy).sample(string.ascii_lowercase, 26))
            table = str.maketrans(string.ascii_letters, letters + letters.upper())
            for cells in lines:
                if len(cells) > 1:
                    line = "\t".join(
                        [cells[0], cells[1].translate(table), cells[2].translate(table), *cells[3:]]
                    )
                elif cells[0].startswith("# text = "):
                    line = "# text = " + cells[0][9:].translate(table)
                else:
                    line = cells[0].replace("id = ", f"id = {copy}-")
                stream.write(line + "\n")
    return target
