"""An editor who uses a served portal over HTTP: its API, and its upload form."""

import requests

from tests.installation import wait_for
from tests.news import json_lines

SIGN_IN = """
import json
from django.test import Client
from portal.accounts.tokens import issue
Corpus.objects.get_or_create(name=%r)
user, client = User.objects.get_or_create(username="kim", is_superuser=True)[0], Client()
client.force_login(user)
print(json.dumps([issue(user, "tests"), client.session.session_key]))
"""
CSRF = "x" * 32


class Remote:
    def __init__(self, galpi, url, corpus="main"):
        self.url, self.corpus = url, corpus
        ((self.token, self.session),) = galpi.script(SIGN_IN % corpus)

    def __call__(self, method, address, body=None, **query):
        response = requests.request(
            method,
            f"{self.url}/api/corpora/{self.corpus}/{address}",
            params=query,
            json=body,
            headers={"Authorization": f"Bearer {self.token}"},
        )
        assert response.ok, response.text
        return response.json() if response.content else None

    def page(self, address, **form):
        response = requests.request(
            "POST" if form else "GET",
            f"{self.url}/c/{self.corpus}/{address}",
            cookies={"galpi_session": self.session, "galpi_csrf": CSRF},
            headers={"X-CSRFToken": CSRF},
            allow_redirects=False,
            **form,
        )
        assert response.status_code == (302 if form else 200), response.text
        return response.text

    def upload(self, rows):
        self.page("upload/", files={"file": ("rows.jsonl", json_lines(rows))})

    def every(self, address, **query):
        items, page = [], {"next": None}
        while not items or page["next"]:
            page = self("GET", address, cursor=page["next"], limit=200, **query)
            items += page["items"]
            if not page["items"]:
                break
        return items

    def search(self, query):
        return sorted(row["id"] for row in self.every("search", q=query))

    def inbox(self, profile):
        return sorted(one["document"]["id"] for one in self.every(f"profiles/{profile}/matches"))

    def state(self, job):
        return self("GET", f"jobs/{job['id']}")["state"]

    def settle(self):
        """Wait until no job is left."""

        def is_idle():
            jobs = self("GET", "jobs", limit=50)["items"]
            assert all(job["state"] != "failed" for job in jobs), jobs
            return all(job["state"] in ("done", "cancelled") for job in jobs)

        wait_for(is_idle, "the jobs")
