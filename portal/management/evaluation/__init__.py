"""The tasks of `galpi evaluate`, a module each.

A task's module is cheap to import. Its docstring is its help, and it has two functions:
`add_arguments(parser)`, and `evaluate(source, options)`, which returns the figures.
"""

from types import ModuleType

from portal.management.evaluation import (
    categories,
    events,
    filtering,
    links,
    segments,
    topics,
    tracking,
)

TASKS: dict[str, ModuleType] = {
    task.__name__.rpartition(".")[2]: task
    for task in (categories, events, topics, tracking, links, segments, filtering)
}
