"""Changes to the category tree, with what follows from them for documents."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.taxonomy.models import Category, Filing, Label
from catalog.taxonomy.tree import DEEPEST, Tree


def documents_under(category: Category) -> set[int]:
    under = {"category__path__startswith": category.path}
    labelled = Label.objects.filter(**under).values_list("document", flat=True)
    return {*labelled, *Filing.objects.filter(**under).values_list("document", flat=True)}


def check_place(category: Category, parent: Category | None) -> None:
    if parent and parent.corpus_id != category.corpus_id:
        raise ValidationError(_("A category cannot go under one of another corpus."))
    if parent and category.pk and parent.path.startswith(category.path):
        raise ValidationError(_("A category cannot go under itself."))
    if parent and parent.depth >= DEEPEST:
        raise ValidationError(_("A tree can have up to %d levels.") % DEEPEST)
    namesake = Tree(category.corpus).child(parent.pk if parent else None, category.name)
    if namesake and namesake != category:
        raise ValidationError(_("There is a category named “%s” there already.") % namesake.name)


def note_move(category: Category) -> None:
    """Its documents have other ancestors now."""
    category.refresh_from_db()
    changelog.record(category.corpus, sorted(documents_under(category)), affects_training=True)


@transaction.atomic
def save(category: Category, parent: Category | None) -> None:
    tree = Category.objects
    if category.pk is None:
        tree.add_child(parent, instance=category) if parent else tree.add_root(instance=category)
        return
    category.save(update_fields=["name", "code", "description"])
    if tree.get_parent(category) != parent:
        target = (parent, "last-child") if parent else (tree.get_last_root_node(), "last-sibling")
        tree.move(category, *target)
        note_move(category)


@transaction.atomic
def delete(category: Category) -> None:
    changelog.record(category.corpus, sorted(documents_under(category)), affects_training=True)
    category.delete()
