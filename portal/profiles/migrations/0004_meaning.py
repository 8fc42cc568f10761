from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("profiles", "0003_reasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="learned",
            name="gist",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="learned",
            name="is_filled",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="learned",
            name="model",
            field=models.TextField(default=""),
        ),
        migrations.AlterField(
            model_name="match",
            name="reason",
            field=models.CharField(
                choices=[
                    ("asked", "Asked"),
                    ("story", "Story"),
                    ("learned", "Learned"),
                    ("meaning", "Meaning"),
                    ("chosen", "Chosen"),
                ],
                default="asked",
                max_length=10,
            ),
        ),
    ]
