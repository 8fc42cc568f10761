"""The form that defines a profile."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.search.finding import Finder
from catalog.topics.models import Event, Topic
from engine.filtering.settings import Settings
from engine.options import BadSetting, checked, describe
from engine.text.language import SUPPORTED
from portal.accounts.models import User
from portal.ids import ids_among
from portal.pages.parts.option_fields import field_for, mark
from portal.pages.tags import language_name
from portal.profiles import editing, following
from portal.profiles.defining import MOST_EXAMPLES, interest_of, readers_named
from portal.profiles.models import Profile

LISTED_SOURCES = 500
LEARNER = [one for one in describe(Settings()) if one.name != "eagerness"]


def _lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows})


def _ticks(label: Any, coerce: Any = str) -> forms.TypedMultipleChoiceField:
    ticks = forms.CheckboxSelectMultiple
    return forms.TypedMultipleChoiceField(label=label, coerce=coerce, widget=ticks, required=False)


def _adder(label: Any, name: str) -> forms.CharField:
    widget = forms.TextInput({"list": name, "autocomplete": "off"})
    return forms.CharField(label=label, widget=widget, required=False)


class ProfileForm(forms.ModelForm):
    """Examples, categories and sources are ticked, and a field beneath each list adds to it."""

    examples = _ticks(gettext_lazy("Example documents"), int)
    follows = forms.BooleanField(required=False)
    subjects: Any = _ticks(gettext_lazy("Categories"), int)
    category = _adder(gettext_lazy("Add a category"), "paths")
    sources = _ticks(gettext_lazy("Only from these sources"))
    source = _adder(gettext_lazy("Limit it to a source"), "sources")
    languages = _ticks(gettext_lazy("Only in these languages"))
    readers = forms.CharField(
        label=gettext_lazy("Share with"),
        help_text=gettext_lazy(
            "User names, with commas. They can read and copy it, with your votes."
        ),
        required=False,
    )

    class Meta:
        model = Profile
        fields = ["name", "description", "query", "exclusions"]
        widgets = {"description": _lines(3), "query": _lines(2), "exclusions": _lines(2)}
        labels = {
            "description": gettext_lazy("What do you want to read about?"),
            "exclusions": gettext_lazy("Never deliver"),
        }
        help_texts = {
            "description": gettext_lazy("In plain words, with a line for each interest."),
            "query": gettext_lazy("Whatever matches it is delivered."),
            "exclusions": gettext_lazy("Words or queries, one to a line. They always hold."),
        }

    def __init__(self, data: Any, profile: Profile, finder: Finder, topic: Topic | None) -> None:
        names = ("examples", "subjects", "sources", "languages")
        readers = profile.shared_with.order_by("username") if profile.pk else []
        initial = {name: getattr(profile, name) for name in names} | profile.options
        initial["subjects"] = list(filter(None, map(finder.tree.current, profile.subjects)))
        initial |= {"readers": ", ".join(user.username for user in readers), "follows": True}
        super().__init__(data, instance=profile, initial=initial)
        self.finder, self.fields["name"].required = finder, False
        self.fields |= {one.name: field_for(one) for one in LEARNER}
        story = profile.followed
        self.subjects = following.subjects_of(story) if story else [topic] if topic else []
        self.known = {
            name: finder.reader.values(name, LISTED_SOURCES) for name in ("source", "language")
        }
        self._offer(profile)

    def _ticked(self, name: str) -> list[Any]:
        return self[name].value() or []

    def _offer(self, profile: Profile) -> None:
        ids = ids_among(self._ticked("examples"))
        documents = profile.corpus.documents.filter(pk__in=ids[: 2 * MOST_EXAMPLES]).order_by("pk")
        ticked = set(map(str, self._ticked("subjects")))
        languages = dict.fromkeys([*SUPPORTED, *self.known["language"], *profile.languages])
        choices = {
            "examples": [(one.pk, following.name_of(one)) for one in documents],
            "subjects": [one for one in self.finder.tree.paths.items() if str(one[0]) in ticked],
            "sources": [(name, name) for name in self._ticked("sources") if "\0" not in name],
            "languages": [(code, language_name(code)) for code in languages],
        }
        for name, some in choices.items():
            self.fields[name].choices = some  # type: ignore[attr-defined]
        if self.subjects:
            kinds = {Topic: _("Follow the topic “%s”"), Event: _("Follow the event “%s”")}
            label = kinds.get(type(self.subjects[0]), _("Follow the story “%s”"))
            self.fields["follows"].label = label % following.name_of(self.subjects[0])
        else:
            self.fields.pop("follows", None)

    @property
    def learner_fields(self) -> list[forms.BoundField]:
        return [self[one.name] for one in LEARNER]

    def clean_category(self) -> list[int]:
        if not (name := self.cleaned_data["category"]):
            return []
        if not (found := self.finder.tree.named(name)):
            raise forms.ValidationError(_("There is no such category. Choose one from the list."))
        return found

    def clean_examples(self) -> list[int]:
        if len(self.cleaned_data["examples"]) > MOST_EXAMPLES:
            raise forms.ValidationError(_("Keep 50 examples at most. Votes teach it the rest."))
        return self.cleaned_data["examples"]

    def clean_readers(self) -> list[User]:
        return readers_named(self.instance, self.cleaned_data["readers"].split(","))

    def clean(self) -> dict[str, Any]:
        given, profile = self.cleaned_data, self.instance
        profile.query, profile.exclusions = given.get("query", ""), given.get("exclusions", "")
        profile.examples, profile.languages = given.get("examples", []), given.get("languages", [])
        profile.subjects = sorted({*given.get("subjects", []), *given.get("category", [])})
        profile.sources = sorted({*given.get("sources", []), given.get("source", "")} - {""})
        editing.bind(profile, lambda field, error: self.add_error(field, str(error)))
        options = {o.name: given[o.name] for o in LEARNER if given.get(o.name) not in (None, "")}
        try:
            eagerness = {k: v for k, v in profile.options.items() if k == "eagerness"}
            profile.options = checked(Settings, options) | eagerness
        except BadSetting as error:
            mark(self, error)
        if not self.errors:
            profile.description = given["description"]
            subjects = self.subjects if given.get("follows") else []
            interest = interest_of(profile, self.finder.tree, subjects)
            given["name"] = given["name"] or interest
        return given

    def settled(self) -> "ProfileForm":
        """A valid form again, with the added category and source ticked, and room for the next."""
        data: Any = self.data
        for ticks, adder in (("subjects", "category"), ("sources", "source")):
            data.setlist(ticks, getattr(self.instance, ticks))
            data[adder] = ""
        self._bound_fields_cache.clear()  # type: ignore[attr-defined]
        self._offer(self.instance)
        return self
