"""A reader's profiles: the list, and what is done to a whole one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from portal.pages.page import corpus_page, next_address, show
from portal.profiles import editing, transfer
from portal.profiles.deliveries import Refused
from portal.profiles.models import Match, Profile


def own_profiles(request: HttpRequest, corpus: Corpus) -> QuerySet[Any]:
    matches = Match.objects.filter(profile=OuterRef("pk")).unread().values("profile")
    unread = Coalesce(Subquery(matches.annotate(count=Count("*")).values("count")), 0)
    own = corpus.profiles.filter(user__in=[request.user.pk])
    return own.annotate(unread=unread).order_by("name", "pk")


def owned(request: HttpRequest, corpus: Corpus, pk: int) -> Profile:
    return get_object_or_404(corpus.profiles, user__in=[request.user.pk], pk=pk)


def visible(request: HttpRequest, corpus: Corpus, pk: int) -> Profile:
    return get_object_or_404(Profile.objects.visible_to(request.user), corpus=corpus, pk=pk)


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def back(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    return redirect(next_address(request, reverse("inbox", args=[corpus.name, pk])))


@login_required
@corpus_page()
def profiles(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    shared = corpus.profiles.filter(shared_with__in=[request.user.pk]).select_related("user")
    context = {"profiles": own_profiles(request, corpus), "shared": shared}
    return show(request, corpus, "profiles/profiles.html", tab="profiles", **context)


@require_POST
@login_required
@corpus_page()
def pause(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile = owned(request, corpus, pk)
    profile.is_paused = "resume" not in request.POST
    editing.save(profile)
    return back(request, corpus, pk)


@require_POST
@login_required
@corpus_page()
def copy(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    made = editing.copy(visible(request, corpus, pk), request.user)
    return redirect("edit-profile", corpus.name, made.pk)


@login_required
@corpus_page()
def export(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile = visible(request, corpus, pk)
    name = f"{slugify(profile.name, allow_unicode=True) or 'profile'}.json"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(transfer.dump(profile), "application/json", headers=headers)


@require_POST
@login_required
@corpus_page()
def import_file(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    with reporting(request):
        if not (file := request.FILES.get("file")):
            raise Refused(_("Choose a profile's file."))
        if (file.size or 0) > transfer.LARGEST:
            raise Refused(_("A profile's file can have 20 MB at most."))
        profile, lacking = transfer.load(corpus, request.user, file.read())
        if lacking:
            text = _(
                "Left out %(count)d documents or categories that are not here, such as %(one)s."
            )
            messages.warning(request, text % {"count": len(lacking), "one": lacking[0]})
        return redirect("inbox", corpus.name, profile.pk)
    return redirect("profiles", corpus.name)


@require_POST
@login_required
@corpus_page()
def delete(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile = owned(request, corpus, pk)
    profile.delete()
    messages.success(request, _("Deleted “%s”.") % profile.name)
    return redirect("profiles", corpus.name)


urlpatterns = [
    path("profiles/", profiles, name="profiles"),
    path("profiles/import/", import_file, name="import-profile"),
    path("profiles/<int:pk>/pause/", pause, name="pause-profile"),
    path("profiles/<int:pk>/copy/", copy, name="copy-profile"),
    path("profiles/<int:pk>/export/", export, name="export-profile"),
    path("profiles/<int:pk>/delete/", delete, name="delete-profile"),
]
