"""A whole document's bytes, and the text that they stand for."""

import codecs
import io
from contextlib import suppress
from typing import IO

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.errors import BadFile, too_large
from catalog.intake.records import LONGEST
from catalog.intake.streams import UNDECODED, lines

LARGEST = 50_000_000  # bytes of a file or a message that is held in memory whole

# What programs mean by these labels, as in the WHATWG Encoding Standard.
_MEANT = {
    label: codec
    for codec, labels in {
        "cp949": "euc-kr ks_c_5601-1987 ksc5601 windows-949 x-windows-949",
        "gb18030": "gb2312 gbk x-gbk euc-cn",
        "cp950": "big5",
        "cp1251": "win-1251 x-cp1251",
    }.items()
    for label in labels.split()
}
_DEFAULTS = ("us-ascii", "iso-8859-1")  # written by programs that do not know the encoding


def content_of(file: IO[bytes]) -> bytes:
    content = file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise too_large(LARGEST // 10**6)
    return content


def check_length(characters: int) -> None:
    """Before the slow work on a text that could not be stored."""
    if characters > LONGEST["text"]:
        raise BadFile(_("its text is longer than %s characters") % grouped(LONGEST["text"]))


def decode(content: bytes, encoding: str | None = None, declared: str | None = None) -> str:
    """`encoding` is the user's word; `declared`, the file's, holds if the bytes bear it out."""
    if declared and not encoding and not content.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        label = declared.strip().lower()
        candidates = [] if content.isascii() else ["utf-8-sig"]
        if label not in _DEFAULTS and not label.startswith("utf-16"):
            candidates.append(_MEANT.get(label, label))
        for codec in candidates:
            with suppress(LookupError, ValueError):
                return content.decode(codec)
    return UNDECODED.sub("\ufffd", "".join(lines(io.BytesIO(content), encoding)))
