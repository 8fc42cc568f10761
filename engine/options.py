"""Parameters that describe themselves, for forms, commands and the API. Cheap to import."""

import argparse
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, field, fields
from typing import Any, NamedTuple

from engine.option_titles import TITLES
from engine.speech import gettext, gettext_noop

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBERS: Mapping[tuple[type, bool], str] = {  # by type, and by whether there is an upper bound
    (int, True): gettext_noop("a whole number from %(least)s to %(most)s"),
    (int, False): gettext_noop("a whole number of at least %(least)s"),
    (float, True): gettext_noop("a number from %(least)s to %(most)s"),
    (float, False): gettext_noop("a number of at least %(least)s"),
}


class BadSetting(ValueError):
    """Says in one sentence what to change. A form shows it beside the `option`, if it names one."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class Option(NamedTuple):
    """Its title, its help and the titles of its choices are for whoever shows them to translate."""

    name: str
    type: type  # int, float, str or bool
    default: Any
    titled_choices: dict[str, str]
    help: str

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(self.titled_choices)


def option(
    default: Any,
    help: str,
    choices: Mapping[str, str] | None = None,
    *,
    least: float = 0,
    most: float = math.inf,
    form: tuple[str, Callable[[], str]] = (".*", str),
) -> Any:
    """A field of a frozen dataclass. `make messages` finds its help, if that is written in place.

    `choices` gives each value's title. `form` is a pattern for a string, and what puts it in words.
    """
    rules = {"help": help, "choices": dict(choices or {}), "range": (least, most), "form": form}
    return field(default=default, metadata=rules)


def describe(parameters: Any) -> list[Option]:
    """The options of a dataclass instance, with its values as their defaults."""
    return [
        Option(one.name, type(value), value, one.metadata["choices"], one.metadata["help"])
        for one in fields(parameters)
        for value in [getattr(parameters, one.name)]
    ]


def convert(parameter: Field[Any], value: Any) -> Any:
    """A value, or its text, in the parameter's type. A ValueError says what it must be."""
    kind, rules, text = type(parameter.default), parameter.metadata, str(value).strip()
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError(gettext("true or false"))
        return _TRUTHS[text.lower()]
    if kind is not str:
        return _number(kind, text, *rules["range"])
    if rules["choices"] and text not in rules["choices"]:
        raise ValueError(gettext("one of %s") % ", ".join(rules["choices"]))
    pattern, wording = rules["form"]
    if not re.fullmatch(pattern, text):
        raise ValueError(wording())
    return text


def checked(parameters: Any, given: Any) -> dict[str, Any]:
    """Values for some of a dataclass's options, converted. A ValueError says what is wrong."""
    known = {one.name: one for one in fields(parameters)}
    if not isinstance(given, dict) or not given.keys() <= known.keys():
        raise BadSetting(gettext("The options are %s.") % ", ".join(known))
    return {name: accepted(known[name], value) for name, value in given.items()}


def accepted(parameter: Field[Any], value: Any) -> Any:
    """As `convert`, with the error in a whole sentence."""
    try:
        return convert(parameter, value)
    except ValueError as wanted:
        message = gettext("The option %(name)s must be %(wanted)s, not %(value)r.")
        parts = {"name": parameter.name, "wanted": wanted, "value": value}
        raise BadSetting(message % parts, parameter.name) from None


def _number(kind: type, text: str, least: float, most: float) -> Any:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isfinite(number) and least <= number <= most and kind(number) == number:
        return kind(number)
    wanted = _NUMBERS[kind, math.isfinite(most)]
    raise ValueError(gettext(wanted) % {"least": f"{least:g}", "most": f"{most:g}"})


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_options(parser: argparse.ArgumentParser, options: Iterable[Option]) -> None:
    """Give a command these options. One that the user leaves out is None."""
    for one in options:
        default = "" if one.default in (None, "") else f" (default: {one.default})"
        how: dict[str, Any] = {"type": one.type, "choices": one.choices or None}
        if one.type is bool:
            how = {"action": argparse.BooleanOptionalAction}
        described = (one.help + default).replace("%", "%%")
        parser.add_argument(flag(one.name), default=None, help=described, **how)


def words(name: str, value: Any) -> list[str]:
    """What to type to give an option this value."""
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    return [flag(name), str(value)]
