"""What is new to a user."""

from datetime import timedelta

from django.utils import timezone

from catalog.corpus.models import Corpus

PAUSE = timedelta(minutes=30)  # without looking, after which the next look is a new visit
NOTED = timedelta(minutes=1)  # so that paging does not write at every step


def last_seen(user_id: int, corpus: Corpus, latest: int) -> int:
    """Note this look, and give the last document that was there at the previous visit."""
    visit, _ = corpus.visits.get_or_create(
        user_id=user_id, defaults={"previous": latest, "latest": latest}
    )
    away = timezone.now() - visit.at
    if away > PAUSE:
        visit.previous = visit.latest
    if away > NOTED or latest != visit.latest:
        visit.latest = latest
        visit.save()
    return visit.previous
