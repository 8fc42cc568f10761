"""Every route of the site, as the URL resolver has it, and an address for each."""

import re
from typing import NamedTuple
from urllib.parse import quote, urlencode

from django.urls import get_resolver

from portal.api.urls import api

# A parameter stands for the kind of thing that it is named after, or else for what comes before it.
KINDS = dict(
    pair.split("=")
    for pair in """categories/pk=category category/pk=category category/object_id=category
    children/parent_id=category events/pk=event topics/pk=topic documents/pk=document
    follow/pk=event history/pk=edit rules/pk=category bulletins/pk=bulletin profiles/pk=profile
    briefings/pk=briefing items/pk=item clusters/pk=clustering clusters/number=cluster
    pairs/first=document pairs/second=other upload/pk=draft jobs/pk=job feeds/pk=feed
    compare/pk=comparison runs/number=run welcome/pk=user welcome/token=welcome tokens/pk=token
    feeds/token=feed_token unsubscribe/token=mail_token documents/id=key votes/id=key
    clustering-jobs/job=clustering_job user/id=user user/object_id=user corpus/object_id=corpus_id
    forgotten/pk=forgetful forgotten/token=reset invitations/pk=invitation
    admin/app_label=app""".split()
)
EXCEPTIONS = {
    "await-clustering": {"job": "clustering_job"},
    "add-example": {"profile": "story"},
    "remove-example": {"profile": "story"},
}
WORDS = {"kind": "event", "format": "csv", "app": "taxonomy", "url": "nowhere", "run": 0}
# The query strings without which a page has little to show.
QUERIES = {
    "search": "q={word}",
    "api:search": "q={word}",
    "term": "q={word}",
    "new-clustering": "q={word}",
    "link": "a={document}&b={other}",
    "why-delivered": "document={document}",
    "admin:taxonomy-dropped": "node={category}&target={other_category}&relation=child",
}
OPERATIONS = {
    f"api:{details['operationId']}": method.upper()
    for methods in api.get_openapi_schema(path_prefix="/api/")["paths"].values()
    for method, details in methods.items()
}
_PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")


class Route(NamedTuple):
    name: str  # or its pattern, if it has none
    pattern: str  # with the kind of each parameter in braces

    @property
    def kinds(self):
        return re.findall(r"{(\w+)}", self.pattern)

    @property
    def methods(self):
        return [OPERATIONS[self.name]] if self.name in OPERATIONS else ["GET", "POST"]

    def address(self, ids, **query):
        values = {kind: quote(str(value), safe="") for kind, value in (WORDS | ids).items()}
        parts = [QUERIES.get(self.name, "").format(**values), urlencode(query, doseq=True)]
        return f"/{self.pattern.format(**values)}?{'&'.join(filter(None, parts))}".rstrip("?")


def _with_kinds(name, pattern):
    def kind(found):
        before = re.findall(r"([\w-]+)/", _PARAMETER.sub("", pattern[: found.start()]))[-1]
        parameter = found[1] or found[2]
        usual = KINDS.get(f"{before}/{parameter}", parameter)
        return "{" + EXCEPTIONS.get(name, {}).get(usual, usual) + "}"

    return re.sub("[$^]", "", _PARAMETER.sub(kind, pattern))


def _routes(patterns, prefix="", namespace=""):
    for one in patterns:
        pattern = prefix + str(one.pattern)
        if hasattr(one, "url_patterns"):
            inner = f"{namespace}{one.namespace}:" if one.namespace else namespace
            yield from _routes(one.url_patterns, pattern, inner)
        else:
            pattern = _with_kinds(one.name, pattern)
            yield Route(namespace + one.name if one.name else pattern, pattern)


ROUTES = {route.name: route for route in _routes(get_resolver().url_patterns)}
