"""Slowing the guessing of passwords.

Allauth counts in a cache, which a flushed Redis forgets and a stopped one turns into an error. And
it lets any one client lock a user out.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.core import context
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from portal.accounts.models import Attempt, User

MEMORY = timedelta(minutes=10)
# Failures in that time: of one client for one name, of one client, and for one name.
MOST_OF_BOTH, MOST_OF_CLIENT, MOST_FOR_NAME = 5, 20, 30


def _hashed(text: str) -> str:
    """People type their passwords into the wrong field."""
    return salted_hmac("galpi.attempt", text, algorithm="sha256").hexdigest()


def _client(request: HttpRequest) -> str:
    """One subscriber has a whole /64 of IPv6."""
    address = ip_address(request.META["REMOTE_ADDR"])
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


def admit(request: HttpRequest, name: str) -> Attempt | None:
    """None if there have been too many. It is noted first, so simultaneous ones see each other."""
    Attempt.objects.filter(at__lt=timezone.now() - MEMORY).delete()
    name = name.upper().casefold()  # as PostgreSQL has it, ı is i
    attempt = Attempt.objects.create(name=_hashed(name), client=_hashed(_client(request)))
    if _is_excessive(attempt):
        attempt.delete()  # or a client that kept on would use up the name's allowance
        return None
    return attempt


def _is_excessive(attempt: Attempt) -> bool:
    name, client = Q(name=attempt.name), Q(client=attempt.client)
    limits = (name & client, MOST_OF_BOTH), (client, MOST_OF_CLIENT), (name, MOST_FOR_NAME)
    return any(Attempt.objects.filter(same).count() > most for same, most in limits)


def _guess(request: HttpRequest, name: str, check: Callable[[], Any]) -> Any:
    """What the check gives. Only a wrong guess counts."""
    if not (attempt := admit(request, name)):
        raise get_adapter().validation_error("too_many_login_attempts")
    if found := check():
        attempt.delete()
    return found


def is_password_of(user: User, password: str) -> bool:
    """Counted by id, as whoever is signed in can change the name. Raises `ValidationError`."""
    return _guess(context.request, f"user {user.pk}", lambda: user.check_password(password))


class ThrottledAdapter(DefaultAccountAdapter):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        check = partial(super().authenticate, request, **credentials)
        return _guess(request, credentials.get("username", ""), check)
