"""Who may do what. Every page, command and export asks here, by corpus."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from catalog.corpus.models import Corpus, Membership, Role

Visitor = AbstractBaseUser | AnonymousUser


def runs_the_site(user: Visitor) -> bool:
    return user.is_active and getattr(user, "is_superuser", False)


def corpora_of(user: Visitor, role: Role = Role.READER) -> QuerySet[Corpus]:
    """The corpora in which a user has at least this role."""
    if runs_the_site(user):
        return Corpus.objects.all()
    allowed = Q(is_public=True) if role == Role.READER else Q(pk__in=[])
    if user.is_active:
        memberships = Membership.objects.filter(user_id=user.pk, role__gte=role)
        allowed |= Q(pk__in=memberships.values("corpus"))
    return Corpus.objects.filter(allowed)


def has_role(user: Visitor, corpus: Corpus, role: Role) -> bool:
    return runs_the_site(user) or corpora_of(user, role).filter(pk=corpus.pk).exists()
