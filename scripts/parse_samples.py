"""Write the parser predictions in samples/ from the gold files next to them.

Usage: python scripts/parse_samples.py MODELS_DIR

MODELS_DIR holds the UDPipe 1 models en.udpipe, en-swap.udpipe, fr.udpipe, he.udpipe and zh.udpipe.
Needs the ufal.udpipe package. The parser's output is written as it comes.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import NamedTuple

from ufal.udpipe import Model, Pipeline, ProcessingError

SAMPLES = Path(__file__).resolve().parent.parent / "samples"
TEXT_COMMENT = "# text = "


class Run(NamedTuple):
    """One prediction file, samples/LANGUAGE.SYSTEM.conllu."""

    language: str
    system: str
    model: str
    raw: bool = False


RUNS = (
    Run("english", "udpipe", "en.udpipe"),
    Run("english", "udpipe-raw", "en.udpipe", raw=True),
    Run("english", "udpipe-swap", "en-swap.udpipe"),
    Run("french", "udpipe", "fr.udpipe"),
    Run("french", "udpipe-raw", "fr.udpipe", raw=True),
    Run("hebrew", "udpipe", "he.udpipe"),
    Run("hebrew", "udpipe-raw", "he.udpipe", raw=True),
    Run("chinese", "udpipe", "zh.udpipe"),
    Run("chinese", "udpipe-raw", "zh.udpipe", raw=True),
)


def blank_annotation(gold: str) -> str:
    """Keep comments, IDs, forms and spacing; blank everything that the parser has to predict."""
    lines = []
    for line in gold.splitlines():
        if line and not line.startswith("#"):
            columns = line.split("\t")
            spacing = "SpaceAfter=No" if "SpaceAfter=No" in columns[9].split("|") else "_"
            line = "\t".join([*columns[:2], *["_"] * 7, spacing])
        lines.append(line)
    return "\n".join(lines) + "\n"


def running_text(gold: str, separator: str) -> str:
    """Join the sentences into one paragraph, so that the parser has to find their boundaries."""
    texts = [line.removeprefix(TEXT_COMMENT) for line in gold.splitlines() if line.startswith(TEXT_COMMENT)]
    return separator.join(texts)


def predict(run: Run, models_dir: Path) -> str:
    """Return UDPipe's CoNLL-U output for one run."""
    gold = (SAMPLES / f"{run.language}.gold.conllu").read_text(encoding="utf-8")
    model = Model.load(str(models_dir / run.model))
    if model is None:
        raise SystemExit(f"{models_dir / run.model} is not a UDPipe 1 model")
    if run.raw:
        separator = "" if run.language == "chinese" else " "
        reader, source = "tokenizer=normalized_spaces", running_text(gold, separator)
    else:
        reader, source = "conllu", blank_annotation(gold)
    error = ProcessingError()
    output: str = Pipeline(model, reader, Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu").process(source, error)
    if error.occurred():
        raise SystemExit(f"UDPipe failed on {run.language}: {error.message}")
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the parser predictions in samples/.")
    parser.add_argument("models_dir", type=Path, metavar="MODELS_DIR", help="folder of UDPipe 1 models")
    models_dir: Path = parser.parse_args().models_dir
    missing = sorted({run.model for run in RUNS if not (models_dir / run.model).is_file()})
    if missing:
        parser.error(f"{models_dir} lacks {', '.join(missing)}")
    for run in RUNS:
        target = SAMPLES / f"{run.language}.{run.system}.conllu"
        target.write_text(predict(run, models_dir), encoding="utf-8", newline="\n")
        print(f"wrote samples/{target.name}")


if __name__ == "__main__":
    main()
