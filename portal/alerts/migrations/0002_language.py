from django.db import migrations, models

import portal.alerts.models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="channel",
            name="language",
            field=models.CharField(default=portal.alerts.models.present_language, max_length=10),
        ),
    ]
