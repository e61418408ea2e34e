from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0003_released_files"), ("campaigns", "0006_scoring_version")]
    operations = [
        migrations.RemoveConstraint("result", "one_result"),
        migrations.RenameField("result", "edition", "scoring_version"),
        migrations.AddConstraint(
            "result", models.UniqueConstraint("submission", "scoring_version", name="one_result")
        ),
    ]
