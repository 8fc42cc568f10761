"""A forgotten password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from portal.accounts import letters, welcome
from portal.accounts.forms import plainly


class AddressForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("E-mail address"))


def forgotten(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST or None) if letters.can_reset() else None
    if form and form.is_valid():
        letters.send_resets(request, form.cleaned_data["email"])
        messages.success(request, _("If an account has that address, a link is on its way to it."))
        return redirect("account_login")
    return render(request, "account/forgotten.html", {"form": form})


@never_cache
def renew(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    if not (user := welcome.user_of(pk, token)):
        return render(request, "account/used_link.html", status=410)
    form = plainly(SetPasswordForm(user, request.POST or None), "new_password")
    if form.is_valid():
        login(request, form.save())
        messages.success(request, _("Your password is set."))
        return redirect("front")
    return render(request, "account/new_password.html", {"form": form, "name": user.username})


urlpatterns = [
    path("account/forgotten/", forgotten, name="forgotten-password"),
    path("account/forgotten/<int:pk>/<str:token>/", renew, name="new-password"),
]
