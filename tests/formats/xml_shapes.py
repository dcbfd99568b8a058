"""CoNLL-U text written as the XML of other treebanks."""

from xml.sax.saxutils import quoteattr


def sentences_of(text):
    blocks = ([line.split("\t") for line in block.split("\n")] for block in text.strip().split("\n\n"))
    return [[row for row in rows if row[0].isdigit()] for rows in blocks]


def _element(name, attributes):
    return (
        f"<{name} " + " ".join(f"{key}={quoteattr(str(value))}" for key, value in attributes.items()) + "/>"
    )


def _document(root, sentences):
    body = "".join(
        f'<sentence id="{n}">\n' + "\n".join(words) + "\n</sentence>\n"
        for n, words in enumerate(sentences, 1)
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>\n{body}</{root}>\n'


def perseus(text, label="relation"):
    def word(c):
        return _element(
            "word", {"id": c[0], "form": c[1], "lemma": c[2], "postag": c[3], label: c[7], "head": c[6]}
        )

    return _document("treebank", [map(word, rows) for rows in sentences_of(text)])


def malt_xml(text):
    return perseus(text, "deprel").replace('deprel="root"', 'deprel="ROOT"')


def proiel(text):
    """The IDs are unique in the file and not in the order of the words. A root has no head."""

    def token(c, last):
        head = {"head-id": last - int(c[6])} if c[6] != "0" else {}
        own = {"id": last - int(c[0]), "form": c[1], "lemma": c[2], "part-of-speech": c[3], "relation": c[7]}
        return _element("token", own | head)

    sentences = enumerate(sentences_of(text), 800)
    return _document("proiel", [[token(c, n * 1000) for c in rows] for n, rows in sentences])
