"""What a valid treebank has outside its words comes out as it went in."""

from pathlib import Path
from types import SimpleNamespace

import conllu

from tests.support import read
from treeviewer.formats.objects import as_source
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.writing import as_conllu

FAULTS = Path(__file__).parents[1] / "faults"


def test_a_multiword_token_keeps_its_typo():
    text = (FAULTS / "export-drops-mwt-typo" / "gold.conllu").read_text("utf-8")
    assert as_conllu(read(text), [0]) == text


def as_stanza_has_it(text):
    """A sentence with its empty nodes apart, and the spacing taken out of MISC."""
    (rows,) = conllu.parse(
        text, field_parsers=dict.fromkeys(["feats", "deps", "misc"], lambda row, at: row[at])
    )
    tokens, words, nodes, covered = [], [], [], 0
    for row in rows:
        misc = "|".join(item for item in row["misc"].split("|") if item not in ("_", "SpaceAfter=No"))
        space = "" if "SpaceAfter=No" in row["misc"] else " "
        word = SimpleNamespace(**{**row, "text": row["form"], "misc": misc or None})
        token = SimpleNamespace(text=word.text, misc=word.misc, spaces_after=space, words=[])
        if isinstance(word.id, int):
            tokens += [token] if word.id > covered else []
            tokens[-1].words.append(word)
            words.append(word)
        elif word.id[1] == "-":
            tokens.append(token)
            covered = word.id[2]
        else:
            word.id = word.id[::2]
            nodes.append(word)
    return SimpleNamespace(tokens=tokens, words=words, empty_words=nodes, comments=text.splitlines()[:2])


def test_a_stanza_document_keeps_misc_and_empty_nodes():
    text = (FAULTS / "stanza-document" / "gold.conllu").read_text("utf-8")
    treebank = read_treebank(as_source(as_stanza_has_it(text), "gold"), is_gold=True)
    assert conllu.parse(as_conllu(treebank, [0])) == conllu.parse(text)
