"""From the paths that `galpi import` is given to the imports that they become."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from django.core.management import CommandError

from catalog.intake import archives, tables
from catalog.intake.archives import readable_name
from catalog.intake.readers import suffix_of


@dataclass
class Arrival:
    """What becomes one import: a file, a folder, or the documents named one after another."""

    name: str
    shown: str  # as it was typed
    files: list[tuple[str, Path]]  # each with its path within the import
    is_bundle: bool = True


def _folder(path: Path) -> Arrival:
    name = readable_name(path.resolve().name) or "root"
    found = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    visible = [file for file in found if not archives.is_junk(file.parts)]
    if not visible:
        raise CommandError(f"{path}: the folder holds no files.")
    paths = ("/".join([name, *map(readable_name, file.parts)]) for file in visible)
    files = [(inner, path / file) for inner, file in zip(paths, visible, strict=True)]
    return Arrival(name, readable_name(str(path)), files)


def _stands_alone(path: Path) -> bool:
    return (
        path.is_dir() or archives.is_archive(path.name) or suffix_of(path.name) in tables.SUFFIXES
    )


def arrivals(paths: list[Path]) -> Iterator[Arrival]:
    for are_alone, group in groupby(paths, _stands_alone):
        files = [(readable_name(path.name), path) for path in group]
        if files[1:] and not are_alone:
            name = archives.bundle_name([name for name, _ in files])
            yield Arrival(name, name, files)
            continue
        for name, path in files:
            shown = readable_name(str(path))
            if not are_alone:  # its folder tells it from its namesakes
                name = f"{readable_name(path.resolve().parent.name)}/{name}".lstrip("/")
            yield _folder(path) if path.is_dir() else Arrival(name, shown, [(name, path)], False)
