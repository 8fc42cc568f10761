"""Parameters that describe themselves, for forms, commands and the API. Cheap to import."""

import argparse
import math
import re
from collections.abc import Iterable
from dataclasses import Field, field, fields
from typing import Any, NamedTuple

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Option(NamedTuple):
    name: str
    type: type  # int, float, str or bool
    default: Any
    choices: tuple[str, ...]
    help: str


def option(
    default: Any,
    help: str,
    choices: Iterable[str] = (),
    *,
    least: float = 0,
    most: float = math.inf,
    form: tuple[str, str] = (".*", ""),
) -> Any:
    """A field of a frozen dataclass. `form` is a pattern for a string, and the same in words."""
    rules = {"help": help, "choices": tuple(choices), "range": (least, most), "form": form}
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
            raise ValueError("true or false")
        return _TRUTHS[text.lower()]
    if kind is not str:
        return _number(kind, text, *rules["range"])
    if rules["choices"] and text not in rules["choices"]:
        raise ValueError(f"one of {', '.join(rules['choices'])}")
    pattern, wording = rules["form"]
    if not re.fullmatch(pattern, text):
        raise ValueError(wording)
    return text


def checked(parameters: Any, given: Any) -> dict[str, Any]:
    """Values for some of a dataclass's options, converted. A ValueError says what is wrong."""
    known, values = {one.name: one for one in fields(parameters)}, {}
    if not isinstance(given, dict) or not given.keys() <= known.keys():
        raise ValueError(f"The options are {', '.join(known)}.")
    for name, value in given.items():
        try:
            values[name] = convert(known[name], value)
        except ValueError as wanted:
            raise ValueError(f"The option {name} must be {wanted}, not {value!r}.") from None
    return values


def _number(kind: type, text: str, least: float, most: float) -> Any:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isfinite(number) and least <= number <= most and kind(number) == number:
        return kind(number)
    bounds = f"from {least:g} to {most:g}" if math.isfinite(most) else f"of at least {least:g}"
    raise ValueError(f"a {'whole ' * (kind is int)}number {bounds}")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_options(parser: argparse.ArgumentParser, options: Iterable[Option]) -> None:
    """Give a command these options. One that the user leaves out is None."""
    for one in options:
        default = "" if one.default is None else f" (default: {one.default})"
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
