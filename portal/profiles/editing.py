"""What a reader does to a profile."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from catalog import rows
from catalog.corpus import changelog
from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.query import QueryError
from engine.text.tokens import has_weight
from portal.profiles import abroad, following
from portal.profiles.criteria import exclusions_of
from portal.profiles.deliveries import Refused
from portal.profiles.learning import Learner
from portal.profiles.models import Learned, Profile, Reason, Story, Vote
from portal.profiles.refilling import refill

DEFINITION = ("description", "query", "examples", "subjects", "sources", "languages", "exclusions")
TUNING = ("options", "pinned", "struck", "is_paused")


def bind(
    profile: Profile,
    complain: Callable[[str, QueryError], object] | None = None,
    is_typed: bool = True,
) -> None:
    """Check its queries, and note the categories that they name."""
    finder, known, profile.categories = Finder(profile.corpus), profile.categories, {}

    def named(name: str) -> list[int]:
        return profile.categories.setdefault(name, known.get(name) or finder.categories(name))

    fields = {"query": [profile.query], "exclusions": exclusions_of(profile.exclusions)}
    for field, texts in fields.items():
        try:
            if is_typed:
                finder.evaluator.check(*texts)
            for text in texts:
                finder.evaluator.matching(text, named)
        except QueryError as error:
            if not complain:
                raise
            complain(field, error)


def save(profile: Profile) -> None:
    """Save a profile and fill its inbox from the past. Raises `QueryError` for a bad query."""
    bind(profile, is_typed=False)
    before = Profile.objects.filter(pk=profile.pk).values(*DEFINITION, *TUNING).first() or {}
    changed = {n for n in (*DEFINITION, *TUNING) if before.get(n) != getattr(profile, n)}
    if before:
        profile.votes.filter(document__in=rows.among(profile.examples)).delete()
    learned = Learner(profile.corpus).learn(profile) if changed else None
    with transaction.atomic():
        changelog.lock(profile.corpus)  # a batch now either sees this profile or is in the past
        if before:
            profile.revision = F("revision") + int(bool(changed))
        profile.save()
        profile.refresh_from_db(fields=["revision"])
        if changed:
            _keep(profile, learned)
    if changed:
        refill(profile, learned, is_redefined=not changed.isdisjoint(DEFINITION))
        if (story := profile.followed) and not profile.is_paused:
            following.fill(story)


def relearn(profile: Profile) -> None:
    """After a vote. If another vote or an edit overtakes this one, that one's result stands."""
    state = Profile.objects.filter(pk=profile.pk).values_list("revision", "votes").order_by("votes")
    seen = list(state)
    profile.refresh_from_db()
    learned = Learner(profile.corpus).learn(profile)
    with transaction.atomic():
        changelog.lock(profile.corpus)
        if list(state.all()) != seen or not (_keep(profile, learned) or learned):
            return
    refill(profile, learned, is_redefined=False)


def follow_meaning(corpus: Corpus, profiles: Any) -> None:
    """Bring these profiles' inboxes up to date, if meaning was switched since they were filled."""
    learned = profiles.filter(learned__isnull=False)
    for profile in learned.exclude(learned__model=abroad.model_of(corpus), learned__is_filled=True):
        relearn(profile)


def learned_of(profile: Profile) -> Learned | None:
    follow_meaning(profile.corpus, Profile.objects.filter(pk=profile.pk))
    return Learned.objects.filter(pk=profile.pk).first()


def _keep(profile: Profile, learned: Learned | None) -> bool:
    """Say whether it takes the place of earlier weights."""
    replaced, _kinds = Learned.objects.filter(pk=profile.pk).delete()
    if learned:
        learned.profile = profile
        learned.save(force_insert=True)
    return bool(replaced)


def mark_word(profile: Profile, action: str, word: str, term: str = "") -> None:
    """Pin, strike or release a term, or those of a word that the reader typed. Unsaved."""
    word, term = (" ".join(one.replace("\0", " ").split())[:100] for one in (word, term))
    typed = (
        zip(*(part.split() for part in one[1:]), strict=True)
        for one in Learner(profile.corpus).analyse([word])
    )
    terms = {term: word} if term else {t: w for pairs in typed for w, t in pairs if has_weight(t)}
    if not terms:
        raise Refused(_("Give a word that carries meaning; “the” and its like never count."))
    for name, marks in (("pin", profile.pinned), ("strike", profile.struck)):
        for one, written in terms.items():
            marks.pop(one, None)
            if name == action:
                marks[one] = written


def stop_following(profile: Profile) -> None:
    with transaction.atomic():
        changelog.lock(profile.corpus)
        profile.matches.unvoted().filter(reason=Reason.STORY).delete()
        Story.objects.filter(pk=profile.pk).delete()
    profile.refresh_from_db()
    relearn(profile)


def copy(profile: Profile, user: Any) -> Profile:
    """With its votes and its story, but private, and without alerts."""
    fields = {name: getattr(profile, name) for name in (*DEFINITION, *TUNING, "categories")}
    name = (_("Copy of %s") % profile.name)[:100]
    made = Profile(corpus=profile.corpus, user=user, name=name, **fields | {"is_paused": False})
    votes = profile.votes.order_by("pk").values_list("document", "is_relevant")
    subjects = following.subjects_of(profile.followed) if profile.followed else []
    return create(made, list(votes), subjects)


def create(
    profile: Profile, votes: list[tuple[int, bool | None]], subjects: list[following.Subject]
) -> Profile:
    """A new profile that starts from these votes, and follows these subjects as one story."""
    save(profile)
    given = ((profile.pk, False, *vote) for vote in votes if vote[0] not in profile.examples)
    rows.insert(Vote, ["profile", "is_sample", "document", "is_relevant"], given)
    if subjects:
        following.follow(profile.user, subjects[0], profile)
    for example in subjects[1:]:
        following.add_example(profile.story, example)  # type: ignore[arg-type]
    if votes:
        relearn(profile)
        profile.matches.filter(document__votes__profile=profile).update(is_read=True)
    return profile
