"""Uploading files, assigning their columns, and downloading them as they came."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.http import content_disposition_header, urlencode
from django.utils.translation import gettext_lazy as _

from catalog.corpus.models import Corpus, Role
from catalog.intake import archives, importing, originals, previews, sources
from catalog.intake.columns import assigned, fields_of, holds_words
from catalog.intake.errors import BadFile
from catalog.intake.tables import Layout
from portal.pages.intake import jobs
from portal.pages.page import corpus_page, show
from portal.pipeline import request_import

SHOWN_ROWS, SHOWN_COLUMNS = 3, 200
FIELDS = {
    "": _("Extra detail"),
    "title": _("Title"),
    "text": _("Text"),
    "published": _("Date"),
    "categories": _("Categories"),
    "source": _("Source"),
    "url": _("URL"),
    "id": _("Id"),
    "language": _("Language"),
    "rejected": _("Rejected categories"),
    "complete": _("Complete"),
}
ENCODINGS = {
    "": _("Tell from the file"),
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp949": _("Korean (EUC-KR, CP949)"),
    "gb18030": _("Simplified Chinese (GBK)"),
    "cp950": _("Traditional Chinese (Big5)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "koi8-r": _("Cyrillic (KOI8-R)"),
    "cp1252": _("Western (Windows-1252)"),
}


class _Files(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        """Among several files, a bad one is left to the import's report."""
        if data and data[1:]:
            return data
        file = super().clean(data[0] if data else None)
        try:
            sources.check_name(file.name)
        except BadFile as error:
            raise forms.ValidationError(f"{file.name}: {error}.") from None
        return [file]


class OptionsForm(forms.Form):
    dates = forms.ChoiceField(
        label=_("Order of dates"),
        required=False,
        choices=[
            ("", _("Tell from the file")),
            ("year-first", _("Year first: 26.12.31")),
            ("day-first", _("Day first: 31/12/2026")),
            ("month-first", _("Month first: 12/31/2026")),
        ],
    )
    folders = forms.BooleanField(
        label=_("Take the folders in an archive as categories"), required=False
    )
    segment = forms.BooleanField(
        label=_("Split bulletins into their stories"),
        required=False,
        help_text=_("For transcripts and newsletters. A row with a single story stays whole."),
    )

    @property
    def options(self) -> dict[str, Any]:
        return {
            name: value for name in OptionsForm.base_fields if (value := self.cleaned_data[name])
        }


class UploadForm(OptionsForm):
    file = _FilesField(
        label=_("File"),
        widget=_Files,
        help_text=_("Choose one, or up to 100. For more, or for folders, make a ZIP archive."),
    )
    field_order = ["file"]


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(label=_("Encoding"), required=False, choices=ENCODINGS.items())
    no_header = forms.BooleanField(label=_("No row names the columns"), required=False)

    @property
    def layout(self) -> Layout:
        given = self.cleaned_data if self.is_valid() else {}
        return Layout(given.get("encoding") or None, has_header=not given.get("no_header"))


class ColumnsForm(forms.Form):
    """A choice of field for each column."""

    def __init__(self, table: previews.Preview | None, data: Any) -> None:
        super().__init__(data, prefix="column")
        self.table = table or previews.Preview("", [])
        found = {column: field for field, column in self.table.fields.items()}
        for at, column in enumerate(self.table.columns):
            if at < SHOWN_COLUMNS or column in found:
                self.fields[str(at)] = forms.ChoiceField(
                    label=column, choices=FIELDS.items(), required=False, initial=found.get(column)
                )

    def rows(self) -> Iterator[tuple[Any, list[Any]]]:
        for field in self:
            column = self.table.columns[int(field.name)]
            yield field, [row.get(column) for row in self.table.rows[:SHOWN_ROWS]]

    def clean(self) -> dict[str, str]:
        """The choices that differ from what is recognised, so that other tables keep theirs."""
        columns, recognised = self.table.columns, fields_of(self.table.columns)
        pairs = [(field, columns[int(at)]) for at, field in self.cleaned_data.items() if field]
        if len(dict(pairs)) < len(pairs):
            raise forms.ValidationError(_("Two columns have the same meaning. Change one of them."))
        chosen = dict.fromkeys(recognised, "") | dict(pairs)
        names = assigned(columns, tuple(chosen.items()))
        if columns and not holds_words(names) and not chosen.get("id"):
            raise forms.ValidationError(_("Say which column is the title or the text."))
        return {field: one for field, one in chosen.items() if one != recognised.get(field)}


@contextmanager
def _as_one(files: list[Any]) -> Iterator[tuple[str, IO[bytes]]]:
    if not files[1:]:
        yield files[0].name, files[0].file
        return
    with archives.bundle((file.name, file.file) for file in files) as packed:
        yield archives.bundle_name([file.name for file in files]), packed


@corpus_page(Role.EDITOR)
def upload(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if not form.is_valid():
        return show(request, corpus, "upload/upload.html", form=form)
    files, is_asked = form.cleaned_data["file"], "preview" in request.POST
    with _as_one(files) as (name, file):
        origin = importing.receive(corpus, name, file, is_bundle=len(files) > 1)
        table = None if is_asked else previews.preview(name, file, Layout(), origin.is_bundle)
    if is_asked or (table and table.needs_help):
        address = reverse("preview-upload", args=[corpus.name, origin.pk])
        return redirect(f"{address}?{urlencode(form.options)}".removesuffix("?"))
    request_import(origin, request.user, **form.options)
    return jobs.watch(corpus)


@corpus_page(Role.EDITOR)
def preview(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    origin = get_object_or_404(corpus.imports, pk=pk)
    if not origin.is_draft:
        return redirect("jobs", corpus.name)
    reading, data = ReadingForm(request.GET), request.POST if request.method == "POST" else None
    layout, carried = reading.layout, {n: request.GET.get(n, "") for n in OptionsForm.base_fields}
    with importing.opened(origin) as file:
        table = previews.preview(origin.name, file, layout, origin.is_bundle)
    columns, form = ColumnsForm(table, data), OptionsForm(data, initial=carried)
    if columns.is_valid() and form.is_valid():
        told = {"encoding": layout.encoding, "has_header": layout.has_header}
        request_import(origin, request.user, columns=columns.cleaned_data, **told, **form.options)
        return jobs.watch(corpus)
    context = {"table": table, "columns": columns, "reading": reading, "carried": carried}
    return show(request, corpus, "upload/preview.html", origin=origin, form=form, **context)


@corpus_page()
def original(request: HttpRequest, corpus: Corpus, pk: int) -> Any:
    """Never shown in place: an HTML file would run as a page of this site."""
    file = originals.current(get_object_or_404(corpus.documents.only("pk"), pk=pk))
    if not file:
        raise Http404
    name = "".join(filter(str.isprintable, file.name)) or "original"
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "attachment",
        "Content-Length": str(file.size),
        "Content-Type": "application/octet-stream",
    }
    return StreamingHttpResponse(originals.content(file), headers=headers)


urlpatterns = [
    path("upload/", upload, name="upload"),
    path("upload/<int:pk>/", preview, name="preview-upload"),
    path("documents/<int:pk>/original/", original, name="original"),
]
