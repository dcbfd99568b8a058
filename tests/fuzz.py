"""Feeds damaged files to the readers: python -m tests.fuzz SECONDS [SEED]"""

import io
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from functools import cache

from tests.diagram.support import lay_out
from tests.formats.rewritings import REPAIRED, SILENT
from tests.formats.xml_shapes import perseus, proiel
from tests.support import CASES, CHOICES, blocks, sample, with_cells
from treeviewer.base.errors import TreeviewerError
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.style import Style
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.source import Source
from treeviewer.workspace.opening import Opening

PIECES = [
    b"\t",
    b"\n",
    b"\n\n",
    b"\r",
    b" ",
    b"_",
    b"#",
    b'"',
    b"|",
    b"-",
    b".",
    b":",
    b"0",
    b"1",
    b"2",
    b"99999999999",
]
PIECES += [
    b"\xff",
    b"\0",
    b"\xef\xbb\xbf",
    b"1-2\t",
    b"1.1\t",
    b"\x1f",
    b"\xe2\x80\xa8",
    b"\xc2\xa0",
    b"-1",
    b"\xd9\xa3",
    b",",
    b"<",
    b"&",
    b"<sentence>",
    b'<word form="x"/>',
]
LAYOUT_CHANGES = [
    lambda c: c,
    lambda c: c,
    lambda c: c[:8],
    lambda c: [c[1], c[4], c[6], c[7]],
    lambda c: [*c[:4], "O", *c[6:8]],
    lambda c: [c[0], c[1], c[2], c[2], c[3], c[3], c[5], c[5], c[6], c[6], c[7], c[7], "_", "_"],
    lambda c: [*c, "1:VID" if c[0] == "1" else "1" if c[0] == "3" else "*"],
    lambda c: [*c[:8], f"{c[6]}:{c[7]}", *c[9:]],
]


@cache
def seeds():
    names = [
        ("english.gold", "english.udpipe-raw"),
        ("hebrew.gold", "hebrew.udpipe-raw"),
        ("roles.gold", "roles.labelled"),
    ]
    found = [["".join(blocks(sample(name))[:6]) for name in pair] for pair in names]
    cases = (
        "empty-nodes",
        "mwt-split-differs",
        "sentence-split-differs",
        "unk-and-lowercase",
        "reordered-by-id",
        "placeholder-forms-reordered",
        "respelled-forms",
    )
    found += [[write(text) for text in found[0]] for write in (perseus, proiel)]
    for case in ("ids-run-through-file", "head-word-column", "json-parallel-layers", "json-wraps-conllu"):
        found.append(
            [next((CASES / case).glob(f"{side}.*")).read_text("utf-8") for side in ("gold", "system")]
        )
    return found + [
        [(CASES / case / f"{side}.conllu").read_text("utf-8") for side in ("gold", "system")]
        for case in cases
    ]


def damaged(rng, text):
    # These changes are for ten columns, and some fail on other inputs.
    with suppress(UnicodeError, IndexError, ValueError):
        text = with_cells(text, rng.choice(LAYOUT_CHANGES)) if rng.random() < 0.3 else text
        text = rng.choice([*SILENT.values(), *REPAIRED.values()])(text) if rng.random() < 0.3 else text
    data = text.encode() if isinstance(text, str) else text
    for _ in range(rng.choice([0, 1, 1, 2, 3, 10])):
        at, kind, lines = rng.randrange(len(data) + 1), rng.random(), data.split(b"\n")
        line = rng.randrange(len(lines))
        if kind < 0.3:
            data = data[:at] + rng.choice(PIECES) + data[at + rng.choice([0, 1, 3]) :]
        elif kind < 0.6:
            cells = lines[line].split(b"\t")
            cells[rng.randrange(len(cells))] = b"".join(rng.choices(PIECES, k=rng.choice([0, 1, 1, 2])))
            data = b"\n".join([*lines[:line], b"\t".join(cells), *lines[line + 1 :]])
        elif kind < 0.85:
            data = b"\n".join(lines[:line] + lines[max(line + rng.choice([-1, 1, 1, 4, 12]), 0) :])
        else:
            data = rng.choice([data[:at], data[at:], data[at:] + data[:at]])
    return data


def damaged_pair(rng):
    gold, system = rng.choice(seeds())
    scoring = {option: rng.choice(list(values)) for option, values in CHOICES.items() if rng.random() < 0.4}
    gold = damaged(rng, gold) if rng.random() < 0.3 else gold.encode()
    return gold, damaged(rng, system), scoring, rng.random() < 0.05, rng.choice(list(LAYOUTS))


def try_pair(gold, system, scoring, strict, layout):
    sources = (
        Source("gold", None, lambda: io.BytesIO(gold)),
        Source("system", None, lambda: io.BytesIO(system)),
    )
    try:
        workspace = Opening(
            sources[0], sources[1:], options=ReadOptions(strict=strict), scoring=scoring
        ).load()
    except TreeviewerError:
        return "refused"
    evaluation = workspace.evaluation()
    for name, found in evaluation.scores.all().items():
        assert name in ("ELAS", "EULAS") or 0 <= found.correct <= min(found.gold, found.system), (name, found)
    assert evaluation.select("has(cause)").count == evaluation.comparison.wrong.sum()
    assert all(group.summary() for group in workspace.problems)
    for sentence in range(min(workspace.gold.sentence_count, 6)):
        view = sentence_view(evaluation, sentence, enhanced=sentence % 2 == 1)
        lay_out(view, Style(layout), lambda text, font: 0.6 * font.size * len(text))
    return "scored"


if __name__ == "__main__":
    end, seed = time.monotonic() + float(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    outcomes = Counter()
    while time.monotonic() < end:
        seed += 1
        try:
            outcomes[try_pair(*damaged_pair(random.Random(seed)))] += 1
        except KeyboardInterrupt:
            break
        except BaseException as error:
            own = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in frame.filename
            ]
            place = f"{own[-1].filename}:{own[-1].lineno} {type(error).__name__}"
            if not outcomes[place]:
                print(f"seed {seed}: {place}: {str(error)[:200]}", flush=True)
            outcomes[place] += 1
    print(dict(outcomes))
    sys.exit(bool(set(outcomes) - {"scored", "refused"}))
