from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from treebeard.admin import TreeAdmin

from catalog.corpus.access import corpora_of
from catalog.corpus.models import Role
from catalog.taxonomy.models import Category, Label
from catalog.taxonomy.tree import Tree
from portal.admin.roles import ByRole
from portal.changes import categories


class CategoryForm(forms.ModelForm):
    parent = forms.ModelChoiceField(
        Category.objects.none(),
        required=False,
        label=_("Parent"),
        empty_label=_("None: at the top"),
    )

    class Meta:
        model = Category
        fields = ["corpus", "parent", "name", "code", "description"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        corpora = [self.instance.corpus] if self.instance.pk else list(fields["corpus"].queryset)
        paths = {
            pk: f"{corpus}: {path}" if corpora[1:] else path
            for corpus in corpora
            for pk, path in Tree(corpus).paths.items()
        }
        fields["parent"].queryset = Category.objects.filter(corpus__in=corpora).order_by(
            "corpus", "path"
        )
        fields["parent"].label_from_instance = lambda category: paths.get(
            category.pk, category.name
        )
        if self.instance.pk:
            self.initial["parent"] = Category.objects.get_parent(self.instance)

    def clean(self) -> None:
        if self.errors:
            return
        given, old = self.cleaned_data, self.instance
        corpus, given["name"] = given.get("corpus") or old.corpus, " ".join(given["name"].split())
        draft = Category(pk=old.pk, path=old.path, corpus=corpus, name=given["name"])
        categories.check_place(draft, given["parent"])
        if (
            given["code"]
            and corpus.categories.filter(code=given["code"]).exclude(pk=old.pk).exists()
        ):
            self.add_error("code", _("Another category has this code."))


class CorpusFilter(admin.SimpleListFilter):
    title, parameter_name = _("corpus"), "corpus"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(corpus.pk), corpus.name) for corpus in corpora_of(request.user, Role.EDITOR)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value() or ""
        return queryset.filter(corpus=value) if value.isdecimal() else queryset


class CategoryAdmin(ByRole, TreeAdmin):
    role, form = Role.EDITOR, CategoryForm
    list_display = ["name", "code", "corpus"]
    list_filter = [CorpusFilter]
    search_fields = ["name", "code"]
    show_facets = admin.ShowFacets.NEVER
    actions = None

    def is_filtered(self, request: HttpRequest) -> bool:
        """One corpus's categories are still a tree."""
        return bool(request.GET.get("q"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        return super().get_queryset(request).filter(corpus__in=corpora_of(request.user, self.role))

    def get_readonly_fields(self, request: HttpRequest, obj: Category | None = None) -> list[str]:
        return ["corpus"] if obj else []

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        corpora = corpora_of(request.user, self.role)
        only = corpora[0] if len(corpora) == 1 else None
        return super().formfield_for_foreignkey(db_field, request, queryset=corpora, initial=only)

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        categories.save(obj, form.cleaned_data["parent"])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would list every label."""
        under = Category.objects.filter(path__startswith=objs[0].path)
        counts = {
            _("categories"): len(under),
            _("labels"): Label.objects.filter(category__in=under).count(),
        }
        return list(map(str, under)), counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Category) -> None:
        categories.delete(obj)

    @transaction.atomic
    def move_node(self, request: HttpRequest) -> HttpResponse:
        """Drag and drop."""
        ids = [request.POST.get(name, "") for name in ("node", "target")]
        node, target = (
            get_object_or_404(self.get_queryset(request), pk=pk if pk.isdecimal() else 0)
            for pk in ids
        )
        old_parent = Category.objects.get_parent(node)
        is_child = request.POST.get("relation") == "child"
        parent = target if is_child else Category.objects.get_parent(target)
        try:
            categories.check_place(node, parent)
        except ValidationError as error:
            messages.error(request, error.message)
            return HttpResponseBadRequest()
        response = super().move_node(request)
        if parent != old_parent:
            categories.note_move(node)
        return response
