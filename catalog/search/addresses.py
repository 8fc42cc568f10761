"""Knowing a web address again, however it was shared."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote

Essence = tuple[str, str, tuple[tuple[str, str], ...]]  # host, path and parameters

# Several times as fast as `urlsplit`, which counts when every document's address is indexed.
_PARTS = re.compile(r"(?i)\s*(?:[a-z0-9+.-]*://)?(?:www\.|m\.)?([^/?#]*)([^?#]*)(?:\?([^#]*))?")
_TRACKING = re.compile(r"utm_.*|fbclid|gclid|yclid|ocid|ref|from|spm")


def essence(url: str) -> Essence:
    """What is left of an address without the parts that differ from one sharing to the next."""
    host, path, query = _PARTS.match(url).groups("")  # type: ignore[union-attr]
    asked = query and sorted(pair for pair in parse_qsl(query) if not _TRACKING.fullmatch(pair[0]))
    return host.lower(), unquote(path).rstrip("/"), tuple(asked or ())


def fingerprint(url: str) -> int:
    return int.from_bytes(hashlib.blake2b(repr(essence(url)).encode(), digest_size=7).digest())
