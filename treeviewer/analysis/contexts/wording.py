"""A context in plain words."""

from collections.abc import Sequence

from treeviewer.analysis.contexts.conditions import Condition
from treeviewer.analysis.terms import RELATIONS, TAGS, relation_name, tag_name, with_article

# In the order in which they are said.
_PHRASES = {
    "feature": "with {}",
    "direction": "{} its head",
    "degree": "on a non-projective arc",
    "prev.upos": "right after {}",
    "next.upos": "right before {}",
    "between": "with {} between it and its head",
    "child": "that governs {}",
    "head.lemma": "whose head is {}",
    "head.upos": "whose head is {}",
    "head.rel": "whose head is {}",
    "sibling": "whose head also governs {}",
    "seen": "whose arc is in training as {}",
}
_NOUNS = ("form", "upos", "deprel", "rel")
_HEADS = ("head.lemma", "head.upos", "head.rel")
_IDIOMS = {
    ("seen", "pair"): "whose arc is in training with both its words",
    ("seen", "word"): "whose arc is in training with only one of its words",
    ("seen", "tags"): "whose arc is in training only with other words",
    ("seen", "never"): "whose arc is not in training",
    ("child", "conj"): "that starts a coordination",
    ("child", "fixed"): "that starts a fixed expression",
    ("child", "flat"): "that starts a name or other flat expression",
    ("feature", "Abbr=Yes"): "that is abbreviated",
    ("feature", "Definite=Cons"): "in the construct state",
    ("feature", "Definite=Def"): "that is definite",
    ("feature", "Definite=Ind"): "that is indefinite",
    ("feature", "Foreign=Yes"): "that is foreign",
    ("feature", "Gender=Fem"): "that is feminine",
    ("feature", "Gender=Masc"): "that is masculine",
    ("feature", "Mood=Imp"): "in the imperative",
    ("feature", "Mood=Ind"): "in the indicative",
    ("feature", "Number=Plur"): "in the plural",
    ("feature", "Number=Sing"): "in the singular",
    ("feature", "NumType=Card"): "that is a cardinal number",
    ("feature", "Polarity=Neg"): "that is negative",
    ("feature", "PronType=Dem"): "that is demonstrative",
    ("feature", "PronType=Int"): "that is interrogative",
    ("feature", "PronType=Rel"): "that is a relative word",
    ("feature", "Reflex=Yes"): "that is reflexive",
    ("feature", "Tense=Past"): "in the past tense",
    ("feature", "Tense=Pres"): "in the present tense",
    ("feature", "Typo=Yes"): "with a typo",
    ("feature", "VerbForm=Fin"): "that is finite",
    ("feature", "VerbForm=Inf"): "in the infinitive",
    ("feature", "VerbForm=Part"): "that is a participle",
    ("feature", "Voice=Pass"): "in the passive",
}


def title(conditions: Sequence[Condition]) -> str:
    """For one condition or two."""
    order = [*_NOUNS, *_PHRASES]
    ordered = sorted(conditions, key=lambda condition: order.index(condition.kind))
    if all(one.kind in _HEADS for one in ordered):
        return f"A dependent of {' as '.join(map(_name, ordered))}"
    nouns = [one for one in ordered if one.kind in _NOUNS]
    subject = " as ".join(map(_name, nouns)) or "a word"
    if nouns and nouns[0].kind == "form":
        subject = f"the word {subject}"
    text = f"{subject} {_phrases(ordered[len(nouns) :])}".strip()
    return text[0].upper() + text[1:]


def _phrases(conditions: Sequence[Condition]) -> str:
    templates = [_IDIOMS.get((one.kind, one.value), _PHRASES[one.kind]) for one in conditions]
    names = [_name(one) for one in conditions]
    said = [template.format(name) for template, name in zip(templates, names, strict=True)]
    if len(conditions) < 2:
        return "".join(said)
    if templates[0] == templates[1]:
        return templates[0].format(" and ".join(names))
    if (conditions[0].kind, conditions[1].kind) == ("direction", "between"):
        return f"{said[0]}, with {names[1]} between them"
    clauses = [phrase.startswith(("that ", "whose ")) for phrase in said]
    # A relative clause comes last, so that it is not read as taking in the other phrase.
    return (" and " if all(clauses) else ", ").join(said[::-1] if clauses == [True, False] else said)


def _name(condition: Condition) -> str:
    kind, value = condition.kind, condition.value
    if kind in ("form", "head.lemma"):
        return f"“{value}”"
    if kind == "direction":
        return "after" if value == "left" else "before"
    if kind.endswith("upos") or kind == "between":
        return with_article(tag_name(value)) if value in TAGS else f"a word tagged {value}"
    if kind in ("feature", "degree"):
        return value
    if value == "root":
        return "the root"
    if value in RELATIONS:
        return with_article(relation_name(value))
    relation = value.partition(":")[0]
    if relation in RELATIONS:
        return f"{with_article(relation_name(relation))} ({value})"
    return f"a word labelled {value}"
