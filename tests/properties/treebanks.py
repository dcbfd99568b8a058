"""Random treebanks and parses of them. How the words align is known from how they were made."""

import random
from dataclasses import dataclass, field, replace
from itertools import count

from tests.properties.varieties import variety_of, vary

LABELS = "nsubj obj obl obl:tmod nmod nmod:poss det case amod flat fixed conj punct Obj".split()
TAGS = ["NOUN", "VERB", "ADP", "PUNCT"]
FEATURES = [
    "_",
    "Number=Sing",
    "Case=Acc|Number=Plur",
    "Number=Sing|Typo=Yes",
    "PronType=Int,Rel",
    "PronType=Rel",
]


@dataclass(eq=False)
class Word:
    form: str
    home: int
    """The gold sentence that its text is in."""
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    deprel: str = "root"
    head: "Word | None" = None
    partner: "Word | None" = None
    """For a system's word, the gold word that it stands for."""
    block: int = 0
    """And its sentence in the system's file."""
    headless: bool = False
    """A gold word that is not annotated. Its `head` is None, as a root's is."""


@dataclass
class Parse:
    name: str
    sentences: list
    dropped: set = field(default_factory=set)

    @property
    def words(self):
        return [word for sentence in self.sentences for word in sentence]

    def text(self):
        return "".join(map(block, self.sentences))


def block(sentence):
    def line(number, word):
        head = sentence.index(word.head) + 1 if word.head else "_" if word.headless else 0
        cells = [number, word.form, word.lemma, word.upos, word.xpos, word.feats, head, word.deprel, "_", "_"]
        return "\t".join(map(str, cells)) + "\n"

    return "".join(line(number, word) for number, word in enumerate(sentence, 1)) + "\n"


def annotate(rng, word):
    word.lemma, word.upos, word.feats = rng.choice("ab_"), rng.choice(TAGS), rng.choice(FEATURES)
    word.xpos, word.deprel = rng.choice(["NN", "VB", ","]), rng.choice(LABELS)


def is_under(word, other):
    return word is other or (word.head is not None and is_under(word.head, other))


def random_gold(rng, sentences=7, *, punctuation=True):
    numbers, result = count(10), []
    for home in range(sentences):
        # Every form is new, so a sentence can be told from the others however it is cut.
        forms = [
            "".join(rng.choices("abcdefghik", k=4)) + str(next(numbers)) for _ in range(rng.randint(2, 7))
        ]
        words = [Word(form, home) for form in [*forms, *rng.choice([[], ["."] * punctuation])]]
        order = rng.sample(words, len(words))
        for at, word in enumerate(order):
            annotate(rng, word)
            word.head = rng.choice(order[:at]) if at else None
        order[0].deprel = "root"
        result.append(words)
    return Parse("gold", result)


def _tokens(rng, sentence, share):
    words, rest = [], list(sentence)
    while rest:
        word, chance = rest.pop(0), rng.random()
        if chance < share and len(word.form) > 2:
            words += [Word(word.form[:2], word.home), Word(word.form[2:], word.home)]
        elif chance < 1.5 * share and rest:
            words.append(Word(word.form + rest.pop(0).form, word.home))
        else:
            words.append(replace(word, head=None, partner=word))
    return words


def _attach(rng, words):
    copies = {word.partner: word for word in words if word.partner}
    for word in words:
        word.head = word.partner and copies.get(word.partner.head)
    root, *loose = sorted((word for word in words if not word.head), key=lambda word: word.deprel != "root")
    for word in words:
        if not word.partner:
            annotate(rng, word)
        if word is not root and (word in loose or rng.random() < 0.2):
            word.head = rng.choice(
                [other for other in words if is_under(other, root) and not is_under(other, word)] or [root]
            )
        other = Word("", 0)
        annotate(rng, other)
        for name in ("lemma", "upos", "xpos", "feats", "deprel"):
            if rng.random() < 0.15:
                setattr(word, name, getattr(other, name))
    if rng.random() < 0.12:
        words[-1].head = None  # Mostly a second root.


def random_parse(rng, gold, name, *, own_tokens=False, drops=0):
    dropped = set(rng.sample(range(len(gold.sentences)), drops))
    sentences = []
    for home, sentence in enumerate(gold.sentences):
        if home not in dropped:
            words, chance = _tokens(rng, sentence, 0.08 * own_tokens), rng.random() if own_tokens else 1
            if chance < 0.1 and len(words) > 3:
                sentences += [words[:2], words[2:]]
            elif chance < 0.2 and sentences and home - 1 not in dropped:
                sentences[-1] += words
            else:
                sentences.append(words)
    for number, words in enumerate(sentences):
        _attach(rng, words)
        for word in words:
            word.block = number
    return Parse(name, sentences, dropped)


def random_case(seed, sentences=7):
    """The random source, a gold, and three systems; the first has the gold's tokens."""
    rng = random.Random(seed)
    variety = variety_of(seed, rng)
    gold = random_gold(rng, sentences, punctuation=variety.punctuation)
    systems = [
        random_parse(
            rng, gold, name, own_tokens=name != "a" and rng.random() < 0.6, drops=rng.choice([0, 0, 1])
        )
        for name in "abc"
    ]
    vary(rng, variety, gold, systems)
    return rng, gold, rng.sample(systems, 3)


def random_scoring(rng):
    return {
        "punct": rng.choice(["include", "include", "upos", "unicode", "ptb", "relation"]),
        "mwe": rng.choice(["annotated"] * 4 + ["exclude", "only"]),
        "labels": rng.choice(["auto", "auto", "universal", "full"]),
        "ignore_case": rng.random() < 0.3,
        "sentences": rng.choice(["all", "all", "common", "parsed"]),
    }
