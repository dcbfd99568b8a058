import threading

from treeviewer.base import progress


def test_the_first_job_has_the_processor_to_itself_and_the_others_share_it():
    events, meeting = [], threading.Barrier(2, timeout=20)

    def other():
        events.append("another started")
        meeting.wait()
        return "another done"

    for result in progress.as_done([lambda: "first done", other, other], "Working"):
        events.append(result)
    assert events == ["first done", *["another started"] * 2, *["another done"] * 2]
