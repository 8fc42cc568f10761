"""Refusals. A cause is a clause in the user's language, made to follow a file's name or a place."""

from collections.abc import Callable, Iterable

from django.utils.translation import gettext as _

Unit = Callable[[int], str]  # puts a number in words, as a place in a file


class BadFile(Exception):
    """The file cannot be read, or not any further."""


class NoHeader(BadFile):
    """No row names the columns that the table needs."""


class BadRow(Exception):
    """One row is refused; the rest goes in."""

    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(cause)
        self.field = field


def at_line(number: int) -> str:
    return _("line %d") % number


def at_row(number: int) -> str:
    return _("row %d") % number


def at_record(number: int) -> str:
    return _("record %d") % number


def too_large(megabytes: int) -> BadFile:
    return BadFile(_("it is larger than %d MB") % megabytes)


def wrong_ending(suffixes: Iterable[str]) -> BadFile:
    return BadFile(_("its name must end in %s") % ", ".join(filter(None, suffixes)))
