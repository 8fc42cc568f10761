"""What a taxonomy file says, whatever its format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from catalog.corpus.models import Corpus
from catalog.intake.errors import BadFile
from catalog.taxonomy.models import Category, base_language

MINTED = "urn:galpi:"  # begins the URI under which a category without one is exported
LANGUAGE_TAG = r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8}){0,3}"


@dataclass(eq=False)
class Concept:
    """None is for what the file does not say, and an import leaves alone."""

    place: str  # in the file, for messages
    key: str  # by which other concepts refer to it, besides its code, URI and name
    names: dict[str, str]  # by language tag, "" for none
    language: str | None = None  # of the name that has no tag
    code: str | None = None
    uri: str | None = None
    descriptions: dict[str, str] | None = None
    synonyms: list[str] | None = None
    parents: list[str] | None = None
    see_also: list[str] | None = None
    is_retired: bool | None = None

    def __post_init__(self) -> None:
        self.names = {tag: one_line(name) for tag, name in self.names.items() if name.strip()}
        if not self.names:
            raise BadFile(_("%s has no name") % self.place)
        texts = [
            ("code", self.code),
            ("uri", self.uri),
            *(("name", n) for n in self.names.values()),
        ]
        texts += [("language", tag) for tag in (self.language, *self.names)]
        for name, text in texts:
            if len(text or "") > (most := Category._meta.get_field(name).max_length):
                cause = _("%(place)s has a %(field)s of more than %(most)d characters")
                raise BadFile(cause % {"place": self.place, "field": name, "most": most})

    @property
    def name(self) -> str:
        return self.names[preferred(self.names)]


@dataclass
class Vocabulary:
    concepts: list[Concept]
    is_whole: bool = False  # so that a concept that it no longer has is retired


class Problem(NamedTuple):
    kind: Literal["cycle", "orphan", "repeat", "link", "former"]
    place: str
    message: str  # what is wrong, and what the import does about it


def one_line(text: str) -> str:
    return " ".join(text.split())


def language_tag(text: str) -> str:
    """In its usual spelling: en-GB, zh-Hans."""
    language, *rest = re.split("[-_]", text.lower())
    return "-".join([language, *({2: p.upper(), 4: p.title()}.get(len(p), p) for p in rest)])


def preferred(tags: Iterable[str]) -> str:
    """No tag at all, or else the site's language, or else the first in the alphabet."""
    site = base_language(settings.LANGUAGE_CODE)
    return min(tags, key=lambda tag: (bool(tag), base_language(tag) != site, tag))


def minted_uri(corpus: Corpus, pk: int) -> str:
    return f"{MINTED}{corpus.uuid}:{pk}"
