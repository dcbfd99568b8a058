"""Small role files written in a line, and the corpus's."""

from functools import cache

from tests.support import compare, corpus, read
from treeviewer.formats.source import Source
from treeviewer.query.word_table import WordTable
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import LabellerOptions
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.roles.role_table import RoleTable

TRAIN, TEST = "up_en_ewt/en_ewt-up-dev.conllu", "up_en_ewt/en_ewt-up-test.conllu"
WANTS = (
    "Kim/PROPN/2/nsubj/_/ARG0/ARG0 wants/VERB/0/root/want.01/V/_ to/PART/4/mark/_/_/_ "
    "eat/VERB/2/xcomp/eat.01/ARG1/V fish/NOUN/4/obj/_/_/ARG1 at/ADP/7/case/_/_/_ home/NOUN/4/obl/_/_/ARGM-LOC"
)
SLEEPS = "Lee/PROPN/2/nsubj/_/ARG0 sleeps/VERB/0/root/sleep.01/V"


def role_file(*sentences, layout="up"):
    """Each sentence is its words as form/upos/head/label/roleset, then /role for each column."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, upos, head, label, roleset, *roles = word.split("/")
            eight = [str(number), form, form, upos, "_", "_", head, label]
            predicate = ["_" if roleset == "_" else "Y", "_" if roleset == "Y" else roleset]
            cells = {
                "up": [*eight, "_", "_", roleset],
                "up-other": eight + predicate,
                "conll09": [*eight[:3], form, upos, upos, "_", "_", head, head, label, label, *predicate],
            }
            lines.append("\t".join(cells[layout] + roles))
        lines.append("")
    return "\n".join(lines) + "\n"


def role_table(gold, system, **scoring):
    return RoleTable(WordTable(compare(gold, system, **scoring)))


def labelled(labeller, text):
    treebank = read(text)
    return write_roles(Source.from_text(text, "input"), treebank, labeller.label(treebank))


@cache
def corpus_labeller(**options):
    return Labeller(read(corpus(TRAIN)), LabellerOptions(**options))


@cache
def corpus_table(arguments):
    text = corpus(TEST).read_text(encoding="utf-8")
    return role_table(corpus(TEST), labelled(corpus_labeller(arguments=arguments), text))
