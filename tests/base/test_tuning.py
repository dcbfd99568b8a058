import platform
import subprocess
import sys

import pytest


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives each thread a heap")
def test_workers_share_one_heap():
    script = """
import ctypes, threading
from treeviewer.base.tuning import tune_process
tune_process()
import polars
together = threading.Barrier(9)
for _ in range(8):
    threading.Thread(target=lambda: (bytearray(5000), together.wait())).start()
together.wait()
ctypes.CDLL(None).malloc_stats()
"""
    report = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert report.stderr.count("Arena") == 1
