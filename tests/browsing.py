"""The pages of the corpus named main, by the names of their routes."""

from django.urls import reverse


def address(name, /, *ids, **query):
    return reverse(name, args=["main", *ids], query=query)


def get(client, name, /, *ids, **query):
    return client.get(address(name, *ids, **query))


def post(client, name, /, *ids, **form):
    return client.post(address(name, *ids), form, follow=True)
