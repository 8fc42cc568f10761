"""Decision trees as queries. A path loses the conditions that it can do without, as in C4.5."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Bools, Hashes, Ints
from engine.classify.examples import Rule
from engine.classify.forest import LEAF, Forest
from engine.classify.pruning import error_rate
from engine.classify.space import BATCH
from engine.classify.targets import UNKNOWN, YES, Targets
from engine.search.query import as_word
from engine.text.tokens import Tokens
from engine.vectors.counts import read

CONFIDENCE = 0.25


def _spellings(hashes: Hashes, documents: Sequence[Tokens]) -> dict[int, str]:
    """How each of these terms is most often written, ready to be put in a query."""
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    for start in range(0, len(documents), BATCH):
        batch = documents[start : start + BATCH]
        terms = read([one.terms for one in batch]).hashes
        words = " ".join(one.words for one in batch).split()
        places = np.flatnonzero(np.isin(terms, hashes))
        for at, term in zip(places.tolist(), terms[places].tolist(), strict=True):
            seen[term][words[at]] += 1
    return {term: as_word(ways.most_common(1)[0][0]) for term, ways in seen.items()}


def _simplified(
    path: Mapping[int, bool], having: Mapping[int, Bools], belongs: Bools
) -> tuple[dict[int, bool], int, int]:
    """The conditions that lower the expected error, the cases they cover, and the members."""
    kept = dict(path)
    failures: Ints = np.sum([having[feature] != wanted for feature, wanted in kept.items()], axis=0)

    def error(failures: Ints) -> float:
        covered = belongs[failures == 0]
        return error_rate(len(covered) - int(covered.sum()), len(covered), CONFIDENCE)

    least = error(failures)
    for feature, wanted in path.items():
        fewer = failures - (having[feature] != wanted)
        is_last = (sum(kept.values()) if wanted else len(kept)) == 1
        if not is_last and (rate := error(fewer)) <= least:
            failures, least = fewer, rate
            del kept[feature]
    return kept, int(np.sum(failures == 0)), int(belongs[failures == 0].sum())


def rules_of(
    forest: Forest,
    vectors: csr_array,
    targets: Targets,
    hashes: Hashes,
    documents: Sequence[Tokens],
) -> dict[int, list[Rule]]:
    """Each category's rules, most productive first."""
    spellings = _spellings(hashes[forest.tests[forest.tests != LEAF]], documents)
    by_feature, rulebook = vectors.tocsc(), {}
    for column, (category, root) in enumerate(zip(targets.categories, forest.roots, strict=True)):
        signs = targets.contrasted(slice(column, column + 1))[:, 0]
        paths, known = [one for one in forest.paths(root) if one], signs != UNKNOWN
        features = sorted({feature for path in paths for feature in path})
        having = dict(zip(features, by_feature[:, features].toarray()[known].T > 0, strict=True))
        rules = set()
        for path in paths:
            kept, covered, correct = _simplified(path, having, signs[known] == YES)
            terms = sorted((not wanted, spellings[int(hashes[at])]) for at, wanted in kept.items())
            query = " ".join("NOT " * is_barred + word for is_barred, word in terms)
            rules.add(Rule(query, covered, correct))
        rulebook[int(category)] = sorted(rules, key=lambda rule: (-rule.correct, rule.query))
    return rulebook
