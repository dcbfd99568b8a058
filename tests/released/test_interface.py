"""What was released is still there. Additions pass."""

import re
from functools import cache
from operator import attrgetter

import pytest

import treeviewer
from tests.released.observing import FILES, arguments, each, ever, key_paths, parameters, result_for


@each("flags")
def test_a_command_has_its_flags_and_choices(run, name, pinned):
    helped = run(*name.split(), "--help")
    assert helped.status == 0
    assert set(pinned) <= set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", helped.out))
    # A refused choice ends the parsing before --help is reached.
    choices = [word for flag, values in pinned.items() for value in values for word in (flag, value)]
    outcome = run(*name.split(), *choices, "--help")
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("shell", ["bash", "zsh", "tcsh"])
def test_shells_have_completion(run, shell):
    assert "treeviewer" in run("setup", "completion", shell).out


@pytest.mark.parametrize("name", ever("input formats"))
def test_an_input_format_is_known(run, name):
    refusal = run("score", FILES["GOLD"], FILES["SYSTEM"], "--input-format", "no-such-format").err
    assert name in re.findall(r"[\w-]+", refusal)


@pytest.mark.slow
@each("json")
def test_json_has_its_keys(run, tmp_path, name, pinned):
    # Several systems now stand side by side. The changelog's step gives the columns of one.
    step = ["--names", "a,b", "--system", "a"] if name == "score GOLD SYSTEM SWAP --table relations" else []
    document = run(*arguments(name, tmp_path), *step, "--format", "json").json
    assert set(pinned) - key_paths(document) == set()


def test_exit_statuses(run):
    files = FILES["GOLD"], FILES["SYSTEM"]
    assert [run("score", *files, "--fail-under", las).status for las in (1, 99, "high")] == [0, 1, 2]


@pytest.mark.slow
@each("tables")
def test_a_table_has_its_columns_and_options(name, pinned):
    result = result_for(name)
    assert set(pinned["columns"]) - set(result.analysis(name).columns) == set()
    if pinned["options"]:
        assert result.analysis(name, **pinned["options"]).height


def test_the_table_of_words_has_its_columns():
    assert set(ever("word columns")) - set(result_for("words").table().columns) == set()


def test_query_fields_of_words():
    fields = ever("word fields")
    assert result_for("words").table(*fields).columns == fields


def test_query_fields_of_roles(run):
    query = " or ".join(f"has({field})" for field in ever("role fields"))
    assert run("roles", "score", FILES["ROLES"], FILES["LABELLED"], "--where", query).status == 0


@each("field values")
def test_query_values(name, pinned):
    assert name in result_for("words").where(f"{name}={','.join(pinned)}").table(name).columns


@pytest.mark.parametrize("query", ever("queries"))
def test_a_query_of_the_manual_is_understood(query):
    assert result_for("words").where(query).table("gold.form").columns == ["gold.form"]


@cache
def instances():
    result = treeviewer.compare(FILES["GOLD"], FILES["SYSTEM"])
    return {
        "treeviewer": treeviewer,
        "Result": result,
        "Scores": result.scores,
        "Counts": result.scores["LAS"],
        "Sentence": result.sentence(1),
        "Problem": treeviewer.Problem("file", 1, "message"),
        "InputError": treeviewer.InputError("file", 1, "cause", "remedy"),
    }


@each("members")
def test_an_object_has_its_members(name, pinned):
    found = instances()[name]
    assert [member for member in pinned if not hasattr(found, member)] == []
    if name == "treeviewer":
        assert set(pinned) <= set(treeviewer.__all__)
        assert issubclass(treeviewer.InputError, treeviewer.TreeviewerError)
    else:
        assert isinstance(found, getattr(treeviewer, name))


@each("signatures")
def test_a_function_takes_the_calls_that_it_took(name, pinned):
    before, now = pinned, parameters(attrgetter(name)(treeviewer))
    if name == "Sentence.draw":  # By default, glosses now come with the tags. The path is optional.
        before = before | {"rows": ["KEYWORD_ONLY", "None"], "path": ["POSITIONAL_OR_KEYWORD", "None"]}
    if name == "Result.where":  # With `relation`, the query may be left out.
        before = before | {"query": ["POSITIONAL_OR_KEYWORD", "''"]}
    assert {key: now.get(key) for key in before} == before
    positional = [key for key, (kind, _) in before.items() if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(now)[: len(positional)] == positional
    added = [now[key] for key in now.keys() - before.keys()]
    assert all(default is not None or kind.startswith("VAR_") for kind, default in added)
