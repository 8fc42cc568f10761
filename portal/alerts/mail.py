"""Alerts as e-mail."""

import smtplib
from datetime import datetime
from email.utils import format_datetime, parseaddr

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from catalog.digits import grouped
from portal.accounts.letters import subject_line
from portal.accounts.preferences import local
from portal.alerts.items import Item, Undelivered, line
from portal.alerts.models import Channel, Message

MOST_ITEMS = 50  # the rest are counted, and wait in the inbox
AT_A_TIME = 4  # mail servers limit the connections of one client


def compose(channel: Channel, items: list[Item], more: int) -> dict[str, str]:
    """Without items, it is a test."""
    profile, corpus, name = channel.profile, channel.profile.corpus, line(channel.profile.name)
    subject = f"{name}: " + (line(items[0].title, 100) if items else _("a test from Galpi"))
    if len(items) > 1:
        subject += " " + _("(and %s more)") % grouped(len(items) + more - 1)
    context = {
        "name": name,
        "items": [vars(item) | {"byline": _byline(item)} for item in items],
        "more": more,
        "inbox": channel.link("inbox", corpus.name, profile.pk),
        "choices": channel.link("alerts", corpus.name, profile.pk),
        "unsubscribe": (unsubscribe := channel.link("unsubscribe", channel.token)),
    }
    return {
        "subject": subject_line(subject),
        "text": render_to_string("alerts/mail.txt", context),
        "html": render_to_string("alerts/mail.html", context),
        "unsubscribe": unsubscribe,
    }


def _byline(item: Item) -> str:
    parts = [item.source]
    if item.published:
        there = local(item.published)
        form = _("j M, H:i") + " T" if isinstance(there, datetime) else _("j M")
        parts.append(date_format(there, form))
    return " · ".join(filter(None, parts))


def send(message: Message) -> None:
    content, address = message.content, message.channel.user.email
    if not settings.EMAIL_HOST:
        raise Undelivered(_("The administrator has not set a mail server in EMAIL_URL."))
    if not address:
        raise Undelivered(_("Your account has no e-mail address."))
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {
        "Message-ID": f"<{message.pk}@{domain.encode('idna').decode()}>",
        "Date": format_datetime(message.created),
        "List-Unsubscribe": f"<{content['unsubscribe']}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058
        "Auto-Submitted": "auto-generated",  # RFC 3834: no out-of-office replies
    }
    mail = EmailMultiAlternatives(
        content["subject"], content["text"], to=[address], headers=headers
    )
    mail.attach_alternative(content["html"], "text/html")
    try:
        mail.send()
    except smtplib.SMTPRecipientsRefused as error:
        raise _refusal(*next(iter(error.recipients.values()))) from error
    except smtplib.SMTPResponseException as error:
        raise _refusal(error.smtp_code, error.smtp_error) from error
    except OSError as error:
        cause = line(str(error.strerror or error)).rstrip(".")
        raise Undelivered(_("The mail server cannot be used: %s.") % cause) from error


def _refusal(code: int, words: bytes | str) -> Undelivered:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return Undelivered(_("The mail server answered “%s”.") % line(f"{code} {said}"))
