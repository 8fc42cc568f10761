"""Writing a taxonomy, in forms that import again unchanged."""

import re
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from catalog.export.formats import Table, cell_of, write_csv, write_workbook
from catalog.intake.concepts import minted_uri
from catalog.taxonomy.tree import Tree

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _table(tree: Tree) -> Table:
    tags = sorted({tag for category in tree.categories.values() for tag in category.names})
    translations = [f"name ({tag})" for tag in tags]
    yield [
        "path",
        "code",
        "uri",
        "description",
        "synonyms",
        "see also",
        "retired",
        "language",
        *translations,
    ]
    for pk, one in tree.categories.items():
        links = [tree.paths[other] for other in tree.see_also(pk)]
        yield [
            *(tree.paths[pk], one.code, one.uri, one.description),
            *(cell_of(one.synonyms), cell_of(links), "yes" if one.is_retired else "", one.language),
            *(one.names.get(tag, "") for tag in tags),
        ]


def write_skos(tree: Tree, file: IO[bytes]) -> None:
    """As RDF/XML. The plain store keeps the tree's order."""
    from rdflib import OWL, RDF, SKOS, Graph, Literal, URIRef

    def text(value: str, language: str = "") -> Literal:
        return Literal(_NOT_IN_XML.sub("", value), lang=language or None)

    graph, scheme = Graph(store="SimpleMemory"), URIRef(f"urn:uuid:{tree.corpus.uuid}")
    graph.bind("skos", SKOS)
    graph.bind("owl", OWL)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, text(tree.corpus.name)))
    uris = {pk: URIRef(c.uri or minted_uri(tree.corpus, pk)) for pk, c in tree.categories.items()}
    for pk, one in tree.categories.items():
        parent, names = tree.parents[pk], {one.language: one.name} | one.names
        facts: list[tuple[URIRef, Any]] = [
            (RDF.type, SKOS.Concept),
            (SKOS.inScheme, scheme),
            (SKOS.broader, uris[parent]) if parent else (SKOS.topConceptOf, scheme),
            *((SKOS.prefLabel, text(name, tag)) for tag, name in names.items()),
            *((SKOS.altLabel, text(synonym)) for synonym in one.synonyms),
            *((SKOS.related, uris[other]) for other in tree.see_also(pk)),
            (SKOS.notation, text(one.code)),
            (SKOS.definition, text(one.description, one.language)),
            (OWL.deprecated, Literal(one.is_retired)),
        ]
        for predicate, value in facts:
            if value:
                graph.add((uris[pk], predicate, value))
    graph.serialize(file, format="xml")


class Format(NamedTuple):
    suffix: str
    write: Callable[[Tree, IO[bytes]], None]


FORMATS = {
    "csv": Format(".csv", lambda tree, file: write_csv(_table(tree), file)),
    "xlsx": Format(".xlsx", lambda tree, file: write_workbook(_table(tree), file)),
    "skos": Format(".rdf", write_skos),
}
