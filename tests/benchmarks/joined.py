"""Labelled texts and pairs made from the public sets of articles and events."""

import random
from collections import defaultdict

from engine.text.sentences import sentences
from tests.shared import read_set

ARTICLES = {
    "en": ["streams/reuters-1987", "events/ecbplus", "topics/epimine"],
    "ko": ["streams/articles-ko"],
    "ru": ["streams/articles-ru"],
    "zh": ["streams/articles-zh", "events/ecob-zh"],
}
TAKEN = 800  # articles of a set
LONGEST = 150  # sentences


def _articles(name):
    """Each article's section and sentences, one for an event; a quarter keep their headline."""
    rows = {row.get("group", row["id"]): row for row in read_set(name)[: 3 * TAKEN]}
    found = []
    for at, row in enumerate(list(rows.values())[:TAKEN]):
        body = [row["text"][start:end] for start, end in sentences(row["text"])][:LONGEST]
        headline = [row["title"]] if row["title"] and at % 4 == 0 else []
        found += [(str(row.get("categories")), headline + body)] if len(body) >= 4 else []
    return found


def joined(language, count):
    """Bulletins of 2 to 12 articles or their openings, a third from one section; and articles."""
    chance, sets = random.Random(0), [_articles(name) for name in ARTICLES[language]]
    bulletins = []
    for at in range(count):
        pool = sets[at % len(sets)]
        section = chance.choice(pool)[0]
        alike = [one for one in pool if one[0] == section]
        pool = alike if chance.random() < 1 / 3 and len(alike) >= 12 else pool
        shortest, longest = chance.choice([(2, 5), (3, 11), (3, 11), (2, 20), (40, 40), (40, 40)])
        row = {"sentences": [], "starts": []}
        for _, article in chance.sample(
            pool, chance.randint(2, chance.choice([3, 12 if longest < 40 else 5]))
        ):
            row["starts"].append(len(row["sentences"]))
            row["sentences"] += article[: chance.randint(shortest, longest)]
        bulletins.append(row)
    everything = [article for articles in sets for _, article in articles[:count]]
    alone = [{"sentences": one, "starts": [0]} for one in chance.sample(everything, count)]
    return bulletins, alone


def pairs(name, count):
    """Two in five report one event. Of the others, half are among each other's nearest."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    chance, rows = random.Random(0), read_set(name)[:1500]
    texts = [f"{row['title']} {row['text'][:600]}" for row in rows]
    vectors = TfidfVectorizer(token_pattern=r"[一-鿿]|\w+", sublinear_tf=True).fit_transform(texts)
    members = defaultdict(list)
    for at, row in enumerate(rows):
        members[row["group"]].append(at)
    found = []
    for at in chance.sample([at for one in members.values() if one[1:] for at in one], count):
        own = members[rows[at]["group"]]
        nearest = (vectors @ vectors[at].T).toarray().ravel().argsort()[::-1]
        others = [other for other in nearest if other not in own]
        choices = [[one for one in own if one != at], others[:10], others]
        other = chance.choice(chance.choices(choices, [4, 3, 3])[0])
        found.append({"a": rows[at], "b": rows[other], "same": other in own})
    return found
