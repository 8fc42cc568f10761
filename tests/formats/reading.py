"""Prints what people made, as JSON. It runs in the shell of every release, from 0.1.0 on."""

import json

from django.apps import apps

TABLES = {
    "accounts.User": "username email password is_superuser",
    "corpus.Corpus": "name kind time_zone synonyms",
    "corpus.Membership": "user__username role",
    "taxonomy.Category": "name path",
    "taxonomy.Label": "document__key category__name is_yes user__username",
    "filing.Model": "version options examples f1 is_published",
    "filing.Policy": "category__name include",
    "changes.Edit": "summary user__username",
    "profiles.Profile": "name user__username query",
    "profiles.Story": "profile__name examples__key",
    "profiles.Match": "profile__name document__key is_read",
    "profiles.Vote": "profile__name document__key is_relevant",
    "alerts.Channel": "profile__name kind token secret",
    "clusters.Clustering": "kind documents",
    "feeds.Feed": "address is_paused",
}
known = {model._meta.label: model for model in apps.get_models()}
found = {
    name: list(known[name].objects.order_by("pk").values(*fields.split()))
    for name, fields in TABLES.items()
    if name in known
}
print(json.dumps(found))
