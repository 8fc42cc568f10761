"""Where a reader chooses how to hear of a profile's matches, and where tokens lead."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from catalog.corpus.models import Corpus
from portal.accounts.addresses import site_of
from portal.accounts.models import User
from portal.alerts import atom, outbox
from portal.alerts.models import Channel, Kind, new_secret, new_token
from portal.alerts.timing import replan
from portal.pages.accounts.account import ContactForm
from portal.pages.page import corpus_page, show


class MailForm(forms.ModelForm):
    class Meta:
        model = Channel
        fields = ["cadence", "hour", "weekday"]
        help_texts = {
            "cadence": gettext_lazy("Nothing new, no mail."),
            "hour": gettext_lazy("For daily and weekly mail."),
            "weekday": gettext_lazy("For weekly mail."),
        }


class WebhookForm(forms.ModelForm):
    class Meta:
        model = Channel
        fields = ["url"]

    def clean_url(self) -> str:
        from catalog import outbound

        try:
            outbound.parse(self.cleaned_data["url"])
        except outbound.OutboundError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["url"]


def _forms(channel: Channel, data: Any = None) -> list[forms.ModelForm]:
    if channel.kind == Kind.MAIL:
        contact = ContactForm(data, instance=channel.user)
        contact.fields["email"].required = True
        return [contact, MailForm(data, instance=channel)]
    return [WebhookForm(data, instance=channel)] if channel.kind == Kind.WEBHOOK else []


@never_cache
@login_required
@corpus_page()
def alerts(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    user = User.objects.get(pk=request.user.pk or 0)
    profile = get_object_or_404(corpus.profiles.visible_to(user), pk=pk)
    stored = {one.kind: one for one in user.channels.filter(profile=profile)}
    channels = {
        k: stored.get(k) or Channel(profile=profile, user=user, kind=k) for k in Kind.values
    }
    shown = {kind: _forms(one) for kind, one in channels.items()}
    if channel := channels.get(request.POST.get("kind", "")):
        if (action := request.POST.get("action", "save")) != "save":
            _act(request, channel, action)
            return redirect(request.path)
        shown[channel.kind] = _forms(channel, request.POST)
        if all(form.is_valid() for form in shown[channel.kind]):
            _save(request, channel, shown[channel.kind])
            return redirect(request.path)
    sections = {
        kind: {"channel": one, "forms": shown[kind], **(_state(one) if one.pk else {})}
        for kind, one in channels.items()
    }
    context: dict[str, Any] = {"profile": profile, "has_mail_server": settings.EMAIL_HOST}
    return show(request, corpus, "alerts/alerts.html", tab="alerts", **context | sections)


def _state(channel: Channel) -> dict[str, Any]:
    return {
        "address": channel.link("alert-feed", channel.token),
        "waiting": channel.alerts.filter(is_waiting=True).count(),
        "under_way": channel.messages.order_by("due").first(),
    }


def _save(request: HttpRequest, channel: Channel, valid: list[forms.ModelForm]) -> None:
    """Only what the reader chose is written, as a sender may be writing the rest."""
    chosen: dict[str, Any] = {"site": site_of(request)}
    for form in valid:
        if isinstance(form, ContactForm):
            form.save()
        else:
            chosen |= form.cleaned_data
    which: dict[str, Any] = {"user": channel.user, "profile": channel.profile, "kind": channel.kind}
    Channel.objects.update_or_create(defaults=chosen, **which)
    replan(Channel.objects.filter(**which))
    messages.success(request, _("Saved. It covers matches that arrive from now on."))


def _act(request: HttpRequest, channel: Channel, action: str) -> None:
    if not channel.pk:  # stopped in another window
        return
    if action == "stop":
        channel.delete()
        messages.success(request, _("Stopped. The profile's inbox fills as before."))
    elif action == "replace" and channel.kind != Kind.MAIL:
        channel.token, channel.secret = new_token(), new_secret()
        channel.save(update_fields=["token", "secret"])
        messages.success(request, _("Replaced. The old one no longer works."))
    elif action == "test" and channel.kind != Kind.FEED:
        outbox.add_test(channel)
        messages.success(request, _("A test is on its way. Reload this page to see how it went."))


@require_safe
@never_cache
def feed(request: HttpRequest, token: str) -> HttpResponse:
    channel = get_object_or_404(Channel, kind=Kind.FEED, token=token)
    if not channel.is_permitted():
        raise Http404
    entries = atom.feed_of(channel)
    return HttpResponse(entries.writeString("utf-8"), content_type=entries.content_type)


@csrf_exempt  # mail programs post without a cookie, and the token is proof enough
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, as scanners open every link in a mail."""
    subscription = Channel.objects.filter(kind=Kind.MAIL, token=token)
    if request.method == "POST":
        subscription.delete()
    channel = subscription.first()
    name = channel.profile.name if channel and channel.is_permitted() else None
    return render(request, "alerts/unsubscribe.html", {"channel": channel, "name": name})


urlpatterns = [path("profiles/<int:pk>/alerts/", alerts, name="alerts")]
without_login = [
    path("feeds/<slug:token>.atom", feed, name="alert-feed"),
    path("unsubscribe/<slug:token>/", unsubscribe, name="unsubscribe"),
]
