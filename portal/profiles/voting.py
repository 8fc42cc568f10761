"""A reader's verdicts."""

from contextlib import nullcontext

from django.db import transaction
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.models import Document
from catalog.search.finding import Finder
from portal.profiles import editing, following
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import Delivery, Refused, deliver
from portal.profiles.models import LOOSE, Profile, Reason

VERDICTS = {"yes": True, "no": False, "unsure": None}
WORDS = {is_relevant: word for word, is_relevant in VERDICTS.items()}


def vote(
    profile: Profile, document: Document, verdict: str | None, is_sample: bool = False
) -> None:
    """None takes a vote back. A yes on a document that was not delivered puts it in the inbox."""
    story, own = profile.followed, profile.matches.filter(original=document.original_id)
    if verdict and story and story.examples.filter(following.copies_of(document)).exists():
        raise Refused(_("This is one of the story's examples. Take it away instead."))
    examples = Document.objects.filter(pk__in=profile.examples)
    if verdict and examples.filter(following.copies_of(document)).exists():
        raise Refused(_("This is one of the profile's examples. Untick it under Edit instead."))
    pk = own.values_list("document", flat=True).first() or document.pk
    chosen = [Delivery(profile.pk, document.original_id, pk, document.day, Reason.CHOSEN)]
    if verdict == "yes" and not own.exists():
        if not Criteria(profile, Finder.of_stored(profile.corpus, [pk])).admitted(chosen):
            raise Refused(_("One of the profile's limits keeps it out. Change that first."))
    else:
        chosen = []
    with transaction.atomic(), following.changing(story) if story else nullcontext():
        changelog.lock(profile.corpus)
        profile.votes.filter(following.copies_of(document, "document__")).delete()
        if verdict != "yes":
            own.filter(reason=Reason.CHOSEN).delete()
        if verdict:
            profile.votes.create(document_id=pk, is_relevant=VERDICTS[verdict], is_sample=is_sample)
            deliver(chosen)
            own.update(is_read=True, is_loose=False)
        else:
            own.filter(score__lt=LOOSE).update(is_loose=True)
    editing.relearn(profile)
