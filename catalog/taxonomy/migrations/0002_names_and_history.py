import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("taxonomy", "0001_initial")]

    operations = [
        migrations.AddField(
            "category",
            "language",
            models.CharField(blank=True, max_length=35, verbose_name="language of the name"),
        ),
        migrations.AddField("category", "names", models.JSONField(blank=True, default=dict)),
        migrations.AddField(
            "category",
            "uri",
            models.CharField(
                blank=True,
                help_text="Its identity in a published vocabulary, by which a new edition finds it.",
                max_length=500,
                verbose_name="URI",
            ),
        ),
        migrations.AddField("category", "synonyms", models.JSONField(blank=True, default=list)),
        migrations.AddField("category", "see_also", models.JSONField(blank=True, default=list)),
        migrations.AddField(
            "category", "is_retired", models.BooleanField(default=False, verbose_name="retired")
        ),
        migrations.AddField(
            "category", "former_addresses", models.JSONField(blank=True, default=list)
        ),
        migrations.AddField(
            "category",
            "merged_into",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="taxonomy.category",
            ),
        ),
    ]
