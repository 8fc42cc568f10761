"""What a reverse proxy says about its client, as far as it can be believed."""

from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def _client(header: str) -> str | None:
    """Each proxy adds its peer at the end. Whatever comes before those, the client wrote."""
    entry = header.split(",")[-settings.PROXIES :][0].strip()
    for address in (entry, entry.rpartition(":")[0]):  # some add the port
        try:
            return str(ip_address(address.strip("[]")))
        except ValueError:
            continue
    return None


def forwarded(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if settings.PROXIES > 0 and (client := _client(meta.get("HTTP_X_FORWARDED_FOR", ""))):
            meta["REMOTE_ADDR"] = client
        if settings.SECURE_SSL_REDIRECT:
            # Only a request that is said to be plain is redirected. Else a proxy that says nothing
            # would loop, and a monitor on this machine would get no answer.
            meta.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware
