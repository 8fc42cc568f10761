"""One-time links, for whoever can read the server's console or a user's mail."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse

from portal.accounts.models import User


class _Tokens(PasswordResetTokenGenerator):
    """Signing in changes what a token is made of, so it works once. It lapses after three days."""

    key_salt = "galpi.welcome"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.pk}{user.password}{user.last_login}{user.email}{timestamp}"


def first_administrator() -> User:
    """Made without a password, if the site has none yet."""
    if found := User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first():
        return found
    taken = set(
        User.objects.filter(username__startswith="admin").values_list("username", flat=True)
    )
    names = ["admin", *(f"admin{number + 2}" for number in range(len(taken)))]
    return User.objects.create_superuser(next(name for name in names if name not in taken))


def token_for(user: User) -> str:
    return _Tokens().make_token(user)


def link(user: User, landing: str) -> str:
    return reverse("welcome", args=[user.pk, token_for(user)], query={"next": landing})


def user_of(pk: int, token: str) -> User | None:
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if _Tokens().check_token(user, token) else None
