"""The files inside ZIP and tar archives, and bundles: several files packed as one import."""

import lzma
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import SEEK_END, BytesIO
from pathlib import PurePosixPath
from shutil import copyfileobj
from typing import IO

import chardet
from django.utils.translation import gettext as _

from catalog import outages
from catalog.digits import grouped
from catalog.intake import limits
from catalog.intake.errors import BadFile
from catalog.intake.streams import storable

SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
IN_MEMORY = 4 << 20  # bytes; a larger file is unpacked to disk

_JUNK = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "@eadir", "icon\r"}
_NAME_ENCODINGS = ("cp949", "gb18030", "big5", "cp866", "cp1251", "cp437")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # ZIP's flags
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)

Entry = tuple[str, int, Callable[[], IO[bytes] | None]]  # a path, a size, and how to read it


@dataclass(frozen=True)
class Member:
    label: str  # for people: "news.zip/2026/a.txt"
    path: str  # without the archives' names: "2026/a.txt"
    folders: tuple[str, ...]  # below the folder or archive that was imported
    file: IO[bytes] | BadFile


def is_archive(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_junk(parts: Iterable[str]) -> bool:
    """Hidden files, and what operating systems and Office leave behind."""
    return any(part.startswith((".", "~$")) or part.lower() in _JUNK for part in parts)


def size_of(file: IO[bytes]) -> int:
    size = file.seek(0, SEEK_END)
    file.seek(0)
    return size


@contextmanager
def bundle(files: Iterable[tuple[str, IO[bytes]]]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as packed:
        with tarfile.open(fileobj=packed, mode="w") as tar:
            for path, file in files:
                entry = tarfile.TarInfo(path)
                entry.size = size_of(file)
                tar.addfile(entry, file)
                tar.members.clear()  # type: ignore[attr-defined]  # it would keep them all
        packed.seek(0)
        yield packed


def bundle_name(names: list[str]) -> str:
    return _("%(name)s and %(count)s more") % {"name": names[0], "count": grouped(len(names) - 1)}


def _name_encoding(names: bytes) -> str:
    """Archives from Windows name their files in the code page of the machine that made them."""
    if names.decode(errors="ignore").encode() == names:
        return "utf-8"
    found = chardet.detect(names, include_encodings=_NAME_ENCODINGS, no_match_encoding="cp437")
    return found["encoding"] or "cp437"


def readable_name(name: str) -> str:
    """Of a name from the file system or a tar archive, where it may be in any encoding."""
    raw = name.encode(errors="surrogateescape")
    return raw.decode(_name_encoding(raw), "replace")


def _tar_entries(file: IO[bytes]) -> Iterator[Entry]:
    with tarfile.open(fileobj=file, mode="r:*", encoding="utf-8") as tar:
        while entry := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]
            path = readable_name(entry.name) if entry.isfile() else ""  # links are not followed
            yield path, entry.size, partial(tar.extractfile, entry)


def _zip_entries(file: IO[bytes]) -> Iterator[Entry]:
    def read(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.flag_bits & _ENCRYPTED:
            raise BadFile(_("it is locked with a password"))
        try:
            return archive.open(entry)
        except NotImplementedError:
            raise BadFile(_("it is compressed in an unusual way; pack it as a plain ZIP")) from None

    with zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        raw = {e: e.filename.encode("cp437") for e in entries if not e.flag_bits & _UTF8_NAME}
        encoding = _name_encoding(b"\n".join(name for name in raw.values() if not name.isascii()))
        for entry in entries:
            name = raw[entry].decode(encoding, "replace") if entry in raw else entry.filename
            name = name.replace("\\", "/")
            yield "" if name.endswith("/") else name, entry.file_size, partial(read, entry)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, ValueError, NotImplementedError) as error:
        if outages.lacks_room(error):  # no fault of the archive's
            raise
        raise BadFile(_("it is damaged or cut short")) from None


@contextmanager
def _unpacked(size: int, read: Callable[[], IO[bytes] | None]) -> Iterator[IO[bytes] | BadFile]:
    with BytesIO() if size <= IN_MEMORY else tempfile.TemporaryFile() as copy:
        outcome: IO[bytes] | BadFile = copy
        try:
            with _reporting_damage(), read() or BytesIO() as packed:
                copyfileobj(packed, copy)
            copy.seek(0)
        except BadFile as error:
            outcome = error
        yield outcome


def members(name: str, file: IO[bytes], is_bundle: bool = False) -> Iterator[Member]:
    """The file itself, unless it is an archive. A member can be read until the next is taken."""
    whole = Member(name, name, (), file)
    if is_bundle or is_archive(name):
        yield from _inside(whole, file, 0 if is_bundle else 1, limits.Allowance(size_of(file)))
    else:
        yield whole


def _inside(
    archive: Member, file: IO[bytes], depth: int, allowance: limits.Allowance
) -> Iterator[Member]:
    """A bundle is at depth 0."""
    if depth > limits.DEEPEST_ARCHIVE:
        raise BadFile(_("archives are nested more than %d deep") % limits.DEEPEST_ARCHIVE)
    is_zip = depth and archive.label.lower().endswith(".zip")
    with _reporting_damage():
        for path, size, read in _zip_entries(file) if is_zip else _tar_entries(file):
            allowance.spend(size, files=1)
            path = unicodedata.normalize("NFC", storable(path))  # macOS decomposes names
            parts = [part for part in path.split("/") if part not in ("", ".", "..")]
            if not parts or (depth and is_junk(parts)):
                continue
            with _unpacked(size, read) as content:
                member = _member(archive, parts, content, is_bundled=not depth)
                if isinstance(content, BadFile) or not is_archive(path):
                    yield member
                    continue
                try:
                    left = allowance if depth else limits.Allowance(size)
                    yield from _inside(member, content, depth + 1, left)
                except BadFile as error:
                    yield _member(archive, parts, error, is_bundled=not depth)


def _member(
    archive: Member, parts: list[str], content: IO[bytes] | BadFile, is_bundled: bool
) -> Member:
    """In news.zip, as in the bundle of a folder news, a top folder news is no category."""
    path, own = "/".join(parts), PurePosixPath(archive.path)
    is_namesake = parts[0] == own.name or own.name.startswith(f"{parts[0]}.")
    folders = (*archive.folders, *parts[is_namesake:-1])
    if is_bundled:
        return Member(path, path, folders, content)
    return Member(f"{archive.label}/{path}", str(own.parent / path), folders, content)
