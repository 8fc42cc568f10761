"""Following an event from examples."""


def add_arguments(parser: object) -> None:
    pass
