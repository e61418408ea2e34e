from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0003_snapshots"), ("campaigns", "0006_scoring_version")]
    operations = [
        migrations.RemoveConstraint("standing", "one_standing"),
        migrations.RenameField("standing", "edition", "scoring_version"),
        migrations.AddConstraint(
            "standing",
            models.UniqueConstraint("scoring_version", "reference", "domain", name="one_standing"),
        ),
        migrations.RemoveConstraint("bootstrap", "one_bootstrap"),
        migrations.RenameField("bootstrap", "edition", "scoring_version"),
        migrations.AddConstraint(
            "bootstrap",
            models.UniqueConstraint("submission", "scoring_version", name="one_bootstrap"),
        ),
    ]
