"""What meaning joins across languages, on invented and on real text.

python -m tests.benchmarks.across_languages
"""

import os
import random
from collections import defaultdict
from datetime import date
from itertools import combinations

import django

from engine.text.analysis import analyser_for
from engine.text.lexicon import Lexicon
from engine.text.tokens import Text
from engine.topics.archive import Archive
from engine.topics.crossing import SPAN
from engine.topics.marks import BAR, Marks, support
from engine.vectors.meaning import directions, opening
from tests.shared import read_set

EACH, DAYS = 250, 3  # unrelated articles in a language, and the days that they are spread over


def invented():
    from portal.sample import items

    return [
        row | {"day": int(row["time"][:2]) / 24 + int(row["time"][3:]) / 1440 - row["days_ago"]}
        for row in items()
    ]


def unrelated():
    chance = random.Random(0)
    sets = (read_set(f"streams/articles-{language}") for language in ("ko", "ru", "zh"))
    rows = [row for one in sets for row in chance.sample(one, EACH)]
    chance.shuffle(rows)
    return [row | {"day": DAYS * at / len(rows)} for at, row in enumerate(rows)]


def wikinews():
    """The articles that have one in the other language within reach."""
    rows = [
        row | {"day": date.fromisoformat(row["published"][:10]).toordinal()}
        for row in read_set("streams/wikinews")
    ]
    korean = [any("가" <= letter <= "힣" for letter in row["title"]) for row in rows]
    dated = list(zip(rows, korean, strict=True))
    return [
        row
        for row, side in dated
        if any(side != other and abs(row["day"] - one["day"]) <= SPAN for one, other in dated)
    ]


def mixed_events(rows, tokens, vectors):
    archive, events = Archive(), defaultdict(list)
    archive.add(tokens, [row["day"] for row in rows], vectors=vectors)
    for at, event in enumerate(archive.events):
        events[event].append(at)
    return [one for one in events.values() if len({tokens[at].language for at in one}) > 1]


def links(rows, tokens, vectors):
    """For each pair in two languages, whether it is one story and whether it is linked."""
    marks, units = list(map(Marks.of, tokens)), directions(vectors)
    cosines = units @ units.T
    return [
        (
            rows[a].get("story", a) == rows[b].get("story", b),
            bool(cosines[a, b] + support(marks[a], marks[b]) >= BAR),
        )
        for a, b in combinations(range(len(rows)), 2)
        if tokens[a].language != tokens[b].language
    ]


def main(encode):
    for read in (invented, unrelated, wikinews):
        rows = sorted(read(), key=lambda row: row["day"])
        texts = [Text(row["title"], row["text"]) for row in rows]
        tokens, vectors = analyser_for(Lexicon())(texts), encode(list(map(opening, texts)))
        found, before = (mixed_events(rows, tokens, given) for given in (vectors, ()))
        print(f"{read.__name__}: {len(rows)} reports")
        print(f"  events in several languages: {len(found)}, and {len(before)} by words alone")
        for event in found if read is not invented else ():
            print("   ", [opening(texts[at])[:50] for at in event])
        if read is not wikinews:
            pairs = links(rows, tokens, vectors)
            right, wrong, missed = map(pairs.count, [(True, True), (False, True), (True, False)])
            print(f"  links in {len(pairs)} pairs: {right} right, {wrong} wrong, {missed} missed")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from catalog.meaning.encoding import encoder

    main(encoder())
