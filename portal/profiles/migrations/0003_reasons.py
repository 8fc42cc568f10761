from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def mark_the_matches_of_stories(apps: Any, schema_editor: Any) -> None:
    matches = apps.get_model("profiles", "Match").objects.filter(profile__story__isnull=False)
    votes = apps.get_model("profiles", "Vote").objects
    voted = Exists(votes.filter(profile=OuterRef("profile"), document=OuterRef("document")))
    matches.update(reason="story")
    matches.filter(~voted, score__lt=4).update(is_loose=True)


class Migration(migrations.Migration):
    dependencies = [("profiles", "0002_learning")]

    operations = [migrations.RunPython(mark_the_matches_of_stories, migrations.RunPython.noop)]
