"""Measure what a parser's errors cost the reference role labeller.

Usage: python scripts/parser_cost.py TRAIN TEST MODEL

TRAIN and TEST have the Universal PropBank English layout, and MODEL is a UDPipe 1 model. Needs the
ufal.udpipe package. The words of TEST are tagged and parsed anew; its predicates and rolesets stay.
"""

import argparse
from pathlib import Path

from ufal.udpipe import Model, Pipeline, ProcessingError

from treeviewer.alignment.build import align
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.formats.content import source_lines
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import ARGUMENTS, LabellerOptions
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.roles.role_table import RoleTable
from treeviewer.roles.scores import role_metrics
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank


def reparsed(source: Source, gold: Treebank, model_path: Path) -> Source:
    """The file with the parser's lemmas, tags and trees in place of its own."""
    model = Model.load(str(model_path))
    if model is None:
        raise TreeviewerError(f"{model_path} is not a UDPipe 1 model.")
    forms = gold.words["form"].to_list()
    text = "".join(
        "".join(f"{forms[word]}\n" for word in gold.span(sentence)) + "\n"
        for sentence in range(gold.sentence_count)
    )
    error = ProcessingError()
    output = Pipeline(model, "vertical", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu").process(text, error)
    if error.occurred():
        raise TreeviewerError(f"UDPipe failed: {error.message}")
    rows = [line.split("\t") for line in output.split("\n") if line[:1].isdigit()]
    lines = source_lines(source, None, 1, gold.words["line"][-1] + 1)
    for number, row in zip(gold.words["line"], rows, strict=True):
        cells = lines[number].split("\t")
        lines[number] = "\t".join(cells[:2] + row[2:9] + cells[9:])
    return Source.from_text("\n".join(lines.values()) + "\n", "parsed")


def labelled(labeller: Labeller, source: Source, gold: Treebank) -> RoleTable:
    treebank = read_treebank(source, is_gold=False)
    text = write_roles(source, treebank, labeller.label(treebank))
    system = read_treebank(Source.from_text(text, "labelled"), is_gold=False)
    # The labeller's paths have subtypes, so a path is right only with them.
    return RoleTable(WordTable(Comparison(align(gold, system), Scoring(labels="full"))))


def report(before: RoleTable, after: RoleTable) -> None:
    first, second = (role_metrics(table)["Roles"] for table in (before, after))
    drop = (first.f1 or 0) - (second.f1 or 0)
    print(
        f"  labelled F1: {first.f1:.1f} on gold trees, {second.f1:.1f} on the parser's, a drop of {drop:.1f}"
    )
    # Both tables have the gold arguments in the same order.
    right_before, right_after = before.right[before.in_gold], after.right[after.in_gold]
    path_right: Mask = select(after, "role.path_right=true")[after.in_gold]
    lost = first.correct - second.correct
    for name, rows in (("right", path_right), ("wrong", ~path_right)):
        was, now = int(right_before[rows].sum()), int(right_after[rows].sum())
        total = max(int(rows.sum()), 1)
        print(
            f"  {name} path: {rows.sum():,} gold arguments, recall {100 * was / total:.1f} to "
            f"{100 * now / total:.1f}, {was - now:,} of the {lost:,} right roles lost"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure what a parser costs the role labeller.")
    for name in ("train", "test", "model"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    paths = parser.parse_args()
    source = Source.of(paths.test)
    train, gold = (read_treebank(file, is_gold=True) for file in (Source.of(paths.train), source))
    if gold.format != "up":
        raise TreeviewerError(f"{gold.file} does not have the Universal PropBank English layout.")
    parsed = reparsed(source, gold, paths.model)
    for arguments in ARGUMENTS:
        labeller = Labeller(train, LabellerOptions(arguments=arguments))
        before, after = labelled(labeller, source, gold), labelled(labeller, parsed, gold)
        print(f"--arguments {arguments}")
        report(before, after)
    print(f"The parser's LAS, with subtypes: {100 * after.words.comparison.right.mean():.1f}")


if __name__ == "__main__":
    try:
        main()
    except TreeviewerError as problem:
        raise SystemExit(str(problem)) from None
