"""The Django admin: users, corpora and category trees, under the portal's access rules."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib.admin import AdminSite
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import corpora_of, has_role, runs_the_site
from catalog.corpus.models import Corpus, Role
from catalog.taxonomy.models import Category
from portal.accounts.models import User
from portal.admin.categories import CategoryAdmin
from portal.admin.corpora import CorpusAdmin
from portal.briefings.models import Briefing
from portal.ids import ids_among
from portal.profiles.models import Profile


def _place(request: HttpRequest) -> tuple[Corpus | None, str]:
    """The corpus that a page is about, if it is about one, and its section of the portal."""
    corpora, given = corpora_of(request.user, Role.EDITOR), request.resolver_match
    ids = ids_among([given.kwargs.get("object_id") or given.kwargs.get("pk")] if given else [])
    if "/corpus/corpus/" in request.path:
        return corpora.filter(pk__in=ids).first(), "settings"
    if "/taxonomy/" not in request.path:
        return None, ""
    if ids:
        corpora = corpora.filter(categories__in=ids)
    elif "corpus" in request.GET:
        corpora = corpora.filter(pk__in=ids_among([request.GET["corpus"]]))
    found = list(corpora[:2])
    return (found[0] if len(found) == 1 else None), "categories"


class Site(AdminSite):
    site_header = site_title = _("Galpi administration")
    index_title = ""
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return runs_the_site(request.user) or corpora_of(request.user, Role.EDITOR).exists()

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        """With what the portal's masthead needs."""
        corpus, section = _place(request)
        is_administrator = corpus and has_role(request.user, corpus, Role.ADMINISTRATOR)
        frame = {"corpus": corpus, "section": section, "is_administrator": is_administrator}
        return super().each_context(request) | {"frame": frame}


class PeopleAdmin(UserAdmin):
    """Roles belong to corpora, so Django's staff flag, groups and permissions are left out."""

    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    list_display = ["username", "email", "is_active", "is_superuser"]
    list_filter = ["is_active", "is_superuser"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would list every match and vote of their profiles."""
        counts = {
            _("users"): len(objs),
            _("profiles"): Profile.objects.filter(user__in=objs).count(),
            _("briefings"): Briefing.objects.filter(user__in=objs).count(),
        }
        return list(map(str, objs)), counts, set(), []


site = Site()
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]
site.register(User, PeopleAdmin)
site.register(Corpus, CorpusAdmin)
site.register(Category, CategoryAdmin)
