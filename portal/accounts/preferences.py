"""Speaking each user's language, by each user's clock."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from catalog.corpus.models import Corpus

Handler = Callable[[HttpRequest], HttpResponse]

_corpus_zone = ContextVar[tzinfo]("corpus_zone", default=UTC)


def middleware(respond: Handler) -> Handler:
    """The user's choice, or else the browser's. Programs get English, whoever runs them."""

    def prefer(request: HttpRequest) -> HttpResponse:
        language = settings.LANGUAGE_CODE
        zone: tzinfo = UTC
        if not request.path_info.startswith("/api/"):
            language = translation.get_language_from_request(request)
            with suppress(Error):  # the page will say that the database is away
                language = getattr(request.user, "language", "") or language
                zone = zone_of(request.user)
        with translation.override(language), timezone.override(zone):
            response = respond(request)
        response.headers.setdefault("Content-Language", language)
        return response

    return prefer


def speaking(user: Any, otherwise: str = "") -> AbstractContextManager[None]:
    """For what is written to a user by someone else, or by a worker."""
    return translation.override(
        getattr(user, "language", "") or otherwise or translation.get_language()
    )


def zone_of(user: Any, corpus: Corpus | None = None) -> tzinfo:
    """The user's, or else the corpus's."""
    if name := getattr(user, "time_zone", ""):
        return ZoneInfo(name)
    return corpus.zone if corpus else UTC


@contextmanager
def clock(corpus: Corpus, user: Any) -> Iterator[None]:
    token = _corpus_zone.set(corpus.zone)
    try:
        with timezone.override(zone_of(user, corpus)):
            yield
    finally:
        _corpus_zone.reset(token)


def local(moment: datetime) -> date | datetime:
    """The corpus's midnight is taken for a date without a time, which is the same day for all."""
    theirs = moment.astimezone(_corpus_zone.get())
    return theirs.date() if theirs.time() == time() else timezone.localtime(moment)
