from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Corpus, Membership, Role
from catalog.meaning import embedding, encoding
from catalog.rows import MoreThan, count_up_to
from portal.accounts.models import User
from portal.admin.roles import ByRole
from portal.celery import dispatch
from portal.changes import corpora
from portal.pipeline import ADVANCE


class MemberForm(forms.ModelForm):
    """The name is typed, as a list to choose from would show the members of every corpus."""

    user = forms.ModelChoiceField(
        User.objects.all(),
        label=_("User name"),
        to_field_name="username",
        widget=forms.TextInput({"autocomplete": "off"}),
        error_messages={"invalid_choice": _("There is no user with that name.")},
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.pk:
            self.initial["user"] = self.instance.user.username


COUNTED = 50_000  # documents


class MemberFormSet(forms.BaseInlineFormSet):
    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        for name in form.fields.keys() & {"user", "role", "DELETE"}:  # headings are no labels
            form.fields[name].widget.attrs["aria-label"] = form.fields[name].label


class MemberInline(ByRole, admin.TabularInline):
    model, form, role, extra = Membership, MemberForm, Role.ADMINISTRATOR, 1
    formset = MemberFormSet

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        return super().get_queryset(request).select_related("user")


class CorpusForm(forms.ModelForm):
    meaning = forms.BooleanField(
        label=_("Reach across languages"),
        required=False,
        help_text=_(
            "Filing, events, profiles, search and clusters also go by meaning. Galpi downloads a "
            "model of about 500 MB, and reads every document with it."
        ),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["meaning"] = bool(self.instance.pk) and encoding.is_on(self.instance)

    def clean_meaning(self) -> bool:
        if self.cleaned_data["meaning"]:
            embedding.check_installed()
        return self.cleaned_data["meaning"]


class CorpusAdmin(ByRole, admin.ModelAdmin):
    role, form = Role.ADMINISTRATOR, CorpusForm
    list_display = ["name", "description", "kind", "is_public"]
    fieldsets = [
        (None, {"fields": ["name", "description", "kind", "labelling", "time_zone", "is_public"]}),
        (_("Events"), {"fields": ["breadth", "detector", "threshold"]}),
        (_("Words"), {"fields": ["meaning", "synonyms", "stop_words", "names"]}),
        (_("Retention"), {"fields": ["retention"]}),
    ]
    inlines = [MemberInline]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Corpus]:
        return corpora_of(request.user, self.role)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return runs_the_site(request.user)

    def view_on_site(self, corpus: Corpus) -> str:
        return reverse("home", args=[corpus.name])

    def save_model(self, request: HttpRequest, obj: Corpus, form: Any, change: bool) -> None:
        corpora.save(obj)
        if "meaning" in form.changed_data:
            embedding.switch(obj, form.cleaned_data["meaning"], request.user)
        if change and {"meaning", "synonyms", "stop_words", "names"} & set(form.changed_data):
            ADVANCE.request(obj.pk, request.user)
            transaction.on_commit(dispatch)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would list every document."""
        corpus = objs[0]
        documents = count_up_to(COUNTED, corpus.documents.values("pk"))
        counts = {
            _("documents"): f"{documents:,}{'+' * isinstance(documents, MoreThan)}",
            _("categories"): corpus.categories.count(),
            _("profiles"): corpus.profiles.count(),
        }
        return [str(corpus)], counts, set(), []

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        """Outside Django's single transaction, which would keep all other writers waiting."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def delete_model(self, request: HttpRequest, obj: Corpus) -> None:
        corpora.remove(obj)
