"""Publishing a model, and setting a category's mode, rules and precision target."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from catalog.corpus import changelog, order
from catalog.corpus.models import Corpus
from catalog.filing import versions
from catalog.filing.models import Model, Policy, published
from catalog.taxonomy.models import Category
from portal.changes import undo
from portal.changes.models import Edit

POLICY = ("mode", "include", "exclude", "precision")


@transaction.atomic
def publish(user: Any, model: Model) -> Edit:
    changelog.lock(model.corpus)
    before = published(model.corpus)
    versions.publish(model)
    summary = undo.phrase(_("Published version %d of the model"), model.version)
    given = {"model": model.pk, "before": before and before.pk}
    return undo.log(model.corpus, user, summary, unpublish, **given)


def unpublish(corpus: Corpus, model: int, before: int | None) -> None:
    if not corpus.trained_models.filter(pk=model, is_published=True).update(is_published=False):
        raise undo.CannotUndo(_("Another version has been published since."))
    if before and not corpus.trained_models.filter(pk=before).update(is_published=True):
        raise undo.CannotUndo(_("The version before it is no longer kept."))


def _policy_of(category: int) -> dict[str, Any]:
    policy = Policy.objects.filter(pk=category).first() or Policy()
    return {name: getattr(policy, name) for name in POLICY}


def _store(corpus: Corpus, category: int, values: dict[str, Any]) -> None:
    Policy.objects.update_or_create(category_id=category, defaults=values)
    order.refile(corpus)


@transaction.atomic
def set_policy(user: Any, category: Category, **values: Any) -> Edit:
    changelog.lock(category.corpus)
    before = _policy_of(category.pk)
    _store(category.corpus, category.pk, after := before | values)
    summary = undo.phrase(_("Changed the filing rules of %s"), category)
    given = {"category": category.pk, "before": before, "after": after}
    return undo.log(category.corpus, user, summary, restore_policy, **given)


def restore_policy(
    corpus: Corpus, category: int, before: dict[str, Any], after: dict[str, Any]
) -> None:
    if _policy_of(category) != after or not corpus.categories.filter(pk=category).exists():
        raise undo.CannotUndo(_("Those rules have been changed or removed since."))
    _store(corpus, category, before)
