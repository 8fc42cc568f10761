"""A user's API tokens: making, listing and revoking them."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from portal.accounts.models import Token, User
from portal.accounts.tokens import issue


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": gettext_lazy("What is it for?")}
        help_texts = {"name": gettext_lazy("Such as “nightly import”.")}


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    """A new secret is shown without a redirect, which would have to store it on the way."""
    user, secret = User.objects.get(pk=request.user.pk or 0), ""
    form = TokenForm(request.POST or None)
    if form.is_valid():
        secret, form = issue(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    return render(request, "account/tokens.html", context)


@require_POST
@login_required
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, user=request.user, pk=pk)
    token.delete()
    messages.success(request, _("Revoked “%s”.") % token.name)
    return redirect("tokens")


urlpatterns = [
    path("account/tokens/", tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="revoke-token"),
]
