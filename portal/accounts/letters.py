"""Mail that is sent at once, such as invitations and links for a forgotten password."""

import logging
from threading import Thread

from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from portal.accounts import throttle, welcome
from portal.accounts.addresses import address_of
from portal.accounts.models import User
from portal.accounts.preferences import speaking

logger = logging.getLogger(__name__)


def can_reset() -> bool:
    """Where any host name is answered to, a stranger could choose the one in the link."""
    is_known = bool(settings.PUBLIC_URL) or "*" not in settings.ALLOWED_HOSTS
    return bool(settings.EMAIL_HOST) and is_known


def subject_line(text: str) -> str:
    """Mail programs would decode what follows a "=?"."""
    return " ".join(text.split()).replace("=?", "= ?")


def send(address: str, subject: str, text: str, html: str | None = None) -> bool:
    try:
        send_mail(subject_line(subject), text, None, [address], html_message=html)
    except OSError as error:
        logger.error("Mail could not be sent: %s", error)
        return False
    return True


def send_invitation(request: HttpRequest, address: str, corpus: str, link: str) -> bool:
    """In its sender's language, unless the address is that of a user who has chosen one."""
    facts = {"name": request.user.get_username(), "corpus": corpus, "link": link}
    with speaking(User.objects.filter(email__iexact=address).first()):
        text = _(
            "%(name)s invites you to “%(corpus)s” in Galpi. This link works once, for 14 days:"
            "\n\n%(link)s"
        )
        return send(address, _("An invitation to “%s” in Galpi") % corpus, text % facts)


def send_resets(request: HttpRequest, address: str) -> None:
    """In a thread, so that not even the time of the answer tells whether the address is known."""
    if not throttle.admit(request, f"reset {address}"):
        return
    for user in User.objects.filter(email__iexact=address, is_active=True):
        path = reverse("new-password", args=[user.pk, welcome.token_for(user)])
        with speaking(user):
            text = _(
                "Someone has asked for a new password for %(name)s. If it was you, follow this "
                "link within three days. If not, nothing changes.\n\n%(link)s"
            ) % {"name": user.username, "link": address_of(request, path)}
            Thread(target=send, args=[user.email, _("Your password for Galpi"), text]).start()
