"""Event detection against river's TextClust: the same stories, from raw text to groups."""

from river.cluster import TextClust
from river.feature_extraction import BagOfWords
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from catalog.rows import CHUNK
from engine.evaluate.grouping import bcubed
from engine.evaluate.replays import replayed
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.benchmarks.fit_detection import day_of
from tests.benchmarks.measuring import Comparison, best_seconds, read_set

TARGET = 10
STREAM = "events/allsides"


def measure() -> list[Comparison]:
    rows = read_set(STREAM)
    texts, days = [Text(row["title"], row["text"]) for row in rows], list(map(day_of, rows))
    found = {}

    def ours():
        found["ours"] = replayed(analyse(texts), days, CHUNK).events

    def peer():
        """With the settings of river's own example, but single words, which is faster."""
        words = BagOfWords(stop_words=set(ENGLISH_STOP_WORDS))
        model = TextClust(
            radius=0.9, real_time_fading=False, fading_factor=0.001, tgap=100, auto_r=True
        )
        for text in texts:
            model.learn_one(words.transform_one(f"{text.title} {text.text}"))

    ours()  # compiles the kernels
    (seconds,), (peer_seconds,) = best_seconds(ours), best_seconds(peer, rounds=1)
    f1 = bcubed([row["group"] for row in rows], found["ours"])[2]
    note = f"{len(rows):,} stories of {STREAM}, analysis included; B-cubed F1 {f1:.3f}"
    return [Comparison("Event detection", "TextClust", seconds, peer_seconds, TARGET, note)]
