"""The pipeline's stage that matches a corpus's profiles against a batch."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from catalog import rows
from catalog.corpus import order
from catalog.corpus.batch import Batch
from catalog.search.finding import Finder
from portal.profiles import heirs, learning
from portal.profiles.criteria import Criteria
from portal.profiles.deliveries import Delivery, Known, Score, decide, deliver, known_in
from portal.profiles.learning import Learner, Pair
from portal.profiles.models import Learned, Match, Profile, Reason
from portal.profiles.tracking import chosen, track_stories

_WITHOUT_CRITERIA = {"query": "", "subjects": [], "sources": [], "languages": [], "exclusions": ""}
_RENEWED = ("stamp", "backdrop", "version", "weights", "model", "gist")


def match_profiles(batch: Batch) -> None:
    active = batch.corpus.profiles.filter(is_paused=False).order_by("pk")
    # Votes are no condition: a reader who keeps voting would keep a batch from ever finishing.
    states = active.values_list("pk", "revision", "learned")
    seen = list(states)
    batch.conditions.append(lambda: list(states.all()) == seen)
    if not batch.entries:
        return
    is_new = batch.entries[0].sequence > order.cursor_of(batch.corpus).processed
    of_stories = track_stories(batch, is_new)
    if not seen:
        return
    documents = known_in(batch)
    profiles = list(active.exclude(**_WITHOUT_CRITERIA))
    criteria = _criteria(profiles, Finder.of_batch(batch)) if profiles else {}
    asked = {
        (profile, pk)
        for profile, one in criteria.items()
        if one.asked
        for pk in one.finder.reader.ids(one.asked)
    }
    scores = _scores(batch, documents, asked)
    place = {pk: at for at, pk in enumerate(documents)}
    pairs = sorted(asked.union(scores), key=lambda pair: (pair[0], place[pair[1]]))
    found = (decide(p, documents[pk], (p, pk) in asked, scores.get((p, pk))) for p, pk in pairs)
    due = _admitted(filter(None, found), criteria)

    def write() -> None:
        stories = _admitted(of_stories(), criteria)
        if any(one.profile in criteria and one.document not in documents for one in stories):
            # A merge has brought older reports.
            past = Finder.of_stored(batch.corpus, {one.document for one in stories})
            stories = _admitted(stories, _criteria(profiles, past))
        _withdraw_lapsed(batch, [*due, *stories], is_new, lambda some: _admitted(some, criteria))
        deliver([*stories, *due])

    batch.writes.append(write)


def _criteria(profiles: list[Profile], finder: Finder) -> dict[int, Criteria]:
    return {profile.pk: Criteria(profile, finder) for profile in profiles}


def _scores(batch: Batch, documents: Mapping[int, Known], asked: set[Pair]) -> dict[Pair, Score]:
    active = Learned.objects.filter(profile__corpus=batch.corpus, profile__is_paused=False)
    stored = list(active.order_by("pk").values_list("pk", "stamp", "backdrop", "version", "model"))
    if not stored:
        return {}
    learner = Learner(batch.corpus, {e.sequence: documents[e.id] for e in batch.entries})
    stamps = {pk: stamp for pk, stamp, *_ in stored}
    outdated = [row[0] for row in stored if learner.is_outdated(*row[2:])]
    profiles = Profile.objects.filter(pk__in=rows.among(outdated))
    renewed = [(stamps[one.pk], one) for one in filter(None, map(learner.learn, profiles))]
    stamps |= {one.pk: one.stamp for _, one in renewed}

    def write() -> None:
        for former, one in renewed:  # unless a vote has come first
            same = Learned.objects.filter(pk=one.pk, stamp=former)
            same.exclude(model=one.model).update(is_filled=False)
            same.update(**{name: vars(one)[name] for name in _RENEWED})

    batch.writes.append(write)
    scorer = learner.scorer_of(stamps, (one for _, one in renewed))
    return learning.scores(scorer, list(stamps), list(documents.values()), asked)


def _admitted(deliveries: Iterable[Delivery], criteria: Mapping[int, Criteria]) -> list[Delivery]:
    by_profile = defaultdict(list)
    for one in deliveries:
        by_profile[one.profile].append(one)
    return [
        one
        for profile, some in by_profile.items()
        for one in (criteria[profile].admitted(some) if profile in criteria else some)
    ]


def _withdraw_lapsed(
    batch: Batch,
    due: Sequence[Delivery],
    is_new: bool,
    admitted: Callable[[list[Delivery]], list[Delivery]],
) -> None:
    """An edited document is judged afresh. One that was only filed again may leave a category."""
    matches = Match.objects.filter(document__in=rows.among(batch.ids), profile__is_paused=False)
    found = matches.values_list("pk", *Delivery._fields)
    if not (earlier := {pk: Delivery(*fields) for pk, *fields in found}):
        return
    theirs = chosen(batch.ids)
    standing = [
        one
        for one in earlier.values()
        if (one.profile, one.document) in theirs or not (is_new or one.reason == Reason.ASKED)
    ]
    kept = {(one.profile, one.document) for one in [*due, *admitted(standing)]}
    ids = (pk for pk, one in earlier.items() if (one.profile, one.document) not in kept)
    lapsed = Match.objects.filter(pk__in=rows.among(ids))
    lost = list(lapsed)
    lapsed.delete()
    heirs.replace(batch.corpus, lost, judged=batch.ids)
