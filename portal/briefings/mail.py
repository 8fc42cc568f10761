"""A briefing as e-mail. It goes only to its reader, who forwards it under their own name."""

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from portal.accounts import letters
from portal.briefings.entries import written
from portal.briefings.models import Briefing


def send(briefing: Briefing) -> bool:
    now = date_format(timezone.localtime(), _("j M Y, H:i"))
    dateline = f"{briefing.corpus.name} · {now} ({timezone.get_current_timezone_name()})"
    context = {"briefing": briefing, "entries": written(briefing), "dateline": dateline}
    text, html = (render_to_string(f"briefings/mail.{kind}", context) for kind in ("txt", "html"))
    return letters.send(briefing.user.email, briefing.title, text, html)
