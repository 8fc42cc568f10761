"""From text to terms and vectors, against scikit-learn and the bare word splitters."""

import re

import mecab_ko
import rjieba
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.vectors.counts import count_terms
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh
from tests.benchmarks.measuring import Comparison, best_seconds, read_set


def texts_of(name):
    """As Galpi takes them, and as the peers do."""
    texts = [Text(row.get("title", ""), row.get("text", "")) for row in read_set(name)]
    return texts, [f"{text.title} {text.text}" for text in texts]


def vectorise(texts):
    counts = count_terms(analyse(texts))
    vocabulary = Vocabulary.of(counts)
    return weigh(vocabulary.vectors(counts), "ltc", idf(vocabulary.df, vocabulary.documents))


def vectorise_with_scikit_learn(strings):
    stemmer, words = Stemmer.Stemmer("english"), re.compile(r"\b\w\w+\b").findall

    def terms(text):
        return stemmer.stemWords([w for w in words(text.lower()) if w not in ENGLISH_STOP_WORDS])

    return TfidfVectorizer(analyzer=terms, sublinear_tf=True).fit_transform(strings)


def mecab(strings):
    tagger = mecab_ko.Tagger("-Owakati")
    return [tagger.parse(text).split() for text in strings]


def jieba(strings):
    return [rjieba.cut(text) for text in strings]


def compare(name, data, ours, peer_name, peer, target):
    texts, strings = texts_of(data)
    seconds = best_seconds(lambda: ours(texts), lambda: peer(strings), rounds=5)
    return Comparison(name, peer_name, *seconds, target, f"{data}, {len(texts):,} documents")


def measure():
    english = "English text to vectors"
    return [
        compare(
            english,
            "streams/reuters-1987",
            vectorise,
            "TfidfVectorizer",
            vectorise_with_scikit_learn,
            4,
        ),
        compare(
            english,
            "categories/newsgroups",
            vectorise,
            "TfidfVectorizer",
            vectorise_with_scikit_learn,
            4,
        ),
        compare("Korean text to terms", "streams/articles-ko", analyse, "MeCab", mecab, 0.7),
        compare("Chinese text to terms", "streams/articles-zh", analyse, "rjieba", jieba, 0.7),
    ]
