"""The training file that lies beside a gold file, under UD's usual name."""

import re
from pathlib import Path

from treeviewer.formats.compression import uncompressed_name
from treeviewer.workspace.inputs import Inputs

_UD_NAME = re.compile(r"(.+)-ud-(train|dev|test)\b.*")


def training_beside(inputs: Inputs) -> Path | None:
    """That of the gold's own treebank; or, for a gold under another name, the only one in its folder."""
    gold = inputs.gold.path
    if gold is None or inputs.train or inputs.treebanks or inputs.is_pooled:
        return None
    own = _UD_NAME.fullmatch(gold.name)
    if own and own[2] == "train":
        return None
    by_treebank: dict[str, Path] = {}
    for path in sorted(gold.parent.glob("*-ud-train.conllu*")):
        name = uncompressed_name(path.name)
        if name.endswith("-ud-train.conllu") and path.is_file() and path not in inputs.paths:
            by_treebank.setdefault(name.removesuffix("-ud-train.conllu"), path)
    if own:
        return by_treebank.get(own[1])
    return next(iter(by_treebank.values())) if len(by_treebank) == 1 else None
