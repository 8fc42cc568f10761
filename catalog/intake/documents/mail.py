"""E-mail: one message (EML) or a mailbox of them (mbox). Attachments are named, not read."""

import email
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from typing import IO

from django.utils.translation import gettext as _

from catalog.intake.documents import Documents
from catalog.intake.documents.decoding import LARGEST, content_of, decode
from catalog.intake.documents.details import clean, date_in, iso_date
from catalog.intake.documents.markup import parse, text_of
from catalog.intake.documents.wrapping import unwrap
from catalog.intake.errors import BadFile, BadRow, too_large
from catalog.intake.readers import Cells

OPENING = 65_536  # bytes in which a message's headers end

_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+\r?\n")
_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d.* \d{4}")  # RFC 4155
_QUOTED_FROM = re.compile(rb"^>(?=>*From )")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def _is_mailbox(file: IO[bytes]) -> bool:
    first = file.readline(1_000)
    file.seek(0)
    return bool(_SEPARATOR.match(first))


def recognises(file: IO[bytes]) -> bool:
    """Mail programs keep mailboxes and messages in files without a suffix."""
    headers = _HEADERS.match(file.read(OPENING).lower())
    file.seek(0)
    names = set(re.findall(rb"(?m)^[\w-]+", headers[0] if headers else b""))
    return names >= {b"from", b"subject"} or _is_mailbox(file)


def _words(raw: str, charset: str | None, encoding: str | None) -> str:
    """A header's text. Old programs wrote it unencoded, in the charset of the body."""
    text = decode(raw.encode("utf-8", "surrogateescape"), encoding, charset or "utf-8")
    text = " ".join(text.split())

    def decoded(run: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            parts = decode_header(run[0])
            return "".join(
                part if isinstance(part, str) else decode(part, None, label)
                for part, label in parts
            )
        return run[0]

    word = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
    return " ".join(clean(re.sub(rf"{word}(?: ?{word})*", decoded, text)).split())


def _unflowed(text: str, part: Message) -> str:
    """RFC 3676: a line that ends in a space goes on."""
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?m)(?<!^--) \n ?(?=[^>\n])", space, re.sub(r"(?m)^ ", "", text))


def _body(part: Message, encoding: str | None) -> str:
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        parts = [inner for inner in part.get_payload() if isinstance(inner, Message)]
        texts = [text for inner in parts if (text := _body(inner, encoding))]
        if part.get_content_subtype() != "alternative" or not texts:
            return "\n\n".join(texts)
        # The plain version comes first, but may only say that the message is in HTML.
        return texts[0] if 3 * len(texts[0]) > len(texts[-1]) else texts[-1]
    content, kind = part.get_payload(decode=True), part.get_content_type()
    if kind not in ("text/plain", "text/html") or not isinstance(content, bytes):
        return ""
    text = decode(content, encoding, part.get_content_charset("utf-8")).replace("\r\n", "\n")
    if kind == "text/html":
        return text_of(parse(text))
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    return _unflowed(text, part).strip() if is_flowed else unwrap(text)


def _sent(written: str) -> str:
    """Python gives no zone to -0000, which is UTC, nor to names such as KST."""
    try:
        moment = parsedate_to_datetime(written.replace(" -0000", " +0000"))
    except (ValueError, OverflowError):
        return iso_date(written)
    return iso_date(moment) if moment.tzinfo else iso_date(written) or iso_date(moment)


def _message(content: bytes, encoding: str | None) -> Cells:
    if len(content) > LARGEST:
        raise too_large(LARGEST // 10**6)
    try:
        message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        text, parts = _body(message, encoding), list(message.walk())
    except RecursionError:
        raise BadFile(_("its parts are nested too deeply")) from None
    raw = {name.lower(): value for name, value in message.raw_items()}
    if not raw.keys() & {"from", "subject", "date", "message-id"}:
        raise BadFile(_("it is not an e-mail message: it has no From, Subject or Date"))
    if message.get_content_type() in _ENCRYPTED:
        raise BadFile(_("it is encrypted"))
    charset = next(filter(None, message.get_charsets()), None)

    def header(name: str) -> str:
        return _words(raw.get(name, ""), charset, encoding)

    sender, address = parseaddr(header("from")[:300])
    names = filter(None, (part.get_filename() for part in parts))
    cells = {
        "id": header("message-id").strip("<>"),
        "title": header("subject"),
        "text": clean(text),
        "published": _sent(header("date")),
        "source": sender or address,
        "author": header("from"),
        "to": header("to"),
        "attachments": [_words(name, charset, None) for name in names],
    }
    if not cells["title"] and not cells["text"]:
        raise BadFile(_("it has neither a subject nor a text"))
    return {key: value for key, value in cells.items() if value}


def _messages(file: IO[bytes]) -> Iterator[bytes]:
    """Too large a message is cut just past the limit."""
    file.readline()
    message = io.BytesIO()
    for line in iter(lambda: file.readline(LARGEST), b""):
        if line.startswith(b"From ") and _SEPARATOR.match(line[:1_000]):
            yield message.getvalue()
            message = io.BytesIO()
        elif message.tell() <= LARGEST:
            message.write(_QUOTED_FROM.sub(b"", line) if line.startswith(b">") else line)
    yield message.getvalue()


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    if not _is_mailbox(file):
        named = date_in(name.rpartition("/")[2])
        yield ({"published": named} if named else {}) | _message(content_of(file), encoding)
        return
    for number, content in enumerate(_messages(file), 1):
        try:
            yield _message(content, encoding)
        except (BadFile, UnicodeError) as cause:
            yield BadRow(_("message %(number)d: %(cause)s") % {"number": number, "cause": cause})
