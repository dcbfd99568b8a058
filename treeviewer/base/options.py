"""An option is one annotated field of a record. Its flag, its control and its signature come from there."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args

from msgspec import NODEFAULT, Struct, field
from msgspec.structs import fields

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace


def natural(text: str) -> int:
    if not 0 <= (value := int(text)) < 1 << 63:
        raise ValueError(text)
    return value


class Option(Struct, frozen=True, eq=False):
    """As in `ignore_case: Annotated[bool, Option("ROOT equals root", "&Ignore Case")] = False`."""

    help: str = ""
    """For --help. An option without it has no flag."""
    label: str = ""
    """Of its menu item or control. An option without it has none."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value with what the window calls it."""
    metavar: str | None = None
    parse: Callable[[str], Any] = str
    """From typed text to the value. It raises ValueError for bad text."""
    flag: str = ""
    """Where it is not `--name`, or `--no-name` for a switch that is on by default."""
    opposite: str = ""
    """For a switch whose flag and label say the opposite of the field, its name in the settings."""
    hint: str = ""
    """What the window says of it: a question, a tooltip, or what stands for no value."""
    rare: bool = False
    """Whether a form or a menu has it behind More."""
    only_for: tuple[str, ...] = ()
    """The kinds of output that it acts on, where not all."""
    needs: str = ""
    """The argument without which it has no effect."""
    signed: str = ""
    """Its part of the signature, where that is not `name:value`."""
    always_signed: bool = False
    """Whether the signature has it also at its default."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """A tooltip for each choice whose name needs one."""
    # The field itself gives the rest.
    name: str = ""
    default: Any = None
    is_switch: bool = False

    @property
    def dashed(self) -> str:
        return self.name.replace("_", "-")

    @property
    def title(self) -> str:
        return self.label.replace("&", "")

    @property
    def flags(self) -> list[str]:
        """A switch whose default is None has two, for on and off."""
        if not self.help:
            return []
        if self.is_switch and self.default is None:
            return [f"--{self.dashed}", f"--no-{self.dashed}"]
        return [self.flag or (f"--no-{self.dashed}" if self.default is True else f"--{self.dashed}")]

    def acts_on(self, kind: str) -> bool:
        return not self.only_for or kind in self.only_for


@cache
def options_of(record: type[Struct]) -> dict[str, Option]:
    """Every field by its name. One without an `Option` is still stored and signed."""
    options = {}
    for one in fields(record):
        kind, option = one.type, Option()
        if isinstance(last := (kind, *get_args(kind))[-1], Option):
            kind, option = get_args(kind)[0], last
        options[one.name] = replace(
            option,
            name=one.name,
            default=one.default_factory() if one.default is NODEFAULT else one.default,
            is_switch=kind in (bool, bool | None),
            parse=natural if kind in (int, int | None) and option.parse is str else option.parse,
        )
    return options


def values_in(named: Mapping[str, Any], record: type[Struct]) -> dict[str, Any]:
    """Those of a command's or a function's arguments that are the record's, and are not None."""
    return {name: named[name] for name in options_of(record) if named.get(name) is not None}


def changed(record: Struct) -> dict[str, Any]:
    """The values that are not the default."""
    values = ((option, getattr(record, name)) for name, option in options_of(type(record)).items())
    return {option.name: value for option, value in values if value != option.default}


def check_choices(record: Struct) -> None:
    for name, option in options_of(type(record)).items():
        value = getattr(record, name)
        if option.choices and value not in (option.default, *option.choices):
            raise TreeviewerError(
                f"{quoted(str(value))} is not a value of {name}. Use {', '.join(option.choices)}."
            )


def as_text(value: object) -> str:
    """A value as it is typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(value)
    return "" if value is None else str(value)


def signature_parts(record: Struct) -> dict[str, str]:
    """For each option its part of the signature, which is empty at the default."""
    parts = {}
    for name, option in options_of(type(record)).items():
        text = as_text(getattr(record, name))
        is_signed = option.always_signed or text != as_text(option.default)
        parts[name] = (option.signed or f"{option.dashed}:{{}}").format(text) if is_signed else ""
    return parts
