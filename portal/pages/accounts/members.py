"""A corpus's members: inviting colleagues, joining, and changing roles."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from catalog.corpus.access import has_role, runs_the_site
from catalog.corpus.models import Corpus, Role
from portal.accounts import invitations, letters
from portal.accounts.addresses import address_of
from portal.accounts.forms import plainly
from portal.accounts.models import Invitation, User
from portal.pages.page import corpus_page, show


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["role", "email"]
        widgets = {"role": forms.RadioSelect}
        help_texts = {
            "role": gettext_lazy(
                "Readers browse and keep profiles. Editors also add documents and file them. "
                "Administrators also change the settings and the members."
            ),
            "email": gettext_lazy("Leave it empty to pass the link on yourself."),
        }


class MemberForm(forms.Form):
    """The name is typed, as a list to choose from would show the members of every corpus."""

    user = forms.CharField(
        label=gettext_lazy("User name"), widget=forms.TextInput({"autocomplete": "off"})
    )
    role = forms.TypedChoiceField(label=gettext_lazy("Role"), choices=Role.choices, coerce=int)

    def clean_user(self) -> User:
        alike = User.objects.filter(username__iexact=(name := self.cleaned_data["user"]))
        if not (user := alike.filter(username=name).first() or alike.first()):
            raise forms.ValidationError(_("There is no user with that name."))
        return user


class JoiningForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


def _give_role(request: HttpRequest, corpus: Corpus, user: User, role: int) -> HttpResponse:
    heads = corpus.memberships.filter(role=Role.ADMINISTRATOR, user__is_active=True)
    is_removed, named = "remove" in request.POST, {"name": user, "role": Role(role).label}
    is_stepping_down = user == request.user and (is_removed or role < Role.ADMINISTRATOR)
    if is_stepping_down and not (heads.exclude(user=user).exists() or runs_the_site(user)):
        messages.error(request, _("Make someone else an administrator first."))
    elif is_removed:
        corpus.memberships.filter(user=user).delete()
        messages.success(request, _("%(name)s is no longer a member.") % named)
    else:
        corpus.memberships.update_or_create(user=user, defaults={"role": role})
        messages.success(request, _("%(name)s now has the role: %(role)s.") % named)
    if not has_role(user, corpus, Role.ADMINISTRATOR):
        corpus.invitations.filter(sender=user).delete()
    may_stay = has_role(request.user, corpus, Role.ADMINISTRATOR)
    return redirect(request.path if may_stay else "front")


@never_cache
@corpus_page(Role.ADMINISTRATOR)
def members(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """A new link is shown without a redirect, which would have to store it on the way."""
    is_member = "member-user" in request.POST
    member = MemberForm(request.POST if is_member else None, prefix="member")
    if member.is_valid():
        return _give_role(request, corpus, **member.cleaned_data)
    form, link = InvitationForm(None if is_member else request.POST or None), ""
    if form.is_valid():
        user: Any = request.user
        secret = invitations.invite(corpus, user, **form.cleaned_data)
        link = address_of(request, reverse("join", args=[secret]))
        if address := form.cleaned_data["email"]:
            if settings.EMAIL_HOST and letters.send_invitation(request, address, corpus.name, link):
                messages.success(request, _("The invitation has been sent to %s.") % address)
            else:
                messages.error(request, _("No mail could be sent, so pass the link on yourself."))
        form = InvitationForm()
    return show(
        request,
        corpus,
        "members/members.html",
        form=form,
        member=member,
        roles=Role.choices,
        link=link,
        members=corpus.memberships.select_related("user").order_by("-role", "user__username"),
        invitations=invitations.pending().filter(corpus=corpus).order_by("-pk"),
    )


@require_POST
@corpus_page(Role.ADMINISTRATOR)
def revoke(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    get_object_or_404(corpus.invitations, pk=pk).delete()
    messages.success(request, _("That link no longer works."))
    return redirect("members", corpus.name)


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation, form = invitations.of(secret), JoiningForm(request.POST or None)
    member: Any = request.user
    if not invitation:
        return render(request, "members/lapsed.html", status=410)
    if request.method != "POST" or not (member.pk or form.is_valid()):
        context = {"invitation": invitation, "form": plainly(form, "password")}
        return render(request, "members/join.html", context)
    if not member.pk:
        member = form.save(commit=False)
        member.email = invitation.email
    if not invitations.accept(invitation, member):
        return render(request, "members/lapsed.html", status=410)
    login(request, member)
    return redirect("home", invitation.corpus.name)


urlpatterns = [
    path("members/", members, name="members"),
    path("members/invitations/<int:pk>/revoke/", revoke, name="revoke-invitation"),
]
without_login = [path("join/<slug:secret>/", join, name="join")]
