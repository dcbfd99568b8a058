"""Taking a seeded random sample of the selected mistakes, to judge them one by one."""

from PySide6.QtWidgets import QSpinBox, QWidget

from treeviewer.base.errors import counted
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import label
from treeviewer.query.syntax import field_names
from treeviewer.tables.findings import sample_query

_SIZE = 100


def is_sample(query: str) -> bool:
    return any(name.startswith("mistake.random.") for name in field_names(query))


def ask_for_sample(parent: QWidget, session: Session) -> None:
    state = session.current
    available = len(state.mistakes.stops(state.selection.rows))
    if not available:
        session.message.emit("There is no mistake to take a sample from.")
        return
    size = QSpinBox(minimum=1, maximum=available, value=min(_SIZE, available))
    seed = QSpinBox(minimum=0, maximum=2**31 - 1, value=1)
    about = label(
        f"Taken from the {counted(available, 'mistake')} of the "
        f"{'selection' if state.selection.query else 'corpus'}. The same seed gives the same sample.",
        wrap=True,
        soft=True,
    )

    def draw() -> None:
        asked = state.evaluation, state.selection.query, size.value(), seed.value()
        session.tasks.submit(
            "sample",
            lambda: sample_query(*asked),
            lambda query: session.change(query=query, search="", scope=session.current.subject),
            step="Taking a sample",
        )

    fields = [("&Mistakes", size), ("&Seed", seed), ("", about)]
    size.selectAll()
    prompts.present(prompts.Form(parent, "Random Sample", fields, draw, "Take Sample"))
