"""Why a profile delivered a document, or did not."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from catalog.corpus import order
from catalog.corpus.models import Document
from catalog.search.finding import Finder
from catalog.taxonomy.standing import standings
from portal.profiles import editing, following
from portal.profiles.criteria import Bar
from portal.profiles.models import Match, Profile, Vote
from portal.profiles.past import Past, Verdict

if TYPE_CHECKING:
    from engine.filtering.words import Word


@dataclass
class Why:
    document: Document
    match: Match | None  # of the document or of a copy
    vote: Vote | None
    verdict: Verdict | None = None  # today's; None while the document waits for the pipeline
    bar: Bar | None = None
    fits_query: bool = False
    categories: list[str] = field(default_factory=list)  # that the profile asks for, and it is in
    words: list["Word"] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        if self.vote and self.vote.is_relevant is False:
            return "rejected"
        if self.match and self.match.document_id != self.document.pk:
            return "copy"
        if self.match:
            return "loose" if self.match.is_loose else "delivered"
        if not self.verdict:
            return "waiting"
        if self.bar:
            return "barred"
        return "earlier" if self.verdict.delivery else "below" if self.verdict.score else "unasked"


def explain(profile: Profile, document: Document, finder: Finder) -> Why:
    learned = editing.learned_of(profile)
    match = profile.matches.filter(original=document.original_id).first()
    vote = profile.votes.filter(following.copies_of(document, "document__")).first()
    why, ids = Why(document, match, vote), [document.pk]
    if not document.sequence or document.sequence > order.cursor_of(profile.corpus).processed:
        return why
    past, reader, tree = Past(profile, learned, finder), finder.reader, finder.tree
    criteria, why.verdict = past.criteria, next(past.judge(ids), None)
    why.bar = next((bar for bar in criteria.bars if reader.among(bar.query, ids)), None)
    why.fits_query = bool(criteria.by_query and reader.among(criteria.by_query, ids))
    filed = tree.with_ancestors(standings(tree, ids)[document.pk].categories)
    why.categories = [tree.paths[pk] for pk in map(tree.current, profile.subjects) if pk in filed]
    if why.verdict and past.weights is not None:
        from engine.filtering.words import reasons

        why.words = reasons(past.weights, past.learner.backdrop, why.verdict.document.tokens)
    return why


def located(finder: Finder, address: str) -> Document | None:
    """The document with this id, or from this web address."""
    documents = finder.corpus.documents
    exact = documents.filter(key=address[:500]).first()
    return exact or documents.filter(pk=finder.published_at(address) or 0).first()
