"""The changes to the tree that an editor can ask for."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from catalog.intake.adopting import Adoption
from catalog.intake.concepts import Problem, Vocabulary
from catalog.taxonomy.draft import Draft
from portal.changes.categories import Change
from portal.changes.undo import Summary, phrase


def _path(draft: Draft, pk: int) -> str:
    if pk not in draft.tree.paths:
        raise ValidationError(_("That category is not in this corpus, or not any more."))
    return draft.tree.paths[pk]


def add(name: str, parent: int | None = None, **values: Any) -> Change:
    def change(draft: Draft) -> Summary:
        above = f"{_path(draft, parent)}/" if parent else ""
        draft.edit(draft.add(name), parent=parent, **values)
        return phrase(_("Added the category %s"), above + name)

    return change


def edit(pk: int, **values: Any) -> Change:
    """Any of a `Node`'s fields. `ahead_of` names the sibling that it goes before."""

    def change(draft: Draft) -> Summary:
        path, old, given = _path(draft, pk), draft.before[pk], dict(values)
        parent, ahead_of = given.pop("parent", old.parent), given.pop("ahead_of", None)
        if parent != old.parent or "ahead_of" in values:
            if parent:
                _path(draft, parent)
            draft.move(pk, parent, ahead_of)
        draft.edit(pk, **given)
        paths, new = {"old": path, "new": draft.paths()[pk]}, draft.nodes[pk]
        if new.is_retired != old.is_retired:
            return phrase(
                _("Retired %(old)s") if new.is_retired else _("Brought back %(old)s"), paths
            )
        if new.parent != old.parent:
            return phrase(_("Moved %(old)s to %(new)s"), paths)
        if new.name != old.name:
            return phrase(_("Renamed %(old)s to %(new)s"), paths)
        return phrase(_("Changed %(old)s") if given else _("Reordered %(old)s"), paths)

    return change


def merge(pk: int, target: int) -> Change:
    def change(draft: Draft) -> Summary:
        paths = {"old": _path(draft, pk), "new": _path(draft, target)}
        draft.merge(pk, target)
        return phrase(_("Merged %(old)s into %(new)s"), paths)

    return change


def adopt(name: str, vocabulary: Vocabulary, problems: list[Problem]) -> Change:
    """Import a file's concepts. `problems` is filled with what had to be mended."""

    def change(draft: Draft) -> Summary:
        problems[:] = Adoption(draft, vocabulary).run()
        return phrase(_("Imported the categories in %s"), name)

    return change
