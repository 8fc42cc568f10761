"""Links that make whoever follows them a member of a corpus, once."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.corpus.access import has_role
from catalog.corpus.models import Corpus, Role
from portal.accounts.models import Invitation, User
from portal.accounts.tokens import digest_of

LIFE = timedelta(days=14)


def invite(corpus: Corpus, sender: User, role: int, email: str = "") -> str:
    """Gives the link's secret, which is not stored."""
    secret = secrets.token_urlsafe(32)
    corpus.invitations.create(sender=sender, role=role, email=email, digest=digest_of(secret))
    return secret


def pending() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created__gt=timezone.now() - LIFE)


def of(secret: str) -> Invitation | None:
    """It lapses with its sender's right to invite."""
    found = pending().select_related("corpus", "sender").filter(digest=digest_of(secret)).first()
    return found if found and has_role(found.sender, found.corpus, Role.ADMINISTRATOR) else None


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """False if someone else was first. A new user is saved; a member's role never falls."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return False
    if not user.pk:
        user.save()
    members, role = invitation.corpus.memberships, invitation.role
    members.get_or_create(user=user, defaults={"role": role})
    members.filter(user=user, role__lt=role).update(role=role)
    return True
