"""A board and the overview with 100 and with 10,000 submissions over 20 directions."""

import json
import random
import statistics
from pathlib import Path

import httpx

from benchmarks.scoring_common import read_file_lines
from benchmarks.site_common import (
    build_parser,
    measure_median_ms,
    measure_seconds,
    run_temporary_site,
    wait_until_idle,
)
from tests.support.example import encode_lines
from tests.support.site import Site

SOURCE_LANGUAGES = "ar bg cs da el es et fi fr he hu is it lt lv nl pl pt ro ru"
SEGMENT_COUNT = 50  # a board's cost does not depend on this, and scoring 10,000 files does


def import_mixed_submissions(
    site: Site, data_directory: Path, slug: str, *, team_count: int, runs_per_team: int
) -> None:
    """Import `team_count * runs_per_team` outputs per direction, mixing real systems' lines."""
    rng = random.Random(0)
    systems = [
        read_file_lines(path)[:SEGMENT_COUNT]
        for path in sorted((data_directory / "systems").iterdir())
    ]
    for name in ("source.txt", "ref.A.txt"):
        (site.directory / name).write_bytes(
            encode_lines(read_file_lines(data_directory / name)[:SEGMENT_COUNT])
        )
    entries = []
    for index in range(team_count * runs_per_team):
        output = [rng.choice(candidates) for candidates in zip(*systems, strict=True)]
        (site.directory / f"{index}.txt").write_bytes(encode_lines(output))
        entries.append(f'{{file="{index}.txt", team="T{index % team_count}", system="S{index}"}}')
    manifest = f'slug = "{slug}"\nname = "{slug}"\n[[phases]]\nname = "test"\n'
    for language in SOURCE_LANGUAGES.split():
        manifest += f'[[test_sets]]\ndirection = "{language}-en"\nsource = "source.txt"\n'
        manifest += f'references = ["ref.A.txt"]\nsubmissions = [{", ".join(entries)}]\n'
    (site.directory / "campaign.toml").write_text(manifest)
    site.run_podium("import", "campaign.toml")


def main() -> None:
    arguments = build_parser(__doc__).parse_args()
    with (
        run_temporary_site(arguments.production) as site,
        httpx.Client(base_url=site.url) as client,
    ):
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        for slug, team_count, runs_per_team in (
            ("small", 5, 1),
            ("deep", 5, 100),
            ("wide", 50, 10),
        ):
            import_mixed_submissions(
                site,
                arguments.data / "wmt22/de-en",
                slug,
                team_count=team_count,
                runs_per_team=runs_per_team,
            )
            wait_until_idle(site, operator_token)
            times_ms = {
                "home": measure_median_ms(client.get, "/"),
                "sign-in": measure_median_ms(client.get, "/accounts/login/"),
            }
            for name, path in (("board", f"/{slug}/cs-en/"), ("overview", f"/{slug}/results/")):
                times_ms[name] = measure_median_ms(client.get, path)
                uncached_seconds = [
                    measure_seconds(client.get, f"{path}?uncached={index}") for index in range(21)
                ]
                times_ms[f"{name}, first view"] = 1000 * statistics.median(uncached_seconds)
            times_json = json.dumps({name: round(ms, 1) for name, ms in times_ms.items()})
            label = f"{20 * team_count * runs_per_team} submissions by {team_count} teams"
            print(f"{label}, in ms: {times_json}", flush=True)


if __name__ == "__main__":
    main()
