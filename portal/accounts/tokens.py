"""Making API tokens, and knowing their users by them."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from portal.accounts.models import Token, User

PREFIX = "galpi_"  # so that a secret scanner can find one that has leaked
NOTED = timedelta(minutes=5)  # so that reading does not write at every request


def digest_of(secret: str) -> str:
    """256 random bits cannot be guessed, so they need neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(user: User, name: str) -> str:
    secret = PREFIX + secrets.token_hex(32)
    user.tokens.create(name=name, digest=digest_of(secret), ending=secret[-4:])
    return secret


def user_of(secret: str) -> User | None:
    live = Token.objects.filter(user__is_active=True).select_related("user")
    if not (token := live.filter(digest=digest_of(secret)).first()):
        return None
    now = timezone.now()
    if not token.last_used or now - token.last_used > NOTED:
        Token.objects.filter(pk=token.pk).update(last_used=now)
    return token.user
