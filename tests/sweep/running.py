"""Each run has a process of its own, since the dictionaries of text that one file fills can hide a fault."""

import contextlib
import faulthandler
import io
import multiprocessing
import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.sweep.treebanks import Treebank
from treeviewer.base.tuning import tune_process
from treeviewer.cli.main import main

_STUCK_SECONDS = 900

# The server has imported the program, but has read no file and started no thread.
_PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_PROCESSES.set_forkserver_preload(["tests.sweep.preloading"])


class Run(NamedTuple):
    name: str
    check: Callable
    """Takes the treebank, a source of chance and the arguments, and yields a line for each fault."""
    treebank: Treebank
    arguments: tuple = ()


class Outcome(NamedTuple):
    faults: list[str]
    seconds: float
    """Of the processor."""


def in_fresh_process(run, seed):
    receiver, sender = _PROCESSES.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, receiver:
        process = _PROCESSES.Process(target=_work, args=(run, seed, Path(folder), sender))
        process.start()
        sender.close()
        try:
            return receiver.recv()
        except EOFError:
            process.join()
            return Outcome([f"The process ended with status {process.exitcode}."], 0)
        finally:
            process.join()


def _work(run, seed, folder, sender):
    os.chdir(folder)
    os.environ.update(TREEVIEWER_HOME=str(folder / "home"), QT_QPA_PLATFORM="offscreen")
    faulthandler.enable()
    faulthandler.dump_traceback_later(_STUCK_SECONDS, exit=True)
    warnings.filterwarnings("error", module="treeviewer")
    tune_process()
    faults = []
    # Qt hands the exceptions of its slots to this hook.
    sys.excepthook = lambda *error: faults.append("".join(traceback.format_exception(*error)))
    with noting_crash(faults, run.name):
        rng = random.Random(f"{seed} {run.treebank.name} {run.name}")
        for fault in run.check(run.treebank, rng, *run.arguments):
            faults.append(fault)
    sender.send(Outcome(faults, time.process_time()))
    os._exit(0)  # As the program does.


@contextlib.contextmanager
def noting_crash(faults, what):
    try:
        yield
    except BaseException:  # A panic in polars is no Exception.
        faults.append(f"{what}: {traceback.format_exc(limit=-8)}")


class Printed(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Printed(status, *(stream.buffer.getvalue().decode() for stream in (out, err)))


def output_of(*arguments):
    printed = command(*arguments)
    assert printed.status == 0, f"{' '.join(map(str, arguments))}: exit {printed.status}, {printed.err}"
    return printed.out
