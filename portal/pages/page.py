"""What every page of a corpus shares: its access check, its frame and its paging."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from catalog.corpus.access import corpora_of, has_role
from catalog.corpus.models import Corpus, Role
from catalog.jobs.models import ACTIVE
from catalog.jobs.queue import NETWORK
from catalog.meaning.encoding import Unavailable
from catalog.outages import RETRY_AFTER
from catalog.search.index import NotReady, hurried
from portal.accounts.preferences import clock
from portal.changes.models import Edit
from portal.ids import LARGEST_ID

View = Callable[..., HttpResponse]

PAGE_SIZE = 20
LAST_PAGE = 500  # further on, people narrow by date


def corpus_page(role: Role = Role.READER) -> Callable[[View], View]:
    """Give a view its corpus. To those who may not read it, it does not exist."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, corpus: str, **arguments: Any) -> HttpResponse:
            found = corpora_of(request.user).filter(name=corpus.replace("\0", " ")).first()
            if found and (role == Role.READER or has_role(request.user, found, role)):
                if not 0 < arguments.get("pk", 1) <= LARGEST_ID:
                    raise Http404
                try:
                    with clock(found, request.user), hurried():
                        return view(request, found, **arguments)
                except Unavailable as problem:
                    return render(request, "503.html", {"problem": problem}, status=503)
                except NotReady as problem:
                    if request.method != "GET":  # which a browser would not repeat by itself
                        raise
                    return _wait_for_index(request, found, problem)
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            raise PermissionDenied if found else Http404

        return checked

    return decorate


def show(request: HttpRequest, corpus: Corpus, template: str, **context: Any) -> HttpResponse:
    is_editor = has_role(request.user, corpus, Role.EDITOR)
    frame = {
        "corpus": corpus,
        "section": template.partition("/")[0],
        "is_editor": is_editor,
        "is_administrator": is_editor and has_role(request.user, corpus, Role.ADMINISTRATOR),
        "is_textbook": cache(
            corpus.trained_models.filter(is_published=True, options__preset="textbook").exists
        ),
        "has_documents": cache(corpus.documents.exists),
        "is_busy": corpus.jobs.filter(state__in=ACTIVE).exclude(queue=NETWORK).exists(),
    }
    return render(request, template, frame | context)


def _wait_for_index(request: HttpRequest, corpus: Corpus, problem: NotReady) -> HttpResponse:
    response = show(request, corpus, "status/building.html", problem=problem)
    response.status_code = 503
    response["Retry-After"] = response["Refresh"] = RETRY_AFTER
    return response


def offer_undo(request: HttpRequest, edit: Edit) -> None:
    address = reverse("undo", args=[edit.corpus.name, edit.pk])
    messages.success(request, edit.summary, extra_tags=address)


def next_address(request: HttpRequest, otherwise: str) -> str:
    address = request.POST.get("next") or request.GET.get("next") or ""
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    return address if is_ours else otherwise


@dataclass
class Page:
    number: int
    has_more: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> "Page":
        asked = request.GET.get("page", "")[:9]
        return cls(min(max(int(asked), 1), LAST_PAGE) if asked.isdecimal() else 1)

    @property
    def start(self) -> int:
        return (self.number - 1) * PAGE_SIZE

    @property
    def needed(self) -> int:
        """How many items, from the first on, tell whether another page follows."""
        return self.start + PAGE_SIZE + 1

    def take(self, items: Any) -> list[Any]:
        taken = list(items[self.start : self.needed])
        self.has_more = len(taken) > PAGE_SIZE
        return taken[:PAGE_SIZE]
