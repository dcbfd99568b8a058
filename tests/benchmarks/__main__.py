"""treeviewer beside the official scorer and Udapi, as whole processes in one run."""

import argparse
import compileall
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest import mock

from tests.benchmarks import study
from tests.benchmarks.copies import enlarged
from tests.support import CORPUS, ROOT

TREEVIEWER = [sys.executable, "-m", "treeviewer"]
SYSTEMS = {"gold tokens": "udpipe-projective.goldtok", "raw text": "udpipe-projective.raw"}
ROLES = CORPUS / "up_en_ewt"
ODD_SENTENCE = 40_000


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def measure(command, repeats=1, checkout=ROOT):
    """The median of some runs, each a new process."""
    os.environ.pop("_RJEM_MALLOC_CONF", None)  # Set here by importing polars; a user's shell has none.
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                [*map(str, command)], stdout=output, stderr=subprocess.DEVNULL, cwd=checkout
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            assert status == 0, command
            output.seek(0)
            runs.append(Run(seconds, usage.ru_maxrss / 1024, output.read().decode()))
    return Run(
        statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output
    )


def score(gold, system, repeats):
    run = measure([*TREEVIEWER, "score", gold, system, "--format", "json"], repeats)
    return run, json.loads(run.output)["systems"][0]["metrics"]


def peers(gold, system, metrics, repeats):
    """Both must agree with our counts, or their times would mean nothing."""
    tools = Path(sys.executable).parent
    official = measure([tools / "udeval", "-c", gold, system], repeats)
    rows = [[cell.strip() for cell in line.split("|")] for line in official.output.splitlines()[2:]]
    assert len(rows) == 15
    for name, *found, _ in rows:
        assert found == [str(metrics[name][key]) for key in ("correct", "gold", "system")], name
    blocks = [
        "read.Conllu",
        "zone=gold",
        f"files={gold}",
        "read.Conllu",
        "zone=pred",
        f"files={system}",
        "ignore_sent_id=1",
    ]
    udapi = measure([tools / "udapy", "-q", *blocks, "util.ResegmentGold", "eval.Conll18"], repeats)
    las = float(re.search(r"(?m)^LAS.*?\|.*?\|.*?\|\s*([\d.]+)", udapi.output)[1])
    assert abs(las - metrics["LAS"]["f1"]) < 0.1, "Udapi aligns in its own way, but not this differently"
    return {"udeval": official, "Udapi": udapi}


def scoring(folder, sizes, with_peers):
    for title, name in SYSTEMS.items():
        ours = {}
        for size in sizes:
            gold, system = (
                enlarged(CORPUS / "en_ewt" / f"{file}.conllu", size, folder) for file in ("gold", name)
            )
            ours[size], metrics = score(gold, system, {1: 5, 40: 3}.get(size, 1))
            run, words = ours[size], metrics["Words"]["gold"]
            print(f"{title}, {words:,} words: {run.seconds:.2f} s, {run.megabytes:.0f} MB", flush=True)
            for peer, theirs in (
                peers(gold, system, metrics, 3 if size == 1 else 1) if with_peers and size <= 40 else {}
            ).items():
                ratios = (
                    f"{theirs.seconds / run.seconds:.1f} times our time, "
                    f"{theirs.megabytes / run.megabytes:.1f} times our memory"
                )
                print(f"    {peer}: {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB; {ratios}", flush=True)
            if size == 400 and 40 in ours:
                print(
                    f"    {run.seconds / ours[40].seconds:.1f} times the time and "
                    f"{run.megabytes / ours[40].megabytes:.1f} times the memory of a million"
                )
            if size == 40:
                odd_files(gold, system, run, folder)


def odd_files(gold, system, clean, folder):
    """Written line by line, since a child's peak memory is at least that of this process."""
    for title, lost in (("one stray line", False), ("one missing sentence", True)):
        with system.open("rb") as source, (folder / "odd.conllu").open("wb") as target:
            sentence = 0
            for line in source:
                if sentence == ODD_SENTENCE and not lost and line.startswith(b"# sent_id"):
                    target.write(b"Here is the rest:\n")
                if not (sentence == ODD_SENTENCE and lost):
                    target.write(line)
                sentence += line == b"\n"
        print(
            f"    with {title}: {score(gold, folder / 'odd.conllu', 3)[0].seconds / clean.seconds:.2f} "
            "times the clean file's time"
        )


