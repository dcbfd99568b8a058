"""The readers of these shapes, each with the test that recognises its files."""

import re
import zlib

from treeviewer.formats.content import Content
from treeviewer.formats.interface import Reader, ReadRequest
from treeviewer.formats.records import treebank_of
from treeviewer.formats.shapes.json_files import doc_bin_records, json_holds_trees, json_records
from treeviewer.formats.shapes.typed_dependencies import read_records
from treeviewer.formats.shapes.xml_files import is_xml, xml_holds_trees, xml_records
from treeviewer.treebank.treebank import Treebank


def _is_json(content: Content) -> bool:
    """A bracket alone may be the first word of Malt-TAB."""
    return bool(re.match(r'\s*(?:\[[\[\],\s]*)?\{\s*"[^"\t\n]*"\s*:', content.first_text))


def _read_json(request: ReadRequest) -> Treebank:
    return treebank_of(json_records(request), "json", request)


def _is_doc_bin(content: Content) -> bool:
    try:
        return b"\xa5attrs" in zlib.decompressobj().decompress(content.first_bytes, 64)
    except zlib.error:
        return False


def _read_doc_bin(request: ReadRequest) -> Treebank:
    return treebank_of(doc_bin_records(request), "spacy", request)


def _is_typed(content: Content) -> bool:
    text = content.first_text
    # CoreNLP's text output has tabs in its list of names.
    is_plain = "\t" not in text or "\nDependency Parse (" in text
    return is_plain and bool(re.search(r"(?m)^ *[\w:]+\(\S{1,99}-\d+, ?\S{1,99}-\d+\)\s*$", text))


def _read_typed(request: ReadRequest) -> Treebank:
    return treebank_of(read_records(request), "typed-dependencies", request)


def _read_xml(request: ReadRequest) -> Treebank:
    return treebank_of(xml_records(request), "xml", request)


SHAPE_READERS = (
    Reader("typed-dependencies", "Stanford typed dependencies", (), _is_typed, _read_typed),
    Reader("spacy", "spaCy's DocBin", (".spacy",), _is_doc_bin, _read_doc_bin),
    Reader("json", "JSON", (".json", ".jsonl"), _is_json, _read_json, holds_trees=json_holds_trees),
    Reader("xml", "XML", (".xml",), is_xml, _read_xml, holds_trees=xml_holds_trees),
)
