"""Run every command, table and layout, and the window, over many treebanks: python -m tests.sweep"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.sweep.parts import PARTS
from tests.sweep.running import in_fresh_process
from tests.sweep.study import study_runs
from tests.sweep.treebanks import GENERATED, WIDE, treebank_named, wide_names


def _options():
    names = [*wide_names(), *GENERATED]
    parser = argparse.ArgumentParser("python -m tests.sweep", description=__doc__)
    parser.add_argument("--treebank", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--part", nargs="+", choices=[*PARTS, "study"], default=[*PARTS, "study"])
    parser.add_argument("--run", default="", metavar="TEXT", help="only the runs with this in their name")
    parser.add_argument("--seed", type=int, default=1, help="chooses sentences, options and formats")
    parser.add_argument("--jobs", type=int, default=2, help="processes at a time (default: 2)")
    return parser.parse_args()


def main():
    options, seconds, failed = _options(), Counter(), 0
    if not wide_names():
        print(f"There is no corpus in {WIDE}, so only generated treebanks are swept.")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        treebanks = [treebank_named(name, Path(folder), options.seed) for name in options.treebank]
        runs = [
            (part, run)
            for treebank in treebanks
            for part in options.part
            if part in PARTS
            for run in PARTS[part](treebank)
        ]
        for title, known in (("all-real", wide_names()), ("all-generated", GENERATED)):
            if "study" in options.part and (names := [name for name in options.treebank if name in known]):
                runs += [("study", run) for run in study_runs(names, Path(folder) / title, options.seed)]
        runs = [(part, run) for part, run in runs if options.run in run.name]
        last_runs = {run.treebank.name: run for _, run in runs}
        outcomes = pool.map(lambda entry: in_fresh_process(entry[1], options.seed), runs)
        for (part, run), outcome in zip(runs, outcomes, strict=True):
            seconds[part] += outcome.seconds
            failed += bool(outcome.faults)
            if outcome.faults:
                print(
                    f"FAILED {run.treebank.name}, {part}, {run.name}", *outcome.faults, sep="\n  ", flush=True
                )
            if run is last_runs[run.treebank.name]:
                print(f"Swept {run.treebank.name}", flush=True)
    print("Processor time:", ", ".join(f"{part} {spent:.0f} s" for part, spent in seconds.items()))
    print(f"{failed} of {len(runs)} runs failed, on {len(treebanks)} treebanks, with seed {options.seed}.")
    return 1 if failed or not runs else 0


if __name__ == "__main__":
    sys.exit(main())
