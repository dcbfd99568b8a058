"""The scoring options."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import force_setattr

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.options import Option, check_choices, options_of

DEFAULT_MWE_RELATIONS = ("fixed", "flat", "mwe", "name", "dep_cpd*")
_PUNCT = {
    "include": "With",
    "exclude": "Without",
    "upos": "Without, by UPOS",
    "unicode": "Without, by Unicode",
    "ptb": "Without, by Penn tags",
    "relation": "Without, by relation",
}
MWE_MODES = {
    "annotated": "With",
    "exclude": "Without",
    "only": "Only",
    "collapsed": "Collapsed",
    "flattened": "Flattened",
    "structured": "Structured",
    "labeled": "Labeled",
}
_MWE_MEANINGS = {
    "annotated": "The arcs inside MWEs are scored like any others",
    "exclude": "The arcs inside the gold's MWEs are not scored",
    "only": "Only the arcs inside MWEs are scored",
    "collapsed": "Each of the gold's MWEs counts as one word in both trees",
    "flattened": "In each tree, the words of every MWE are attached to its first word",
    "structured": "Only headless MWEs are flattened, and the others keep their syntax",
    "labeled": "As structured, and the arcs inside the other MWEs get +mwe on their label",
}
_LABELS = {
    "auto": "Without subtypes, except in SUD",
    "universal": "Without subtypes",
    "full": "With subtypes",
}
_CONVERSIONS = {"none": "As they are", "spacy-ud": "From spaCy's English scheme to UD"}
_SENTENCES = {"all": "All", "common": "Only those in both files", "parsed": "Only those fully parsed"}


class Scoring(Struct, frozen=True, forbid_unknown_fields=True):
    """With the defaults, every count on a UD treebank is the official scorer's.

    The order of the fields is that of the signature and the menu.
    """

    punct: Annotated[
        str,
        Option(
            "include or exclude punctuation. The other values also exclude it, but find it by UPOS, by "
            "Unicode characters, by Penn tags or by relation",
            "&Punctuation",
            _PUNCT,
            always_signed=True,
        ),
    ] = "include"
    mwe: Annotated[
        str,
        Option(
            "how multiword expressions (MWEs) are scored",
            "&MWEs",
            MWE_MODES,
            always_signed=True,
            meanings=_MWE_MEANINGS,
        ),
    ] = "annotated"
    mwe_relations: Annotated[
        tuple[str, ...] | None,
        Option(
            "the relations that make an MWE, as in fixed,flat",
            "MWE &Relations",
            metavar="LIST",
            rare=True,
            hint="The relations that make an MWE. Leave this empty to use the gold's own MWE "
            f"marks,\nor if it has none, {','.join(DEFAULT_MWE_RELATIONS)}:",
        ),
    ] = None
    labels: Annotated[
        str,
        Option(
            "compare labels without their subtypes (universal) or with them (full); auto is universal "
            "except in SUD",
            "&Labels",
            _LABELS,
            always_signed=True,
        ),
    ] = "auto"
    ignore_case: Annotated[
        bool,
        Option(
            "ignore case in labels, so that ROOT equals root", "&Ignore Case", signed="case:ignore", rare=True
        ),
    ] = False
    convert: Annotated[
        str,
        Option(
            "spacy-ud converts the systems' trees from spaCy's English scheme to UD",
            "Con&vert the Trees",
            _CONVERSIONS,
            rare=True,
        ),
    ] = "none"
    sentences: Annotated[
        str,
        Option(
            "score all sentences, those in both files (common), or those fully parsed (parsed)",
            "&Sentences",
            _SENTENCES,
            rare=True,
        ),
    ] = "all"
    exclude: Annotated[
        str | None,
        Option(
            "do not score the words that match this query",
            "Leave &Out Words",
            metavar="QUERY",
            rare=True,
            hint="Do not score the words that match this query:",
        ),
    ] = None

    def __post_init__(self) -> None:
        check_choices(self)
        for name, option in options_of(Scoring).items():
            if option.is_switch and not isinstance(getattr(self, name), bool):
                raise TreeviewerError(f"{name} must be True or False.")
        names = self.mwe_relations
        if names is not None:
            parts = names.split(",") if isinstance(names, str) else names
            force_setattr(self, "mwe_relations", tuple(part.strip() for part in parts if part.strip()))
            if not self.mwe_relations:
                raise TreeviewerError("The list of MWE relations is empty. Name some, as in fixed,flat.")
