"""People's word on clusters: names, pairs of documents, and new categories."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from catalog.clusters import scopes
from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Cluster, Clustering, Kind
from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.tree import Tree
from portal.changes import categories, category_edits, labelling, undo
from portal.changes.models import Edit


def _same(corpus: Corpus, number: int) -> Any:
    """A cluster in every clustering in which it survives."""
    return Cluster.objects.filter(clustering__corpus=corpus, number=number)


@transaction.atomic
def amend(user: Any, cluster: Cluster, **values: Any) -> Edit | None:
    """Rename or dismiss it. A reader's own clustering stays out of the editors' history."""
    corpus, before = cluster.clustering.corpus, {name: getattr(cluster, name) for name in values}
    _same(corpus, cluster.number).update(**values)
    if cluster.clustering.kind == Kind.PART:
        return None
    names = {"old": cluster, "new": values.get("given_name") or cluster.found_name}
    text = (
        _("Dismissed the proposal “%(old)s”")
        if "is_dismissed" in values
        else _("Renamed the cluster “%(old)s” to “%(new)s”")
    )
    given = {"number": cluster.number, "before": before, "after": values}
    return undo.log(corpus, user, undo.phrase(text, names), restore, **given)


def restore(corpus: Corpus, number: int, before: dict[str, Any], after: dict[str, Any]) -> None:
    if not _same(corpus, number).filter(**after).update(**before):
        raise undo.CannotUndo(_("That cluster has been changed or has dissolved since."))


@transaction.atomic
def pair(user: Any, documents: list[Document], is_together: bool) -> Edit:
    first, second = sorted(documents, key=lambda one: one.pk)
    corpus, ids = first.corpus, {"first_id": first.pk, "second_id": second.pk}
    changelog.lock(corpus)
    before = corpus.pairings.filter(**ids).values_list("is_together", flat=True).first()
    set_pairing(corpus, ids, is_together)
    _check_pairings(corpus)
    names = {"a": Truncator(str(first)).chars(50), "b": Truncator(str(second)).chars(50)}
    text = (
        _("Clusters keep “%(a)s” and “%(b)s” together")
        if is_together
        else _("Clusters keep “%(a)s” and “%(b)s” apart")
    )
    given = {"ids": ids, "before": before, "after": is_together}
    return undo.log(corpus, user, undo.phrase(text, names), restore_pairing, **given)


def restore_pairing(corpus: Corpus, ids: dict[str, int], before: bool | None, after: bool) -> None:
    if corpus.documents.filter(pk__in=ids.values()).count() < 2:
        return  # the pairing went with its document
    if not corpus.pairings.filter(**ids, is_together=after).exists():
        raise undo.CannotUndo(_("They have been regrouped since. Undo the later changes first."))
    set_pairing(corpus, ids, before)
    try:
        _check_pairings(corpus)
    except ValidationError as error:
        raise undo.CannotUndo(error.message) from None


def _check_pairings(corpus: Corpus) -> None:
    links, company = scopes.links(corpus), dict[int, set[int]]()
    for a, b in links.together:
        joined = company.get(a, {a}) | company.get(b, {b})
        company |= dict.fromkeys(joined, joined)
    for a, b in links.apart:
        if b in company.get(a, ()):
            names = {"a": corpus.documents.get(pk=a), "b": corpus.documents.get(pk=b)}
            text = _("“%(a)s” and “%(b)s” would belong both together, through others, and apart.")
            advice = _("Undo one of those under History first.")
            raise ValidationError(f"{text % names} {advice}")


def set_pairing(corpus: Corpus, ids: dict[str, int], is_together: bool | None) -> None:
    """The corpus's clustering, if it has one, is made again. Early undo entries name this."""
    corpus.pairings.filter(**ids).delete()
    if is_together is not None and corpus.documents.filter(pk__in=ids.values()).count() == 2:
        corpus.pairings.create(**ids, is_together=is_together)
    if latest := Clustering.objects.current(corpus):
        CLUSTER.request(corpus.pk, options=latest.options)


@transaction.atomic
def make_category(
    user: Any, corpus: Corpus, name: str, parent: int | None, examples: list[Document]
) -> tuple[int, Edit]:
    """Raises `ValidationError`. The category and its labels are undone in one step."""
    edits = [categories.apply(corpus, user, category_edits.add(name, parent))]
    tree = Tree(corpus)
    category = tree.categories[max(tree.categories)]
    if examples:
        edits.append(labelling.label_all(user, corpus, {one: [category] for one in examples}, True))
    summary = undo.phrase(_("Made the category %s from a cluster"), tree.paths[category.pk])
    return category.pk, undo.join(list(filter(None, edits)), summary)
