"""A profile as a file. Documents go by their imported ids, and categories by their paths."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog import rows
from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.tree import Tree
from catalog.topics.models import Event, Topic
from engine.filtering.settings import Settings
from engine.options import checked
from engine.search.query import QueryError
from portal.profiles import editing, following, stories
from portal.profiles.deliveries import Refused
from portal.profiles.models import MOST_EXAMPLES, Profile
from portal.profiles.voting import VERDICTS, WORDS

FORMAT = 1
LARGEST = 20_000_000  # bytes
_TEXTS = ("name", "description", "query", "exclusions")
_LISTS = ("sources", "languages", "categories", "examples", "story")
_MAPS = ("pinned", "struck", "votes", "follows")
_AS_THEY_ARE = (*_TEXTS, "sources", "languages", "options", "pinned", "struck")


def dump(profile: Profile) -> bytes:
    tree, documents = Tree(profile.corpus), profile.corpus.documents
    votes = profile.votes.order_by("pk").values_list("document__key", "is_relevant")
    examples = documents.filter(pk__in=profile.examples).order_by("pk")
    content = {"galpi_profile": FORMAT} | {name: getattr(profile, name) for name in _AS_THEY_ARE}
    content["categories"] = [tree.paths[pk] for pk in map(tree.current, profile.subjects) if pk]
    content["examples"] = list(examples.values_list("key", flat=True))
    content["votes"] = {key: WORDS[verdict] for key, verdict in votes}
    if story := profile.followed:
        content["story"] = list(story.examples.order_by("pk").values_list("key", flat=True))
        group = stories.followed(story)
        if first := stories.reports(group).order_by("day", "pk").first():
            content["follows"] = {type(group).__name__.lower(): first.key}
    return json.dumps(content, ensure_ascii=False, indent=2).encode()


def load(corpus: Corpus, user: Any, file: bytes) -> tuple[Profile, list[str]]:
    """The new profile, and the documents and categories that this corpus lacks."""
    content, tree = _parse(file), Tree(corpus)
    keys = [
        *content["examples"],
        *content["story"],
        *content["votes"],
        *content["follows"].values(),
    ]
    ids: dict[str, int] = {}
    for chunk in rows.chunked(keys):
        ids |= dict(corpus.documents.filter(key__in=chunk).values_list("key", "pk"))
    categories = {path: tree.find(path) for path in content["categories"]}
    profile = Profile(corpus=corpus, user=user, **{name: content[name] for name in _AS_THEY_ARE})
    profile.subjects = [one.pk for one in categories.values() if one]
    profile.examples = [ids[key] for key in content["examples"] if key in ids]
    votes = [(ids[key], VERDICTS[said]) for key, said in content["votes"].items() if key in ids]
    subjects: list[following.Subject] = []
    for kind, key in content["follows"].items():
        event = Event.objects.filter(reports=ids[key]).first() if key in ids else None
        subjects = [Topic.objects.get(events=event) if kind == "topic" else event] if event else []
    story = [ids[key] for key in content["story"] if key in ids][:MOST_EXAMPLES]
    subjects += Document.objects.filter(pk__in=story).order_by("pk")
    if not (
        profile.description or profile.query or profile.examples or profile.subjects or subjects
    ):
        raise Refused(_("This corpus has none of the documents or categories that define it."))
    try:
        profile.clean_fields(["categories", "options", "pinned", "struck"])
        editing.bind(profile)
        editing.create(profile, votes, subjects)
    except ValidationError as error:
        field, (problem, *_rest) = next(iter(error.message_dict.items()))
        raise Refused(f"{field}: {problem}") from None
    except QueryError as error:
        raise Refused(str(error)) from None
    lacking = [key for key in keys if key not in ids]
    return profile, lacking + [path for path, one in categories.items() if not one]


def _parse(file: bytes) -> dict[str, Any]:
    try:
        content = json.loads(file)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("galpi_profile") != FORMAT:
        raise Refused(_("This is not a profile as Galpi exports it."))
    kinds = dict.fromkeys(_TEXTS, str) | dict.fromkeys(_LISTS, list) | dict.fromkeys(_MAPS, dict)
    for name, kind in kinds.items():
        value = content.setdefault(name, kind())
        if not isinstance(value, kind) or not all(map(_is_text, _parts(value))):
            raise Refused(_("“%s” in the file has the wrong form.") % name)
    if not VERDICTS.keys() >= set(content["votes"].values()):
        raise Refused(_("A vote in the file is not yes, no or unsure."))
    try:
        content["options"] = checked(Settings, content.get("options", {}))
    except ValueError as error:
        raise Refused(str(error)) from None
    return content


def _parts(value: Any) -> list[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else [*value]


def _is_text(value: Any) -> bool:
    """No database stores a NUL or half a surrogate pair."""
    return isinstance(value, str) and not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in value)
