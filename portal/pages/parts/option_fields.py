"""Form fields for a method's parameters, made from their own descriptions."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from engine.method_settings import MethodSettings
from engine.options import BadSetting, Option


def field_for(option: Option) -> forms.Field:
    """Left empty, it means the default."""
    usual = "", _("As usual")
    common: dict[str, Any] = {"label": _(option.title), "help_text": _(option.help)}
    common["required"] = False
    if option.type is bool:
        choices = [usual, ("on", _("On")), ("off", _("Off"))]
        return forms.TypedChoiceField(choices=choices, coerce="on".__eq__, **common)
    if option.choices:
        choices = [usual, *((value, _(title)) for value, title in option.titled_choices.items())]
        return forms.ChoiceField(choices=choices, **common)
    kind = {int: forms.IntegerField, float: forms.FloatField}.get(option.type, forms.CharField)
    return kind(**common)


def fields_for(settings: type[MethodSettings], *without: str) -> dict[str, forms.Field]:
    """The options of all methods. Each field names those that take it, for options.js."""
    fields = {one.name: field_for(one) for one in settings.all_options() if one.name not in without}
    taken = {m: {one.name for one in settings.options_of(m)} for m in settings.methods}
    for name in fields.keys() - {"method"}:
        fields[name].widget.attrs["data-methods"] = " ".join(m for m in taken if name in taken[m])
    return fields


def mark(form: forms.BaseForm, error: BadSetting) -> None:
    """Beside the field at fault, if the form has it."""
    form.add_error(error.option if error.option in form.fields else None, str(error))
