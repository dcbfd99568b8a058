"""Named groups of treebanks, such as "low-resource", which get averages of their own."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.project.file import TreebankEntry


def resolved_groups(
    groups: Mapping[str, Sequence[str]], entries: Sequence[TreebankEntry]
) -> dict[str, tuple[str, ...]]:
    """With the treebanks' names in place of patterns such as en_*."""
    names = [entry.name for entry in entries]
    if groups and not names:
        raise TreeviewerError(
            "A group of treebanks needs folders of treebanks, or a project that lists some."
        )

    def matching(group: str, pattern: str) -> list[str]:
        found = [pattern] if pattern in names else [name for name in names if fnmatchcase(name, pattern)]
        if not found:
            raise TreeviewerError(
                f"The group {quoted(group)} has {quoted(pattern)}, which is not the name of a treebank. "
                f"There are: {', '.join(names)}."
            )
        return found

    for group, members in groups.items():
        if not isinstance(group, str) or not group.strip() or group in names:
            raise TreeviewerError("Give each group of treebanks a name that is not the name of a treebank.")
        if not members:
            raise TreeviewerError(f"The group {quoted(group)} has no treebanks. Name at least one.")
    return {
        group: tuple(dict.fromkeys(name for pattern in members for name in matching(group, str(pattern))))
        for group, members in groups.items()
    }
