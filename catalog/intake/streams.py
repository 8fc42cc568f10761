"""Bytes to text: gzipped or not, and in whatever encoding."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import chardet
from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.errors import BadFile
from catalog.intake.limits import Allowance

LONGEST_LINE = 20_000_000  # characters
SAMPLE = 200_000  # bytes that chardet sees
UNDECODED = re.compile("[\udc80-\udcff]")

_GZIP_ERRORS = (EOFError, zlib.error, gzip.BadGzipFile)


class _Inflating(gzip.GzipFile):
    def __init__(self, file: IO[bytes], size: int) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._allowance = Allowance(size)

    def _counted(self, data: bytes) -> bytes:
        self._allowance.spend(self.tell() - self._allowance.bytes)
        return data

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))


@contextmanager
def inflated(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """From its beginning, whether it is gzipped or not."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    stream: Any = _Inflating(file, size) if is_gzipped else file
    try:
        yield stream
    except _GZIP_ERRORS:
        raise BadFile(_("its gzip data is damaged or cut short")) from None


def _sample(stream: IO[bytes]) -> bytes:
    """Lines that say something about the encoding, which plain ASCII does not."""
    sample = b""
    blocks = iter(lambda: stream.read(SAMPLE) + stream.readline(SAMPLE), b"")
    with suppress(*_GZIP_ERRORS):  # they are reported when the rows get that far
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    stream.seek(0)
    return sample


def _encoding(sample: bytes) -> str | None:
    """chardet takes UTF-8 with one damaged byte for another encoding, and would garble it all."""
    decoded = sample.decode(errors="replace")
    beyond_ascii = len(decoded) - len(decoded.encode("ascii", "ignore"))
    if not sample or 0 < 10 * decoded.count("\ufffd") < beyond_ascii:
        return "utf-8"
    return chardet.detect(sample, prefer_superset=True)["encoding"]


@contextmanager
def decoded(stream: IO[bytes], encoding: str | None) -> Iterator[IO[str]]:
    """Of a seekable stream. Bytes that the encoding lacks come as surrogate escapes."""
    encoding = encoding or _encoding(_sample(stream))
    if not encoding:
        raise BadFile(_("it is not a text file"))
    text = io.TextIOWrapper(stream, encoding, "surrogateescape")
    try:
        yield text
    except UnicodeError:
        raise BadFile(_("it is cut short, or mixes encodings")) from None
    finally:
        if not stream.closed:
            text.detach()


def lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    with decoded(stream, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                cause = _("line %(line)d is longer than %(most)s characters")
                raise BadFile(cause % {"line": number, "most": grouped(LONGEST_LINE)})
            yield line.lstrip("\ufeff")


def storable(value: Any) -> Any:
    """Without NULs and halves of surrogate pairs, which no database takes."""
    if isinstance(value, str):
        return value.replace("\0", "").encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return list(map(storable, value)) if isinstance(value, list) else value


def is_undecoded(text: str) -> bool:
    return not text.isascii() and bool(UNDECODED.search(text))
