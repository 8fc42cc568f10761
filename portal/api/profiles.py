"""A reader's profiles, and those that are shared with them."""

from typing import Annotated, Any, NoReturn

from django.core.exceptions import ValidationError
from django.db.models import Prefetch, prefetch_related_objects
from ninja import Query
from pydantic import BaseModel, Field

from catalog.export.rows import ids_by_pk
from catalog.taxonomy.tree import Tree
from engine.filtering.settings import Settings
from engine.options import BadSetting, checked, describe
from portal.api.access import READER, Call
from portal.api.errors import Problem, blaming
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import (
    STORABLE,
    Given,
    Number,
    Reference,
    Text,
    categories_named,
    documents_named,
    example,
    one,
    options_model,
)
from portal.profiles import defining, editing, following, models

ProfileOptions = options_model("ProfileOptions", describe(Settings()))
Lines = Annotated[str, Field(max_length=5000), STORABLE]
PLAIN = {"name", "description", "query", "exclusions", "sources", "languages", "is_paused"}

router = Routes("Profiles")


class Profile(BaseModel):
    id: int
    name: str
    owner: str
    description: str
    query: str
    exclusions: str
    examples: list[str | int]
    categories: list[str]
    sources: list[str]
    languages: list[str]
    options: dict[str, Any]
    is_paused: bool
    follows_a_story: bool
    shared_with: list[str] = Field(description="Only its owner sees them.")


class Definition(Given):
    model_config = example(name="Ports", query="port OR dockers")

    name: Annotated[str, Field(max_length=100), STORABLE] = ""
    description: Lines = Field("", description="In plain words, with a line for each interest.")
    query: Text = Field("", description="Whatever matches it is delivered.")
    exclusions: Lines = Field("", description="Words or queries, one to a line.")
    examples: list[Reference] = Field([], max_length=defining.MOST_EXAMPLES)
    categories: list[Reference] = Field([], description="Ids or paths.")
    sources: list[Text] = Field([], description="Only from these.")
    languages: list[Annotated[str, Field(pattern="^[a-z]{2,3}$"), STORABLE]] = []
    options: ProfileOptions = Field(default_factory=ProfileOptions)  # type: ignore[valid-type]
    is_paused: bool = False
    shared_with: list[Text] = Field([], max_length=1000, description="User names.")


def owned(request: Call, pk: int) -> models.Profile:
    return one(request.corpus.profiles, "profile", pk=pk, user=request.user)


def visible(request: Call, pk: int) -> models.Profile:
    return one(_readable(request), "profile", pk=pk)


def _readable(request: Call) -> Any:
    return models.Profile.objects.visible_to(request.user).filter(corpus=request.corpus)


def _described(request: Call, profiles: list[models.Profile]) -> list[dict[str, Any]]:
    stories = Prefetch("story", models.Story.objects.defer("tracker"))
    prefetch_related_objects(profiles, "user", "shared_with", stories)
    tree, ids = Tree(request.corpus), ids_by_pk({pk for one in profiles for pk in one.examples})

    def described(profile: models.Profile) -> dict[str, Any]:
        readers = profile.shared_with.all() if profile.user == request.user else []
        return vars(profile) | {
            "owner": profile.user.username,
            "examples": [ids[pk] for pk in profile.examples if pk in ids],
            "categories": [tree.paths[pk] for pk in map(tree.current, profile.subjects) if pk],
            "follows_a_story": bool(profile.followed),
            "shared_with": sorted(reader.username for reader in readers),
        }

    return list(map(described, profiles))


def _refuse(field: str, error: Exception) -> NoReturn:
    raise Problem(field, str(error))


def _define(request: Call, profile: models.Profile, given: Definition) -> dict[str, Any]:
    corpus, tree, named = request.corpus, Tree(request.corpus), given.model_fields_set
    for name in named & PLAIN:
        value = getattr(given, name)
        setattr(profile, name, value.strip() if isinstance(value, str) else value)
    if "examples" in named:
        profile.examples = sorted(d.pk for d in documents_named(corpus, "examples", given.examples))
    if "categories" in named:
        profile.subjects = sorted(categories_named(tree, "categories", given.categories))
    if "options" in named:
        with blaming("options", BadSetting):
            profile.options = checked(Settings, given.model_dump(exclude_none=True)["options"])
    with blaming("shared_with", ValidationError):
        readers = defining.readers_named(profile, given.shared_with)
    editing.bind(profile, _refuse)
    subjects = following.subjects_of(profile.followed) if profile.followed else []
    with blaming("description", ValidationError):
        interest = defining.interest_of(profile, tree, subjects)
    profile.name = profile.name or interest
    editing.save(profile)
    if "shared_with" in named:
        profile.shared_with.set(readers)
    return _described(request, [profile])[0]


@router.get("/profiles", auth=READER, response=Page[Profile])
def list_profiles(request: Call, paging: Query[Paging]) -> Any:
    found, cursor = paging.ordered(request, _readable(request), "pk")
    return {"items": _described(request, found), "next": cursor}


@router.post("/profiles", auth=READER, response={201: Profile})
def create_profile(request: Call, given: Definition) -> Any:
    """It needs a description, a query, a category or an example, and is filled from the past."""
    return _define(request, models.Profile(corpus=request.corpus, user=request.user), given)


@router.get("/profiles/{profile}", auth=READER, response=Profile)
def get_profile(request: Call, profile: Number) -> Any:
    return _described(request, [visible(request, profile)])[0]


@router.patch("/profiles/{profile}", auth=READER, response=Profile)
def change_profile(request: Call, profile: Number, given: Definition) -> Any:
    """Only the fields that are given change."""
    return _define(request, owned(request, profile), given)


@router.delete("/profiles/{profile}", auth=READER, response={204: None})
def delete_profile(request: Call, profile: Number) -> None:
    owned(request, profile).delete()
