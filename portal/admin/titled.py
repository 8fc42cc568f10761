"""The admin's pages under the portal's headings, in the place of "Select category to change"."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _


class Titled(admin.ModelAdmin):
    list_title: Any
    add_label: Any
    sortable_by = ()
    view_on_site = False
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[Any]:
        """Without Django's log of an object. The portal has its own history."""
        return [one for one in super().get_urls() if not str(one.name).endswith("_history")]

    def title_of(self, obj: Any) -> str:
        return str(obj)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        words = {"title": self.list_title, "add_label": self.add_label}
        return super().changelist_view(request, words | (extra_context or {}))

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:  # type: ignore[override]
        context["title"] = self.title_of(options["obj"]) if options["obj"] else self.add_label
        return super().render_change_form(request, context, **options)

    def after_deleting(self, request: HttpRequest) -> str:
        return f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> Any:
        self.message_user(request, _("Deleted “%s”.") % obj_display)
        return redirect(self.after_deleting(request))

    def render_delete_form(self, request: HttpRequest, context: Any) -> Any:
        context["title"] = _("Delete “%(title)s”?") % {"title": context["object"]}
        return super().render_delete_form(request, context)
