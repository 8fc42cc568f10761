"""Concepts from a table. Its hierarchy is in a path column, level columns or a parent column."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from django.conf.locale import LANG_INFO
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.intake.concepts import LANGUAGE_TAG, Concept, Vocabulary, language_tag
from catalog.intake.errors import BadFile, BadRow, Unit, at_line
from catalog.intake.headers import Header, column_key
from catalog.intake.readers import Rows
from catalog.intake.spellings import MISSING, truth_of
from catalog.taxonomy.tree import DEEPEST, join_path, name_key, split_path

_NAMES = {
    "path": "path fullpath categorypath 경로 路径 путь",
    "name": "name category categoryname label preflabel term title 이름 명칭 분류명 名称 название",
    "id": "id categoryid",
    "code": "code categorycode notation qcode newscodeqcodeflat 코드 분류코드 代码 编码 код",
    "uri": "uri url newscodeuri concepturi",
    "parent": "parent parents parentid parentcode parentname parentpath parenturi broader"
    " 상위 상위분류 상위코드 上级 父类 родитель",
    "description": "description definition scopenote 설명 描述 说明 описание",
    "synonyms": "synonyms synonym altlabel altlabels 동의어 同义词 синонимы",
    "see_also": "seealso related",
    "retired": "retired retireddate isretired deprecated",
    "language": "language lang",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_LANGUAGES = {"chinese": "zh"} | {
    info["name"].lower(): tag for tag, info in LANG_INFO.items() if "name" in info
}
_LEVEL = re.compile(r"(?:level|tier|l|уровень)(\d\d?)(?:newscode|name)?")
_TAGGED = re.compile(r"(.+?)(?:\s*[(\[@](.+?)[)\]]?|[ _:.-](\w\w(?:-\w+)?))")

Row = dict[str, dict[str, str]]  # by field, and then by language or level


def _column(heading: str) -> tuple[str, str] | None:
    """Its field, and its language or level."""
    key = column_key(heading)
    if key in _FIELDS:
        return _FIELDS[key], ""
    if level := _LEVEL.fullmatch(key):
        return "level", level[1].zfill(2)
    if tagged := _TAGGED.fullmatch(name_key(heading).strip()):
        field, tag = _FIELDS.get(column_key(tagged[1])), tagged[2] or tagged[3]
        tag = _LANGUAGES.get(tag, tag)
        if field in ("name", "description", "synonyms") and re.fullmatch(LANGUAGE_TAG, tag):
            return field, language_tag(tag)
    return None


@lru_cache(maxsize=256)
def _columns(headings: tuple[str, ...]) -> dict[tuple[str, str], str]:
    found: dict[tuple[str, str], str] = {}
    for heading in headings:
        if column := _column(heading):
            found.setdefault(column, heading)
    return found


def _count(headings: tuple[str, ...]) -> int:
    columns = _columns(headings)
    return len(columns) if any(field in ("path", "name", "level") for field, _ in columns) else 0


TAXONOMY = Header(_count, gettext_lazy("path, name or level 1"))


def _items(cells: Iterable[str], separators: str = "") -> list[str]:
    items = []
    for cell in cells:
        parts = re.split(f"[;；|\n{separators}]", cell)
        if cell.startswith('["'):  # as export writes items that hold a separator
            with suppress(ValueError, RecursionError):
                parts = list(map(str, json.loads(cell)))
        items += parts
    return [item.strip() for item in items if item.strip()]


def path_reference(names: Iterable[str]) -> str:
    return f"/{join_path(map(name_key, names))}"


def _trail(row: Row, above: list[str]) -> list[str]:
    """The row's path. Levels left empty before its last are those of the row above."""
    if "path" in row:
        return list(split_path(row["path"][""]))
    cells = [cell for _, cell in sorted(row.get("level", {}).items())]
    while cells and not cells[-1]:
        cells.pop()
    for at, cell in enumerate(cells[: len(above)]):
        if cell and cell != above[at]:
            break
        cells[at] = above[at]
    return cells


def _is_retired(cell: str) -> bool:
    """A date says yes too."""
    return cell not in ("", "-", *MISSING) and truth_of(cell) is not False


def _concept(place: str, row: Row, trail: list[str]) -> Concept:
    plain = {field: cells.get("") for field, cells in row.items()}
    names = {tag: name for tag, name in row.get("name", {}).items() if name}
    code, uri, language = plain.get("code"), plain.get("uri"), plain.get("language")
    if language and not re.fullmatch(
        LANGUAGE_TAG, language := _LANGUAGES.get(language.lower(), language)
    ):
        cause = _("%(place)s has the language %(language)r; give a tag such as en or ko")
        raise BadFile(cause % {"place": place, "language": language[:20]})
    if trail and not (names and trail[-1] in (code, uri)):
        names.setdefault("", trail[-1])
    parents = _items(row["parent"].values()) if "parent" in row else None
    if trail[1:]:
        parents = [path_reference(trail[:-1]) if all(trail) else f"level {trail.index('') + 1}"]
    elif trail and not parents:
        parents = []
    beginning = split_path(parents[0]) if parents else ()
    path = path_reference(trail or [*beginning, *islice(names.values(), 1)])
    return Concept(
        place,
        key=path if trail else plain.get("id") or path,
        names=names,
        language=language and language_tag(language),
        code=code,
        uri=uri and uri.split()[0],  # IPTC adds " (retired)"
        descriptions=row.get("description"),
        synonyms=_items(row["synonyms"].values(), ",，、") if "synonyms" in row else None,
        parents=parents,
        see_also=_items(row["see_also"].values()) if "see_also" in row else None,
        is_retired=_is_retired(row["retired"][""]) if "retired" in row else None,
    )


def _implied(place: str, trail: list[str]) -> Iterator[Concept]:
    """The ancestors in a path, which need no rows of their own."""
    for depth in range(1, len(trail) if all(trail) else 0):
        parents = [path_reference(trail[: depth - 1])] if depth > 1 else []
        yield Concept(place, path_reference(trail[:depth]), {"": trail[depth - 1]}, parents=parents)


def read_concepts(rows: Rows, unit: Unit = at_line) -> Vocabulary:
    found: list[tuple[Concept, list[str]]] = []
    trail: list[str] = []
    for number, cells in rows:
        place = unit(number)
        if isinstance(cells, BadRow):
            cause = _("%(place)s cannot be read: %(cause)s")
            raise BadFile(cause % {"place": place, "cause": cells})
        row: Row = {}
        for (field, tag), heading in _columns(tuple(cells)).items():
            row.setdefault(field, {})[tag] = cells[heading]
        if not any(cell for part in row.values() for cell in part.values()):
            continue
        if len(trail := _trail(row, trail)) > DEEPEST:
            cause = _("%(place)s has more than %(most)d levels")
            raise BadFile(cause % {"place": place, "most": DEEPEST})
        found.append((_concept(place, row, trail), trail))
    concepts, keys = [], {concept.key for concept, _ in found}
    for concept, trail in found:
        implied = [one for one in _implied(concept.place, trail) if one.key not in keys]
        keys.update(one.key for one in implied)
        concepts += [*implied, concept]
    return Vocabulary(concepts)
