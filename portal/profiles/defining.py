"""The checks on a profile's definition, besides those of its queries."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.corpus.access import has_role
from catalog.corpus.models import Role
from catalog.taxonomy.tree import Tree
from portal.accounts.models import User
from portal.profiles import following
from portal.profiles.models import Profile

MOST_EXAMPLES = 50


def readers_named(profile: Profile, names: Iterable[str]) -> list[User]:
    """Those with whom it is to be shared."""
    readers = []
    for name in filter(None, map(str.strip, names)):
        user = User.objects.filter(username__iexact=name).first()
        if not (user and has_role(user, profile.corpus, Role.READER)):
            if user and profile.pk and profile.shared_with.contains(user):
                continue  # they have left since
            raise ValidationError(_("“%s” is not a member of this corpus.") % name)
        readers.append(user)
    return [user for user in readers if user.pk != profile.user_id]


def interest_of(profile: Profile, tree: Tree, subjects: list[following.Subject]) -> str:
    """The first thing that it asks for, as a name for it. It must ask for something."""
    examples = profile.corpus.documents.filter(pk__in=profile.examples).order_by("pk")[:1]
    names = [
        *profile.description.splitlines(),
        profile.query,
        *(tree.categories[pk].name for pk in map(tree.current, profile.subjects) if pk),
        *map(following.name_of, [*subjects, *examples]),
    ]
    if not any(names):
        raise ValidationError(_("Describe an interest, or give a query, category or example."))
    return Truncator(next(filter(None, names))).chars(60)[:100]
