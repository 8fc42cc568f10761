"""What a profile would deliver, before it is saved."""

from typing import NamedTuple

from catalog import rows
from catalog.corpus.models import Document
from catalog.search.finding import Finder
from engine.search.related import related_terms
from portal.profiles import stories
from portal.profiles.following import Subject
from portal.profiles.learning import Learner
from portal.profiles.models import Profile, Reason
from portal.profiles.past import Past

SHOWN, ABROAD, SUGGESTED = 8, 4, 10
SAMPLE = 100  # matches in which related words are looked for


class Preview(NamedTuple):
    documents: list[int]
    matches: int  # among the latest documents
    latest: int
    days: int  # that those span; 0 without dates
    words: list[str]
    by_meaning: set[int]  # of the documents

    @property
    def daily(self) -> float:
        return self.matches / self.days


def preview(profile: Profile, finder: Finder, subjects: list[Subject]) -> Preview:
    """A followed event or topic counts with its own reports; its tracker will add to them."""
    learned = Learner(profile.corpus).learn(profile)
    past = Past(profile, learned, finder)
    group = next((one for one in subjects if not isinstance(one, Document)), None)
    reports = stories.reports(group).filter(pk__in=rows.among(past.window)).order_by("-day")
    followed = list(past.judge(reports.values_list("pk", flat=True)))[::-1]
    found = [one for one in past.found if one.is_firm]
    found.sort(key=lambda one: -one.score.value if one.score else 0)
    documents = list({one.document.id: one.document for one in [*found, *followed]}.values())
    recent = {one.document.id for one in past.recent if one.is_firm}
    count = len(recent.union(one.document.id for one in followed))

    lesson = past.learner.lesson(profile)
    used = {*lesson.asked, *(term for one in lesson.descriptions for term in one.terms.split())}
    hits = max(count * finder.reader.searcher.num_docs // max(len(past.window), 1), len(documents))
    meant = {one.document.id for one in found if one.reason == Reason.MEANING}
    sample = [one.tokens for one in documents if one.id not in meant][:SAMPLE]
    related = related_terms(sample, hits, finder.reader, without=used | profile.struck.keys())
    others = [one.id for one in documents if one.id not in profile.examples]
    # The two kinds of score are not alike, so neither may crowd the other out.
    abroad = [pk for pk in others if pk in meant][:ABROAD]
    shown = [pk for pk in others if pk not in meant][:SHOWN] + abroad
    words = [one.word for one in related[:SUGGESTED]]
    return Preview(shown, count, len(past.window), past.days, words, set(abroad))
