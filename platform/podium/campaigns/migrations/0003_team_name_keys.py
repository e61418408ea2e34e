"""Teams with equal folded names keep their names, under distinct keys."""

import unicodedata
from typing import Any

from django.db import migrations


def fill_name_keys(apps: Any, schema_editor: Any) -> None:
    used_keys = set()
    for team in apps.get_model("campaigns", "Team").objects.order_by("pk"):
        team.name_key = " ".join(unicodedata.normalize("NFKC", team.name).casefold().split())
        if (team.campaign_id, team.name_key) in used_keys:
            team.name_key += f"\n{team.name}"
        used_keys.add((team.campaign_id, team.name_key))
        team.save(update_fields=["name_key"])


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_lifecycle")]
    operations = [migrations.RunPython(fill_name_keys)]
