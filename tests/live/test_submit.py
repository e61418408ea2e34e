import json

from tests.support.example import GOOD, SOURCE, encode_lines


def run_submit(site, slug, lines, *extra_options):
    (site.directory / "run.txt").write_bytes(encode_lines(lines))
    target_options = ["--server", site.url, "--campaign", slug, "--direction", "es-ca"]
    return site.run("submit", "run.txt", *target_options, "--token", site.operator, *extra_options)


def test_submit_prints_the_scores_and_is_idempotent(site, slug, team):
    [submission] = json.loads(run_submit(site, slug, GOOD, "--json").stdout)
    repeated_stdout = run_submit(site, slug, GOOD).stdout
    assert (
        f"#{submission['id']} es-ca run: bleu {submission['scores']['bleu']:.2f}" in repeated_stdout
    )
    assert team.get("submissions").json()["count"] == 1


def test_submit_reports_a_validation_error_and_a_warning(site, slug, team):
    truncated_result, source_copy_result = (
        run_submit(site, slug, GOOD[:-1]),
        run_submit(site, slug, SOURCE),
    )
    assert (truncated_result.returncode, "29" in truncated_result.stderr) == (1, True)
    assert (source_copy_result.returncode, "--yes" in source_copy_result.stderr) == (1, True)
    assert team.get("submissions").json()["count"] == 0
    assert run_submit(site, slug, SOURCE, "--yes").returncode == 0
