"""A process that draws for a host in which Qt must not start. It ends when its host does."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from treeviewer.base.errors import TreeviewerError

T = TypeVar("T")


class DrawingProcess:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def run(self, draw: Callable[[], T]) -> T:
        request = pickle.dumps(draw)
        with self._lock:
            if self._process and self._process.poll() is not None:
                self._stop()
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(request)
                process.stdin.flush()
                answer: T | Exception = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self._stop()
                raise TreeviewerError("Drawing failed: the process that draws has ended.") from error
            except BaseException:
                self._stop()  # After an interrupt, its answer would be taken for the next one.
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    # Not by multiprocessing, which would run the host's main script again.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,  # Ctrl+C is the host's.
    )


def serve() -> None:
    """The drawing process's part."""
    from treeviewer.diagram.qt.painter import ensure_application

    ensure_application()
    while True:
        try:
            draw = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            answer = draw()
        except Exception as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
