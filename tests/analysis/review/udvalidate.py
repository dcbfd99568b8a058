"""The errors that UD's own validator finds, and ours in the same terms."""

import io
import re

from treeviewer.analysis.review.ud_rules import UD_RULES
from treeviewer.analysis.review.validating import Validator

# The validator has several names for what is one rule here.
SAME = {
    "invalid-deprel": "unknown-udeprel",
    **dict.fromkeys(
        ["unsorted-features", "unsorted-feature-values", "repeated-feature", "repeated-feature-value"],
        "invalid-feature",
    ),
}


def official_errors(path):
    """As pairs of a line and a name."""
    from udtools.validator import Validator as Official

    said = io.StringIO()
    state = Official(lang="ud", level=3, output=said).validate_files([str(path)])
    found = re.findall(r"(?m)^\[Line (\d+).*?\]: \[L\d (?!WARNING)\w+ ([\w-]+)\]", said.getvalue())
    assert found or state.passed(), said.getvalue()
    return {(int(line), SAME.get(name, name)) for line, name in found}


def our_errors(gold):
    """The review lists each of two subjects or objects, where the validator names their head."""
    named = ((one.word, UD_RULES[one.rule].name) for one in Validator(gold).all_breaches())
    return {
        (gold.words["line"][int(gold.parent[word]) if name.startswith("too-many") else word], name)
        for word, name in named
    }
