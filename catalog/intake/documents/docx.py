"""Word documents: the body with its tables and text boxes, then the notes."""

from typing import IO

from django.utils.translation import gettext as _

from catalog.intake.documents import Documents, packages
from catalog.intake.documents.details import row
from catalog.intake.errors import BadFile

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def read(name: str, file: IO[bytes], encoding: str | None) -> Documents:
    if file.read(4) == packages.OLE:
        raise BadFile(_("it is locked with a password, or is an older .doc file; save it as DOCX"))
    with packages.opened(file, "DOCX") as package:
        body, *_others = (
            link.attrib["Target"].lstrip("/")
            for link in packages.elements(package, "_rels/.rels")
            if link.get("Type", "").endswith("/officeDocument")
        )
        notes = [part for part in _NOTES if part in package.namelist()]
        text = packages.text_of(package, [body, *notes])
        properties = packages.elements(package, "docProps/core.xml")
    stated = {packages.local(element.tag): element.text for element in properties}
    author = stated.get("creator") != "python-docx" and stated.get("creator")
    yield row(name, text, stated.get("title"), stated.get("created"), author=author)
