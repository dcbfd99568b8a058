"""Compressed files are told by content, and unpacked only as far as they are read."""

import bz2
import gzip
import lzma

import pytest

from tests.support import conllu
from treeviewer.base.errors import InputError
from treeviewer.formats.compression import COMPRESSED_SUFFIXES, compressed_as, uncompressed_name
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source

TREES = conllu("Dogs/2/nsubj bark/0/root").encode()


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_the_standard_library_reads_what_is_written(suffix, library):
    assert library.decompress(compressed_as(suffix, TREES)) == TREES
    assert uncompressed_name(f"a.conllu{suffix}") == uncompressed_name("a.conllu") == "a.conllu"


@pytest.mark.parametrize("suffix", ["", *COMPRESSED_SUFFIXES])
@pytest.mark.parametrize("name", ["a.conllu", "a.conllu.gz"])
def test_the_content_counts_and_not_the_name(suffix, name, tmp_path):
    (tmp_path / name).write_bytes(compressed_as(suffix, TREES) * 2)
    source = Source.of(tmp_path / name)
    assert (b"".join(source.chunks()), source.compressed) == (TREES * 2, bool(suffix))


@pytest.mark.parametrize("suffix", COMPRESSED_SUFFIXES)
def test_damage_is_refused(suffix):
    data = compressed_as(suffix, TREES)
    for damaged in (data[:-5], data[:12] + b"\xff" * 40):
        with pytest.raises(InputError, match="damaged or cut short"):
            list(Source.from_bytes(damaged, "file").chunks())


def test_an_endless_line_is_refused_before_the_rest_is_unpacked():
    three_gigabytes = gzip.compress(b"x" * (1 << 20)) * 3072
    with pytest.raises(InputError, match="1 MB") as refusal:
        read_treebank(Source.from_bytes(three_gigabytes, "file"), is_gold=True)
    assert refusal.value.line == 1
