"""Train on one side of a split, file the other, and report how that went."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any

from engine.classify import filer
from engine.classify.settings import Settings
from engine.classify.tree import Tree
from engine.crew import unwatched
from engine.evaluate import metrics
from engine.evaluate.labelled import Case, Labelled
from engine.evaluate.metrics import Outcome
from engine.evaluate.splits import Split

Row = dict[str, Any]

SURE = 0.8  # the confidence from which a filing calls a label into question
MOST_SUSPECTS = 50


def measure(
    labelled: Labelled,
    split: Split,
    settings: Settings,
    thesaurus: Mapping[str, list[str]] | None = None,
    progress: Callable[[float], None] = unwatched,
) -> Row:
    """Every figure of one run, as plain data. Raises `CannotTrain`."""
    taught, tested = ([labelled.examples[at] for at in side] for side in (split.train, split.test))
    started = perf_counter()
    model = filer.train(
        taught, labelled.parents, settings, progress, labelled.unlabelled, thesaurus
    )
    trained = perf_counter()
    answers = model.file([example.tokens for example in tested])
    finished = perf_counter()

    tree, names = Tree(labelled.parents), labelled.names
    outcomes = list(map(Outcome, (tree.most_specific(one.yes) for one in tested), answers))
    cases = [labelled.cases[at] for at in split.test]
    return {
        **metrics.figures(outcomes),
        "train": len(taught),
        "test": len(tested),
        "split": "given" if split.is_given else "drawn",
        "train_seconds": trained - started,
        "filing_seconds": finished - trained,
        "settings": settings.options(),
        "categories": _by_category(outcomes, names),
        "languages": _by_language(outcomes, cases),
        "confusion": _confusion(outcomes, names),
        "likely_wrong_labels": _suspects(outcomes, cases, names, tree),
    }


def _by_category(outcomes: Sequence[Outcome], names: Sequence[str]) -> list[Row]:
    return [
        {
            "category": names[category],
            "precision": tally.precision,
            "recall": tally.recall,
            "f1": tally.f1,
            "documents": tally.labelled,
            "filed": tally.filed,
        }
        for category, tally in metrics.tallies(outcomes).items()
    ]


def _by_language(outcomes: Sequence[Outcome], cases: Sequence[Case]) -> list[Row]:
    languages = defaultdict(list)
    for outcome, case in zip(outcomes, cases, strict=True):
        languages[case.tokens.language].append(outcome)
    return [
        {"language": language, **metrics.figures(found), "documents": len(found)}
        for language, found in sorted(languages.items())
    ]


def _confusion(outcomes: Sequence[Outcome], names: Sequence[str]) -> list[Row]:
    name: dict[int | None, str] = dict(enumerate(names))
    return [
        {"labelled": name.get(label), "filed": name.get(filing), "documents": count}
        for (label, filing), count in metrics.confusion(outcomes).most_common()
    ]


def _suspects(
    outcomes: Sequence[Outcome], cases: Sequence[Case], names: Sequence[str], tree: Tree
) -> list[Row]:
    """Documents that the model is sure belong where their labels do not put them, surest first."""
    suspects: list[Row] = []
    for (labels, suggestions), case in zip(outcomes, cases, strict=True):
        agreed = labels.union(*(tree.ancestors[label] for label in labels))
        rival = next((one for one in suggestions if one.filed and one.category not in agreed), None)
        if rival and rival.confidence >= SURE:
            suspects.append(
                {
                    "id": case.id,
                    "labelled": [names[label] for label in sorted(labels)],
                    "filed": names[rival.category],
                    "confidence": rival.confidence,
                }
            )
    return sorted(suspects, key=lambda row: -row["confidence"])[:MOST_SUSPECTS]
