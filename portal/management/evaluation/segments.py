"""Splitting bulletins into stories."""


def add_arguments(parser: object) -> None:
    pass
