"""What a query asks for, and the queries that are made from it. Cheap to import."""

from collections.abc import Mapping, Sequence

from engine.search.syntax import All, Near, Node, Not, Period, QueryError, Some, Words, parse

Added = Mapping[str, Sequence[str]]  # for a word of a query, those that may stand in for it


def quoted(text: str) -> str:
    """As one value of a query, in quotation marks that it does not use itself."""
    marks = next((pair for pair in ('""', "«»", "“”") if set(pair).isdisjoint(text)), "「」")
    return marks[0] + text + marks[1]


def as_word(text: str) -> str:
    """As one value of a query, quoted only if it must be."""
    is_bare = text.isalnum() and text not in ("AND", "OR", "NOT", "NEAR")
    return text if is_bare else quoted(text)


def is_plain(node: Node) -> bool:
    """Whether it is nothing but words."""
    if isinstance(node, All):
        return all(map(is_plain, node.parts))
    return isinstance(node, Words) and node == Words(node.text)


def conditions(node: Node) -> list[Node]:
    """The parts that every match must meet, and that say nothing of its subject."""
    match node:
        case All(parts):
            return [found for part in parts for found in conditions(part)]
        case Some(parts) if all(conditions(part) == [part] for part in parts):
            return [node]
        case Not() | Period() | Words(field="source" | "language"):
            return [node]
    return []


def widened(text: str, word: str) -> str:
    """The query with a word as a further choice. Its conditions hold for that word too."""
    word = as_word(word)
    try:
        node = parse(text)
    except QueryError:
        return text
    if not (held := conditions(node)):
        return f"{text} OR {word}"
    rest = [part for part in (node.parts if isinstance(node, All) else [node]) if part not in held]
    choices = Some((*([All(tuple(rest))] if rest else []), Words(word)))
    return " ".join(map(written, [choices, *held]))


def written(node: Node) -> str:
    """As text that parses to a query with the same matches."""
    match node:
        case All((part,)) | Some((part,)):
            return written(part)
        case All(parts) | Some(parts):
            return f"({(' OR ' if isinstance(node, Some) else ' ').join(map(written, parts))})"
        case Not(part):
            return f"NOT {written(part)}"
        case Near(left, right, distance):
            return f"{written(left)} NEAR/{distance} {written(right)}"
        case Period(first, last):
            return f"date:{first}..{last}"
        case Words(text, field, is_prefix, is_quoted):
            value = quoted(text) if is_quoted else text + "*" * is_prefix
            return value if field == "text" else f"{field}:{value}"


def subjects(node: Node) -> list[str]:
    """The words and phrases that it asks for."""
    match node:
        case All(parts) | Some(parts):
            return [found for part in parts for found in subjects(part)]
        case Near(left, right):
            return [left.text, right.text]
        case Words(text, "text" | "title"):
            return [text]
    return []


def bare_words(node: Node) -> list[str]:
    """The words that it asks for without quotation marks, a star, a field or NEAR."""
    if isinstance(node, All | Some):
        return [word for part in node.parts for word in bare_words(part)]
    return [node.text] if isinstance(node, Words) and is_plain(node) else []


def expanded(node: Node, added: Added) -> Node:
    """Each bare word, or one of those added for it. All else that the query demands stays."""
    if isinstance(node, All | Some):
        return type(node)(tuple(expanded(part, added) for part in node.parts))
    if isinstance(node, Words) and is_plain(node) and node.text in added:
        return Some((node, *(Words(word, is_added=True) for word in added[node.text])))
    return node
