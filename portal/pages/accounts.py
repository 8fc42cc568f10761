"""The one-time link, and a user's own name, password, address and time zone."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from portal.accounts.models import User
from portal.accounts.welcome import user_of
from portal.alerts.models import Kind
from portal.alerts.timing import replan
from portal.pages.page import next_address


def welcome(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    if user := user_of(pk, token):
        login(request, user)
    elif request.user.pk != pk:
        return render(request, "account/used_link.html", status=410)
    return redirect(next_address(request, reverse("front")))


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


@cache
def _zones() -> list[tuple[str, Any]]:
    named = [(name, name.replace("_", " ")) for name in sorted(available_timezones())]
    return [("", gettext_lazy("That of the corpus")), *named]


class ContactForm(forms.ModelForm):
    time_zone = forms.ChoiceField(label=gettext_lazy("Time zone"), choices=_zones, required=False)

    class Meta:
        model = User
        fields = ["email", "time_zone"]
        labels = {"email": gettext_lazy("E-mail address")}

    def save(self, commit: bool = True) -> User:
        user = super().save(commit)
        if self.has_changed():
            replan(user.channels.filter(kind=Kind.MAIL))
        return user


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=request.user.pk or 0)
    is_first = not user.has_usable_password()
    is_contact = "contact" in request.POST
    contact = ContactForm(request.POST if is_contact else None, instance=user)
    if contact.is_valid():
        contact.save()
        messages.success(request, _("Your address and time zone are saved."))
        return redirect("account")
    posted = None if is_contact else request.POST or None
    name = NameForm(posted, instance=user)
    password = (SetPasswordForm if is_first else PasswordChangeForm)(user, posted)
    password.fields["new_password1"].help_text = _("At least 8 characters, and not a common one.")
    password.fields["new_password2"].help_text = ""
    if name.is_valid() and password.is_valid():
        update_session_auth_hash(request, password.save())
        messages.success(request, _("Your password is set."))
        return redirect("front")
    context = {"forms": [name, password], "contact": contact, "is_first": is_first}
    return render(request, "account/account.html", context)
