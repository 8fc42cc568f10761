"""Topics."""


def add_arguments(parser: object) -> None:
    pass
