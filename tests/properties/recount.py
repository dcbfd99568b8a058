"""The scores by the manual's definitions, word by word. It shares no code with the product."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate

from tests.properties.treebanks import Word
from tests.properties.varieties import TAG_COLUMNS

CONTENT = {"nsubj", "obj", "obl", "nmod", "amod", "flat", "fixed", "conj", "root"}
FUNCTION = {"det", "case"}
ATTACHMENT = ("UAS", "LAS", "LA", "CLAS", "MLAS", "BLEX", "UEM", "LEM")
METRICS = (*ATTACHMENT, "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas")
# The columns that both files must have, and those that a metric can do without if both files lack them.
NEEDS = {"UPOS": "upos", "XPOS": "xpos", "UFeats": "universal feats", "Lemmas": "lemma"}
NEEDS |= dict.fromkeys(["LAS", "LA", "LEM", "CLAS", "MLAS", "BLEX"], "deprel")
COMBINES = {
    "AllTags": {"upos", "xpos", "universal feats"},
    "MLAS": {"upos", "universal feats"},
    "BLEX": {"lemma"},
}
JOINING = ("flat", "fixed", "name", "mwe")


def share(part, whole):
    return 100 * part / whole if whole else None


def f1(correct, gold, system):
    return share(2 * correct, gold + system)


def measured(counts, measure):
    correct, gold, system = counts
    return f1(*counts) if measure == "f1" else share(correct, gold if measure == "recall" else system)


def empty_columns(parse):
    columns = {name for name in (*TAG_COLUMNS, "deprel") if all(getattr(w, name) == "_" for w in parse.words)}
    has_universal = any(features(word).keys() - {"Typo"} for word in parse.words)
    return columns if has_universal else columns | {"universal feats"}


def features(word):
    return dict(item.split("=") for item in word.feats.split("|") if item != "_")


@dataclass(eq=False)
class Row:
    gold: Word | None
    system: Word | None
    sentence: int
    missing: bool
    scoring: dict
    verdict: str | None = None
    own_values: bool = False
    kept: bool = True
    scored: bool = True
    labelled: bool = True
    """Whether both files have labels. Otherwise only heads can be wrong."""

    def label(self, word, full=None):
        label = word.deprel.lower() if self.scoring["ignore_case"] else word.deprel
        return label if (self.scoring["labels"] == "full" if full is None else full) else label.split(":")[0]

    def value(self, side, name):
        word = getattr(self, side)
        if name.startswith("head.") and word:
            word, name = word.head, name.removeprefix("head.")
        if word is None:
            return None
        if name.startswith("feats."):
            return features(word).get(name.removeprefix("feats."))
        return self.label(word, {"rel": None, "deprel": True}[name]) if "rel" in name else getattr(word, name)

    def gold_value(self, name):
        return self.value("system" if self.own_values and not self.gold else "gold", name)

    @property
    def aligned(self):
        return bool(self.gold and self.system)

    def same(self, name):
        return self.aligned and self.value("gold", name) == self.value("system", name)

    @property
    def right_head(self):
        if self.gold and self.gold.headless:
            return False
        if not self.aligned or not (self.gold.head and self.system.head):
            return self.aligned and self.gold.head is self.system.head
        return self.system.head.partner is self.gold.head

    @property
    def right(self):
        return self.right_head and (self.same("rel") or not self.labelled)

    @property
    def wrong(self):
        return bool(self.gold) and not self.right

    @property
    def error(self):
        if not self.aligned:
            return "unaligned"
        return "none" if self.right else "label" if self.right_head else "head"

    @property
    def counted_for_system(self):
        """The word in the system's total: its own, or the gold's where the text is missing."""
        return self.gold if self.missing else self.system


def kept_sentences(gold, parse, rule):
    kept = set(range(len(gold.sentences)))
    if rule != "all":
        kept -= parse.dropped
    for sentence in parse.sentences if rule == "parsed" else ():
        if sum(word.head is None for word in sentence) != 1:
            kept -= {word.home for word in sentence}
    return kept


def left_out(row, scoring):
    word = row.gold or row.system
    rules = {
        "upos": word.upos == "PUNCT",
        "unicode": word.form == ".",
        "ptb": word.xpos == ",",
        "relation": word.deprel == "punct",
    }
    inside = word.head is not None and word.deprel in JOINING
    return rules.get(scoring["punct"]) or {"exclude": inside, "only": not inside}.get(scoring["mwe"])


class Recount:
    def __init__(self, gold, parses, scoring, exclude=None, faulty=()):
        """`faulty` are the gold words with the verdict that the gold is wrong."""
        self.gold, self.parses = gold, {parse.name: parse for parse in parses}
        if scoring["labels"] == "auto":
            is_sud = any(word.deprel.startswith("comp:") for word in gold.words)
            scoring = scoring | {"labels": "full" if is_sud else "universal"}
        kept = set.intersection(*(kept_sentences(gold, parse, scoring["sentences"]) for parse in parses))
        self.all_rows = {}
        for parse in parses:
            partners = {word.partner: word for word in parse.words}
            rows = [
                Row(word, partners.get(word), word.home, word.home in parse.dropped, scoring)
                for word in gold.words
            ]
            rows += [Row(None, word, word.home, False, scoring) for word in parse.words if not word.partner]
            labelled = not self.lacks(parse.name, "deprel")
            for row in rows:
                row.labelled = labelled
                row.verdict, row.kept = "gold" if row.gold in faulty else None, row.sentence in kept
                excluded = exclude and exclude.holds(replace(row, own_values=True))
                row.scored = row.kept and not left_out(row, scoring) and not excluded
                row.scored &= not (row.gold and row.gold.headless)
            self.all_rows[parse.name] = rows

    def rows(self, name, where=None, meant=None):
        """A system's scored rows in a selection, which may be about another system's output."""
        rows = [row for row in self.all_rows[name] if row.scored]
        if not where or not where.text:
            return rows
        if where.of_system and where.measure != "precision" and meant not in (None, name):
            chosen = {row.gold for row in self.rows(meant, where)} - {None}
            return [row for row in rows if (row.gold in chosen if row.gold else where.holds(row))]
        return [row for row in rows if where.holds(row)]

    def counts(self, name, metric, where=None, meant=None):
        """Correct, gold and system."""
        rows = self.rows(name, where, meant)
        if metric not in ATTACHMENT and not (where and where.text):
            rows = [row for row in self.all_rows[name] if row.kept]
        return self.of_rows(name, metric, rows)

    def lacks(self, name, column):
        return column in empty_columns(self.gold) | empty_columns(self.parses[name])

    def measures(self, name, metric):
        """Whether the files hold what the metric is about."""
        gold, system = empty_columns(self.gold), empty_columns(self.parses[name])
        combined = COMBINES.get(metric, set())
        if NEEDS.get(metric) in gold | system or combined & (gold ^ system):
            return False
        if combined and system.issuperset(TAG_COLUMNS):
            return False
        labels = [row.label(row.gold, False) for row in self.all_rows[name] if row.gold]
        known = [label in {*CONTENT, *FUNCTION, "punct"} for label in labels if label != "_"]
        return metric not in ("CLAS", "MLAS", "BLEX") or sum(known) >= 0.98 * len(known)

    def score(self, name, metric, where=None, meant=None):
        """The headline figure, or None where it is n/a."""
        counts = self.counts(name, metric, where, meant)
        return measured(counts, where.measure if where else "f1") if self.measures(name, metric) else None

    def of_rows(self, name, metric, rows):
        def universal(row):
            return row.aligned and features(row.gold) | {"Typo": ""} == features(row.system) | {"Typo": ""}

        def lemma(row):
            return row.same("lemma") or (row.aligned and row.gold.lemma == "_")

        def function_words(row):
            rows = self.all_rows[name]
            gold, system = (
                [
                    other
                    for other in rows
                    if (word := getattr(other, side))
                    and word.head is getattr(row, side)
                    and other.label(word, False) in FUNCTION
                ]
                for side in ("gold", "system")
            )
            return gold == system and all(
                one.same("rel") and one.same("upos") and universal(one) for one in gold
            )

        def arc(row):
            return row.right_head and row.same("rel")

        right = {
            "Words": lambda row: row.aligned,
            "UPOS": lambda row: row.same("upos"),
            "XPOS": lambda row: row.same("xpos"),
            "UFeats": universal,
            "AllTags": lambda row: row.same("upos") and row.same("xpos") and universal(row),
            "Lemmas": lemma,
            "UAS": lambda row: row.right_head,
            "UEM": lambda row: row.right_head,
            "LA": lambda row: row.same("rel"),
            "BLEX": lambda row: arc(row) and lemma(row),
            "MLAS": lambda row: arc(row) and row.same("upos") and universal(row) and function_words(row),
        }.get(metric, arc)
        if metric in ("UEM", "LEM"):
            sentences = {row.sentence for row in rows if row.gold}
            spoiled = {row.sentence for row in rows if row.gold and not right(row)}
            return len(sentences - spoiled), len(sentences), len(sentences)

        def counts(row, word):
            return bool(word) and (
                metric not in ("CLAS", "MLAS", "BLEX") or row.label(word, False) in CONTENT
            )

        gold = [row for row in rows if counts(row, row.gold)]
        return sum(map(right, gold)), len(gold), sum(counts(row, row.counted_for_system) for row in rows)

    def sentence_counts(self, name):
        """The metric Sentences, where no text is missing or left out."""

        def spans(parse):
            ends = list(accumulate(sum(len(word.form) for word in words) for words in parse.sentences))
            return set(zip([0, *ends], ends, strict=False))

        gold, system = spans(self.gold), spans(self.parses[name])
        return len(gold & system), len(gold), len(system)

    def changes(self, before, after, where=None, meant=None):
        """The fixed and the broken words, as rows of the later system."""
        old, new = ({row.gold: row for row in self.rows(name, where, meant)} for name in (before, after))
        changed = [row for word, row in new.items() if word and word in old and old[word].right != row.right]
        return [row for row in changed if row.right], [row for row in changed if not row.right]


def sided(rows, name, right):
    """For each value: gold and system totals, precision, recall and F1."""
    gold = [(row.value("gold", name), right(row)) for row in rows if row.gold]
    system = [
        (row.value("gold" if row.missing else "system", name), right(row))
        for row in rows
        if row.counted_for_system
    ]
    result = {}
    for key in {key for key, _ in gold + system}:
        golds, systems = (Counter(hit for value, hit in side if value == key) for side in (gold, system))
        precision, recall = share(systems[True], systems.total()), share(golds[True], golds.total())
        result[key or "(none)"] = {
            "gold": golds.total(),
            "system": systems.total(),
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / (precision + recall) if precision and recall else 0,
        }
    return result


def expressions(rows, side):
    """The sets of rows that `flat` and `fixed` join on one side."""
    by_word = {getattr(row, side): row for row in rows if getattr(row, side)}
    sets = {}
    for word in by_word:
        sets.setdefault(top(word), set()).add(by_word[word])
    return {
        frozenset(members) for members in sets.values() if len(members) > 1 and any(r.scored for r in members)
    }


LABEL_CAUSES = {
    "Prepositional or nominal attachment": ("nmod", "obl", "prep", "pobj", "udep", "comp:obl"),
    "Argument attachment": ("nsubj", "obj", "Obj", "dobj", "subj", "comp:obj", "comp:pred"),
    "Inside a noun phrase": ("det", "amod", "nmod:poss", "poss", "nn"),
    "Function word": ("case", "possessive", "comp:aux"),
    "Adverbial": ("obl:tmod", "tmod", "mod", "mod@poss"),
}


def top(word):
    """The top of its MWE; the word itself where it is in none."""
    return top(word.head) if word and word.head and word.deprel in JOINING else word


def cause(row, rows):
    """The title of the first rule that applies to a wrong word, among all the rows of its system."""
    by_word = {word: one for one in rows for word in (one.gold, one.system) if word}

    def head(one, side):
        word = one and getattr(one, side)
        return by_word.get(word.head) if word else None

    expected, found, moved = head(row, "gold"), head(row, "system"), not row.right_head
    if row.missing or (expected and expected.missing):
        return "No analysis"
    if not row.aligned or (moved and any(one and not one.aligned for one in (expected, found))):
        return "Tokenisation"
    cut = expected and expected.system.block != row.system.block
    if moved and (cut or (found and found.sentence != row.sentence)):
        return "Sentence split"

    def in_mwe(side):
        own, *heads = (one and getattr(one, side) for one in (row, expected, found))
        return top(own) is not own or (moved and heads[1] and top(heads[1]) in (top(heads[0]), own))

    rules = {
        "Punctuation": row.gold.upos == "PUNCT" or row.gold.deprel == "punct",
        "Multiword expression": in_mwe("gold") or in_mwe("system"),
        "Label only": not moved,
        "Choice of root": not (expected and found),
        "Head and dependent reversed": row in (head(found, "gold"), head(expected, "system")),
        "Coordination": "conj" in (row.gold.deprel, row.system.deprel),
        **{title: row.gold.deprel in labels for title, labels in LABEL_CAUSES.items()},
    }
    return next((title for title, applies in rules.items() if applies), "Other")
