"""The API put together, with its reference page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger

from portal.api import (
    bodies,
    categories,
    clusters,
    corpora,
    documents,
    edits,
    errors,
    jobs,
    labels,
    matches,
    profiles,
    search,
    topics,
)


class _Reference(Swagger):
    """Ninja's own page would load its scripts from a CDN, as Ninja is no installed app."""

    default_settings = {
        "validatorUrl": None,
        "defaultModelsExpandDepth": 0,
        "deepLinking": False,  # which puts a link inside each button
        "syntaxHighlight": False,  # whose colours are too faint
    }

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        options = self.settings | {"url": self.get_openapi_url(api, kwargs)}
        return render(request, "api/reference.html", {"api": api, "options": options})


api = NinjaAPI(
    title="Galpi API",
    version="1",
    description="Make a token [in your account](/account/tokens/), and enter it under Authorize.",
    urls_namespace="api",
    parser=bodies.JsonIn(),
    renderer=bodies.JsonOut(),
    docs=_Reference(),
    docs_decorator=csp_update({"img-src": [SELF, "data:"]}),  # the icons in Swagger's style sheet
)
for kind, handler in errors.HANDLERS.items():
    api.add_exception_handler(kind, handler)
api.add_router("", corpora.router)
for part in (
    documents,
    search,
    categories,
    labels,
    edits,
    topics,
    clusters,
    profiles,
    matches,
    jobs,
):
    api.add_router("/corpora/{corpus}", part.router)


def _in_our_shape(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Ninja refuses a method in plain text, before any handler."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = errors.failure(405, (None, f"This address takes {allowed}."))
            response["Allow"] = allowed
        return response

    return answer


@csrf_exempt
def _nowhere(request: HttpRequest) -> HttpResponse:
    return errors.failure(404, (None, "There is no such address. /api/docs lists them."))


_urls: Any = api.urls
for pattern in _urls[0]:
    pattern.callback = _in_our_shape(pattern.callback)

urlpatterns = [
    path("", lambda request: redirect("api:openapi-view")),
    path("", _urls),
    re_path("", _nowhere),
]
