"""Filters that every template has."""

import re
from datetime import datetime

from django import template
from django.conf.locale import LANG_INFO
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.rows import MoreThan
from engine.search.reader import Estimate
from portal.accounts.preferences import local

register = template.Library()


@register.filter
def when(moment: datetime | None) -> str:
    if not moment:
        return ""
    there = local(moment)
    shown = date_format(there, _("j M Y, H:i") if isinstance(there, datetime) else _("j M Y"))
    return format_html('<time datetime="{}">{}</time>', there.isoformat(), shown)


@register.filter
def day(moment: datetime | None, form: str = "") -> str:
    return date_format(local(moment), form or _("j M Y")) if moment else ""


@register.filter
def number(value: int) -> str:
    """An estimate is good for two digits."""
    if isinstance(value, Estimate):
        return f"≈{number(int(round(value, 2 - len(str(value)))))}"
    return grouped(value or 0) + "+" * isinstance(value, MoreThan)


@register.filter
def percent(share: float) -> int:
    return round(100 * share)


@register.simple_tag(takes_context=True)
def sureness(context: template.Context, confidence: float) -> str:
    """A textbook model gives scores, which are no probabilities."""
    if context["is_textbook"]():
        return _("score %.3f") % confidence
    return _("%d%% sure") % percent(confidence)


@register.filter
def language_name(code: str) -> str:
    names = {"zh": _("Chinese"), "und": _("Unknown")}
    return names.get(code) or (_(LANG_INFO[code]["name"]) if code in LANG_INFO else code)


@register.filter
def web_address(url: str) -> str:
    """Only these become links; a `javascript:` address must not."""
    return url if re.match("https?://", url, re.IGNORECASE) else ""


@register.filter
def pairs(mapping: dict[str, str]) -> list[tuple[str, str]]:
    """In a template, `mapping.items` would find the value of a key "items" first."""
    return list(mapping.items())
