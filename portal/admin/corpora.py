from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from catalog.corpus.access import corpora_of, runs_the_site
from catalog.corpus.models import Corpus, Role
from catalog.meaning import embedding, encoding
from catalog.rows import count_up_to
from portal.admin.confirming import advance
from portal.admin.roles import ByRole
from portal.admin.titled import Titled
from portal.changes import corpora

COUNTED = 50_000  # documents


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


class CorpusAdmin(ByRole, Titled):
    role, form = Role.ADMINISTRATOR, CorpusForm
    add_label = _("New corpus")
    fieldsets = [
        (None, {"fields": ["name", "description", "kind", "labelling", "time_zone", "is_public"]}),
        (_("Events"), {"fields": ["breadth", "detector", "threshold"]}),
        (_("Words"), {"fields": ["meaning", "synonyms", "stop_words", "names"]}),
        (_("Retention"), {"fields": ["retention"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Corpus]:
        return corpora_of(request.user, self.role)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return runs_the_site(request.user)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect("corpora")

    def title_of(self, obj: Corpus) -> str:
        return str(_("Settings"))

    def response_change(self, request: HttpRequest, obj: Corpus) -> HttpResponse:
        self.message_user(request, _("Saved."))
        return redirect(request.path)

    def save_model(self, request: HttpRequest, obj: Corpus, form: Any, change: bool) -> None:
        corpora.save(obj)
        if "meaning" in form.changed_data:
            embedding.switch(obj, form.cleaned_data["meaning"], request.user)
        if change and {"meaning", "synonyms", "stop_words", "names"} & set(form.changed_data):
            advance(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would list every document."""
        corpus = objs[0]
        counts = {
            _("documents"): count_up_to(COUNTED, corpus.documents.values("pk")),
            _("categories"): corpus.categories.count(),
            _("profiles"): corpus.profiles.count(),
        }
        return [str(corpus)], counts, set(), []

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        """Outside Django's single transaction, which would keep all other writers waiting."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def after_deleting(self, request: HttpRequest) -> str:
        return "corpora"

    def delete_model(self, request: HttpRequest, obj: Corpus) -> None:
        corpora.remove(obj)
