"""What the settings of training and of clustering have in common. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any, ClassVar, Self

from engine.options import BadSetting, Option, accepted, describe, option, words
from engine.speech import gettext, gettext_noop

Defaults = Mapping[str, Any]
PRESETS = {"default": gettext_noop("With enhancements"), "textbook": gettext_noop("Textbook")}


def preset_option() -> Any:
    return option("default", "textbook turns every enhancement off", PRESETS)


def titles(methods: Mapping[str, Any]) -> dict[str, str]:
    return {name: method.title for name, method in methods.items()}


@dataclass(frozen=True)
class MethodSettings:
    """A method, and the options that were given for it.

    A method takes its own options and those that all share, but for its `fixed` ones.
    """

    methods: ClassVar[Mapping[str, Any]]  # the first is the default
    general: ClassVar[Any]  # shared options: the method, the preset and the like
    vectors: ClassVar[Any]  # and those of the features, whose defaults depend on the method

    given: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """A blank option is not given."""
        given = {name: value for name, value in options.items() if value not in (None, "")}
        method = given.setdefault("method", next(iter(cls.methods)))
        if not isinstance(method, str) or method not in cls.methods:
            message = gettext("There is no method %(method)r: choose from %(methods)s.")
            raise BadSetting(message % {"method": method, "methods": ", ".join(cls.methods)})
        parts = (cls.general, cls.vectors, cls.methods[method])
        known = {one.name: one for part in parts for one in fields(part)}
        for name, value in given.items():
            if name not in known or name in cls.methods[method].fixed:
                message = gettext("The method %(method)s has no option %(name)s.")
                raise BadSetting(message % {"method": method, "name": name}, name)
            given[name] = accepted(known[name], value)
        return cls(tuple((name, given[name]) for name in known if name in given))

    @classmethod
    def options_of(cls, method: str, preset: str = "default") -> list[Option]:
        """Those that apply to a method, with its defaults."""
        settings, fixed = cls.of({"method": method, "preset": preset}), cls.methods[method].fixed
        parts = (cls.general, settings._filled(cls.vectors), settings._filled(settings._method))
        return [one for part in parts for one in describe(part) if one.name not in fixed]

    @classmethod
    def all_options(cls) -> list[Option]:
        """Each option once. Its default is None where that depends on the method or the preset."""
        found: dict[str, Option] = {}
        for method, preset in product(cls.methods, PRESETS):
            for one in cls.options_of(method, preset):
                first = found.get(one.name, one)
                found[one.name] = first._replace(
                    default=one.default if one.default == first.default else None,
                    titled_choices=first.titled_choices | one.titled_choices,
                )
        return list(found.values())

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

    @property
    def _method(self) -> Any:
        return self.methods[self.method]

    @property
    def _defaults(self) -> Defaults:
        """Those that the method and the preset put in the place of the options' own."""
        raise NotImplementedError

    def _filled(self, parameters: Any) -> Any:
        values = {**self._defaults, **self.options()}
        names = values.keys() & {one.name for one in fields(parameters)}
        return replace(parameters, **{name: values[name] for name in names})
