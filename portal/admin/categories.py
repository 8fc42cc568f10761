from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from treebeard.admin import TreeAdmin

from catalog.corpus.access import corpora_of
from catalog.corpus.models import Role
from catalog.rows import among
from catalog.taxonomy.models import Category, Label
from catalog.taxonomy.tree import Tree
from portal.admin import category_files, moving
from portal.admin.category_form import CategoryForm
from portal.admin.confirming import advance, confirm, page, tree_address
from portal.admin.roles import ByRole
from portal.admin.titled import Titled
from portal.changes import categories, category_edits
from portal.ids import id_of, ids_among


class CorpusFilter(admin.SimpleListFilter):
    title, parameter_name = _("corpus"), "corpus"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(corpus.pk), corpus.name) for corpus in corpora_of(request.user, Role.EDITOR)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(corpus__in=ids_among([self.value()])) if self.value() else queryset


class CategoryAdmin(ByRole, Titled, TreeAdmin):
    role, form = Role.EDITOR, CategoryForm
    change_list_template = "admin/taxonomy/category/tree.html"
    list_title, add_label = _("Edit the tree"), _("Add a category")
    list_display, empty_value_display = ["title", "code", "corpus", "rules"], ""
    list_filter = [CorpusFilter]
    search_fields = ["name"]

    @admin.display(description=_("name"))
    def title(self, category: Category) -> str:
        if category.is_retired:
            return format_html('{} <small class="hint">{}</small>', category, _("retired"))
        return str(category)

    @admin.display(description=_("filing"))
    def rules(self, category: Category) -> str:
        address = reverse("policy", args=[category.corpus.name, category.pk])
        return format_html('<a href="{}">{}</a>', address, _("Filing rules"))

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view
        return [
            path("files/", view(partial(category_files.files, self)), name="taxonomy-files"),
            path("export/<corpus>/<format>/", view(category_files.export), name="taxonomy-export"),
            path("move/", view(require_POST(partial(moving.drop, self)))),
            path("dropped/", view(partial(moving.dropped, self)), name="taxonomy-dropped"),
            path("<int:pk>/merge/", view(self.merge_view), name="taxonomy-merge"),
            *super().get_urls(),
        ]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [name for name in self.list_display if name != "corpus" or name not in request.GET]

    def is_filtered(self, request: HttpRequest) -> bool:
        """One corpus's categories are still a tree."""
        return bool(request.GET.get("q"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        corpora = corpora_of(request.user, self.role)
        return super().get_queryset(request).filter(corpus__in=corpora, merged_into=None)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if not search_term:
            return queryset, False
        trees = map(Tree, corpora_of(request.user, self.role))
        found = (pk for tree in trees for pk in tree.search(search_term))
        return queryset.filter(pk__in=among(found)), False

    def get_exclude(self, request: HttpRequest, obj: Category | None = None) -> list[str]:
        return ["corpus"] if obj else []

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:  # type: ignore[override]
        context["steps"] = moving.steps(options["obj"]) if options["obj"] else []
        return super().render_change_form(request, context, **options)

    def response_post_save_change(self, request: HttpRequest, obj: Category) -> Any:
        return redirect(tree_address(obj.corpus))

    response_post_save_add = response_post_save_change

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        corpora = corpora_of(request.user, self.role)
        only = corpora[0] if len(corpora) == 1 else None
        return super().formfield_for_foreignkey(db_field, request, queryset=corpora, initial=only)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        """A rename, a move or a retirement is previewed first."""
        if request.POST and (category := self.get_object(request, object_id)):
            title = _("Change %s?") % category
            kind: Any = self.get_form(request, category, change=True)
            form = kind(request.POST, instance=category)
            if form.is_valid() and form.effects.reaches_far:
                return confirm(self, request, form.corpus, form.change, title=title)
        return super().change_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        if edit := categories.apply(form.corpus, request.user, form.change):
            obj.pk = obj.pk or edit.arguments["added"][0]
            advance(request, form.corpus)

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
        advance(request, obj.corpus)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Leads back to the corpus's tree, which the category cannot name once it is gone."""
        category = self.get_object(request, object_id)
        response = super().delete_view(request, object_id, extra_context)
        is_deleted = isinstance(response, HttpResponseRedirect)
        return redirect(tree_address(category.corpus)) if category and is_deleted else response

    def category(self, request: HttpRequest, pk: object) -> Category:
        return get_object_or_404(self.get_queryset(request), pk=id_of(pk))

    def children_view(self, request: HttpRequest, parent_id: str) -> HttpResponse:
        """Treebeard looks for the parent in every corpus."""
        try:
            return super().children_view(request, self.category(request, parent_id).pk)
        except IncorrectLookupParameters:
            raise BadRequest from None

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        category = self.category(request, pk)
        tree, title = Tree(category.corpus), _("Merge %s") % category
        choices = [item for item in tree.paths.items() if pk not in tree.lineages[item[0]]]
        form = forms.Form(request.POST or None)
        form.fields["target"] = forms.TypedChoiceField(
            label=_("Into"), choices=[("", ""), *choices], coerce=int
        )
        if not form.is_valid():
            return page(self, request, "merge", title=title, form=form)
        change = category_edits.merge(pk, form.cleaned_data["target"])
        return confirm(self, request, category.corpus, change, title=title)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        vars(request)["_treebeard_parent_id"] = None  # which treebeard needs, and sets for GET only
        if dropped := request.session.pop("dropped", None):
            return redirect(f"{reverse('admin:taxonomy-dropped')}?{dropped}")
        return super().changelist_view(request, extra_context)
