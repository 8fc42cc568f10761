"""Somebody who calls routes: pages with a session, and the API with a token."""

from django.test import Client

from tests.caller import Caller, forgotten
from tests.routes import OPERATIONS, ROUTES

# What makes a request right, where an empty one is not.
BODIES = {
    "label": {"category": "{category}", "verdict": "yes"},
    "admin/taxonomy/category/move/": {"node": "{category}", "target": "{other_category}"},
    "api:file_a_text": {"text": "goal"},
    "api:start_clustering": {"q": "strike"},
    "api:create_profile": {"query": "comet"},
    "api:change_profile": {"name": "Sky"},
    "api:vote": {"verdict": "no"},
    "api:add_documents": {"documents": [{"text": "New"}]},
    "api:update_document": {"title": "Changed"},
    "api:delete_documents": {"ids": ["comet"]},
    "api:add_category": {"name": "Gardening"},
    "api:change_category": {"is_retired": True},
    "api:merge_category": {"into": "Economy"},
    "api:label_documents": {"documents": ["comet"], "categories": ["Sport"]},
    "api:start_training": {},
}


def content_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


class Visitor:
    def __init__(self, user, ids):
        self.user, self.ids, self.caller = user, ids, Caller(user, base="")
        self.client = Client()
        if user:
            self.client.force_login(user)

    def send(self, name, method="GET", body=None, query=None, **ids):
        ids = self.ids | ids
        address = ROUTES[name].address(ids, **query or {})
        if name in OPERATIONS:
            return self.caller.send(method, address, BODIES.get(name) if body is None else body)
        if method != "POST":
            return self.client.generic(method, address)
        usual = {field: value.format(**ids) for field, value in BODIES.get(name, {}).items()}
        return self.client.post(address, usual | (body or {}))

    def attempt(self, *arguments, **options):
        """Whatever it changes is taken back, signing in or out too."""
        cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}
        with forgotten():
            response = self.send(*arguments, **options)
            response.body = content_of(response)
        self.client.cookies.clear()
        self.client.cookies.load(cookies)
        return response

    def outcome(self, *arguments, **options):
        response = self.attempt(*arguments, **options)
        target = response.get("Location", "")
        if "/login/" in target:
            return "sign in"
        if target == "/admin/":  # where Django's admin says that a thing does not exist
            return 404
        return "ok" if response.status_code < 400 else response.status_code

    def everything(self):
        """Each route that can be read, with the answer."""
        for name, route in ROUTES.items():
            if "GET" in route.methods:
                yield name, self.attempt(name)
