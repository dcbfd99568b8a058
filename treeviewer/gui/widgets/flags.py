"""The window's wording of messages that name a flag. A test holds it to every such message in the source."""

IN_THE_WINDOW = {
    "With --ignore-case": "Ignoring case",
    "With --labels full": "With subtypes",
    "--sentences common leaves it out": "only the sentences in both files are scored",
    "--sentences common leaves them out": "only the sentences in both files are scored",
    "--convert spacy-ud rewrites it": "it can be rewritten",
    "give --k-best": "tick their box under File > Open",
    "The rule --punct ": "The punctuation rule ",
    " If they are others, name them with --columns.": "",
    " If they are others, name them with --gold-columns.": "",
    " If the parse is in other columns, name them with --columns.": "",
    "--columns does not fit": "the list of columns does not fit",
    "--gold-columns does not fit": "the list of columns does not fit",
    "with --encoding": "under File > Open",
    "with --gold-encoding": "under File > Open",
    "with --input-format": "under File > Open",
    "and --input-format": "and its format under File > Open",
    "leave out --strict": "untick Strict under File > Open",
    "give their folder with --pool": "pool their folder under File > Open Folders",
    "give --train, or use": "use",
    "Give --clusters too, such as 16": "Set Clusters too, such as to 16",
    "leave out --clusters": "set Clusters to 0",
    "with --arguments find": "under Arguments",
    "with --text": "under More text",
}


def without_flags(message: str) -> str:
    for flag, instead in IN_THE_WINDOW.items():
        message = message.replace(flag, instead)
    return message
