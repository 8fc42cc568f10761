"""The one-time link, and a user's own name, password, address, zone and language."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from portal.accounts.forms import plainly
from portal.accounts.models import User
from portal.accounts.throttle import is_password_of
from portal.accounts.welcome import user_of
from portal.alerts.models import Kind
from portal.alerts.timing import replan
from portal.pages.page import next_address

A_YEAR = 365 * 24 * 3600


def welcome(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    if user := user_of(pk, token):
        login(request, user)
    elif request.user.pk != pk:
        return render(request, "account/used_link.html", status=410)
    return redirect(next_address(request, reverse("front")))


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    """The cookie lasts beyond signing out, and serves those who have no account."""
    response = redirect(next_address(request, reverse("front")))
    if (language := request.POST.get("language", "")) in dict(settings.LANGUAGES):
        User.objects.filter(pk=request.user.pk or 0).update(language=language)
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, A_YEAR, samesite="Lax")
    return response


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


class ChangeForm(PasswordChangeForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        """The page has other uses, so the focus does not start here."""
        super().__init__(*arguments, **options)
        del self.fields["old_password"].widget.attrs["autofocus"]

    def clean_old_password(self) -> str:
        if not is_password_of(self.user, password := self.cleaned_data["old_password"]):
            raise forms.ValidationError(self.error_messages["password_incorrect"])
        return password


@cache
def _zones() -> list[tuple[str, Any]]:
    named = [(name, name.replace("_", " ")) for name in sorted(available_timezones())]
    return [("", gettext_lazy("That of the corpus")), *named]


class ContactForm(forms.ModelForm):
    time_zone = forms.ChoiceField(label=gettext_lazy("Time zone"), choices=_zones, required=False)
    password = forms.CharField(
        label=gettext_lazy("Your password"),
        help_text=gettext_lazy("Only for a new address, since a forgotten password is sent there."),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    class Meta:
        model = User
        fields = ["email", "time_zone"]
        labels = {"email": gettext_lazy("E-mail address")}

    def clean_password(self) -> str:
        is_new = "email" in self.changed_data and self.instance.has_usable_password()
        password = self.cleaned_data["password"]
        if is_new and not (password and is_password_of(self.instance, password)):
            raise forms.ValidationError(_("Give your password to change the address."))
        return ""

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
    kind = SetPasswordForm if is_first else ChangeForm
    password = plainly(kind(user, posted), "new_password")
    if name.is_valid() and password.is_valid():
        update_session_auth_hash(request, password.save())
        messages.success(request, _("Your password is set."))
        return redirect("front")
    context = {"forms": [name, password], "contact": contact, "is_first": is_first}
    return render(request, "account/account.html", context)
