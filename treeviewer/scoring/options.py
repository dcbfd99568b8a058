"""The scoring options."""

from msgspec import Struct
from msgspec.structs import force_setattr

from treeviewer.base.errors import TreeviewerError, quoted

DEFAULT_MWE_RELATIONS = ("fixed", "flat", "mwe", "name", "dep_cpd*")


# The values of each option, the default first, with what the window calls them.
CHOICES = {
    "punct": {
        "include": "Included",
        "exclude": "Excluded",
        "upos": "Excluded (UPOS)",
        "unicode": "Excluded (Unicode)",
        "ptb": "Excluded (Penn tags)",
        "relation": "Excluded (relation)",
    },
    "mwe": {
        "annotated": "As annotated",
        "exclude": "Inner arcs excluded",
        "only": "Inner arcs only",
        "collapsed": "Collapsed",
        "flattened": "Flattened",
        "structured": "Structured",
        "labeled": "Labeled",
    },
    "labels": {
        "auto": "Without subtypes, but whole in SUD",
        "universal": "Without subtypes",
        "full": "With subtypes",
    },
    "sentences": {"all": "All", "common": "Only those in both files", "parsed": "Only those fully parsed"},
    "convert": {"none": "As they are", "spacy-ud": "From spaCy's English scheme to UD"},
}


class Scoring(Struct, frozen=True, forbid_unknown_fields=True):
    """With the defaults, every count on a UD treebank is the official scorer's."""

    punct: str = "include"
    mwe: str = "annotated"
    mwe_relations: tuple[str, ...] | None = None
    labels: str = "auto"
    ignore_case: bool = False
    sentences: str = "all"
    exclude: str | None = None
    """A query for further words to leave out."""
    convert: str = "none"
    """How the systems' trees are rewritten before they are scored."""

    def __post_init__(self) -> None:
        for option, values in CHOICES.items():
            value = getattr(self, option)
            if not isinstance(value, str) or value not in values:
                raise TreeviewerError(
                    f"{quoted(str(value))} is no value of {option}. Use {', '.join(values)}."
                )
        if not isinstance(self.ignore_case, bool):
            raise TreeviewerError("ignore_case is True or False.")
        names = self.mwe_relations
        if names is not None:
            parts = names.split(",") if isinstance(names, str) else names
            force_setattr(self, "mwe_relations", tuple(part.strip() for part in parts if part.strip()))
            if not self.mwe_relations:
                raise TreeviewerError("The list of MWE relations is empty. Name some, as in fixed,flat.")
