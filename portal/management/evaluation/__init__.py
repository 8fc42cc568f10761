"""The tasks of `galpi evaluate`, a module each.

A task's module is cheap to import. Its docstring is its help, and it has two functions:
`add_arguments(parser)`, and `evaluate(source, options)`, which returns the figures.
"""

from importlib import import_module
from types import ModuleType

_NAMES = "categories clusters events topics tracking links segments search filtering"
TASKS: dict[str, ModuleType] = {
    name: import_module(f"{__name__}.{name}") for name in _NAMES.split()
}
