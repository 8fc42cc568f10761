"""Moving a category in the tree: by dragging it, or a step at a time."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from catalog.taxonomy.models import Category
from catalog.taxonomy.tree import Tree
from portal.admin.confirming import carry_out, confirm
from portal.changes import categories, category_edits


def _move(admin: Any, request: HttpRequest, given: Any) -> tuple[Category, categories.Change]:
    node, target = (admin.category(request, given.get(name)) for name in ("node", "target"))
    if target.corpus_id != node.corpus_id:
        raise ValidationError(_("A category cannot go among those of another corpus."))
    if given.get("relation") == "child":
        return node, category_edits.edit(node.pk, parent=target.pk, ahead_of=None)
    parent = Tree(node.corpus).parents[target.pk]
    return node, category_edits.edit(node.pk, parent=parent, ahead_of=target.pk)


def drop(admin: Any, request: HttpRequest) -> HttpResponse:
    """Treebeard's script then reloads the list, which leads to the preview."""
    try:
        node, change = _move(admin, request, request.POST)
        if categories.preview(node.corpus, change).reaches_far:
            request.session["dropped"] = request.POST.urlencode()
        else:
            carry_out(request, node.corpus, change)
    except ValidationError as error:
        messages.error(request, error.message)
        return HttpResponseBadRequest()
    return HttpResponse()


def dropped(admin: Any, request: HttpRequest) -> HttpResponse:
    try:
        node, change = _move(admin, request, request.GET)
    except ValidationError as error:
        return HttpResponseBadRequest(error.message)
    return confirm(admin, request, node.corpus, change, title=_("Move %s?") % node)


def steps(category: Category) -> list[tuple[str, str]]:
    """The buttons that swap it with a neighbour, for those who do not drag."""
    tree = Tree(category.corpus)
    return [
        (
            _("Move up") if later.pk == category.pk else _("Move down"),
            reverse("admin:taxonomy-dropped", query={"node": later.pk, "target": earlier.pk}),
        )
        for earlier, later in pairwise(tree.children(tree.parents[category.pk]))
        if category.pk in (earlier.pk, later.pk)
    ]
