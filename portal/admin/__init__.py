"""The Django admin: users, corpora and category trees, under the portal's access rules."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib.admin import AdminSite
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Corpus, Role
from catalog.taxonomy.models import Category
from portal.accounts.models import User
from portal.admin.categories import CategoryAdmin
from portal.admin.corpora import CorpusAdmin
from portal.briefings.models import Briefing
from portal.profiles.models import Profile


class Site(AdminSite):
    site_header = site_title = _("Galpi administration")
    index_title = ""
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return runs_the_site(request.user) or corpora_of(request.user, Role.EDITOR).exists()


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
