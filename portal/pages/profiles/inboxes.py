"""Reading matches: a profile's inbox, the one for all, saved items, and votes."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from portal.ids import ids_among
from portal.pages.page import Page, corpus_page, next_address, show
from portal.pages.parts.cards import Card, cards
from portal.pages.profiles.profiles import back, owned, reporting, visible
from portal.profiles import editing, record, stories, voting
from portal.profiles import inbox as listing
from portal.profiles.models import MOST_EXAMPLES, Match, Matches, Profile, Reason, Saved, Vote

OTHERS_SHOWN = 3  # reports beneath an event's lead


@dataclass
class Entry:
    match: Any
    card: Card
    others: list[Card]
    size: int  # its event's matches
    ids: str  # of the matches that it stands for
    unread: str  # and of the unread ones
    vote: Vote | None
    is_saved: bool
    by_meaning: set[int]  # of its documents


def _ids(text: str) -> list[int]:
    return ids_among(text.split(","))[:2000]


def _own_matches(request: HttpRequest, corpus: Corpus) -> Matches:
    return Match.objects.of(request.user, corpus)


def _entries(request: HttpRequest, finder: Finder, groups: list[list[Match]]) -> list[Entry]:
    documents = [list({m.original: m.document_id for m in group}.values()) for group in groups]
    shown = [pk for ids in documents for pk in ids[: OTHERS_SHOWN + 1]]
    card = {one.id: one for one in cards(finder, [*(g[0].document_id for g in groups), *shown])}
    given = Vote.objects.filter(document__in=card, profile__in={g[0].profile_id for g in groups})
    votes = {(one.profile_id, one.document_id): one for one in given}
    saves = Saved.objects.filter(user__in=[request.user.pk], document__in=card)
    saved, entries = set(saves.values_list("document", flat=True)), []
    for group, ids in zip(groups, documents, strict=True):
        lead, unread = group[0], [str(m.pk) for m in group if not m.is_read]
        if own := card.get(lead.document_id):
            own.is_unread = (
                bool(unread) and not lead.is_loose and lead.profile.user_id == request.user.pk
            )
            others = [card[pk] for pk in ids[1 : OTHERS_SHOWN + 1] if pk in card]
            marks = ",".join(str(m.pk) for m in group), ",".join(unread)
            vote = votes.get((lead.profile_id, own.id))
            meant = {m.document_id for m in group if m.reason == Reason.MEANING}
            entries.append(Entry(lead, own, others, len(ids), *marks, vote, own.id in saved, meant))
    return entries


def _listing(
    request: HttpRequest, finder: Finder, profiles: list[Profile], can_rank: bool, by_event: bool
) -> dict[str, Any]:
    asked, page, matches = request.GET, Page.of(request), Match.objects.filter(profile__in=profiles)
    listed, best_first = listing.narrowed(matches, asked), can_rank and "newest" not in asked
    by_event = by_event and "rejected" not in asked
    leads = listing.leads(listing.ordered(listed, best_first), by_event)
    shown = page.take(list(islice(leads, page.needed)))
    return {
        "entries": _entries(request, finder, listing.entries(listed, shown, best_first, by_event)),
        "page": page,
        "can_rank": can_rank,
        "unread": listing.count_unread(listing.narrowed(matches, {*asked} - {"rejected"})),
        "rejected": listing.count_rejected(profiles),
        "newest": matches.aggregate(newest=Max("pk"))["newest"],
    }


@login_required
@corpus_page()
def inbox(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    profile, finder = visible(request, corpus, pk), Finder(corpus)
    editing.follow_meaning(corpus, corpus.profiles.filter(pk=pk))
    is_owner, story = profile.user_id == request.user.pk, profile.followed
    if profile.query:
        with suppress(QueryError):  # only for the highlights
            finder.evaluator.matching(profile.query)
    can_rank = is_owner and hasattr(profile, "learned")
    # A story is often one event, and its reader wants each report.
    context = _listing(request, finder, [profile], can_rank, by_event=not story)
    context |= {"is_sample_due": can_rank and record.is_sample_due(profile), "is_owner": is_owner}
    context["subjects"] = [
        finder.tree.paths.get(finder.tree.current(c) or 0) for c in profile.subjects
    ]
    if story:
        examples, group = (
            story.examples.order_by("day").only("duplicate_of"),
            stories.followed(story),
        )
        context |= {
            "group": group,
            "kind": type(group).__name__.lower(),
            "examples": cards(finder, [one.pk for one in examples]),
            "given": {one.original_id for one in examples},
            "has_room": len(examples) < MOST_EXAMPLES,
        }
    return show(request, corpus, "profiles/inbox.html", profile=profile, tab="inbox", **context)


@login_required
@corpus_page()
def everything(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    own = corpus.profiles.filter(user__in=[request.user.pk])
    editing.follow_meaning(corpus, own)
    can_rank = own.filter(learned__isnull=False).exists()
    context = _listing(request, Finder(corpus), list(own), can_rank, True)
    return show(request, corpus, "profiles/everything.html", tab="all", is_owner=True, **context)


@require_POST
@login_required
@corpus_page()
def mark(request: HttpRequest, corpus: Corpus, pk: int | None = None) -> HttpResponse:
    """The matches named, or else all up to the newest that the reader's page knew of."""
    own = owned(request, corpus, pk).matches.all() if pk else _own_matches(request, corpus)
    given = request.POST.get
    own.filter(pk__in=_ids(given("unread", ""))).update(is_read=False)
    own.filter(pk__in=_ids(given("read", ""))).update(is_read=True)
    own = listing.first_stories(own) if "first" in request.POST else own
    for newest in _ids(given("newest", ""))[:1]:
        own.unread().filter(pk__lte=newest).update(is_read=True)
    return back(request, corpus, pk) if pk else redirect(next_address(request, "../"))


