"""What mistakes and kinds take once a pair has been read and scored."""

import sys
import time

from treeviewer.tables.findings import kind_sheet
from treeviewer.workspace.opening import Opening

if __name__ == "__main__":
    evaluation = Opening(sys.argv[1], sys.argv[2:]).load().evaluation()
    evaluation.scores.all()
    start, cpu = time.perf_counter(), time.process_time()
    sheet = kind_sheet(evaluation)
    times = f"{time.perf_counter() - start:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"
    print(f"mistakes and {sheet.height:,} kinds in {len(evaluation.gold):,} words: {times} more than scoring")
