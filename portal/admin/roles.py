"""Admin permissions that follow from a role in a corpus."""

from typing import Any

from django.http import HttpRequest

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Role


class ByRole:
    """Lists and forms must also keep to `corpora_of(user, role)`."""

    role: Role

    def _allows(self, request: HttpRequest, obj: Any = None) -> bool:
        corpora = corpora_of(request.user, self.role)
        if obj is None:
            return runs_the_site(request.user) or corpora.exists()
        return corpora.filter(pk=getattr(obj, "corpus_id", obj.pk)).exists()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self._allows(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._allows(request, obj)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission
