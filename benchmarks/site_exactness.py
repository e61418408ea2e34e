"""Import WMT22, let the workers score it, and compare the boards with sacreBLEU."""

from benchmarks.scoring_common import build_sacrebleu_metric, read_file_lines
from benchmarks.site_common import (
    build_parser,
    measure_seconds,
    run_temporary_site,
    wait_until_idle,
)
from evaluation.kinds import get_kind


def main() -> None:
    arguments = build_parser(__doc__).parse_args()
    data_directory, kind = arguments.data / "wmt22", get_kind("translation")
    with run_temporary_site(arguments.production) as site:
        [operator_token] = site.create_users(["operator"], is_superuser=True)
        import_seconds = measure_seconds(
            site.run_podium, "import", data_directory / "campaign.toml"
        )
        scoring_seconds = measure_seconds(wait_until_idle, site, operator_token)
        print(f"Import {import_seconds:.1f} s, scoring {scoring_seconds:.1f} s")
        api = site.create_api_client(operator_token, "wmt22")
        rescore_seconds = measure_seconds(api.post, "rescore")
        rescore_seconds += measure_seconds(wait_until_idle, site, operator_token)
        print(f"Rescore {rescore_seconds:.1f} s")
        directions = api.get("leaderboards").json()["directions"]
        boards = {
            direction: api.get(f"leaderboards/{direction}").json()["rows"]
            for direction in directions
        }
    for direction, rows in boards.items():
        lang, paths = direction[3:], sorted((data_directory / direction).glob("ref.*.txt"))
        references = [kind.clean_reference(read_file_lines(path), lang) for path in paths]
        sacrebleu_metrics = {
            name: build_sacrebleu_metric(name, lang, references) for name in rows[0]["scores"]
        }
        max_difference = 0.0
        for row in rows:
            output = kind.clean(
                read_file_lines(data_directory / direction / f"systems/{row['team']}.txt"), lang
            )
            for name, metric in sacrebleu_metrics.items():
                expected = metric.corpus_score(output.segments, None).score
                max_difference = max(max_difference, abs(expected - row["scores"][name]))
        label = f"{direction}: {len(rows)} systems"
        print(f"{label}, largest difference {max_difference:.1e}", flush=True)
        assert max_difference < 1e-9


if __name__ == "__main__":
    main()
