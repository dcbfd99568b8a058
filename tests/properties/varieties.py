"""How real treebanks differ: in their labels, the columns that they fill, and their punctuation."""

from dataclasses import dataclass

_UD = "root nsubj obj obl obl:tmod nmod nmod:poss det case amod flat fixed conj punct Obj"
# What each scheme has for the labels above.
SCHEMES = {
    "ud": _UD.lower(),
    "ud in two cases": _UD,
    "sud": "root subj comp:obj comp:obl udep mod mod@poss det comp:aux mod flat unk conj punct comp:pred",
    "stanford": "root nsubj dobj prep tmod pobj poss det possessive amod name mwe conj punct nn",
    "invented": "TOP SB OA MO MO:t AG PG NK AC NK PNC AVC CJ PU oa",
    "none": "_ " * 15,
}
TAG_COLUMNS = ("lemma", "upos", "xpos", "feats")


@dataclass(frozen=True)
class Variety:
    scheme: str = "ud"
    gold_lacks: tuple = ()
    systems_lack: tuple = ()
    c_lacks: tuple = ()
    """The columns that only the system c leaves empty."""
    features: tuple | None = None
    """The only features that the files have."""
    punctuation: bool = True
    headless: int = 0
    """How many gold words are not annotated."""


VARIETIES = [
    Variety(),
    Variety("ud in two cases"),
    Variety("sud", punctuation=False),
    Variety("stanford", gold_lacks=("lemma", "feats"), systems_lack=("lemma", "feats")),
    Variety("invented", features=("Number",)),
    Variety("none"),
    Variety(gold_lacks=("xpos", "feats", "lemma")),
    Variety(systems_lack=TAG_COLUMNS),
    Variety(headless=4, features=("Typo",)),
    Variety(c_lacks=("deprel", "upos"), punctuation=False),
    Variety("sud", gold_lacks=("upos",), headless=2),
    Variety(gold_lacks=("xpos", "feats"), systems_lack=("xpos", "feats")),
]


def variety_of(seed, rng):
    """The first seeds have one of each, and later ones mix them."""
    if seed < len(VARIETIES):
        return VARIETIES[seed]
    return Variety(**{name: getattr(rng.choice(VARIETIES), name) for name in Variety.__annotations__})


def _rewrite(word, variety, lacking):
    if not variety.punctuation:
        word.upos, word.xpos = word.upos.replace("PUNCT", "X"), word.xpos.replace(",", "FW")
        word.deprel = word.deprel.replace("punct", "det")
    word.deprel = SCHEMES[variety.scheme].split()[_UD.split().index(word.deprel)]
    if variety.features:
        kept = [item for item in word.feats.split("|") if item.startswith(variety.features)]
        word.feats = "|".join(kept) or "_"
    for column in lacking:
        setattr(word, column, "_")


def vary(rng, variety, gold, systems):
    """Rewrites a gold and its parses, which have all columns and UD's labels."""
    for word in gold.words:
        _rewrite(word, variety, variety.gold_lacks)
    for parse in systems:
        for word in parse.words:
            _rewrite(word, variety, variety.systems_lack + variety.c_lacks * (parse.name == "c"))
    dependents = [word for word in gold.words if word.head]
    for word in rng.sample(dependents, min(variety.headless, len(dependents))):
        word.head, word.deprel, word.headless = None, "_", True
