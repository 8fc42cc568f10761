"""People's word on documents and categories, and the model's on a text that is not stored."""

from typing import Annotated, Any, Literal

from django.db.models import F
from ninja import Query
from pydantic import BaseModel, Field

from catalog.corpus.models import Corpus
from catalog.export.rows import id_of
from catalog.filing.trying import file_text
from catalog.intake.records import LONGEST
from catalog.taxonomy import models
from catalog.taxonomy.tree import Tree
from engine.text import tokens
from portal.api.access import ANYONE, EDITOR, READER, Call
from portal.api.documents import Suggestion
from portal.api.edits import Edit
from portal.api.errors import Problem
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import STORABLE, Given, Reference, Text, categories_named, documents_named
from portal.changes.labelling import label_all

MOST_LABELS = 2000  # in one call, which holds the corpus's lock

router = Routes("Labels and filing")


class Label(BaseModel):
    document: str | int
    category: str
    verdict: Literal["yes", "no"]


class Labelling(Given):
    documents: list[Reference] = Field(min_length=1, max_length=MOST_LABELS)
    categories: list[Reference] = Field([], max_length=MOST_LABELS, description="Ids or paths.")
    verdict: Literal["yes", "no"] = "yes"
    complete: bool = Field(False, description="No other category applies to these documents.")


class Sample(Given):
    title: Annotated[str, Field(max_length=LONGEST["title"]), STORABLE] = ""
    text: Text = ""
    language: Annotated[str, Field(pattern="^([a-z]{2,3})?$"), STORABLE] = ""
    source: Annotated[str, Field(max_length=LONGEST["source"]), STORABLE] = ""


class Filed(BaseModel):
    language: str
    filed: list[str]
    suggested: list[Suggestion]


@router.get("/labels", auth=ANYONE, response=Page[Label])
def list_labels(request: Call, paging: Query[Paging]) -> Any:
    """In the order in which they were first given."""
    labels = models.Label.objects.filter(category__corpus=request.corpus)
    named = labels.annotate(key=F("document__key"), is_number=F("document__key_is_number"))
    (found, cursor), paths = paging.ordered(request, named, "pk"), Tree(request.corpus).paths
    items = [
        {
            "document": id_of(label.key, label.is_number),
            "category": paths[label.category_id],
            "verdict": "yes" if label.is_yes else "no",
        }
        for label in found
        if label.category_id in paths
    ]
    return {"items": items, "next": cursor}


@router.post("/labels", auth=EDITOR, response={201: Edit})
def label_documents(request: Call, given: Labelling) -> Any:
    """Give each document the verdict on each category, as one entry in the undo log."""
    corpus, tree, is_yes = request.corpus, Tree(request.corpus), given.verdict == "yes"
    documents = documents_named(corpus, "documents", given.documents)
    chosen = [tree.categories[pk] for pk in categories_named(tree, "categories", given.categories)]
    if not chosen and not given.complete:
        raise Problem("categories", "Give a category, or mark the documents complete.")
    if is_yes and chosen[1:] and corpus.labelling == Corpus.Labelling.SINGLE:
        raise Problem("categories", "In this corpus a document has one category.")
    if len(documents) * len(chosen) > MOST_LABELS:
        raise Problem("documents", f"One call can give {MOST_LABELS:,} labels.")
    return label_all(request.user, corpus, dict.fromkeys(documents, chosen), is_yes, given.complete)


@router.post("/filings", auth=READER, response=Filed)
def file_a_text(request: Call, given: Sample) -> Any:
    """Where the published model and the editors' rules would put it. Nothing is stored."""
    if not (given.title + given.text).strip():
        raise Problem("text", "Give a title or a text.")
    tree, text = Tree(request.corpus), tokens.Text(given.title, given.text, given.language)
    language, verdicts = file_text(tree, text, given.source)
    return {
        "language": language,
        "filed": [tree.paths[one.category] for one in verdicts if one.filed],
        "suggested": [
            {"category": tree.paths[one.category], "confidence": round(one.confidence, 4)}
            for one in verdicts
        ],
    }
