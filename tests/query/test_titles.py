"""No field's own name reaches the page."""

import re

import pytest

from tests.support import sample, workspace
from treeviewer.query.titles import _TITLES, field_title, query_words
from treeviewer.query.word_fields import WORD_FIELDS
from treeviewer.roles.role_table import ROLE_FIELDS
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.charts.files import chart_caption
from treeviewer.tables.sheets.latex import as_latex
from treeviewer.workspace.fields import FIELDS

CODE = re.compile(r"[a-z][._][a-zA-Z]|\b(upos|xpos|deprel|rel|feats|misc|deps|mwt|prev|knockon)\b")


def test_every_field_has_a_title_in_words():
    for entry in (*FIELDS, *ROLE_FIELDS, *WORD_FIELDS):
        title = field_title(entry.name)
        assert title[0].isupper() and not CODE.search(title.lower()), entry.name
        if not entry.name[-1].isupper():  # Else the title would only be the name, made to look like words.
            assert re.sub(r"^((gold|system|head|prev|next|differs|verdict)\.)+", "", entry.name) in _TITLES


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("sentence.meta.genre", "Genre"),
        ("sentence.meta.text_type", "Text type"),
        ("length_bin", "Arc length"),
        ("system.head.upos", "System part of speech of the head"),
        ("gold.feats.Case", "Gold Case"),
    ],
)
def test_titles(name, title):
    assert field_title(name) == title


def test_a_query_is_put_in_words():
    assert query_words("gold.rel=obl,nmod (sentence.length>20 or not gold.child(upos=ADP))") == (
        "gold relation is obl or nmod and (sentence length is over 20 or "
        "not (it has at least 1 gold dependents (where part of speech is ADP)))"
    )


@pytest.mark.slow
@pytest.mark.parametrize("by", ["length_bin", "sentence.meta.sent_id", "gold.head.upos", "mistake.size"])
@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("factors", {}),
        ("factors", {"metric": "MLAS"}),
        ("factors", {"baseline": "english.udpipe"}),
        ("counts", {}),
    ],
)
def test_headings_captions_and_axes_have_the_titles(table, options, by):
    files = workspace(*(sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")))
    sheet = ANALYSES[table].sheet(Request(files, None, "gold.position_from_end>1", options | {"by": by}))
    printed = [line for line in as_latex(sheet).splitlines() if not line.startswith("%")]
    texts = [sheet.title, "\n".join(printed).replace("\\_", "_")]
    if sheet.chart:
        texts += [sheet.chart.label_axis, chart_caption(sheet).removesuffix(sheet.signature)]
    for text in texts:
        assert not CODE.search(text.replace("english.", "")), text
    assert "gold position from the end is over 1" in texts[1]
