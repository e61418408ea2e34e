from django.db import migrations, models


class Migration(migrations.Migration):
    # These use the model's earlier name.
    dependencies = [("campaigns", "0005_unique_team_name"), ("leaderboards", "0003_snapshots")]
    operations = [
        migrations.RenameModel("Edition", "ScoringVersion"),
        migrations.RenameField("testset", "edition", "scoring_version"),
        migrations.AlterField(
            "scoringversion",
            "test_set",
            models.ForeignKey("campaigns.testset", models.CASCADE, related_name="scoring_versions"),
        ),
    ]
