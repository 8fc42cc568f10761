"""The Django admin: users, corpora and category trees, under the portal's access rules."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import corpora_of, has_role, runs_the_site
from catalog.corpus.models import Corpus, Role
from catalog.taxonomy.models import Category
from portal.accounts.models import User
from portal.admin.categories import CategoryAdmin
from portal.admin.confirming import tree_address
from portal.admin.corpora import CorpusAdmin
from portal.admin.people import PeopleAdmin
from portal.ids import ids_among

# Django's own pages. Its form for the user's password would not be throttled as the portal's is.
UNUSED = ("password_change", "password_change_done", "autocomplete", "view_on_site")


def _place(request: HttpRequest) -> tuple[Corpus | None, str]:
    """The corpus that a page is about, if it is about one, and its section of the portal."""
    corpora = corpora_of(request.user, Role.EDITOR)
    given = request.GET.dict() | (request.resolver_match.kwargs if request.resolver_match else {})
    ids = ids_among([given.get("object_id") or given.get("pk") or given.get("node")])
    if "/corpus/corpus/" in request.path:
        return corpora.filter(pk__in=ids).first(), "settings"
    if "/taxonomy/" not in request.path:
        return None, ""
    if ids:
        corpora = corpora.filter(categories__in=ids)
    elif "corpus" in given:
        corpora = corpora.filter(pk__in=ids_among([given["corpus"]]))
    found = list(corpora[:2])
    return (found[0] if len(found) == 1 else None), "categories"


def _crumbs(request: HttpRequest, corpus: Corpus | None, section: str) -> list[tuple[Any, str]]:
    """The pages above this one."""
    if not corpus:
        top, title = (_("Corpora"), reverse("corpora")), _("Users")
        listing = address = reverse("admin:accounts_user_changelist")
    elif section == "categories":
        top = _("Categories"), reverse("categories", args=[corpus.name])
        title, address = _("Edit the tree"), tree_address(corpus)
        listing = reverse("admin:taxonomy_category_changelist")
    else:
        return []
    is_beneath = request.path.startswith(listing) and request.path != listing
    return [top, (title, address)] if is_beneath else [top]


class Site(AdminSite):
    index_title = _("Galpi administration")

    def has_permission(self, request: HttpRequest) -> bool:
        return runs_the_site(request.user) or corpora_of(request.user, Role.EDITOR).exists()

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        """With what the portal's frame needs."""
        corpus, section = _place(request)
        return super().each_context(request) | {
            "corpus": corpus,
            "section": section,
            "crumbs": _crumbs(request, corpus, section),
            "is_editor": True,
            "is_administrator": corpus and has_role(request.user, corpus, Role.ADMINISTRATOR),
        }

    def get_urls(self) -> list[Any]:
        return [one for one in super().get_urls() if getattr(one, "name", "") not in UNUSED]


site = Site()
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]
site.disable_action("delete_selected")
site.register(User, PeopleAdmin)
site.register(Corpus, CorpusAdmin)
site.register(Category, CategoryAdmin)
