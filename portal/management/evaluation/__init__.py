"""The tasks of `galpi evaluate`, a module each.

A task's module is cheap to import. Its docstring is its help, and it has two functions:
`add_arguments(parser)`, and `evaluate(source, options)`, which returns the figures.
"""

from types import ModuleType

from portal.management.evaluation import categories

TASKS: dict[str, ModuleType] = {"categories": categories}
