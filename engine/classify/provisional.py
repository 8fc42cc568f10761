"""Provisional suggestions: each category's wording, grown through unlabelled documents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array, dok_array

from engine.arrays import Floats, Ints, pack, unpack
from engine.classify.blend import USUAL_SHARE
from engine.classify.examples import SUGGESTIONS, Example, Suggestion
from engine.classify.hints import Hints, worded_languages
from engine.classify.latent import Latent
from engine.classify.parts import named, part
from engine.classify.sense import Vectors
from engine.classify.tree import Tree
from engine.text.tokens import Tokens
from engine.vectors.similarity import unit

FORMAT = 2
SAMPLE = 10_000  # documents from which the latent space is learned
CHECKED = 3000  # examples, about, on which the guide's suggestions are checked
BATCH = 1000  # documents advised on at once, which bounds the memory that takes
ENOUGH = 100  # examples of a category, after which the filer needs no help with it

# These were chosen together, on public sets of English posts and Chinese abstracts.
ROUNDS = 3  # of expectation and maximisation; with more, categories drift from their names
GROWING, ADVISING = 15, 10  # how sharply a better fit is preferred
NO_FIT = 0.2  # the fit at which a category is as likely as none at all
NAME_WORTH, EXAMPLE_WORTH = 40, 10  # in unlabelled documents
EQUAL_SAY = 50  # examples of a category at which the filer counts as much as the guide
CREDIT = 0.5  # sure and right suggestions that the guide starts with in each category


def _chances(fits: Floats, sharpness: float) -> Floats:
    """A softmax over the categories that fit at all, and over none of them."""
    odds = np.exp(sharpness * (fits - NO_FIT)) * (fits > 0)
    return odds / (1 + odds.sum(axis=1, keepdims=True))


def _grow(places: Floats, mentions: Floats, known: Floats) -> Floats:
    """A prototype for each category, (categories, axes), by soft spherical k-means.

    `mentions` is each document's cosine with each wording, and `known` the examples' summed places.
    """
    prototypes = unit(NAME_WORTH * unit((mentions**2).T @ places) + EXAMPLE_WORTH * known)
    for _ in range(ROUNDS):
        chances = _chances(places @ prototypes.T + mentions, GROWING)
        prototypes = unit(chances.T @ places + EXAMPLE_WORTH * known)
    return prototypes


def _lessons(examples: Sequence[Example], tree: Tree) -> tuple[dict[int, Example], Counter[int]]:
    """The examples that a category still needed, by position, and the size of each category."""
    lessons: dict[int, Example] = {}
    sizes: Counter[int] = Counter()
    for at, example in enumerate(examples):
        yes = tree.most_specific(example.yes)
        if any(sizes[category] < ENOUGH for category in yes):
            lessons[at] = example._replace(yes=yes)
        sizes.update(yes)
    return lessons, sizes


def _members(labels: Sequence[frozenset[int]], categories: Sequence[int]) -> csr_array:
    """(categories, examples), with a one for each label."""
    rows = {category: row for row, category in enumerate(categories)}
    members = dok_array((len(categories), len(labels)), dtype=np.float32)
    for column, own in enumerate(labels):
        for category in own & rows.keys():
            members[rows[category], column] = 1
    return members.tocsr()


@dataclass(frozen=True)
class Guide:
    categories: Ints  # the id of each column
    trust: Floats  # the guide's say in each category; the rest is the filer's
    latent: Latent
    names: csr_array  # (features, categories)
    prototypes: Floats  # (categories, axes)
    hints: Hints | None = None

    @classmethod
    def learn(
        cls,
        wordings: Mapping[int, Tokens],
        parents: Mapping[int, int | None],
        examples: Sequence[Example],
        unlabelled: Sequence[Tokens],
        meaning: Vectors | None = None,
        share: float = USUAL_SHARE,
    ) -> "Guide | None":
        """None when there is nothing to add to what a filer learns from the same examples.

        As in filing, a category with others beneath it is suggested only if people label it.
        `share` is what meaning has proved to be worth on the examples.
        """
        tree = Tree({**dict.fromkeys(wordings), **parents})
        lessons, counted = _lessons(examples, tree)
        leaves = tree.most_specific(frozenset(wordings))
        categories = [one for one in wordings if one in leaves or counted[one]]
        sizes = np.array([counted[one] for one in categories], np.float32)
        if np.all(sizes >= (ENOUGH if unlabelled else 1)):
            return None
        worded, taught = (
            [wordings[one] for one in categories],
            [one.tokens for one in lessons.values()],
        )
        latent = Latent.learn(worded, [*unlabelled, *taught][:SAMPLE])
        if not latent:
            return None
        names, vectors = latent.vectors(worded).T.tocsr(), latent.vectors(unlabelled)
        members = _members([one.yes for one in lessons.values()], categories)
        mentions = (vectors @ names).toarray()
        known = members @ latent.places(latent.vectors(taught))
        prototypes = _grow(latent.places(vectors), mentions, known)
        hints = None
        if meaning:
            languages = worded_languages(unlabelled, mentions.any(axis=1), taught)
            of_lessons = meaning._replace(examples=meaning.examples[list(lessons)])
            hints = Hints.learn(of_lessons, categories, members, languages, share)
        trust = 1 / (1 + np.sqrt(sizes / EQUAL_SAY))
        guide = cls(np.array(categories), trust, latent, names, prototypes, hints)
        if not examples:
            return guide
        some = slice(None, None, 1 + len(examples) // CHECKED)
        record = guide._record(examples[some], meaning.examples[some] if meaning else None)
        return replace(guide, trust=trust * record)

    def _record(self, examples: Sequence[Example], meanings: Floats | None) -> Floats:
        """How far people's labels bear out its chances in each category: their slope, up to 1.

        So a name with a second sense, such as "lead", loses its say as its suggestions prove wrong.
        """
        chances = _chances(self._fits([one.tokens for one in examples], meanings), ADVISING)
        categories = self.categories.tolist()
        is_yes = _members([one.yes for one in examples], categories).T.toarray()
        is_no = _members([one.no for one in examples], categories).T.toarray()
        is_complete = np.array([one.complete for one in examples], bool)[:, None]
        chances *= is_yes + is_no + is_complete > 0
        right, claimed = ((chances * other).sum(axis=0) for other in (is_yes, chances))
        return np.minimum((right + CREDIT) / (claimed + CREDIT), 1)

    def _fits(self, documents: Sequence[Tokens], meanings: Floats | None) -> Floats:
        vectors = self.latent.vectors(documents)
        fits = self.latent.places(vectors) @ self.prototypes.T + (vectors @ self.names).toarray()
        if self.hints and meanings is not None:
            return self.hints.added(fits, documents, meanings)
        return fits

    def advise(
        self,
        documents: Sequence[Tokens],
        verdicts: Sequence[list[Suggestion]],
        meanings: Floats | None = None,
    ) -> list[list[Suggestion]]:
        """For each document, best first: its filings, and the best others up to three in all.

        A filing keeps the confidence that passed its threshold; the others are blended.
        """
        advice = []
        for at in range(0, len(documents), BATCH):
            some = slice(at, at + BATCH)
            fits = self._fits(documents[some], None if meanings is None else meanings[some])
            advice += self._advise(fits, verdicts[some])
        return advice

    def _advise(self, fits: Floats, verdicts: Sequence[list[Suggestion]]) -> list[list[Suggestion]]:
        blend = self.trust * _chances(fits, ADVISING)
        columns = {category: at for at, category in enumerate(self.categories.tolist())}
        say = (1 - self.trust).tolist()
        for row, found in zip(blend, verdicts, strict=True):
            for category, confidence, filed in found:
                if (at := columns.get(category)) is not None:
                    row[at] = 0 if filed else row[at] + say[at] * confidence

        advice = [[one for one in found if one.filed] for found in verdicts]
        for _ in range(SUGGESTIONS):
            best = np.arange(len(blend)), blend.argmax(axis=1)
            fields = self.categories.take(best[1]).tolist(), blend[best].tolist()
            for found, category, confidence in zip(advice, *fields, strict=True):
                if confidence and len(found) < SUGGESTIONS:
                    found.append(Suggestion(category, confidence, False))
            blend[best] = 0
        return [sorted(found, key=attrgetter("confidence"), reverse=True) for found in advice]

    def to_bytes(self) -> bytes:
        arrays = {"categories": self.categories, "trust": self.trust, "prototypes": self.prototypes}
        names = {key: getattr(self.names, key) for key in ("data", "indices", "indptr")}
        hints = named("hints", self.hints.arrays() if self.hints else {})
        return pack({**arrays, **names, **self.latent.arrays(), **hints}, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Guide":
        arrays = unpack(data, FORMAT)
        shape = len(arrays["axes"]), len(arrays["categories"])
        names = csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape)
        hints = Hints.load(own) if (own := part("hints", arrays)) else None
        learned = Latent.load(arrays), names, arrays["prototypes"], hints
        return cls(arrays["categories"], arrays["trust"], *learned)
