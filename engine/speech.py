"""The engine's words to people. They are English until a caller sets `translate`."""

from collections.abc import Callable

translate: Callable[[str], str] = str


def gettext(message: str) -> str:
    return translate(message)


def gettext_noop(message: str) -> str:
    """Marks a message that whoever shows it will translate."""
    return message
