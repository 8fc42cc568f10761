import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import catalog.corpus.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500)),
                ("key_is_number", models.BooleanField(default=False)),
                ("sequence", models.BigIntegerField(null=True)),
                ("day", models.FloatField(default=0)),
                ("is_complete", models.BooleanField(default=False)),
                ("imported_labels", models.CharField(blank=True, max_length=16)),
                ("published", models.DateTimeField(null=True)),
                ("declared_language", models.CharField(blank=True, max_length=8)),
                ("source", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="copies",
                        to="corpus.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bulletin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.SlugField(
                        allow_unicode=True,
                        help_text="Letters, digits and hyphens. It appears in addresses and commands.",
                        unique=True,
                        verbose_name="name",
                    ),
                ),
                (
                    "description",
                    models.CharField(blank=True, max_length=300, verbose_name="description"),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("stream", "News stream, grouped into events"),
                            ("collection", "Collection, without events"),
                        ],
                        default="stream",
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "labelling",
                    models.CharField(
                        choices=[
                            ("auto", "As the complete documents have it"),
                            ("single", "One"),
                            ("multi", "Any number"),
                        ],
                        default="auto",
                        max_length=20,
                        verbose_name="categories for a document",
                    ),
                ),
                (
                    "breadth",
                    models.SmallIntegerField(
                        choices=[
                            (-2, "Much narrower"),
                            (-1, "Narrower"),
                            (0, "As usual"),
                            (1, "Broader"),
                            (2, "Much broader"),
                        ],
                        default=0,
                        verbose_name="breadth of events and topics",
                    ),
                ),
                (
                    "detector",
                    models.CharField(
                        choices=[
                            ("adaptive", "Adaptive"),
                            ("textbook", "Textbook single pass: join the best event"),
                            (
                                "textbook-all",
                                "Textbook single pass: join every event above the threshold",
                            ),
                        ],
                        default="adaptive",
                        max_length=20,
                        verbose_name="detector",
                    ),
                ),
                (
                    "threshold",
                    models.FloatField(
                        default=0.2,
                        help_text="The cosine above which the textbook detector joins an event.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="textbook threshold",
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(
                        default=False, verbose_name="open for reading without login"
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        help_text="Pages show times in it, and imported dates without a zone are in it.",
                        max_length=60,
                        validators=[catalog.corpus.models.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "synonyms",
                    models.TextField(
                        blank=True,
                        help_text="One group to a line, with commas: UK, Britain",
                        verbose_name="synonyms",
                    ),
                ),
                (
                    "stop_words",
                    models.TextField(
                        blank=True,
                        help_text="One to a line. They can be searched for, but decide no category or event.",
                        verbose_name="stop words",
                    ),
                ),
                (
                    "names",
                    models.TextField(
                        blank=True,
                        help_text="One to a line. They are never split or shortened.",
                        verbose_name="names to keep whole",
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name": "corpus",
                "verbose_name_plural": "corpora",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Analysis",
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
                ("version", models.CharField(max_length=20)),
                ("language", models.CharField(max_length=8)),
                ("words", models.TextField()),
                ("terms", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="bulletin",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="stories",
                to="corpus.bulletin",
            ),
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.corpus",
                    ),
                ),
                ("admitted", models.BigIntegerField(default=0)),
                ("processed", models.BigIntegerField(default=0)),
                ("edition", models.BigIntegerField(default=0)),
                ("setup", models.CharField(blank=True, max_length=100)),
                ("stale", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="corpus",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="documents",
                to="corpus.corpus",
            ),
        ),
        migrations.AddField(
            model_name="bulletin",
            name="corpus",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bulletins",
                to="corpus.corpus",
            ),
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("last_sequence", models.BigIntegerField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="corpus.corpus",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="origin",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="documents",
                to="corpus.import",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Reader"), (2, "Editor"), (3, "Administrator")],
                        default=1,
                        verbose_name="role",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="corpus.corpus",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
                "verbose_name_plural": "members",
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("position", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("corpus", "name", "position"), name="chunk_order"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("documents", models.JSONField()),
                ("affects_training", models.BooleanField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "number"), name="change_order")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="bulletin",
            constraint=models.UniqueConstraint(
                fields=("corpus", "key"), name="one_bulletin_for_a_key"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["corpus", "sequence"], name="corpus_docu_corpus__7bbb8a_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("bulletin__isnull", False)), fields=["bulletin"], name="stories"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="copies",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("corpus", "key"), name="one_document_for_a_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("corpus", "user"), name="one_role_each"),
        ),
    ]
