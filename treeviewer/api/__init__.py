"""The Python API. Qt is imported only when something is drawn."""

from treeviewer.api.comparing import compare
from treeviewer.api.figure import Figure
from treeviewer.api.result import Result
from treeviewer.api.scores import Scores
from treeviewer.api.sentence import Sentence
from treeviewer.formats.objects import trees
from treeviewer.scoring.counts import Counts
from treeviewer.treebank.problems import Problem

__all__ = ["Counts", "Figure", "Problem", "Result", "Scores", "Sentence", "compare", "trees"]
