"""Importing and exporting a taxonomy."""

from hashlib import sha256
from io import BytesIO
from typing import Any

from django import forms
from django.contrib.admin import ModelAdmin
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.corpus import blobs
from catalog.corpus.access import corpora_of
from catalog.corpus.models import Corpus, Role
from catalog.export.taxonomies import FORMATS
from catalog.intake.concepts import Problem
from catalog.intake.errors import BadFile
from catalog.intake.taxonomies import LARGEST, SUFFIXES, read_taxonomy
from catalog.taxonomy.tree import Tree
from portal.admin.confirming import confirm, page
from portal.changes import category_edits
from portal.ids import ids_among


class UploadForm(forms.Form):
    """The file comes with the first request, and waits under its digest for the confirmation."""

    corpus = forms.ModelChoiceField(
        Corpus.objects.none(), label=gettext_lazy("Corpus"), empty_label=None
    )
    file = forms.FileField(
        label=gettext_lazy("File"), widget=forms.FileInput({"accept": ",".join(SUFFIXES)})
    )
    name = forms.CharField(required=False, widget=forms.HiddenInput)
    digest = forms.CharField(required=False, widget=forms.HiddenInput)


def _import(admin: ModelAdmin, request: HttpRequest, given: dict[str, Any]) -> HttpResponse:
    corpus, file, waiting = given["corpus"], given["file"], f"taxonomy/{request.user.pk}"
    name = file.name if file else given["name"]
    content = file.read(LARGEST + 1) if file else blobs.read(corpus, waiting)
    digest = sha256(content).hexdigest()
    if not file and digest != given["digest"]:
        raise forms.ValidationError(_("That upload is no longer waiting. Choose the file again."))
    try:
        vocabulary = read_taxonomy(name, BytesIO(content))
    except BadFile as error:
        raise forms.ValidationError(f"{name}: {error}.") from None
    if file:
        blobs.write(corpus, waiting, content)
    else:
        blobs.delete(corpus, waiting)
    problems: list[Problem] = []
    fields = [("corpus", corpus.pk), ("name", name), ("digest", digest)]
    change = category_edits.adopt(name, vocabulary, problems)
    title = _("Import %s?") % name
    return confirm(admin, request, corpus, change, title=title, fields=fields, problems=problems)


def files(admin: ModelAdmin, request: HttpRequest) -> HttpResponse:
    corpora = corpora_of(request.user, Role.EDITOR)
    form: Any = UploadForm(request.POST or None, request.FILES or None, initial=request.GET.dict())
    form.fields["corpus"].queryset = corpora
    form.fields["file"].required = "confirmed" not in request.POST
    if form.is_valid():
        try:
            return _import(admin, request, form.cleaned_data)
        except forms.ValidationError as error:
            form.add_error("file", error)
    chosen = corpora.filter(pk__in=ids_among([request.GET.get("corpus")]))
    context = {"form": form, "corpora": chosen or corpora, "formats": list(FORMATS)}
    return page(admin, request, "files", title=_("Import or export categories"), **context)


def export(request: HttpRequest, corpus: str, format: str) -> FileResponse:
    found = get_object_or_404(corpora_of(request.user, Role.EDITOR), name=corpus.replace("\0", " "))
    if format not in FORMATS:
        raise Http404
    FORMATS[format].write(Tree(found), file := BytesIO())
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{found}-categories{FORMATS[format].suffix}"
    )
