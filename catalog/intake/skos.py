"""Concepts from SKOS. Only RDF/XML and Turtle are parsed: JSON-LD would fetch its contexts."""

from collections import defaultdict
from xml.sax import SAXException, SAXParseException

from django.utils.translation import gettext as _
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.exceptions import ParserError
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from catalog.intake.concepts import Concept, Vocabulary, language_tag, one_line
from catalog.intake.errors import BadFile
from catalog.intake.streams import storable

BASE = "file:///"  # for relative URIs, which would otherwise depend on the working folder
_XL = "http://www.w3.org/2008/05/skos-xl#"
_NAMES = (SKOS.prefLabel, URIRef(f"{_XL}prefLabel"), RDFS.label)
_SYNONYMS = (SKOS.altLabel, SKOS.hiddenLabel, URIRef(f"{_XL}altLabel"))
_DESCRIPTIONS = (SKOS.definition, SKOS.scopeNote, DCTERMS.description)
_RETIRED = (OWL.deprecated, URIRef("http://cv.iptc.org/newscodes/ikos/retired"))


def _parse(content: bytes, syntax: str) -> Graph:
    """The plain store keeps the file's order."""
    try:
        return Graph(store="SimpleMemory").parse(data=content, format=syntax, publicID=BASE)
    except SAXParseException as error:
        cause = _("line %(line)s is not well-formed XML (%(cause)s)")
        raise BadFile(
            cause % {"line": error.getLineNumber(), "cause": error.getMessage()}
        ) from None
    except BadSyntax as error:
        raise BadFile(_("line %d is not Turtle") % (error.lines + 1)) from None
    except (
        SAXException,
        ParserError,
        ValueError,
        LookupError,
        AssertionError,
        RecursionError,
    ) as error:
        raise BadFile(_("it is not SKOS (%s)") % one_line(str(error))[:200]) from None


def _literals(graph: Graph, subject: Node, predicates: tuple[URIRef, ...]) -> list[Literal]:
    values = (value for predicate in predicates for value in graph.objects(subject, predicate))
    form = URIRef(f"{_XL}literalForm")
    texts = (one if isinstance(one, Literal) else graph.value(one, form) for one in values)
    return [text for text in texts if isinstance(text, Literal) and text.strip()]


def _by_language(texts: list[Literal]) -> dict[str, str]:
    return {language_tag(one.language or ""): storable(str(one)) for one in reversed(texts)}


def read_skos(content: bytes, syntax: str) -> Vocabulary:
    graph = _parse(content, syntax)
    typed = set(graph.subjects(RDF.type, SKOS.Concept))
    others = {
        *graph.subjects(RDF.type, SKOS.ConceptScheme),
        *graph.subjects(RDF.type, SKOS.Collection),
    }
    labelled = {*graph.subjects(SKOS.prefLabel)} - others
    parents = defaultdict(list)
    for child, parent in [
        *graph.subject_objects(SKOS.broader),
        *((child, parent) for parent, child in graph.subject_objects(SKOS.narrower)),
    ]:
        if parent not in others:
            parents[child].append(str(parent))

    def strings(subject: Node, *predicates: URIRef) -> list[str]:
        return [storable(str(text)).strip() for text in _literals(graph, subject, predicates)]

    concepts = []
    for subject in dict.fromkeys(graph.subjects()):
        names = _literals(graph, subject, _NAMES[:2]) or _literals(graph, subject, _NAMES)
        if not names or (subject not in typed and subject not in labelled):
            continue
        uri = storable(str(subject)) if isinstance(subject, URIRef) else None
        concept = Concept(
            place=uri or _("a concept without a URI"),
            key=str(subject),
            names=_by_language(names),
            code=next(iter(strings(subject, SKOS.notation)), None),
            uri=uri,
            descriptions=_by_language(_literals(graph, subject, _DESCRIPTIONS)),
            synonyms=strings(subject, *_SYNONYMS),
            parents=list(dict.fromkeys(parents[subject])),
            see_also=list(map(str, graph.objects(subject, SKOS.related))),
            is_retired=any(one not in ("false", "0") for one in strings(subject, *_RETIRED)),
        )
        concepts.append(concept)
    for field in ("descriptions", "synonyms", "see_also"):
        if not any(getattr(concept, field) for concept in concepts):
            for concept in concepts:  # a vocabulary without any leaves the editors' own alone
                setattr(concept, field, None)
    return Vocabulary(concepts, is_whole=True)
