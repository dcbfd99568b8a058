"""Each scoring option is in the signature and in the API."""

import inspect

import pytest

import treeviewer
from tests.support import sample, workspace
from treeviewer.base.options import options_of
from treeviewer.base.records import replace
from treeviewer.scoring.options import Scoring

TYPED = {"mwe_relations": ["fixed", "fixed,flat"], "exclude": ["gold.rel=obl", "gold.rel=obj"]}
# The signature names the rule that each of these stands for with a UD gold.
SYNONYMS = {("punct", "exclude"), ("labels", "auto")}


@pytest.fixture(scope="module")
def opened():
    return workspace(sample("english.gold"), sample("english.udpipe"))


@pytest.mark.parametrize("name", Scoring.__struct_fields__)
def test_every_value_of_an_option_has_a_signature_of_its_own(opened, name):
    option = options_of(Scoring)[name]
    values = [False, True] if option.is_switch else option.choices or [option.default, *TYPED[name]]
    scorings = [Scoring(**{name: value}) for value in values if (name, value) not in SYNONYMS]
    signatures = {replace(opened, scoring=scoring).signature() for scoring in scorings}
    assert len(signatures) == len(scorings) > 1


def test_the_parts_of_the_signature_keep_their_words_and_order(opened):
    scoring = Scoring("ptb", "only", ("fixed", "flat"), "full", True, "spacy-ud", "common", "gold.form={}")
    assert replace(opened, scoring=scoring).signature().partition("|trees:")[0] == (
        "punct:ptb|mwe:only|mwe-relations:fixed,flat|labels:full|case:ignore|convert:spacy-ud"
        "|sentences:common|exclude:gold.form={}"
    )


def test_every_scoring_option_is_a_keyword_of_compare():
    keywords = inspect.signature(treeviewer.compare).parameters
    # None lets a project's own value stand.
    assert [keywords[name].default for name in Scoring.__struct_fields__] == [None] * len(options_of(Scoring))
