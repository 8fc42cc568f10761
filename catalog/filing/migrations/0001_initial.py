import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("taxonomy", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "category",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="taxonomy.category",
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("automatic", "Automatic"),
                            ("suggest", "Suggest only"),
                            ("manual", "Manual only"),
                        ],
                        default="automatic",
                        help_text="Whether Galpi files here, only suggests it for review, or does neither.",
                        max_length=20,
                        verbose_name="mode",
                    ),
                ),
                (
                    "include",
                    models.TextField(
                        blank=True,
                        help_text="A query. What matches it belongs here.",
                        verbose_name="include rule",
                    ),
                ),
                (
                    "exclude",
                    models.TextField(
                        blank=True,
                        help_text="What matches it is kept out, unless a person has labelled it.",
                        verbose_name="exclude rule",
                    ),
                ),
                (
                    "precision",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Of a hundred automatic filings, how many must be right.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="precision target",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Doubt",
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
                ("value", models.FloatField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="doubts",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["corpus", "value"], name="filing_doub_corpus__aa878a_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Model",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("options", models.JSONField()),
                ("examples", models.PositiveIntegerField()),
                ("documents", models.PositiveBigIntegerField()),
                ("f1", models.FloatField(null=True)),
                ("is_automatic", models.BooleanField()),
                ("setback", models.JSONField(null=True)),
                ("is_published", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_published", True)),
                        fields=("corpus",),
                        name="one_published_model",
                    )
                ],
            },
        ),
    ]
