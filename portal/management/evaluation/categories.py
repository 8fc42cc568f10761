"""Train on some of a file's labelled documents, and measure filing on the others."""

from argparse import ArgumentParser, ArgumentTypeError
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from catalog.export.rows import id_of
from catalog.filing import thesaurus
from catalog.intake.records import Record
from catalog.taxonomy.tree import name_key, split_path
from engine.classify.examples import CannotTrain
from engine.classify.settings import Settings, all_options
from engine.evaluate.splits import CannotEvaluate, side_of, split
from engine.options import add_options
from portal.management.evaluation.source import Source
from portal.management.verb import given_of, reading

if TYPE_CHECKING:
    from engine.evaluate.labelled import Labelled


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="of the split and the samples")
    parser.add_argument("--train", type=count, metavar="N", help="learn from at most N documents")
    parser.add_argument("--test", type=count, metavar="N", help="test on at most N documents")
    parser.add_argument("--thesaurus", type=Path, metavar="FILE", help="words and their codes")
    add_options(parser, all_options())


def evaluate(source: Source, options: dict[str, Any]) -> dict[str, Any]:
    from engine.evaluate.categories import measure

    lent = {"labels": source.corpus.labelling} if source.corpus else {}
    settings = Settings.of(lent | given_of(all_options(), options))
    codes, labelled = _thesaurus(source, options["thesaurus"]), _labelled(source)
    try:
        whole = split(labelled.examples, [case.side for case in labelled.cases], options["seed"])
        return measure(labelled, whole.sample(options["train"], options["test"]), settings, codes)
    except (CannotEvaluate, CannotTrain) as error:
        raise CommandError(f"{source.path}: {error}") from None


def _thesaurus(source: Source, path: Path | None) -> dict[str, list[str]] | None:
    if not path:
        return thesaurus.of(source.corpus) if source.corpus else None
    with reading(path) as file:
        return thesaurus.read(path.name, file, source.lexicon)


def _has_labels(record: Record) -> bool:
    return bool(record.categories or record.rejected or record.is_complete)


def _labelled(source: Source) -> "Labelled":
    from engine.evaluate.labelled import MOST_UNLABELLED, Case, Labelled

    spellings: dict[tuple[str, ...], tuple[str, ...]] = {}

    @cache
    def path_of(text: str) -> tuple[str, ...]:
        """Names that differ only in letter case are one category, as they are to import."""
        known = source.tree.find(text)
        path: tuple[str, ...] = ()
        for name in split_path(source.tree.paths[known.pk] if known else text):
            path = spellings.setdefault((*path, name_key(name)), (*path, name))
        return path

    records = source.records()
    labelled, others = list(filter(_has_labels, records)), list(filterfalse(_has_labels, records))
    cases = [
        Case(
            id_of(record.key, record.key_is_number),
            tokens,
            list(map(path_of, record.categories)),
            list(map(path_of, record.rejected)),
            bool(record.is_complete),
            side_of(record.fields["metadata"]),
        )
        for record, tokens in zip(labelled, source.tokens(labelled), strict=True)
    ]
    return Labelled.of(cases, source.tokens(others[:MOST_UNLABELLED]))
