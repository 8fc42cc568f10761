from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserCreationForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from portal.accounts.forms import plainly
from portal.accounts.models import User
from portal.admin.titled import Titled
from portal.briefings.models import Briefing
from portal.profiles.models import Profile


def _is_indispensable(user: User) -> bool:
    heads = User.objects.filter(is_active=True, is_superuser=True)
    return list(heads.values_list("pk", flat=True)[:2]) == [user.pk]


class PersonForm(forms.ModelForm):
    class Meta:
        labels = {
            "email": _("E-mail address"),
            "is_active": _("May sign in"),
            "is_superuser": _("Site administrator"),
        }
        help_texts = {
            "username": "",
            "is_active": _("Untick it to shut the account and keep its profiles."),
            "is_superuser": _("Makes corpora and users, and may do everything in every corpus."),
        }

    def clean(self) -> None:
        super().clean()
        stays = self.cleaned_data["is_active"] and self.cleaned_data["is_superuser"]
        if not stays and _is_indispensable(self.instance):
            raise forms.ValidationError(_("Make someone else an administrator first."))


class NewPersonForm(UserCreationForm):
    class Meta(PersonForm.Meta):
        pass

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        plainly(self, "password")


class NewPasswordForm(AdminPasswordChangeForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields.pop("usable_password", None)
        plainly(self, "password")


class PeopleAdmin(Titled, UserAdmin):
    """Roles belong to corpora, so Django's staff flag, groups and permissions are left out."""

    list_title, add_label = _("Users"), _("Add a user")
    form: Any = PersonForm
    add_form, add_form_template, change_password_form = NewPersonForm, None, NewPasswordForm
    fieldsets = [(None, {"fields": ["username", "email", "is_active", "is_superuser"]})]
    add_fieldsets = [(None, {"fields": ["username", "email", "password1", "password2"]})]
    list_display, list_filter = ["username", "email", "standing"], []

    @admin.display(description=_("State"))
    def standing(self, user: User) -> Any:
        if not user.is_active:
            return _("Switched off")
        return _("Site administrator") if user.is_superuser else _("Active")

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and _is_indispensable(obj))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would list every match and vote of their profiles."""
        counts = {
            _("profiles"): Profile.objects.filter(user__in=objs).count(),
            _("briefings"): Briefing.objects.filter(user__in=objs).count(),
        }
        return list(map(str, objs)), counts, set(), []
