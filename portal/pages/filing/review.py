"""The review queue. A round's documents are in its address, so they stay put while labelled."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from catalog.corpus.models import Corpus, Role
from catalog.filing import review as queue
from catalog.filing.models import published
from catalog.jobs.models import ACTIVE
from catalog.search.finding import Finder
from catalog.taxonomy.standing import standings
from catalog.taxonomy.tree import Tree, name_key
from portal.changes import labelling
from portal.ids import id_of, ids_among
from portal.pages.page import PAGE_SIZE, corpus_page, next_address, offer_undo, show
from portal.pages.parts.cards import cards
from portal.pipeline import ADVANCE, TRAIN

MOST_IDS = 200  # in an address or a bulk action
LISTED = 5  # categories that a message offers

# Each button's name, with its verdict and whether it completes the documents.
ACTIONS = {
    "accept": (True, True),  # what is proposed for each document
    "only": (True, True),
    "yes": (True, False),
    "no": (False, False),
    "complete": (True, True),
}


class Unclear(Exception):
    """What an editor has to put right."""


def _ids(text: str) -> list[int]:
    return ids_among(text.split("-"))[-MOST_IDS:]


def _joined(ids: list[int]) -> str:
    return "-".join(map(str, ids))


def _category(tree: Tree, text: str) -> int:
    """By path, code or name, or by a part of its path that no other has."""
    if not (key := name_key(text.strip())):
        raise Unclear(_("Type the name of a category."))
    found = [pk for pk in tree.named(text.strip()) if pk in tree.active]
    found = found or [pk for pk in sorted(tree.active) if key in name_key(tree.paths[pk])]
    if not found:
        raise Unclear(_("No category in use is called “%s”. Choose one from the list.") % text[:80])
    if len(found) > 1:
        paths = [tree.paths[pk] for pk in found[:LISTED]] + ["…"] * (len(found) > LISTED)
        raise Unclear(_("Type more, to tell these apart: %s") % "; ".join(paths))
    return found[0]


def _narrowed(request: HttpRequest, tree: Tree) -> int | None:
    if asked := request.GET.get("category"):
        if category := tree.current(id_of(asked)):
            return category
        raise Http404
    try:
        return _category(tree, request.GET["named"]) if request.GET.get("named") else None
    except Unclear as error:
        messages.error(request, str(error))
        return None


@corpus_page(Role.EDITOR)
def review(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    finder = Finder(corpus)
    tree, narrowed = finder.tree, _narrowed(request, finder.tree)
    unfinished = queue.incomplete(corpus, _ids(request.GET.get("skip", "")))
    skipped = list(unfinished.values_list("pk", flat=True))
    if asked := _ids(request.GET.get("round", "")):
        ours = set(corpus.documents.filter(pk__in=asked).values_list("pk", flat=True))
        ids = [pk for pk in asked if pk in ours]
    elif narrowed:
        ids = queue.undecided(tree, narrowed, PAGE_SIZE, skipped)
    else:
        ids = queue.doubtful(corpus, PAGE_SIZE, skipped)
    standing, is_single, items = standings(tree, ids), queue.takes_one_label(corpus), []
    for card in cards(finder, ids):
        asking = queue.questions(standing[card.id], narrowed, is_single)
        proposed = _joined([one.category for one in asking if one.is_proposed])
        items.append((card, asking, proposed, standing[card.id]))
    learning = ADVANCE.jobs(corpus.pk) | TRAIN.jobs(corpus.pk)
    return show(
        request,
        corpus,
        "review/review.html",
        items=items,
        round=_joined(ids),
        skipped=_joined(skipped),
        passed=_joined(skipped + ids),
        narrowed=narrowed,
        narrowed_path=narrowed and tree.paths[narrowed],
        paths=[path for pk, path in tree.paths.items() if pk in tree.active],
        is_learning=not ids and learning.filter(state__in=ACTIVE).exists(),
        has_model=bool(ids or published(corpus)),
    )


def _choices(request: HttpRequest, tree: Tree, action: str) -> labelling.Choices:
    """Each `document` field is an id, a colon, and the categories that the page proposed."""
    fields = (one.partition(":") for one in request.POST.getlist("document")[:MOST_IDS])
    wanted = {pk: _ids(proposed) for ids, _colon, proposed in fields for pk in _ids(ids)[:1]}
    documents = list(tree.corpus.documents.filter(pk__in=wanted).only("title", "key"))
    if not documents:
        raise Unclear(_("Tick the documents first."))
    if action == "complete":
        wanted = {pk: [] for pk in wanted}
    elif action != "accept":
        chosen = _ids(request.POST[action]) or [_category(tree, request.POST.get("named", ""))]
        wanted = dict.fromkeys(wanted, chosen)
    if not all(tree.current(pk) in tree.categories for ids in wanted.values() for pk in ids):
        raise Unclear(_("That category has been deleted. Choose another."))
    return {
        document: [tree.categories[tree.current(pk) or pk] for pk in wanted[document.pk]]
        for document in documents
    }


@require_POST
@corpus_page(Role.EDITOR)
def decide(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    try:
        if not (action := next(filter(request.POST.__contains__, ACTIONS), None)):
            raise Unclear(_("Choose what to do with the documents."))
        choices = _choices(request, Tree(corpus), action)
        offer_undo(request, labelling.label_all(request.user, corpus, choices, *ACTIONS[action]))
    except Unclear as error:
        messages.error(request, str(error))
    return redirect(next_address(request, reverse("review", args=[corpus.name])))


urlpatterns = [
    path("review/", review, name="review"),
    path("review/decide/", decide, name="review-decide"),
]
