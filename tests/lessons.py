"""Invented examples to train a filer on."""

import numpy as np

from engine.classify.examples import Example
from engine.classify.filer import train
from engine.classify.settings import Settings
from engine.text.analysis import analyse
from engine.text.tokens import Text

FINANCE, SPORT, TENNIS, ROWING, WEATHER = 10, 20, 21, 22, 30
PARENTS = {FINANCE: None, SPORT: None, TENNIS: SPORT, ROWING: SPORT, WEATHER: None}
WORDS = {
    FINANCE: "bank shares profit investors bond inflation dividend loan market earnings",
    SPORT: "coach stadium athletes medal league doping fans referee trophy season",
    TENNIS: "racket serve volley tiebreak baseline deuce backhand lob umpire clay",
    ROWING: "oars regatta coxswain sculls stroke boathouse crew river rigger bow",
    WEATHER: "rain storm forecast frost wind humid thunder drizzle snow fog",
}
FILLER = "the a of on said today people new after week city report"
STORIES = {
    FINANCE: [
        "The central bank raised interest rates to slow inflation",
        "Shares fell as investors sold bank stocks on the market",
        "Quarterly profit rose and the company raised its dividend",
        "Bond yields climbed after the inflation report worried investors",
        "The stock market closed higher on strong company earnings",
        "The bank cut its profit forecast as interest on loans fell",
    ],
    SPORT: [
        "The striker scored twice and the team won the match",
        "The coach praised his players after the league victory",
        "A late goal sent the team into the cup final",
        "Fans filled the stadium for the last match of the season",
        "The goalkeeper saved a penalty in the league final",
        "The champions lost the match and the coach blamed the referee",
    ],
}
SOUP = "Chop the onions, simmer them in the broth with lentils, and serve the soup with bread"


def tokens(text):
    return analyse([Text(text=text)])[0]


def invented(*categories, count=20, seed=0, **options):
    """Examples made of their categories' words, among words that all share."""
    random = np.random.default_rng([seed, *categories])
    lists = [FILLER, *(WORDS[category] for category in categories)]
    texts = [
        Text(text=" ".join(word for one in lists for word in random.choice(one.split(), 8)))
        for _ in range(count)
    ]
    return [Example(one, frozenset(categories), **options) for one in analyse(texts)]


def each_of(*categories, **options):
    return [example for category in categories for example in invented(category, **options)]


def stories(*categories, **options):
    return [Example(tokens(s), frozenset([c]), **options) for c in categories for s in STORIES[c]]


def filed(filer, text):
    return {one.category for one in filer.file([tokens(text)])[0] if one.filed}


def trained(examples, unlabelled=(), thesaurus=None, **options):
    return train(
        examples, PARENTS, Settings.of(options), unlabelled=unlabelled, thesaurus=thesaurus
    )
