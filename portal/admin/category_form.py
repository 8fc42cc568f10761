import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus
from catalog.intake.concepts import LANGUAGE_TAG, language_tag, one_line
from catalog.taxonomy.models import Category
from catalog.taxonomy.tree import LONGEST_NAME, URI, Tree
from portal.changes import categories, category_edits


class Lines(forms.CharField):
    widget = forms.Textarea

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = [f"{tag}: {name}" for tag, name in sorted(value.items())]
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(one_line, super().clean(value).splitlines()))))


class CategoryForm(forms.ModelForm):
    parent = forms.TypedChoiceField(label=_("Parent"), required=False, coerce=int, empty_value=None)
    names = Lines(
        label=_("Other languages"),
        required=False,
        help_text=_("One to a line, such as “ko: 경제”."),
    )
    synonyms = Lines(label=_("Synonyms"), required=False, help_text=_("One to a line."))
    see_also = Lines(
        label=_("See also"),
        required=False,
        help_text=_("Other categories, one to a line, by name, path or code."),
    )

    class Meta:
        model = Category
        fields = [
            *("corpus", "parent", "name", "code", "description", "synonyms", "is_retired"),
            *("language", "names", "uri", "see_also"),
        ]
        help_texts = {
            "language": _("Such as en, ko, zh or ru."),
            "is_retired": _("It keeps its labels and its page, but nothing new is filed in it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        pk = self.instance.pk
        corpora = [self.instance.corpus] if pk else list(fields["corpus"].queryset)
        if not pk:  # without Django's links to add and change corpora
            fields["corpus"].widget = fields["corpus"].widget.widget
        trees = list(map(Tree, corpora))
        choices = [
            (other, f"{tree.corpus}: {path}" if trees[1:] else path)
            for tree in trees
            for other, path in tree.paths.items()
            if other != pk
        ]
        fields["parent"].choices = [("", _("None: at the top")), *choices]
        if pk:
            links = [trees[0].paths[other] for other in trees[0].see_also(pk)]
            self.initial.update(parent=trees[0].parents[pk], see_also=links)

    def clean_name(self) -> str:
        return one_line(self.cleaned_data["name"])

    def clean_description(self) -> str:
        return self.cleaned_data["description"].replace("\r\n", "\n")

    def clean_language(self) -> str:
        tag = self.cleaned_data["language"]
        if tag and not re.fullmatch(LANGUAGE_TAG, tag):
            raise ValidationError(_("Give a language tag such as en, ko or zh-Hans."))
        return language_tag(tag)

    def clean_uri(self) -> str:
        uri = self.cleaned_data["uri"]
        if uri and not re.fullmatch(URI, uri):
            raise ValidationError(_("Give a URI such as https://example.org/topics/0400."))
        return uri

    def clean_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for line in self.cleaned_data["names"]:
            found = re.fullmatch(f"({LANGUAGE_TAG}) ?[:：] ?(.{{1,{LONGEST_NAME}}})", line)
            if not found:
                raise ValidationError(_("Write “%s” as a language, a colon and a name.") % line)
            if (tag := language_tag(found[1])) in (*names, self.cleaned_data.get("language")):
                raise ValidationError(_("There are two names in the language %s.") % tag)
            names[tag] = found[2]
        return names

    def _linked(self, tree: Tree, line: str) -> int:
        if len(found := tree.named(line)) == 1:
            return found[0]
        several = _("Several categories are named “%s”; give its path.")
        message = several if found else _("There is no category “%s”.")
        raise ValidationError({"see_also": message % line})

    def clean(self) -> None:
        if self.errors:
            return
        given, pk = dict(self.cleaned_data), self.instance.pk
        self.corpus: Corpus = given.pop("corpus", None) or self.instance.corpus
        tree = Tree(self.corpus)
        given["see_also"] = [self._linked(tree, line) for line in given["see_also"]]
        self.change = category_edits.edit(pk, **given) if pk else category_edits.add(**given)
        self.effects = categories.preview(self.corpus, self.change)
