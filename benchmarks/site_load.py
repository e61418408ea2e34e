"""Peak load: 100 teams upload real files as fast as they can while 50 readers poll."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np

from benchmarks.scoring_common import build_sacrebleu_metric, read_file_lines
from benchmarks.site_boards import import_mixed_submissions
from benchmarks.site_common import (
    build_parser,
    create_campaign,
    create_teams,
    measure_seconds,
    run_temporary_site,
    upload_output,
    wait_until_idle,
)
from evaluation import Scorer
from tests.support.example import encode_lines
from tests.support.services import wait_until
from tests.support.site import Site

TEAM_COUNT = 100
READER_COUNT = 50
POLL_INTERVAL = 2.0  # seconds
DIRECTION = "de-en"


class SplicedOutputs:
    """Distinct outputs by index: a prefix of one real system's and the rest of the next one's."""

    def __init__(self, directory: Path, scale: int) -> None:
        self.systems = [
            read_file_lines(path) * scale for path in sorted((directory / "systems").iterdir())
        ]

    def __getitem__(self, index: int) -> list[str]:
        first, second = (self.systems[(index + step) % len(self.systems)] for step in (0, 1))
        return first[: index + 1] + second[index + 1 :]


def benchmark_peak_load(
    site: Site, operator_token: str, outputs: SplicedOutputs, reference: list[str], quota: int
) -> float:
    clients, stop_event = create_teams(site, "peak", TEAM_COUNT), Event()
    output_index_by_id: dict[int, int] = {}
    status_codes: list[int] = []
    latencies: list[float] = []
    memory_samples: list[int] = []

    def upload_team_outputs(team_index: int) -> None:
        # The last upload exceeds the quota.
        for index in [*range(team_index * quota, (team_index + 1) * quota), 0]:
            response = upload_output(clients[team_index], DIRECTION, outputs[index])
            status_codes.append(response.status_code)
            if response.status_code == 201:
                output_index_by_id[response.json()["submissions"][0]["id"]] = index

    def poll_page(reader_index: int) -> None:
        page = (DIRECTION, "results")[reader_index % 2]
        with site.create_api_client() as client:
            while not stop_event.wait(POLL_INTERVAL):
                latencies.append(measure_seconds(client.get, f"{site.url}/peak/{page}/"))

    def sample_memory() -> None:
        while not stop_event.wait(5):
            memory_samples.append(
                sum(process.memory_full_info().pss for process in site.list_processes())
            )

    with ThreadPoolExecutor(TEAM_COUNT + READER_COUNT + 1) as pool:
        futures = [
            pool.submit(sample_memory),
            *(pool.submit(poll_page, index) for index in range(READER_COUNT)),
        ]
        start_time = time.perf_counter()
        try:
            list(pool.map(upload_team_outputs, range(TEAM_COUNT)))
            wait_until_idle(site, operator_token)
        finally:
            stop_event.set()
        elapsed_seconds = time.perf_counter() - start_time
    for future in futures:
        future.result()
    status_counts = Counter(status_codes)
    assert status_counts == {201: TEAM_COUNT * quota, 409: TEAM_COUNT}, status_counts
    rows = clients[0].get(f"leaderboards/{DIRECTION}?runs=all").json()["rows"]
    assert sorted(row["id"] for row in rows) == sorted(output_index_by_id)
    scorer = Scorer([reference], lang="en")
    for row in rows[::20]:
        expected = scorer.score(outputs[output_index_by_id[row["id"]]])["ter"].score
        assert abs(row["scores"]["ter"] - expected) < 1e-9
    median, p95 = np.percentile(latencies, (50, 95))
    peak_mb = max(memory_samples) >> 20
    print(f"{len(rows)} files on the board in {elapsed_seconds:.1f} s, with at most {peak_mb} MB")
    print(f"{len(latencies)} page views: median {median:.2f} s, 95th percentile {p95:.2f} s")
    return elapsed_seconds


def benchmark_fairness(site: Site, operator_token: str, outputs: SplicedOutputs) -> None:
    bulk_team, other_team = create_teams(site, "fairness", 2)
    for process in (workers := site.list_processes("scoring")):
        process.suspend()
    for index in range(200):
        upload_output(bulk_team, DIRECTION, outputs[index]).raise_for_status()
    pk = upload_output(other_team, DIRECTION, outputs[0]).json()["submissions"][0]["id"]
    for process in workers:
        process.resume()
    wait_seconds = measure_seconds(
        wait_until, lambda: other_team.get(f"submissions/{pk}").json()["scores"]
    )
    total_seconds = wait_seconds + measure_seconds(wait_until_idle, site, operator_token)
    print(
        f"Behind one team's 200 files, another waited {wait_seconds:.1f} s of {total_seconds:.1f} s"
    )


def main() -> None:
    parser = build_parser(__doc__)
    parser.add_argument("--files-per-team", type=int, default=10)
    parser.add_argument("--scale", type=int, default=1, help="times the file size")
    parser.add_argument("--stored", action="store_true", help="store 10,000 submissions first")
    arguments = parser.parse_args()
    directory = arguments.data / "wmt22/de-en"
    outputs, reference = (
        SplicedOutputs(directory, arguments.scale),
        read_file_lines(directory / "ref.A.txt"),
    )
    with run_temporary_site(arguments.production) as site:
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        if arguments.stored:
            import_mixed_submissions(site, directory, "peak", team_count=50, runs_per_team=10)
            wait_until_idle(site, operator_token)
        text_paths = (site.directory / "long.source.txt", site.directory / "long.ref.txt")
        for path, text in zip(
            text_paths, (read_file_lines(directory / "source.txt"), reference), strict=True
        ):
            path.write_bytes(encode_lines(text * arguments.scale))
        create_campaign(site, "peak", {DIRECTION: text_paths}, quota=arguments.files_per_team)
        elapsed_seconds = benchmark_peak_load(
            site, operator_token, outputs, reference * arguments.scale, arguments.files_per_team
        )
        if arguments.scale == 1 and not arguments.stored:
            create_campaign(site, "fairness", {DIRECTION: text_paths})
            benchmark_fairness(site, operator_token, outputs)
    sacrebleu_seconds = sum(
        measure_seconds(build_sacrebleu_metric(name, "en").corpus_score, output, [reference])
        for output in (system[: len(reference)] for system in outputs.systems[:4])
        for name in ("bleu", "ter", "chrf")
    )
    print(
        f"sacreBLEU takes {sacrebleu_seconds / 4:.1f} s a file; "
        f"the peak load equals {4 * elapsed_seconds / sacrebleu_seconds:.1f} files"
    )


if __name__ == "__main__":
    main()
