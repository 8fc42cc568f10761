"""The answer while the database or the search index is away, or the disk is full."""

import logging

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from catalog import outages
from catalog.search.index import NotReady
from portal.api.errors import failure

logger = logging.getLogger(__name__)


def _cause(error: Exception) -> str | None:
    return str(error) if isinstance(error, NotReady) else outages.cause(error)


class Unavailable(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (cause := _cause(error)):
            return None
        logger.error("%s (%s)", cause, str(error).partition("\n")[0])
        problem = f"{cause} " + _("Try again in a moment.")
        if request.path_info.startswith("/api/"):
            response = failure(503, (None, problem))
        else:  # without the request, whose user is in the database
            page = render_to_string("status/unavailable.html", {"problem": problem})
            response = HttpResponse(page, status=503)
        response["Retry-After"] = outages.RETRY_AFTER
        return response
