"""Events, and first stories."""


def add_arguments(parser: object) -> None:
    pass
