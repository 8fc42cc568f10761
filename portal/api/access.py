"""Who is calling, and whether they may. It is settled before the body is read."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security import HttpBearer

from catalog.corpus.access import corpora_of, has_role
from catalog.corpus.models import Corpus, Role
from portal.accounts.tokens import user_of
from portal.api import bodies
from portal.api.errors import Problem

HOW = "Send a token from /account/tokens/ as “Authorization: Bearer TOKEN”."


class Call(HttpRequest):
    """A request that has been let in."""

    user: Any
    corpus: Corpus


class Token(HttpBearer):
    """Cookies count for nothing here, so no other site can make a browser call the API."""

    def __init__(self, role: Role | None, largest: int = bodies.USUAL) -> None:
        """Without a role, a public corpus needs no token."""
        super().__init__()
        self.role, self.largest = role, largest

    def authenticate(self, request: HttpRequest, token: str) -> Any:
        return user_of(token.strip())

    def __call__(self, request: Any) -> bool:
        is_given = "Authorization" in request.headers
        request.user = super().__call__(request) if is_given else AnonymousUser()
        if not request.user:
            raise Problem("Authorization", f"That token is unknown or revoked. {HOW}", 401)
        if name := request.resolver_match.kwargs.get("corpus"):
            request.corpus = self._corpus(request.user, name)
        bodies.receive(request, self.largest)
        return True

    def _corpus(self, user: Any, name: str) -> Corpus:
        if not (corpus := corpora_of(user).filter(name=name.replace("\0", " ")).first()):
            advice = "" if user.is_authenticated else f" {HOW}"
            raise Problem("corpus", f"There is no such corpus that you may read.{advice}", 404)
        if self.role and not user.is_authenticated:
            raise Problem("Authorization", HOW, 401)
        if self.role and not has_role(user, corpus, self.role):
            raise Problem(None, f"This takes the role of {self.role.name.lower()}.", 403)
        return corpus


ANYONE, READER, EDITOR = Token(None), Token(Role.READER), Token(Role.EDITOR)
