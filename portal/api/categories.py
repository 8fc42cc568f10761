"""The taxonomy. Every change goes into the undo log."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from ninja import Query
from pydantic import AfterValidator, BaseModel, Field

from catalog.intake.concepts import LANGUAGE_TAG, language_tag, one_line
from catalog.taxonomy.tree import LONGEST_NAME, URI, Tree
from portal.api.access import ANYONE, EDITOR, Call
from portal.api.errors import Problem
from portal.api.jobs import advance
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import (
    STORABLE,
    Given,
    Number,
    Reference,
    Text,
    categories_named,
    category_named,
    example,
)
from portal.changes import categories, category_edits

router = Routes("Taxonomy")


def _line(text: str) -> str:
    if not (line := one_line(text)):
        raise ValueError("It cannot be blank")
    return line


Name = Annotated[str, Field(max_length=LONGEST_NAME), STORABLE, AfterValidator(_line)]
Tag = Annotated[str, Field(pattern=f"^{LANGUAGE_TAG}$"), STORABLE, AfterValidator(language_tag)]


class Category(BaseModel):
    id: int
    path: str
    parent: int | None
    name: str
    language: str
    names: dict[str, str]
    code: str
    uri: str
    description: str
    synonyms: list[str]
    see_also: list[int]
    is_retired: bool


class CategoryChange(Given):
    model_config = example(name="Shipping")

    name: Name = ""
    parent: Reference | None = Field(None, description="An id or a path; null is the top.")
    language: Annotated[
        str, Field(pattern=f"^({LANGUAGE_TAG})?$"), STORABLE, AfterValidator(language_tag)
    ] = ""
    names: dict[Tag, Name] = Field({}, description="In other languages, by language tag.")
    code: Annotated[str, Field(max_length=50), STORABLE, AfterValidator(str.strip)] = ""
    uri: Annotated[str, Field(max_length=500, pattern=f"^({URI})?$"), STORABLE] = ""
    description: Text = ""
    synonyms: list[Name] = []
    see_also: list[Reference] = []
    is_retired: bool = Field(False, description="It keeps its labels, but gets nothing new.")

    def values(self, tree: Tree) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        if self.parent is not None:
            given["parent"] = category_named(tree, "parent", self.parent)
        if "see_also" in given:
            given["see_also"] = categories_named(tree, "see_also", self.see_also)
        return given


class NewCategory(CategoryChange):
    name: Name


class Merge(Given):
    into: Reference = Field(description="An id or a path.")


def _described(tree: Tree, pk: int) -> dict[str, Any]:
    place = {"path": tree.paths[pk], "parent": tree.parents[pk], "see_also": tree.see_also(pk)}
    return vars(tree.categories[pk]) | place


def _current(tree: Tree, pk: int) -> int:
    if found := tree.current(pk):
        return found
    raise Problem("category", "There is no such category here.", 404)


def _apply(request: Call, change: categories.Change, field: str) -> Tree:
    """The tree as the change left it. `field` takes the blame where no other is named."""
    try:
        with transaction.atomic():
            edit, tree = (
                categories.apply(request.corpus, request.user, change),
                Tree(request.corpus),
            )
    except ValidationError as error:
        raise Problem(error.code or field, error.messages[0]) from None
    if edit:
        advance(request)
    return tree


@router.get("/categories", auth=ANYONE, response=Page[Category])
def list_categories(request: Call, paging: Query[Paging]) -> Any:
    """In the order in which they were made."""
    found, cursor = paging.ordered(
        request, request.corpus.categories.filter(merged_into=None), "pk"
    )
    tree = Tree(request.corpus)
    items = [_described(tree, one.pk) for one in found if one.pk in tree.categories]
    return {"items": items, "next": cursor}


@router.post("/categories", auth=EDITOR, response={201: Category})
def add_category(request: Call, given: NewCategory) -> Any:
    tree = _apply(request, category_edits.add(**given.values(Tree(request.corpus))), "parent")
    return _described(tree, max(tree.categories))


@router.get("/categories/{category}", auth=ANYONE, response=Category)
def get_category(request: Call, category: Number) -> Any:
    """The id of a merged category leads to its target."""
    tree = Tree(request.corpus)
    return _described(tree, _current(tree, category))


@router.patch("/categories/{category}", auth=EDITOR, response=Category)
def change_category(request: Call, category: Number, given: CategoryChange) -> Any:
    """Rename, move, retire or describe it. Only the fields that are given change."""
    tree = Tree(request.corpus)
    pk = _current(tree, category)
    return _described(_apply(request, category_edits.edit(pk, **given.values(tree)), "parent"), pk)


@router.post("/categories/{category}/merge", auth=EDITOR, response=Category)
def merge_category(request: Call, category: Number, given: Merge) -> Any:
    """Its labels and children go to the target, which is returned."""
    tree = Tree(request.corpus)
    pk, target = _current(tree, category), category_named(tree, "into", given.into)
    return _described(_apply(request, category_edits.merge(pk, target), "into"), target)
