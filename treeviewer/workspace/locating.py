"""From a problem's file and line to its sentence and its source text."""

from treeviewer.formats.content import source_lines
from treeviewer.treebank.problems import Problem
from treeviewer.workspace.workspace import Workspace


def place_of(workspace: Workspace, problem: Problem) -> tuple[str | None, int, int | None] | None:
    """The system that it is about, if any; the gold sentence; and the gold word, if it has one."""
    if problem.line is None:
        return None
    if (word := workspace.gold.word_at(problem.file, problem.line)) is not None:
        sentence = int(workspace.gold.sentence[word])
        return None if workspace.gold.shares_line(sentence) else (None, sentence, word)
    for run in workspace.runs:
        alignment = run.alignment
        if (word := alignment.system.word_at(problem.file, problem.line)) is not None:
            if alignment.system.shares_line(int(alignment.system.sentence[word])):
                return None
            sentence, partner = int(alignment.home[word]), int(alignment.gold_partner[word])
            return (run.name, sentence, partner if partner >= 0 else None) if sentence >= 0 else None
    return None


def source_line(workspace: Workspace, problem: Problem) -> str:
    inputs, line = workspace.inputs, problem.line or 1
    named, source = next(
        (one, file)
        for one in (inputs.gold, *inputs.systems, inputs.train)
        if one and (file := one.file_called(problem.file))
    )
    encoding = inputs.options.encoding_of(is_gold=named in (inputs.gold, inputs.train))
    return source_lines(source, encoding, line, line).get(line, "")[:2000]
