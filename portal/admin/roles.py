"""Admin permissions that follow from a role in a corpus."""

from typing import Any

from django.http import HttpRequest

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Role


class ByRole:
    """Lists and forms must also keep to `corpora_of(user, role)`."""

    role: Role

    def _allows(self, request: HttpRequest, obj: Any = None) -> bool:
        if runs_the_site(request.user):
            return True
        known = vars(request).setdefault("corpora_by_role", {})  # a list asks for each of its rows
        if self.role not in known:
            known[self.role] = set(corpora_of(request.user, self.role).values_list("pk", flat=True))
        corpora = known[self.role]
        return bool(corpora) if obj is None else getattr(obj, "corpus_id", obj.pk) in corpora

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self._allows(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._allows(request, obj)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission
