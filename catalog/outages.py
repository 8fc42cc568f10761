"""Failures that are no fault of the work in hand, and pass: a lost database, a full disk."""

import errno
import os
import sqlite3
from typing import Any

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Classes of PostgreSQL's SQLSTATE: connection, deadlock, lack of resources, shutdown or start-up.
PASSING, DISK_FULL = ("08", "40", "53", "57P"), "53100"

RETRY_AFTER = 10  # seconds after which a client that got a 503 should ask again


def lacks_room(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    # Tantivy passes the system's error on as text.
    return isinstance(error, ValueError) and any(os.strerror(n) in str(error) for n in NO_ROOM)


def cause(error: BaseException) -> str | None:
    """In one sentence that anyone may see, or None for any other failure."""
    driver: Any = error.__cause__ if isinstance(error, OperationalError) else None
    code = getattr(driver, "sqlite_errorcode", 0) & 0xFF  # less the extension
    state = getattr(driver, "sqlstate", "")  # None if the server never answered
    if lacks_room(error) or code == sqlite3.SQLITE_FULL or state == DISK_FULL:
        return _("The disk is full.")
    if code == sqlite3.SQLITE_IOERR:  # which is also what a quota gives
        return _("The disk is full or failing, so the database cannot be written.")
    if code == sqlite3.SQLITE_BUSY:
        return _("The database is kept busy by another program.")
    if isinstance(error, InterfaceError) or state is None or state.startswith(PASSING):
        return _("The database cannot be reached.")
    return None
