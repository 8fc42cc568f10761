"""What the forms that set a password share."""

from typing import Any

from django.utils.translation import gettext as _


def plainly(form: Any, field: str) -> Any:
    """With one line of help in the place of Django's list."""
    form.fields[f"{field}1"].help_text = _("At least 8 characters, and not a common one.")
    form.fields[f"{field}2"].help_text = ""
    return form
