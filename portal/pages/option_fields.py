"""Form fields for a method's parameters, made from their own descriptions."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from engine.options import Option


def field_for(option: Option) -> forms.Field:
    """Left empty, it means the default."""
    label, usual = option.name.replace("_", " ").capitalize(), _("As usual")
    common: dict[str, Any] = {"label": label, "help_text": _(option.help), "required": False}
    if option.type is bool:
        choices = [("", usual), ("on", _("On")), ("off", _("Off"))]
        return forms.TypedChoiceField(choices=choices, coerce="on".__eq__, **common)
    if option.choices:
        choices = [("", usual), *((choice, choice) for choice in option.choices)]
        return forms.ChoiceField(choices=choices, **common)
    kind = {int: forms.IntegerField, float: forms.FloatField}.get(option.type, forms.CharField)
    return kind(**common)
