"""One signature for a table of several treebanks."""

import re
import zlib
from collections.abc import Sequence

from treeviewer.workspace.snapshot import DIGEST_KEY

_DIGEST = re.compile(rf"\|{DIGEST_KEY}:\w+")


def settings_in(signature: str) -> str:
    """A signature without the digest of its gold."""
    return _DIGEST.sub("", signature)


def joint_signature(signatures: Sequence[str], usual: Sequence[str] = ()) -> str:
    """The commonest settings of those that are `usual`, or else of all, with a digest of all the golds."""
    settings = [settings_in(signature) for signature in usual or signatures]
    digest = zlib.crc32(" ".join(_DIGEST.findall(" ".join(signatures))).encode())
    commonest = max(settings, key=settings.count, default="")
    return commonest.replace("|version:", f"|{DIGEST_KEY}:{digest:08x}|version:")
