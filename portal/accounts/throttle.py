"""Slowing the guessing of passwords.

Allauth counts in a cache, which a flushed Redis forgets and a stopped one turns into an error. And
it lets any one client lock a user out.
"""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from portal.accounts.models import Attempt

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


def note(request: HttpRequest, name: str) -> Attempt:
    """An attempt is noted before it is judged, so that simultaneous ones see each other."""
    Attempt.objects.filter(at__lt=timezone.now() - MEMORY).delete()
    name = name.upper().casefold()  # as PostgreSQL has it, ı is i
    return Attempt.objects.create(name=_hashed(name), client=_hashed(_client(request)))


def is_excessive(attempt: Attempt) -> bool:
    name, client = Q(name=attempt.name), Q(client=attempt.client)
    limits = (name & client, MOST_OF_BOTH), (client, MOST_OF_CLIENT), (name, MOST_FOR_NAME)
    return any(Attempt.objects.filter(same).count() > most for same, most in limits)


class ThrottledAdapter(DefaultAccountAdapter):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        attempt = note(request, credentials.get("username", ""))
        if is_excessive(attempt):
            attempt.delete()  # or a client that kept on would use up the name's allowance
            raise self.validation_error("too_many_login_attempts")
        if user := super().authenticate(request, **credentials):
            attempt.delete()
        return user
