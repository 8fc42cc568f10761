"""Knowing a web address again, however it was shared."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlsplit

Essence = tuple[str, str, tuple[tuple[str, str], ...]]  # host, path and parameters

_TRACKING = re.compile(r"utm_.*|fbclid|gclid|yclid|ocid|ref|from|spm")


def essence(url: str) -> Essence:
    """What is left of an address without the parts that differ from one sharing to the next."""
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
    except ValueError:
        return url, "", ()
    host = re.sub(r"^(www|m)\.", "", parts.netloc.lower())
    asked = sorted(pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0]))
    return host, unquote(parts.path).rstrip("/"), tuple(asked)


def fingerprint(url: str) -> int:
    return int.from_bytes(hashlib.blake2b(repr(essence(url)).encode(), digest_size=7).digest())
