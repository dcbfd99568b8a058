"""Where the resources, samples and manual are: inside an installed wheel, or beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parent

DOCS = _ROOT / "docs"
RESOURCES = _ROOT / "resources"
SAMPLES = _ROOT / "samples"
