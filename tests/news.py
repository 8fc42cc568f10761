"""Invented documents for tests."""

import json
import random

FINANCE = "bank interest rates loan credit shares market profit investors bond dividend inflation"
SPORT = "team match goal coach league striker season stadium keeper penalty fans trophy"
THEMES = {
    "finance": FINANCE,
    "sport": SPORT,
    "fruit": "orchard harvest cider growers frost blossom pears pickers crop juice trees ripe",
    "phones": "phone laptop chip software screen battery launch tablet camera app device store",
    "weather": "rain storm wind forecast snow flood cloud thunder drizzle fog gale hail",
    "law": "court judge trial jury verdict appeal lawyer witness sentence prison bail plea",
}

STRIKE = (
    "Dockers at Port Halvern walked out on Monday after pay talks collapsed, leaving 40 container "
    "ships waiting offshore. The dockers' union wants a rise of 9 percent, and the port authority "
    "has offered 4. Exporters warned that fruit would rot on the quays within days."
)
STRIKE_AGAIN = (
    "Container ships queued outside Port Halvern as dockers began a strike over pay. The port "
    "authority said its offer of 4 percent stands; the union insists on 9."
)
COMET = (
    "Astronomers at the Quenby observatory have photographed a comet with two tails, which will be "
    "visible through binoculars shortly before dawn until the end of the month."
)
SOUP = "Simmer the leeks and potatoes in butter, add stock and cream, and season the soup."


def about(vocabulary, seed):
    return " ".join(random.Random(seed).choices(vocabulary.split(), k=12))


def labelled(count=12):
    return [
        {"id": f"{name}-{at}", "text": about(words, at), "categories": [path]}
        for name, words, path in [("f", FINANCE, "Economy/Finance"), ("s", SPORT, "Sport")]
        for at in range(count)
    ]


def item(key, title, text, published="2026-03-04", **rest):
    return {"id": key, "title": title, "text": text, "published": published, **rest}


def news(theme, seed, title="", **rest):
    """Far apart in time, so that each is an event of its own."""
    noise = " ".join(f"w{random.Random(f'{theme}{seed}{at}').randrange(3000)}x" for at in range(6))
    day = f"{2000 + seed % 26}-{1 + list(THEMES).index(theme):02}-01"
    return item(f"{theme}-{seed}", title, f"{about(THEMES[theme], seed)} {noise}", day, **rest)


DEAL = item(
    "deal",
    "Halvern dockers end strike",
    "The dockers' union accepted 7 percent from the port authority, and ships are unloading again.",
    "2026-03-06",
)


def overnight():
    return [
        item("strike", "Dockers strike at Port Halvern", STRIKE, "2026-03-04T08:00", source="Wire"),
        item(
            "reprint", "Dockers strike at Port Halvern", STRIKE, "2026-03-04T09:00", source="Post"
        ),
        item(
            "more",
            "Halvern dockers strike over pay",
            STRIKE_AGAIN,
            "2026-03-04T10:00",
            source="Mail",
        ),
        item(
            "comet", "Comet with two tails photographed", COMET, "2026-03-04T11:00", source="Wire"
        ),
    ]


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
