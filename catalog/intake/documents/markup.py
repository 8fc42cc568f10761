"""All the text of some HTML, with its paragraphs, lists and tables."""

import re

from lxml import etree, html

from catalog.intake.documents.joining import join

_PARAGRAPHS = set("p h1 h2 h3 h4 h5 h6 ul ol dl table blockquote pre hr section article".split())
_LINES = set("br div li dt dd tr caption header footer address center figcaption".split())
_UNSEEN = ("head", "script", "style", "template", "svg")
_LINE, _PARAGRAPH, _CELL = "\x01", "\x02", "\x03"  # unlike white space, these are not collapsed
_BREAKS = re.compile(f"[{_LINE}{_PARAGRAPH}][{_LINE}{_PARAGRAPH}{_CELL}\\s]*")


def parse(source: str) -> html.HtmlElement:
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(source.encode(errors="replace") or b" ", parser)
    return html.Element("html") if page is None else page


def _marked(page: html.HtmlElement) -> str:
    parts, preformatted = [], 0
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        if tag in _UNSEEN and opens:
            walk.skip_subtree()
            continue
        preformatted += (tag == "pre") * (1 if opens else -1)
        if tag in _PARAGRAPHS or tag in _LINES:
            parts.append(_PARAGRAPH if tag in _PARAGRAPHS else _LINE)
        if opens and tag == "li":
            parts.append("- ")
        if opens and tag in ("td", "th"):
            parts.append(_CELL)
        text = (element.text if opens else element.tail) or ""
        parts.append(text.replace("\n", _LINE) if preformatted else text)
    return re.sub(f"{_LINE}- \\s*{_PARAGRAPH}", f"{_LINE}- ", "".join(parts))


def text_of(page: html.HtmlElement) -> str:
    marked = _marked(page)
    breaks = ["\n\n" if _PARAGRAPH in marks else "\n" for marks in _BREAKS.findall(marked)]
    blocks = [
        [" ".join(line.split()) for line in block.split("\n") if line.strip()] or [""]
        for block in _BREAKS.split(marked)
    ]
    text = "".join(line + end for line, end in zip(join(blocks), [*breaks, ""], strict=True))
    return re.sub(f" ?{_CELL} ?", "\t", text).strip()
