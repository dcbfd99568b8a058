"""What tools and scripts call CoNLL-U's columns: one list for header rows, JSON keys and Python objects."""

import re

from msgspec import Struct

# Without case and punctuation. Of two names for one column, the earlier is taken.
_NAMES = {
    "id": "id ids tokenid wordid tokid tid tokenindex wordindex tokenidx wordidx i index "
    "idx position no nr n #",
    "form": "form forms word words token tokens wordform tokentext wordtext text orth surface originalword "
    "tokfine tok tokcoarse",
    "lemma": "lemma lemmas lem",
    "upos": "upos upostag upostags cpostag cpos universalpos",
    "xpos": "xpos xpostag xpostags finepostag postag finepos",
    # These two do not say which kind of tag they hold.
    "pos": "pos postags partofspeech posctb pospku pos863",
    "tag": "tag tags",
    "feats": "feats feat ufeats morph morphs morphology features",
    # Beside a name that says number, `head` often holds the head's form.
    "head": "headtokenid headid headids headindex headindices headidx headi syntacticheadid head heads "
    "governor gov parentid parent dephead arcs",
    "deprel": "deprel deprels dep rel rels relation relations deplabel dependencyrelation deptype "
    "headtags labels label dependency dependencies",
    "deps": "deps",
    "misc": "misc",
    "mwe": "parsememwe mwe",
    "space": "spaces space whitespace spacesafter spaceafter after",
    "start": "startchar characteroffsetbegin start",
    "end": "endchar characteroffsetend end",
    "span": "dspan span",
    "document": "docid documentid",
    "paragraph": "paragraphid",
    "sentence": "sentid sentenceid sid sentenceindex sentidx sentenceno sentno sentnum sent sentence",
}
_MEANINGS = {
    name: (column, rank) for column, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_SIDES = {
    "": re.compile("^$"),
    "system": re.compile(r"^(?:predicted|prediction|pred|system|sys)|(?:predicted|pred|system|sys)$"),
    "gold": re.compile(r"^(?:gold|true|ref)|(?:gold|true|ref|gt)$"),
    "p": re.compile(r"^p(?=(?:lemma|[ux]?pos|feats?|head|deprel)$)"),
}
_LAST_RANK = 100


class Name(Struct, frozen=True):
    column: str
    """Empty for a name that is not known."""
    rank: int
    side: str
    """`gold` or `system` if the name says whose, and `p` for CoNLL-2009's way to say predicted."""


def look_up(name: str) -> Name:
    key = re.sub(r"[^\w#]|_", "", name.lower())
    for side, affix in _SIDES.items():
        if found := _MEANINGS.get(affix.sub("", key)):
            column, rank = found
            # Both trees have the same IDs, so `pred_id` beside `id` is something else, such as a predicate's.
            return (
                Name(column, _LAST_RANK + rank, "") if side and column == "id" else Name(column, rank, side)
            )
    return Name("", 0, "")
