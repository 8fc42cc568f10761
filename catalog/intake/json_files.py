"""The records of a .json file, one at a time: an array, an object that wraps one, or one object."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from django.utils.translation import gettext as _

from catalog.intake import readers
from catalog.intake.columns import fields_of
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.headers import Header
from catalog.intake.readers import NUMBERS, Cells, Rows
from catalog.intake.streams import LONGEST_LINE, decoded, inflated

BLOCK = 1 << 18  # characters
DEEPEST = 5  # objects around the array

Path = tuple[str, ...]

_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{")
_MARK = re.compile(r"\S")
_decode = json.JSONDecoder(**NUMBERS, strict=False).raw_decode


class _Scanner:
    """Walks the outer brackets itself, and leaves each record to the json module."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._buffer, self._at, self._line = text, text.read(BLOCK), 0, 1
        self._buffer = self._buffer.lstrip("\ufeff")

    def _fill(self) -> bool:
        self._line += self._buffer.count("\n", 0, self._at)
        rest = self._buffer[self._at :]
        more = self._text.read(max(BLOCK, len(rest)))
        self._buffer, self._at = rest + more, 0
        return bool(more)

    def _damage(self, cause: str, at: int) -> BadFile:
        line = self._line + self._buffer.count("\n", 0, at)
        said = _("it is not JSON from line %(line)d on (%(cause)s)")
        return BadFile(said % {"line": line, "cause": cause})

    def peek(self) -> str:
        while not (mark := _MARK.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._fill():
                return ""
        self._at = mark.start()
        return mark[0]

    def _takes(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._at += is_next
        return is_next

    def _expect(self, mark: str) -> None:
        if not self._takes(mark):
            raise self._damage(
                _("expecting %r") % mark if self.peek() else _("cut short"), self._at
            )

    def value(self) -> tuple[Any, str]:
        """With its source."""
        self.peek()
        while True:
            try:
                value, end = _decode(self._buffer, self._at)
                source = self._buffer[self._at : end]
                # A number may go on in the next block: 1 in 1.5, or in 1e-5.
                if len(self._buffer) - end > 2 or not self._fill():
                    self._at += len(source)
                    return value, source
            except json.JSONDecodeError as error:
                damage = self._damage(error.msg.lower(), error.pos)
                if len(self._buffer) - self._at > LONGEST_LINE or not self._fill():
                    raise damage from None
            except (RecursionError, ValueError):
                cause = _("nested too deeply, or too long a number")
                raise self._damage(cause, self._at) from None

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while not self._takes(closing):
            yield
            if self.peek() != closing:
                self._expect(",")

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, bool, Any, str]]:
        """Each value with its path, whether it is an item of an array, and its source."""
        if self.peek() == "[":
            for _entry in self._entries("[", "]"):
                yield path, True, *self.value()
        elif self.peek() == "{" and len(path) < DEEPEST:
            for _entry in self._entries("{", "}"):
                name = str(self.value()[0])
                self._expect(":")
                yield from self.walk((*path, name))
        else:
            yield path, False, *self.value()


def _place_of_records(scanner: _Scanner, header: Header) -> Path | None:
    """None if the outer object is itself a document."""
    own, sizes, documents = dict[str, None](), Counter[Path](), set[Path]()
    for path, is_item, value, source in scanner.walk():
        if is_item and isinstance(value, dict):
            sizes[path] += len(source)
            if path not in documents and header.fields(tuple(value)):
                documents.add(path)
        elif len(path) == 1 and not is_item and len(own) < 1000:
            own[path[0]] = None
    if "text" in fields_of(tuple(own)) or (not documents and header.fields(tuple(own))):
        return None
    if not sizes and not fields_of(tuple(own)):
        raise BadFile(_('it holds no array of documents; in pandas, use orient="records"'))
    return max(sizes, key=lambda path: (path in documents, sizes[path]), default=None)


def _record(value: Any, source: str) -> Cells | BadRow:
    return readers.json_record({"text": value} if isinstance(value, str) else value, source)


def is_array(file: IO[bytes]) -> bool:
    """Of objects, whatever the file's name says."""
    with inflated(file) as stream:
        return bool(_ARRAY.match(stream.read(100)))


def read_json(file: IO[bytes], header: Header, encoding: str | None = None) -> Rows:
    """Numbered from 1."""
    place: Path | None = ()
    with inflated(file) as stream, decoded(stream, encoding) as text:
        scanner = _Scanner(text)
        if not scanner.peek():
            raise BadFile(_("it is empty"))
        if scanner.peek() != "[":
            place = _place_of_records(scanner, header)
        is_lines = place != () and bool(scanner.peek())
    if is_lines:
        yield from readers.read(readers.read_json_lines, file, encoding)
        return
    with inflated(file) as stream, decoded(stream, encoding) as text:
        scanner = _Scanner(text)
        if place is None:
            yield 1, readers.json_record(*scanner.value())
            return
        number = 0
        while scanner.peek():
            for path, is_item, value, source in scanner.walk():
                if is_item and path == place:
                    yield (number := number + 1), _record(value, source)
                elif not place:
                    raise BadFile(_("it goes on after the end of its array"))
