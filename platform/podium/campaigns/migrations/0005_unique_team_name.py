from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_import_records"), ("submissions", "0003_released_files")]
    operations = [
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("name_key"), name="unique_team_name"
            ),
        ),
        migrations.RemoveField(
            model_name="testset",
            name="released_outputs_sha256",
        ),
    ]
