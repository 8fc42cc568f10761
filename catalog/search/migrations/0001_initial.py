import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sketch",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("day", models.FloatField()),
                ("sequence", models.BigIntegerField()),
                ("value", models.BinaryField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sketches",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["corpus", "day", "sequence"], name="search_sket_corpus__3ef1de_idx"
                    )
                ],
            },
        ),
    ]
