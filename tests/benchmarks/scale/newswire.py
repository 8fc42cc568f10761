"""An invented newswire of any length, in four languages. No text is repeated but as a reprint.

A language's commonest words are those of the sample, and the rest are made of syllables. Words
follow Zipf's law, more steeply in the tail, and every story brings names of its own, so the
vocabulary keeps growing as Heaps's law has it. A story has events, and an event has reports; most
have one, and a few have hundreds.
"""

import heapq
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count, islice

import numpy as np
import rjieba

from portal import sample

SHARES = {"en": 0.7, "ko": 0.1, "zh": 0.1, "ru": 0.1}
START, A_DAY = datetime(2022, 1, 1, tzinfo=UTC), 1000
SECTIONS, SUBJECTS, SOURCES = 8, 6, 300  # subjects in each section; sources in each language
LABELLED = 3000  # the first documents
WORDS, TITLE, SENTENCE = 90, 8, 16  # the median length of a text
VOCABULARY, KNEE = 400_000, 8000  # the rank at which Zipf's exponent turns from 1 to 1.8
MIX = (0.68, 0.10, 0.08, 0.14)  # of the language, the subject, the story and the event
REPRINTS = 0.05
COMMON = 300  # words that are too common to tell a subject or a story


def _syllables(onsets, rhymes):
    return [onset + rhyme for onset in onsets.split() for rhyme in rhymes.split()]


SYLLABLES = {
    "en": _syllables("b c d f g h l m n p r s t v w br st tr", "a e i o u an er in ol ur"),
    "ru": _syllables("б в г д ж з к л м н п р с т ч ст пр кр", "а е и о у ан ер ин ол ур"),
    "ko": [chr(0xAC00 + 28 * at + final) for at in range(0, 399, 3) for final in (0, 4, 21)],
    "zh": [chr(code) for code in range(0x4E00, 0x7A00, 5)],
}


def invented(language, number):
    syllables, parts = SYLLABLES[language], []
    number += len(SYLLABLES[language])
    while number:
        number, digit = divmod(number, len(syllables))
        parts.append(syllables[digit])
    return "".join(parts)


@cache
def vocabulary(language):
    """Commonest first."""
    script = {"en": "a-z", "ru": "а-я", "ko": "가-힣", "zh": "一-鿿"}[language]
    text = " ".join(item["text"] for item in sample.items() if item["id"].startswith(language))
    text = " ".join(rjieba.cut(text)) if language == "zh" else text.lower()
    real = [word for word, _ in Counter(re.findall(f"[{script}]+", text)).most_common()]
    made = (invented(language, 7 * rank) for rank in range(len(real), VOCABULARY))
    return np.array([*real, *made], object)


def _zipf(random, size, knee=KNEE):
    """An endless supply of ranks, as a function of how many are wanted."""
    ranks = np.arange(size) + 2.7
    weights = np.where(ranks < knee, 1 / ranks, knee**0.8 / ranks**1.8)
    steps = np.cumsum(weights / weights.sum())[:-1]
    return lambda wanted: np.searchsorted(steps, random.random(wanted))


class Newswire:
    def __init__(self, seed=0):
        self.random, self.names = np.random.default_rng(seed), count(7 * VOCABULARY, 11)
        self.rank, self.source = _zipf(self.random, VOCABULARY), _zipf(self.random, SOURCES)
        self.subject, self.jargon = _zipf(self.random, SECTIONS * SUBJECTS), _zipf(self.random, 150)

    def rows(self, total):
        """In order of date. A shorter stream is the beginning of a longer one."""
        waiting, ties = [], count()
        for at in range(total):
            while not waiting or waiting[0][0] > at:
                for delay, report in self._story():
                    heapq.heappush(waiting, (at + delay, next(ties), report))
            report = heapq.heappop(waiting)[2]
            row = report if isinstance(report, dict) else self._report(*report)
            if self.random.random() < REPRINTS:
                heapq.heappush(waiting, (at + self.random.integers(1, 200), next(ties), row))
            source = f"{row['language']}-{invented('en', int(self.source(1)[0]))}".title()
            yield {
                "id": f"n{at}",
                "title": row["title"],
                "text": row["text"],
                "published": (START + timedelta(at / A_DAY)).isoformat(timespec="seconds"),
                "source": source,
                "url": f"https://{source.lower()}.example/news/{at}",
                **({"categories": [row["category"]]} if at < LABELLED else {}),
            }

    def _words(self, language, names, common):
        made = [invented(language, name).title() for name in islice(self.names, names)]
        ranks = (COMMON + self.rank(common)) % VOCABULARY
        return np.array([*made, *vocabulary(language)[ranks]], object)

    def _story(self):
        """Its reports, each with the number of documents that pass before it."""
        random, start = self.random, 0
        language, subject = random.choice(list(SHARES), p=[*SHARES.values()]), self.subject(1)[0]
        story = self._words(language, 1, 6)
        for _ in range(min(random.zipf(2.6), 40)):
            event = self._words(language, 1, 9)
            for at in range(min(random.zipf(2.2), 300)):
                delay = start + (at and random.geometric(2 / A_DAY))
                yield delay, (language, subject, story, event)
            start += random.geometric(0.3 / A_DAY)

    def _report(self, language, subject, story, event):
        random, known = self.random, vocabulary(language)
        size = TITLE + max(int(WORDS * random.lognormal(0, 0.6)), SENTENCE)
        common, special, of_story, of_event = random.multinomial(size, MIX)
        parts = [
            known[self.rank(common)],
            known[COMMON + subject + SECTIONS * SUBJECTS * self.jargon(special)],
            story[random.integers(len(story), size=of_story)],
            event[random.integers(len(event), size=of_event)],
        ]
        words = random.permutation(np.concatenate(parts)).tolist()
        space, stop = ("", "。") if language == "zh" else (" ", ". ")
        title = space.join([*event[:2], story[0], *words[: TITLE - 3]])
        sentences = (space.join(words[at : at + SENTENCE]) for at in range(TITLE, size, SENTENCE))
        text = "".join(one[0].upper() + one[1:] + stop for one in sentences).strip()
        category = f"Section {subject % SECTIONS + 1}/Subject {subject + 1}"
        return {"language": language, "title": title, "text": text, "category": category}
