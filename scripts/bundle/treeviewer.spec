# What PyInstaller puts into the bundle. build.py runs this.
import sys
from pathlib import Path


from treeviewer.base.version import __version__

ROOT = Path(SPECPATH).parent.parent
# Commands are imported by name, so the search for imports would miss them.
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in (ROOT / "treeviewer").rglob("[!_]*.py")
]
# Libraries import these only for uses that the program does not make of them.
UNUSED = "IPython _pytest hypothesis mypy pandas pyarrow pydantic pytest setuptools spacy tkinter torch".split()

found = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=MODULES,
    datas=[
        *((str(ROOT / name), f"treeviewer/packaged/{name}") for name in ("docs", "resources", "samples")),
        (str(ROOT / "LICENSE"), "."),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=UNUSED,
)
modules = PYZ(found.pure)


def program(name, console):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console)


programs = [program("treeviewer", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("treeviewer-gui", console=False))
folder = COLLECT(*programs, found.binaries, found.datas, name="treeviewer")

if sys.platform == "darwin":
    documents = {"CFBundleTypeExtensions": ["conllu", "conll", "cupt", "treeviewer"], "CFBundleTypeRole": "Viewer"}
    BUNDLE(
        folder,
        name="treeviewer.app",
        version=__version__,
        info_plist={
            "CFBundleDocumentTypes": [documents],
            "CFBundleExecutable": "treeviewer-gui",
            "LSBackgroundOnly": False,
        },
    )
