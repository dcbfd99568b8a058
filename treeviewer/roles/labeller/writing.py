"""A labelling as a system file: the input as it was written, with new argument columns."""

from collections import defaultdict

import numpy as np

from treeviewer.base.errors import InputError
from treeviewer.formats.conll.column_formats import COLUMN_FORMATS
from treeviewer.formats.conll.lines import REST_SEPARATOR, LineKind, LineRepairer
from treeviewer.formats.content import Content
from treeviewer.formats.source import Source
from treeviewer.roles.labeller.model import Labelling
from treeviewer.treebank.problems import ProblemLog
from treeviewer.treebank.treebank import Treebank

_COLUMNS_BEFORE_ARGUMENTS = {"up": 11, "up-other": 10, "conll09": 14}


def write_roles(source: Source, treebank: Treebank, labelling: Labelling, encoding: str | None = None) -> str:
    """`treebank` was read from `source`, with this encoding. Only the lines of its words change."""
    log = ProblemLog(source.name)
    repairer = LineRepairer(COLUMN_FORMATS[treebank.format], False, log)
    kept = _COLUMNS_BEFORE_ARGUMENTS[treebank.format]
    counts = np.bincount(treebank.sentence[labelling.predicates], minlength=treebank.sentence_count)
    labels = _labels(treebank, labelling)
    words = zip(treebank.words["line"], counts[treebank.sentence].tolist(), strict=True)
    waiting = {line: (word, count) for word, (line, count) in enumerate(words)}
    blocks = []
    for first, block in Content(source, encoding, log).blocks():
        lines = block.decode().split("\n")
        for index, text in enumerate(lines[:-1]):
            if first + index not in waiting:
                continue
            cells = text.split("\t")
            if len(cells) < kept or not text[0].isdigit():
                kind, text = repairer.repair(text, first + index, lines[index - 1])
                if kind != LineKind.ROW:
                    continue
                cells = text.replace(REST_SEPARATOR, "\t").split("\t")
            word, count = waiting.pop(first + index)
            # The English layout ends the rows of a sentence without predicates with a tab.
            columns = [""] if count == 0 and cells[kept:] == [""] else ["_"] * count
            for column, role in labels.get(word, ()):
                columns[column] = role
            lines[index] = "\t".join(cells[:kept] + ["_"] * (kept - len(cells)) + columns)
        blocks.append("\n".join(lines))
    if waiting:
        raise InputError(
            source.name, min(waiting), "The file has changed since it was read.", "Label it again."
        )
    return "".join(blocks)


def _labels(treebank: Treebank, labelling: Labelling) -> dict[int, list[tuple[int, str]]]:
    """For each word that has labels, their columns."""
    sentence = treebank.sentence[labelling.predicates]
    places = np.arange(len(sentence)) - np.searchsorted(sentence, sentence)
    column = dict(zip(labelling.predicates.tolist(), places.tolist(), strict=True))
    labels: dict[int, list[tuple[int, str]]] = defaultdict(list)
    if treebank.format == "up":  # Only this layout marks the predicate in its own column.
        for predicate, place in column.items():
            labels[predicate].append((place, "V"))
    for predicate, word, role in labelling.arguments.select("predicate", "word", "role").iter_rows():
        labels[word].append((column[predicate], role))
    return labels