def window(folder, sizes):
    for size in (size for size in sizes if size <= 40):
        files = [
            enlarged(CORPUS / "en_ewt" / f"{name}.conllu", size, folder)
            for name in ("gold", SYSTEMS["gold tokens"])
        ]
        driver = [sys.executable, "-m", "tests.benchmarks.window"]
        firsts = [
            float(measure([*driver, "first", time.time(), *files]).output)
            for _ in range(9 if size == 1 else 1)
        ]
        print(f"window, EWT x {size}: first diagram after {statistics.median(firsts):.2f} s")
        print(measure([*driver, "use", 0, *files]).output, end="", flush=True)


def against(folder, other):
    """Each run is paired with one of the other checkout, since a machine's speed drifts."""
    compileall.compile_dir(other / "treeviewer", quiet=1)
    driver = [sys.executable, "-m", "tests.benchmarks.window", "first"]

    def printed(command, files, checkout):
        return measure([*TREEVIEWER, command, *files], checkout=checkout).seconds

    def shown(files, checkout):
        with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, TREEVIEWER_HOME=home):
            return float(measure([*driver, time.time(), *files], checkout=checkout).output)

    commands = {name: partial(printed, name) for name in ("score", "findings")}
    for size, pairs in ((1, 31), (40, 11)):
        files = [
            enlarged(CORPUS / "en_ewt" / f"{name}.conllu", size, folder)
            for name in ("gold", SYSTEMS["gold tokens"])
        ]
        for title, work in (commands | {"first diagram": shown}).items():
            times = [(work(files, ROOT), work(files, other)) for _ in range(pairs)]
            ours, theirs = map(statistics.median, zip(*times, strict=True))
            ratio = statistics.median(one / another for one, another in times)
            print(f"{title}, EWT x {size}: {ours:.2f} s against {theirs:.2f} s, in pairs {ratio:.2f} times")


def stalls(folder):
    english, driver = CORPUS / "en_ewt", [sys.executable, "-m", "tests.benchmarks.window"]
    parsed = [english / "gold.conllu", *sorted(english.glob("udpipe-*.goldtok.conllu"))]
    training, test = sorted(ROLES.glob("*.conllu"))
    roles = [test, folder / "labelled.conllu"]
    measure([*TREEVIEWER, "roles", "label", training, test, "-o", roles[1]])
    for mode, files in (("work", parsed), ("roles", roles)):
        print(measure([*driver, mode, 0, *files]).output, end="", flush=True)


def growth(folder):
    """Ten times the input may take ten times as much."""
    runs = {}
    for size in (1, 10):
        gold, system, other = (
            enlarged(CORPUS / "en_ewt" / f"{name}.conllu", size, folder)
            for name in ("gold", SYSTEMS["gold tokens"], "udpipe-swap.goldtok")
        )
        training, test = (enlarged(path, size, folder) for path in sorted(ROLES.glob("*.conllu")))
        project, labelled = folder / f"{size}.treeviewer", folder / f"{size}.labelled.conllu"
        project.unlink(missing_ok=True)
        commands = {
            "score": [gold, system],
            "findings": [gold, system],
            "errors": [gold, system],
            "search": [gold, system, "--where", "gold.rel=obl"],
            "compare": [gold, system, other],
            "draw": [gold, system, "--sentence", "1", "-o", folder / "sentence.svg"],
            "report": [gold, system, "-o", folder / "report.html"],
            "suspects": [gold, system],
            "review": [gold, system, other],
            "correct": [gold, system, "--take", "gold.rel=obl error=any", "-o", folder / "taken.patch"],
            "keep": [gold, system, "--table", "relations", "-o", folder / "table.tex", "--project", project],
            "export": [project],
            "roles label": [training, test, "-o", labelled],
            "roles score": [test, labelled],
        }
        for name, arguments in commands.items():
            runs.setdefault(name, []).append(measure([*TREEVIEWER, *name.split(), *arguments]))
    for name, (one, ten) in runs.items():
        print(
            f"{name}, EWT x 10: {ten.seconds / one.seconds:.1f} times the time of one "
            f"({one.seconds:.2f} s), {ten.megabytes / one.megabytes:.1f} times the memory"
        )


def structural(folder):
    files = [
        enlarged(CORPUS / "en_ewt" / f"{name}.conllu", 40, folder)
        for name in ("gold", SYSTEMS["gold tokens"])
    ]
    print("structural queries, EWT x 40:")
    print(measure([sys.executable, "-m", "tests.benchmarks.structural", *files]).output, end="", flush=True)


