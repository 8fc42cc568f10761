"""Whether two documents report one event."""


def add_arguments(parser: object) -> None:
    pass