@require_POST
@login_required
@corpus_page()
def vote(request: HttpRequest, corpus: Corpus, pk: int, document: int) -> HttpResponse:
    """A vote marks its entry as read. Without a verdict, both are taken back."""
    profile: Profile = owned(request, corpus, pk)
    found, verdict = get_object_or_404(corpus.documents, pk=document), request.POST.get("verdict")
    if verdict is not None and verdict not in voting.VERDICTS:
        raise BadRequest("The verdict is yes, no or unsure.")
    marked = request.POST.get("marked") or request.GET.get("marked", "")
    entry = _own_matches(request, corpus).filter(pk__in=_ids(marked))
    profiles, everywhere = {profile}, "everywhere" in request.POST or "everywhere" in request.GET
    if everywhere:  # in the inbox for all, it goes to each profile that delivered the document
        same = _own_matches(request, corpus).filter(original=found.original_id)
        profiles.update(match.profile for match in same)
    with reporting(request):
        if not verdict:
            entry.update(is_read=False)
        for one in profiles:
            voting.vote(one, found, verdict, is_sample="sample" in request.POST)
        if verdict:
            entry.update(is_read=True)
            said = {
                "yes": _("Relevant: “%s”. You will get more like it."),
                "no": _("Not relevant: “%s”. You will get fewer like it."),
                "unsure": _("Unsure: “%s”. That teaches the profile nothing."),
            }
            undo = f"{request.path}?{urlencode({'marked': ','.join(map(str, _ids(marked)[:100]))})}"
            undo += "&everywhere" * everywhere
            messages.success(request, said[verdict] % (found.title or found.text)[:80], undo)
    return back(request, corpus, pk)


@login_required
@corpus_page()
def saved(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    own = Saved.objects.filter(user__in=[request.user.pk], document__corpus=corpus).order_by("-pk")
    page = Page.of(request)
    shown = cards(Finder(corpus), page.take(own.values_list("document", flat=True)))
    return show(request, corpus, "profiles/saved.html", tab="saved", cards=shown, page=page)


@require_POST
@login_required
@corpus_page()
def save(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    document = get_object_or_404(corpus.documents.only("pk"), pk=pk)
    if "remove" in request.POST:
        document.saves.filter(user__in=[request.user.pk]).delete()
        messages.success(request, _("It is no longer saved."), extra_tags=request.path)
    else:
        document.saves.get_or_create(user_id=request.user.pk or 0)
    return redirect(next_address(request, reverse("saved", args=[corpus.name])))


urlpatterns = [
    path("inbox/", everything, name="all-inboxes"),
    path("inbox/read/", mark, name="mark"),
    path("saved/", saved, name="saved"),
    path("documents/<int:pk>/save/", save, name="save"),
    path("profiles/<int:pk>/", inbox, name="inbox"),
    path("profiles/<int:pk>/read/", mark, name="mark-read"),
    path("profiles/<int:pk>/votes/<int:document>/", vote, name="vote"),
]
