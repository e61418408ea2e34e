import os

from tests.support.example import FAIR, GOOD, encode_lines
from tests.support.released import RELEASED_DIRECTORY
from tests.support.services import wait_until
from tests.support.site import Site, run_site

IS_PRODUCTION = "DATABASE_URL" in os.environ


def upload_output(team, lines):
    payload = {"files": {"file": ("run.txt", encode_lines(lines))}, "data": {"confirm": True}}
    return team.post("submissions", **payload).json()["submissions"][0]["id"]


def get_board_rows(team):
    return team.get("leaderboards/es-ca?runs=all").json()["rows"]


def test_a_backup_of_a_running_site_restores_completely(site, slug, team, tmp_path):
    upload_output(team, GOOD)
    original_rows = wait_until(lambda: get_board_rows(team))
    last_submission_id = upload_output(team, FAIR)
    site.run_podium("backup", backup_path := tmp_path / "backup.zip")
    assert "already has" in site.run("restore", backup_path).stderr

    target_site = Site(tmp_path)
    target_site.run_podium("manage", "migrate")
    (tmp_path / "truncated.zip").write_bytes(backup_path.read_bytes()[:-100])
    assert "not a whole" in target_site.run("restore", "truncated.zip").stderr
    target_site.run_podium("restore", backup_path)
    with run_site(target_site):
        restored_team = target_site.create_api_client(site.operator, slug)
        wait_until(lambda: len(get_board_rows(restored_team)) == 2)
        assert get_board_rows(restored_team)[0]["scores"] == original_rows[0]["scores"]
        assert restored_team.get(
            f"submissions/{last_submission_id}/original"
        ).content == encode_lines(FAIR)


def test_a_released_backup_restores_and_accepts_new_uploads(tmp_path):
    restored_site = Site(tmp_path, production=IS_PRODUCTION)
    restored_site.run_podium("restore", RELEASED_DIRECTORY / "backup-minimal.zip")
    with run_site(restored_site):
        team = restored_site.create_api_client(
            restored_site.create_users(["newcomer"])[0], "iberian"
        )
        [restored_row] = get_board_rows(team)
        assert (restored_row["team"], round(restored_row["scores"]["bleu"], 2)) == ("Aurora", 58.62)
        team.post("team", json={"name": "Newcomers"})
        assert upload_output(team, FAIR) > restored_row["id"]
        assert wait_until(lambda: get_board_rows(team)[1:])[0]["team"] == "Newcomers"
