from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0002_language"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="former",
            field=models.BigIntegerField(null=True),
        ),
    ]