def findings(folder):
    pair = [CORPUS / "en_ewt" / f"{name}.conllu" for name in ("gold", SYSTEMS["gold tokens"])]
    print(f"findings on the EWT pair: {measure([*TREEVIEWER, 'findings', *pair], 3).seconds:.2f} s")
    large = [enlarged(path, 40, folder) for path in pair]
    print(measure([sys.executable, "-m", "tests.benchmarks.mistakes", *large]).output, end="", flush=True)


def with_training(folder):
    """The enlarged copies share few words with the gold, so the plain development set comes first."""
    pair = [CORPUS / "en_ewt" / f"{name}.conllu" for name in ("gold", SYSTEMS["gold tokens"])]
    development, train = CORPUS / "en_ewt" / "dev.gold.conllu", folder / "train.conllu"
    with train.open("wb") as target:
        for part in (development, enlarged(development, 39, folder)):
            with part.open("rb") as source:
                shutil.copyfileobj(source, target)
    run = measure([*TREEVIEWER, "findings", *pair, "--train", train])
    assert "Conventions that differ" in run.output
    print(f"findings with a million training words: {run.seconds:.2f} s, {run.megabytes:.0f} MB")


def systems(folder):
    """Each run takes every sentence from one of two parsers at random."""
    gold, groups = CORPUS / "en_ewt" / "gold.conllu", []
    files = (gold.with_name(f"udpipe-{name}.goldtok.conllu") for name in ("projective", "swap"))
    parses = [re.findall(r"(?s).+?\n\n", file.read_text("utf-8")) for file in files]
    for name, share in (("old", 0.7), ("new", 0.3)):
        groups += ["--group", name]
        for seed in range(5):
            rng = random.Random(f"{name}{seed}")
            groups.append(folder / f"{name}-seed{seed}.conllu")
            groups[-1].write_text(
                "".join(two[rng.random() < share] for two in zip(*parses, strict=True)), "utf-8"
            )
    for command in (["compare"], ["score", "--table", "relations"], ["score", "--by", "distance"]):
        run = measure([*TREEVIEWER, *command, gold, *groups], 3)
        print(f"two groups of five on EWT, {' '.join(command)}: {run.seconds:.2f} s, {run.megabytes:.0f} MB")


def json_lines(folder):
    system = enlarged(CORPUS / "en_ewt" / f"{SYSTEMS['gold tokens']}.conllu", 40, folder)
    print(measure([sys.executable, "-m", "tests.benchmarks.json_lines", system, folder]).output, end="")


def other(folder):
    french, english = CORPUS / "conll2018" / "fr_sequoia", CORPUS / "en_ewt"
    commands = {
        "eight French systems, all pairs tested": [
            "compare",
            french / "gold.conllu",
            *sorted(set(french.glob("*.conllu")) - {french / "gold.conllu"}),
        ],
        "tree distances on the EWT pair": [
            "score",
            english / "gold.conllu",
            english / f"{SYSTEMS['gold tokens']}.conllu",
            "--table",
            "trees",
        ],
        "training and labelling roles": [
            "roles",
            "label",
            *sorted(ROLES.glob("*.conllu")),
            "--arguments",
            "find",
            "-o",
            folder / "roles",
        ],
    }
    for title, command in commands.items():
        print(f"{title}: {measure([*TREEVIEWER, *command]).seconds:.2f} s", flush=True)


PARTS = {
    "score": lambda folder, options: scoring(folder, options.sizes, not options.no_peers),
    "window": lambda folder, options: window(folder, options.sizes),
    "stalls": lambda folder, _: stalls(folder),
    "growth": lambda folder, _: growth(folder),
    "structural": lambda folder, _: structural(folder),
    "findings": lambda folder, _: findings(folder),
    "training": lambda folder, _: with_training(folder),
    "systems": lambda folder, _: systems(folder),
    "study": lambda folder, _: study.speed(folder, measure),
    "study-memory": lambda folder, _: study.memory(folder, measure),
    "json": lambda folder, _: json_lines(folder),
    "other": lambda folder, _: other(folder),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[1, 40, 400], help="copies of the EWT test set"
    )
    parser.add_argument("--against", type=Path, help="only time this checkout beside another")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--folder", type=Path, help="keep the enlarged files here")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        sys.exit("The test corpus is absent; TREEVIEWER_CORPUS names its folder.")
    compileall.compile_dir(ROOT / "treeviewer", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TREEVIEWER_HOME"], work = scratch, options.folder or Path(scratch)
        if options.against:
            against(work, options.against)
        for name in [] if options.against else options.only:
            PARTS[name](work, options)
