"""Latency from an upload to its score, compared with sacreBLEU, and of each uncached page."""

import re
import statistics
import time
from pathlib import Path

import httpx

from benchmarks.scoring_common import build_sacrebleu_metric, read_file_lines
from benchmarks.site_common import (
    build_parser,
    create_campaign,
    create_teams,
    measure_seconds,
    run_temporary_site,
    upload_output,
    wait_until_idle,
)
from tests.support.services import wait_until
from tests.support.site import Site

DATA_DIRECTORIES = ("wmt22/de-en", "wmt22/en-zh", "wmt24/en-es")
PAGE_PATHS = (
    "",
    "results/",
    "{direction}/?runs=all",
    "{direction}/compare/",
    "{direction}/compare/?order=loss&q=a",
    "{direction}/table.tex?runs=all",
    "{direction}/significance.svg?runs=all",
    "{direction}/source/?format=xml",
    "manage/submissions/",
    "manage/export/",
)


def benchmark_uploads(site: Site, operator_token: str, directory: Path) -> None:
    direction, reference = directory.name, read_file_lines(directory / "ref.A.txt")
    create_campaign(
        site, direction, {direction: (directory / "source.txt", directory / "ref.A.txt")}
    )
    [team] = create_teams(site, direction, 1)

    def upload_and_wait(output: list[str]) -> None:
        pk = upload_output(team, direction, output).json()["submissions"][0]["id"]
        wait_until(lambda: team.get(f"submissions/{pk}").json()["scores"], interval=0.02)

    def score_with_sacrebleu(output: list[str]) -> None:
        for name in ("bleu", "chrf"):
            build_sacrebleu_metric(name, direction[3:]).corpus_score(output, [reference])

    site_seconds, sacrebleu_seconds = [], []
    for path in sorted((directory / "systems").iterdir())[:9]:
        site_seconds.append(measure_seconds(upload_and_wait, read_file_lines(path)))
        wait_until_idle(site, operator_token)
        sacrebleu_seconds.append(measure_seconds(score_with_sacrebleu, read_file_lines(path)))
    site_median = statistics.median(site_seconds)
    sacrebleu_median = statistics.median(sacrebleu_seconds)
    print(
        f"{direction}: upload to score {site_median:.3f} s (first {site_seconds[0]:.3f} s), "
        f"sacreBLEU's BLEU and chrF {sacrebleu_median:.3f} s: "
        f"{sacrebleu_median / site_median:.1f}x"
    )


def benchmark_pages(site: Site, client: httpx.Client, direction: str) -> None:
    for page in PAGE_PATHS:
        path = f"/{direction}/{page.format(direction=direction)}"
        print(f"  {path}: {1000 * measure_seconds(client.get, path):.0f} ms")
    console_html = client.get(f"/{direction}/manage/").text
    [path, *_] = re.findall(r'href="([^"]*lookalikes/)"', console_html)
    print(f"  look-alikes: {1000 * measure_seconds(client.get, path):.0f} ms")


def main() -> None:
    arguments = build_parser(__doc__).parse_args()
    with run_temporary_site(arguments.production) as site:
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        client = site.sign_in("operator")
        time.sleep(10)  # lets the workers warm up
        for directory in (arguments.data / name for name in DATA_DIRECTORIES):
            benchmark_uploads(site, operator_token, directory)
            benchmark_pages(site, client, directory.name)


if __name__ == "__main__":
    main()
