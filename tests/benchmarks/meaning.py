"""Embedding beside plain sentence-transformers, and how often a translation is the nearest."""

from collections import Counter

from catalog.meaning import embedding, encoding
from catalog.search import abroad
from catalog.search.finding import Finder
from engine.text.tokens import Text
from engine.vectors.meaning import opening
from portal.management.verb import run_job
from tests.benchmarks.measuring import Comparison, best_seconds, read_set
from tests.desk import Desk


def translations_found(rows):
    """For each two languages, through the path of a document's page."""
    desk = Desk("translations", kind="collection")
    run_job(embedding.switch(desk.corpus, True))
    desk.load([{key: row[key] for key in ("id", "text", "language")} for row in rows])
    by_key, finder = {row["id"]: row for row in rows}, Finder(desk.corpus)
    documents = list(desk.corpus.documents.select_related("analysis"))
    row_of, hits = {one.pk: by_key[one.key] for one in documents}, Counter()
    for document in documents:
        own = row_of[document.pk]
        for other in map(row_of.get, abroad.similar(finder, document, 1)):
            hits[own["language"], other["language"]] += own["group"] == other["group"]
    return {pair: count / len({row["group"] for row in rows}) for pair, count in hits.items()}


def measure():
    from sentence_transformers import SentenceTransformer

    plain, ours = SentenceTransformer(encoding.model_name(), device="cpu"), encoding.encoder()
    sentences = read_set("languages/sib200")
    shares = translations_found(sentences)
    worst = min(shares, key=shares.get)
    found = f"translation nearest {sum(shares.values()) / len(shares):.1%}"
    sets = {
        "sentences": (sentences[::5], f"{found}, at worst {shares[worst]:.1%} ({'→'.join(worst)})"),
        "articles": (
            read_set("clusters/bbc")[:100] + read_set("streams/articles-ko")[:100],
            "en, ko",
        ),
    }
    comparisons = []
    for name, (rows, note) in sets.items():
        texts = [opening(Text(row["title"], row["text"])) for row in rows]
        times = best_seconds(lambda t=texts: ours(t), lambda t=texts: plain.encode(t), rounds=2)
        comparisons.append(Comparison(f"Embedding {len(texts)} {name}", "encode", *times, 2, note))
    return comparisons
