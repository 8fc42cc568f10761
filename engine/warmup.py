"""Load the dictionaries and compile the kernels now, so that no user waits for them."""

from engine.text.tokens import Text, Tokens

_TEXTS = ["bank raises rates", "team wins match", "은행이 금리를 올렸다", "银行提高利率"]


def warm_up_search() -> list[Tokens]:
    from engine.text.analysis import analyse

    return analyse([Text(text, text) for text in _TEXTS])


def warm_up() -> None:
    import numpy as np

    from engine.classify.examples import Example
    from engine.classify.filer import train
    from engine.cluster.clustering import cluster
    from engine.cluster.items import Item
    from engine.cluster.results import group_results
    from engine.cluster.settings import Settings as ClusterSettings
    from engine.filtering.backdrop import Backdrop
    from engine.filtering.learning import Lesson, learn
    from engine.filtering.matcher import Matcher
    from engine.filtering.settings import Settings
    from engine.search.copies import find_originals, sketch
    from engine.topics.detection import detect
    from engine.topics.rarity import Rarity
    from engine.topics.records import Review

    documents = warm_up_search() * 3
    find_originals(sketch(documents), np.zeros(len(documents)))
    detect(documents, [0] * len(documents), [], Rarity(), review=Review())
    examples = [Example(tokens, frozenset([at % 2])) for at, tokens in enumerate(documents)]
    train(examples, {0: None, 1: None}).file(documents)
    backdrop = Backdrop.of(documents)
    profile = learn(Lesson(examples=documents[:1]), backdrop, Settings())
    Matcher([profile], backdrop).match(documents)
    items = [Item(*pair) for pair in enumerate(documents)]
    for method in ("auto", "online-kmeans"):
        cluster(items, ClusterSettings.of({"method": method}))
    group_results(documents, documents[0])
