"""The one-time link, and a user's own name and password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from portal.accounts.models import User
from portal.accounts.welcome import user_of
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


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=request.user.pk or 0)
    is_first = not user.has_usable_password()
    name = NameForm(request.POST or None, instance=user)
    password = (SetPasswordForm if is_first else PasswordChangeForm)(user, request.POST or None)
    password.fields["new_password1"].help_text = _("At least 8 characters, and not a common one.")
    password.fields["new_password2"].help_text = ""
    if name.is_valid() and password.is_valid():
        update_session_auth_hash(request, password.save())
        messages.success(request, _("Your password is set."))
        return redirect("front")
    return render(
        request, "account/account.html", {"forms": [name, password], "is_first": is_first}
    )
