"""CoNLL-U written again as other tools write their parses, without treeviewer's help."""

import json

NAMES = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def sentences_of(text):
    """Each as its comments and its rows, empty nodes aside."""
    for block in text.strip("\n").split("\n\n"):
        lines = block.split("\n")
        comments = dict(line[2:].split(" = ", 1) for line in lines if line[0] == "#" and " = " in line)
        rows = [dict(zip(NAMES, line.split("\t"), strict=True)) for line in lines if line[0] != "#"]
        yield comments, [row for row in rows if "." not in row["id"]]


def words_of(rows):
    return [row | {"id": int(row["id"]), "head": int(row["head"])} for row in rows if row["id"].isdigit()]


def column(rows, name):
    return [word[name] for word in words_of(rows)]


def stanza_tokens(rows):
    """Empty cells are left out, and a range is a pair."""
    for row in rows:
        token = {
            name: cell for name, cell in row.items() if (cell != "_" or name == "text") and name != "deps"
        }
        numbers = [int(number) for number in row["id"].split("-")]
        yield token | ({"id": numbers} if numbers[1:] else {"id": numbers[0], "head": int(row["head"])})


def lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def stanza(text, **options):
    return json.dumps([list(stanza_tokens(rows)) for _, rows in sentences_of(text)], **options)


def stanza_lines(text):
    return lines(list(stanza_tokens(rows)) for _, rows in sentences_of(text))


def trankit(text):
    sentences = []
    for number, (comments, rows) in enumerate(sentences_of(text), 1):
        tokens, covered, at = [], 0, 0
        for token in stanza_tokens(rows):
            misc = token.pop("misc", "")
            if isinstance(token["id"], list):
                covered, token["expanded"] = token["id"][1], []
            elif token["id"] <= covered:
                tokens[-1]["expanded"].append(token)
                continue
            tokens.append(token | {"span": (at, at + len(token["text"]))})
            at += len(token["text"]) + ("SpaceAfter=No" not in misc)
        sentences.append({"id": number, "text": comments.get("text"), "tokens": tokens, "dspan": (0, at)})
    return json.dumps({"text": "", "sentences": sentences, "lang": "english"})


def corenlp(text):
    sentences = []
    for index, (_, rows) in enumerate(sentences_of(text)):
        words = words_of(rows)
        arcs = [
            {"dep": w["deprel"] if w["head"] else "ROOT", "governor": w["head"], "dependent": w["id"]}
            for w in sorted(words, key=lambda word: word["head"])
        ]
        tokens = [
            {
                "index": w["id"],
                "word": w["text"].replace("(", "-LRB-"),
                "originalText": w["text"],
                "pos": w["xpos"],
                "after": "" if "SpaceAfter=No" in w["misc"] else " ",
            }
            for w in words
        ]
        graphs = {"basicDependencies": arcs, "enhancedDependencies": arcs + arcs}
        sentences.append({"index": index, **graphs, "tokens": tokens})
    return json.dumps({"docId": "text", "sentences": sentences}, indent=2)


def _lists(text, keys):
    for comments, rows in sentences_of(text):
        yield comments, {key: column(rows, name) for key, name in keys.items()}


def allennlp(text):
    keys = {"words": "text", "pos": "upos", "predicted_dependencies": "deprel", "predicted_heads": "head"}
    return lines({"loss": 0.5, **lists, "hierplane_tree": {"text": ""}} for _, lists in _lists(text, keys))


def parallel(text):
    keys = {"heads": "head", "labels": "deprel", "upos": "upos", "words": "text"}
    return lines(
        {"sent_id": c.get("sent_id"), "text": c.get("text")} | lists for c, lists in _lists(text, keys)
    )


def token_lines(text):
    numbered = enumerate(sentences_of(text))
    return lines(
        {"sentence_id": number} | token for number, (_, rows) in numbered for token in stanza_tokens(rows)
    )


def spacy_json(text):
    """One document, as Doc.to_json writes it."""
    running, tokens, sents = "", [], []
    for _, rows in sentences_of(text):
        first, start = len(tokens), len(running)
        for w in words_of(rows):
            place = {"id": len(tokens), "start": len(running), "end": len(running) + len(w["text"])}
            arc = {"dep": w["deprel"] if w["head"] else "ROOT", "head": first + (w["head"] or w["id"]) - 1}
            tokens.append(place | arc | {"pos": w["upos"], "tag": w["xpos"]})
            running += w["text"] + " "
        sents.append({"start": start, "end": len(running) - 1})
    return json.dumps({"text": running, "ents": [], "sents": sents, "tokens": tokens})


def typed(text):
    found = []
    for _, rows in sentences_of(text):
        forms = ["ROOT", *column(rows, "text")]
        arcs = sorted(words_of(rows), key=lambda word: word["head"])
        found += [f"{w['deprel']}({forms[w['head']]}-{w['head']}, {w['text']}-{w['id']})\n" for w in arcs]
        found.append("\n")
    return "".join(found)


WITH_RANGES = {
    "stanza": stanza,
    "stanza, indented": lambda text: stanza(text, indent=2, ensure_ascii=False),
    "stanza, in lines": stanza_lines,
    "trankit": trankit,
    "a token on each line": token_lines,
}
SHAPES = WITH_RANGES | {write.__name__: write for write in (corenlp, allennlp, parallel, spacy_json, typed)}
