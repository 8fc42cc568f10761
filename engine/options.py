"""Parameters that describe themselves, for forms, commands and the API. Cheap to import."""

import argparse
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, NamedTuple

PRESETS = ("default", "textbook")

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class BadSetting(ValueError):
    """Says in one sentence what to change."""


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
    known = {one.name: one for one in fields(parameters)}
    if not isinstance(given, dict) or not given.keys() <= known.keys():
        raise BadSetting(f"The options are {', '.join(known)}.")
    return {name: _accepted(known[name], value) for name, value in given.items()}


def _accepted(parameter: Field[Any], value: Any) -> Any:
    try:
        return convert(parameter, value)
    except ValueError as wanted:
        raise BadSetting(f"The option {parameter.name} must be {wanted}, not {value!r}.") from None


def filled(parameters: Any, values: Mapping[str, Any]) -> Any:
    """A dataclass instance with those of the values that it has a field for."""
    names = values.keys() & {one.name for one in fields(parameters)}
    return replace(parameters, **{name: values[name] for name in names})


def each_once(options: Iterable[Option]) -> list[Option]:
    """Options of one name as one, whose default is None where theirs differ."""
    found: dict[str, Option] = {}
    for one in options:
        if found.setdefault(one.name, one).default != one.default:
            found[one.name] = one._replace(default=None)
    return list(found.values())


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


@dataclass(frozen=True)
class Choices:
    """A method, and the options that were given for it."""

    given: tuple[tuple[str, Any], ...]

    def options(self) -> dict[str, Any]:
        return dict(self.given)

    def arguments(self) -> list[str]:
        return [word for name, value in self.given for word in words(name, value)]

    @property
    def method(self) -> str:
        return self.options()["method"]

    @property
    def is_textbook(self) -> bool:
        return self.options().get("preset") == "textbook"


def chosen(
    options: Mapping[str, Any], methods: Mapping[str, Any], shared: Sequence[Any]
) -> tuple[tuple[str, Any], ...]:
    """What `Choices` holds. The first method is the default, and a blank option is not given.

    A method takes its own options and those of the `shared` dataclasses, but for its `fixed` ones.
    """
    given = {name: value for name, value in options.items() if value not in (None, "")}
    method = given.setdefault("method", next(iter(methods)))
    if not isinstance(method, str) or method not in methods:
        raise BadSetting(f"There is no method {method!r}: choose from {', '.join(methods)}.")
    known = {one.name: one for part in (*shared, methods[method]) for one in fields(part)}
    for name, value in given.items():
        if name not in known or name in methods[method].fixed:
            raise BadSetting(f"The method {method} has no option {name}.")
        given[name] = _accepted(known[name], value)
    return tuple((name, given[name]) for name in known if name in given)
