"""Reading a million words of JSON Lines: python -m tests.benchmarks.json_lines FILE FOLDER."""

import os
import subprocess
import sys
import time
from itertools import groupby
from pathlib import Path

from tests.formats import shapes

SECONDS, MEGABYTES = 15, 1536
READ = """
import sys
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
treebank = read_treebank(Source.of(sys.argv[1]), is_gold=False)
print(len(treebank), treebank.parent.sum(dtype="int64"), treebank.problems)
"""


def written(source, write, target):
    """Sentence by sentence, since a child's peak memory is at least that of this process."""
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as stream:
        for is_blank, block in groupby(lines, str.isspace):
            if not is_blank:
                stream.write(write("".join(block)))
    return target


def read(path):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", READ, path], stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    system, folder = map(Path, sys.argv[1:])
    files = {
        "CoNLL-U": system,
        "JSON Lines of Stanza's tokens": written(system, shapes.stanza_lines, folder / "stanza.jsonl"),
        "JSON Lines of parallel lists": written(system, shapes.parallel, folder / "lists.jsonl"),
    }
    clean = None
    for title, path in files.items():
        output, seconds, processor, megabytes = read(path)
        assert output == (clean := clean or output), "Another treebank was read"
        over = "" if seconds <= SECONDS and megabytes <= MEGABYTES else ", OVER THE LIMIT"
        figures = f"{seconds:.1f} s ({processor:.1f} s of processor time), {megabytes:.0f} MB{over}"
        print(f"reading {int(output.split()[0]):,} words as {title}: {figures}", flush=True)
