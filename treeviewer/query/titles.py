"""Fields and queries in the words of a paper, whose reader does not know the fields' names."""

from collections.abc import Sequence

from treeviewer.query.grouping import KEY_JOINT
from treeviewer.query.syntax import Node, Search, Structural, Term, parse

_OF_A_WORD = {
    "form": "word",
    "lower": "word in lower case",
    "lemma": "lemma",
    "upos": "part of speech",
    "xpos": "fine tag",
    "feats": "features",
    "deps": "enhanced dependencies",
    "rel": "relation",
    "deprel": "relation",
    "relation": "relation",
    "head": "head position",
    "length": "arc length",
    "length_bin": "arc length",
    "distance": "arc length",
    "direction": "direction",
    "depth": "depth",
    "depth_bin": "depth",
    "siblings": "siblings",
    "siblings_bin": "siblings",
    "children": "dependents",
    "degree": "non-projective degree",
    "degree_bin": "non-projective degree",
    "position": "position",
    "position_from_end": "position from the end",
    "frame": "frame",
    "marker": "marker",
    "mwe": "part in an MWE",
    "mwe_category": "MWE category",
    "mwt": "part of a multiword token",
    "empty_nodes": "empty nodes",
    "empty_form": "empty node",
    "empty_lemma": "empty node's lemma",
    "empty_upos": "empty node's part of speech",
    "empty_deps": "empty node's dependencies",
    "role": "role",
}
_TITLES = _OF_A_WORD | {
    "error": "error",
    "missing": "text missing",
    "sentence.id": "sentence",
    "sentence.number": "sentence number",
    "sentence.text": "sentence text",
    "sentence.length": "sentence length",
    "sentence.length_bin": "sentence length",
    "sentence.errors": "errors in the sentence",
    "sentence.parsed": "fully parsed",
    "sentence.mwt": "sentence with a multiword token",
    "sentence.verbs": "verbs in the sentence",
    "sentence.file": "file",
    "sentence.doc": "document",
    "cause": "cause",
    "knockon": "knock-on error",
    "mistake.type": "type of mistake",
    "mistake.kind": "kind of mistake",
    "mistake.tag": "place of the wrong tag",
    "mistake.confusion": "confusion of tags",
    "mistake.word": "leading word",
    "mistake.size": "size of the mistake",
    "mistake.cause": "cause of the mistake",
    "mistake.shared": "other systems with the mistake",
    "mwe.found": "MWE found",
    "mwe.size": "MWE size",
    "mwe.gold": "gold MWE category",
    "mwe.system": "system MWE category",
    "suspect": "support in training",
    "verdict": "verdict",
    "frequency": "frequency in training",
    "frequency_bin": "frequency in training",
    "seen": "seen in training",
    "convention": "other convention in training",
    "change": "change",
    "change.cause": "cause of the change",
    "systems.wrong": "systems that are wrong",
    "systems.agree": "all systems agree",
    "runs.change": "change in most runs",
    "runs.change.cause": "cause of the change in most runs",
    "runs.wrong": "runs that are wrong",
    "role.error": "role error",
    "role.predicate": "predicate",
    "role.predicate_upos": "predicate's part of speech",
    "role.path": "path",
    "role.phrase": "phrase type",
    "role.position": "position",
    "role.voice": "voice",
    "role.system_path": "system path",
    "role.path_right": "path parsed correctly",
    "role.boundary": "argument boundary",
    "role.sense_right": "sense correct",
    "role.perfect": "all roles correct",
    "role.text_missing": "text missing",
}
_BEFORE_A_FIELD = {
    "gold.": "gold {}",
    "system.": "system {}",
    "head.": "{} of the head",
    "prev.": "{} of the previous word",
    "next.": "{} of the next word",
    "differs.": "difference in {}",
    "verdict.": "verdict on {}",
}
_BEFORE_A_NAME = {
    "feats.": "{}",
    "misc.": "{}",
    "sentence.meta.": "{}",
    "lost.": "lost in {}",
    "runs.wrong.": "runs of {} that are wrong",
    "mistake.random.": "random number (seed {})",
}
_OPERATORS = {"==": "is", "=": "is", "!=": "is not", "~": "matches"}
_OPERATORS |= {"<": "is under", ">": "is over", "<=": "is at most", ">=": "is at least"}
_COUNTS = {"==": "exactly", "=": "exactly", "!=": "not", "<": "under", ">": "over"}
_COUNTS |= {"<=": "at most", ">=": "at least"}
_RELATIVES = {
    "child": "dependents",
    "parent": "heads",
    "sibling": "siblings",
    "descendant": "descendants",
    "between": "words under the arc",
}


def field_words(name: str) -> str:
    """As within a sentence: "gold part of speech of the head"."""
    if name in _TITLES:
        return _TITLES[name]
    for start, wording in _BEFORE_A_FIELD.items():
        if name.startswith(start):
            return wording.format(field_words(name.removeprefix(start)))
    start = next((start for start in _BEFORE_A_NAME if name.startswith(start)), "")
    return _BEFORE_A_NAME.get(start, "{}").format(name.removeprefix(start).replace("_", " "))


def field_title(name: str) -> str:
    words = "part of speech" if name == "gold.upos" else field_words(name)  # The usual factor needs no side.
    return words[:1].upper() + words[1:]


def fields_title(names: Sequence[str]) -> str:
    """The heading of a breakdown by these fields."""
    return KEY_JOINT.join(map(field_title, names))


def query_words(query: str) -> str:
    return _said(parse(query))


def _said(node: Node, *, nested: bool = False) -> str:
    if isinstance(node, Search):
        return f"the word is {' or '.join(f'“{one.text}”' for one in node.words)}"
    if isinstance(node, Term):
        if node.operator == "has":
            return f"{field_words(node.name.text)} is given"
        values = (" nor " if node.operator == "!=" else " or ").join(one.text for one in node.values)
        return f"{field_words(node.name.text)} {_OPERATORS[node.operator]} {values}"
    if isinstance(node, Structural):
        parts = _COUNTS[node.operator], str(node.count), node.side, _RELATIVES[node.relation]
        inside = _said(node.query)
        return f"it has {' '.join(filter(None, parts))}" + (f" (where {inside})" if inside else "")
    if node.operator == "not":
        return f"not ({_said(node.parts[0])})"
    text = f" {node.operator} ".join(_said(part, nested=True) for part in node.parts)
    return f"({text})" if nested else text
