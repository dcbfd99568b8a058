"""What the content of each column shows it to be."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from treeviewer.base.columns import distinct_values
from treeviewer.base.lazy import lazy
from treeviewer.formats.conll.detecting.first_rows import FirstRows
from treeviewer.formats.conll.irregular_lines import EMPTY, NUMBER

if TYPE_CHECKING:
    from treeviewer.treebank.treebank import Treebank

_UPOS = re.compile("ADJ|ADP|ADV|AUX|C?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X|SPACE")
# The commonest labels of UD and of the Stanford schemes are enough to know a column by.
_LABEL = re.compile(
    r"(?:root|[nc]subj(?:pass)?|[dip]?obj|obl|[na]mod|advmod|nummod|det|case|punct|cc|conj|mark|aux|cop"
    r"|compound|flat|[xc]comp|acl|advcl|appos|dep|prep|nn|poss)(?:[:@].*)?"
)
_DEPS = re.compile(r"\d+(?:\.\d+)?:\D.*")
_FEATURES = re.compile(r"[^=|\s]+=.+")
_MISC = re.compile(r"(?:^|\|)(?:Spaces?(?:After|Before)|TokenRange|L?Translit|Gloss|start_char|ner|Entity)=")
_FEATS = re.compile(r"(?:^|\|)(?:Number|Case|Gender|Person|PronType|VerbForm|Tense|NumType|Polarity|Aspect)=")
_ENTITY = re.compile(r"O|[BIESLU]-\w+")
_ENOUGH_ROOTS = 10
_ENOUGH_ARCS = 4


class ColumnEvidence:
    def __init__(self, sample: FirstRows, gold: Callable[[], "Treebank"] | None) -> None:
        self.sample, self._gold = sample, gold

    def _share(self, index: int, test: Callable[[str], object]) -> float:
        filled = {cell: count for cell, count in self.sample.tally(index).items() if cell not in EMPTY}
        return sum(count for cell, count in filled.items() if test(cell)) / max(sum(filled.values()), 1)

    @lazy
    def kinds(self) -> list[str]:
        """For each column, what it plainly is; "text" if that takes comparing, and "" if it is spare."""
        return [self._kind(index) for index in range(min(self.sample.width, 64))]

    def _kind(self, index: int) -> str:
        sample = self.sample
        if index in sample.ids:
            return "id"
        if index in sample.trees:
            return "head"
        if not sample.values(index) or self.describes_heads(index):
            return ""
        is_full = sample.mostly(index, lambda cell: cell not in EMPTY)
        if is_full and self._share(index, _LABEL.fullmatch) > 0.5:
            return "deprel"
        if is_full and self._share(index, _UPOS.fullmatch) > 0.9:
            return "upos"
        if self._share(index, _DEPS.fullmatch) > 0.9:
            return "deps"
        if self._share(index, _FEATURES.fullmatch) > 0.9:
            is_feats = self._share(index, _FEATS.search) > self._share(index, _MISC.search)
            return "feats" if is_feats else "misc" if self._share(index, _MISC.search) else "pairs"
        if sample.is_of_sentences(index):
            return "sentence" if sample.changes(index).sum() == sample.opens.sum() > 1 else ""
        is_spare = self._share(index, NUMBER.fullmatch) > 0.9 or self._share(index, _ENTITY.fullmatch) > 0.9
        return "" if is_spare or sample.mostly(index, "O".__eq__) else "text"

    def describes_heads(self, index: int) -> bool:
        """Whether a column repeats another one for each word's head, such as the head's form or tag."""
        sample, cells = self.sample, self.sample.column(index)
        for arcs in self._arcs:
            allowed = len(arcs) // 20
            of_heads = {head: cells[word] for word, head in arcs}
            if len(set(of_heads.values()) - set(EMPTY)) < 2 or _differ(cells, of_heads, arcs) > allowed:
                continue
            others = (sample.column(other) for other in range(min(sample.width, 64)))
            # A value that head and dependent share, such as the sentence's name, proves nothing.
            telling = (other for other in others if 2 * _differ(other, other, arcs) > len(arcs))
            if any(_differ(cells, other, arcs) <= allowed for other in telling):
                return True
        return False

    @lazy
    def _arcs(self) -> list[list[tuple[int, int]]]:
        """For each column of heads, the rows of its dependents and their heads."""
        found, size = [], len(self.sample.words)
        for heads in self.sample.trees.values():
            rows = enumerate(zip(heads.tolist(), self.sample.positions.tolist(), strict=True))
            arcs = [(row, row + head - position) for row, (head, position) in rows if head > 0]
            found.append([(row, head) for row, head in arcs if head < size])
        return [arcs for arcs in found if len(arcs) >= _ENOUGH_ARCS]

    def columns(self, kind: str) -> list[int]:
        return [index for index, found in enumerate(self.kinds) if found == kind]

    @lazy
    def labels(self) -> list[int]:
        """The columns of labels: known ones, or else such as mark the roots."""
        marking = (i for i in self.columns("text") if any(self._marks(i, head) for head in self.sample.trees))
        return self.columns("deprel") or list(marking)

    def _marks(self, index: int, head: int) -> bool:
        cells, is_root = self.sample.column(index), self.sample.trees[head] == 0
        of_roots = Counter(cell for cell, root in zip(cells, is_root, strict=True) if root)
        if not of_roots:
            return False
        label, count = of_roots.most_common(1)[0]
        # In a few sentences, a verb's tag may be the roots' alone.
        is_telling = label.lower() == "root" or count >= _ENOUGH_ROOTS or (index == head + 1 and count > 1)
        return is_telling and count >= 0.6 * is_root.sum() and count >= 0.8 * cells.count(label)

    def _variety(self, index: int) -> set[str]:
        return set(self.sample.column(index, self.sample.rows)) - {"", "_"}

    def is_lemma_of(self, index: int, form: int) -> bool:
        pairs = zip(self.sample.column(index), self.sample.column(form), strict=True)
        alike = [lemma[0].lower() == word[:1].lower() for lemma, word in pairs if _is_wordy(lemma)]
        return 2 * sum(alike) > len(alike)

    def forms(self, *, ask_gold: bool = True) -> list[int]:
        """The columns that may hold the forms: one, unless the content cannot tell."""
        texts = [index for index in self.columns("text") if index not in self.labels]
        varieties = {index: self._variety(index) for index in texts}
        if ask_gold and self._gold and len(texts) > 1:
            gold = self._gold()
            known = pl.concat(
                distinct_values(part["form"]) for part in (gold.words, gold.multiword_tokens)
            ).implode()
            hits = {i: int(pl.Series(list(cells)).is_in(known).sum()) for i, cells in varieties.items()}
            shares = {i: hits[i] / len(varieties[i]) for i in texts if 2 * hits[i] > max(hits.values())}
            if shares and max(shares.values()) > 0.5:
                return [max(shares, key=lambda i: (shares[i], hits[i]))]
        # Forms vary more than lemmas or tags, and have more capitals than lemmas.
        ranked = sorted(texts, key=lambda index: -len(varieties[index]))
        close = [i for i in ranked if len(varieties[i]) >= 0.97 * len(varieties[ranked[0]])]
        if len(close) > 1 and all(self.is_lemma_of(index, close[0]) for index in close):
            capitals = {i: sum(cell != cell.lower() for cell in self.sample.column(i)) for i in close}
            close = [index for index in close if capitals[index] == max(capitals.values())]
        return self.distinct(sorted(close))

    def distinct(self, columns: list[int]) -> list[int]:
        """The first of each set of columns that are alike."""
        return sorted({tuple(self.sample.column(index)): index for index in reversed(columns)}.values())

    def reading(self) -> tuple[tuple[str, ...], str]:
        """The likeliest names of the columns, and what is in doubt, if anything is."""
        names, doubts = [""] * self.sample.width, []

        def name(column: str, candidates: list[int], what: str = "") -> None:
            free = self.distinct([index for index in candidates if not names[index]])
            if free:
                names[free[0]] = column
            if what and len(free) > 1:
                doubts.append(f"columns {' and '.join(str(i + 1) for i in free)} could each hold the {what}")

        name("id", self.sample.ids[:1] or list(self.sample.running_ids.values()))
        name("head", self.columns("head"), "heads")
        name("deprel", self.labels, "labels")
        name("form", self.forms(), "forms")
        name("upos", self.columns("upos"), "tags")
        name("feats", self.columns("feats"), "features")
        for column in ("deps", "misc", "sentence"):
            name(column, self.columns(column))
        for index in self.columns("pairs"):
            is_before = "head" in names[index:] and "feats" not in names
            if is_before or "misc" not in names:
                name("feats" if is_before else "misc", [index])
        rest = [index for index in self.columns("text") if not names[index] and index not in self.labels]
        lemmas = [i for i in rest if "form" in names and self.is_lemma_of(i, names.index("form"))]
        name("lemma", lemmas, "lemmas")
        tags = [index for index in rest if index not in lemmas]
        if "deprel" not in names and (late := [index for index in tags if "head" in names[:index]]):
            name("deprel", late[:1])
            doubts.append(f"column {late[0] + 1} could hold labels or tags")
        name("xpos", tags or self.columns("upos"), "tags")
        lacking = {"head": "no column holds heads that make trees", "form": "no column holds the forms"}
        doubts = [doubt for column, doubt in lacking.items() if column not in names] + doubts
        return tuple(names), doubts[0] if doubts else ""


def _differ(
    cells: list[str], of_heads: Sequence[str] | Mapping[int, str], arcs: list[tuple[int, int]]
) -> int:
    return sum(cells[word] != of_heads[head] for word, head in arcs)


def _is_wordy(cell: str) -> bool:
    return any(map(str.isalpha, cell))
