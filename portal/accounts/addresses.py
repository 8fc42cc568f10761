"""Whole addresses, for links that leave the portal: `GALPI_URL`, or else as it was reached."""

from django.conf import settings
from django.http import HttpRequest


def site_of(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"


def address_at(site: str, path: str) -> str:
    return (settings.PUBLIC_URL or site) + path


def address_of(request: HttpRequest, path: str) -> str:
    return address_at(site_of(request), path)
