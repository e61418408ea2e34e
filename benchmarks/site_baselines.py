"""Workers train and run the baselines of NTREX's six directions on the LibreOffice corpora."""

import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from tabulate import tabulate

from benchmarks.site_common import (
    build_parser,
    measure_seconds,
    run_temporary_site,
    wait_until_idle,
)
from evaluation.direction import Direction
from evaluation.kinds import get_baseline


def build_campaign_manifest(data_directory: Path) -> dict[str, Any]:
    manifest = tomllib.loads((data_directory / "ntrex/open-campaign.toml").read_text())
    manifest["datasets"] = []
    for test_set in manifest["test_sets"]:
        direction = test_set["direction"]
        test_set["baselines"] = [
            system
            for system in ("copy", "apertium", "phrase")
            if not get_baseline("translation", system).get_unavailable_reason(
                Direction.from_string(direction)
            )
        ]
        languages = direction.split("-")
        corpus_directory = (
            data_directory
            / "libreoffice"
            / "-".join(sorted(languages, key=lambda tag: tag != "es"))
        )
        for role, pattern in (("train", "train.{}.gz"), ("dev", "dev.{}")):
            files = [str(corpus_directory / pattern.format(tag)) for tag in languages]
            dataset = {"name": role, "direction": direction, "role": role, "files": files}
            manifest["datasets"].append(dataset)
    return manifest


def main() -> None:
    arguments = build_parser(__doc__).parse_args()
    manifest = build_campaign_manifest(arguments.data)
    with run_temporary_site(arguments.production) as site:
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        for text_path in (arguments.data / "ntrex").glob("*.t[xs][tv]"):
            (site.directory / text_path.name).symlink_to(text_path)
        (site.directory / "campaign.toml").write_text(tomli_w.dumps(manifest))
        import_seconds = measure_seconds(site.run_podium, "import", "campaign.toml")
        baseline_seconds = measure_seconds(wait_until_idle, site, operator_token)
        table = []
        for test_set in manifest["test_sets"]:
            response = site.create_api_client(slug=manifest["slug"]).get(
                f"leaderboards/{test_set['direction']}"
            )
            bleu_by_system = {
                row["system"]: row["scores"]["bleu"] for row in response.json()["rows"]
            }
            assert sorted(bleu_by_system) == sorted(test_set["baselines"])
            table.append({"direction": test_set["direction"]} | bleu_by_system)
    print(tabulate(table, headers="keys", tablefmt="github", floatfmt=".2f"))
    print(f"Import {import_seconds:.0f} s, baselines {baseline_seconds:.0f} s")


if __name__ == "__main__":
    main()
