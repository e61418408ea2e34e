import io
import json
import shlex
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.core.cache import caches

from podium.baselines.availability import start_baseline
from podium.cli import main
from podium.jobs.runner import run_next_job
from tests.support.clients import UserClient, drain_jobs, read_body, update_row
from tests.support.example import FAIR, GOOD, POOR, encode_lines


@pytest.fixture
def three_submissions(campaign, owner, rival, test_set):
    owner.submit(GOOD)
    rival.submit(GOOD)
    UserClient("third", campaign, team="Third").submit(POOR)


def test_equal_scores_share_a_rank_and_a_significant_difference_separates_clusters(
    three_submissions, non_member
):
    rows = non_member.get_rows()
    assert [(row["rank"], row["rank_range"], row["cluster"]) for row in rows] == [
        (1, [1, 2], 1),
        (1, [1, 2], 1),
        (3, [3, 3], 2),
    ]
    assert all(row["ci"]["bleu"][0] < row["scores"]["bleu"] < row["ci"]["bleu"][1] for row in rows)


def test_each_metric_sorts_in_its_own_direction(three_submissions, non_member):
    assert [non_member.get_rows(f"sort={name}")[-1]["team"] for name in ("ter", "chrf")] == [
        "Third"
    ] * 2


def test_rows_show_their_distance_from_the_top_and_the_best_baseline(owner, test_set):
    owner.submit(GOOD)
    start_baseline(test_set=test_set, system="copy", by=None)
    drain_jobs()
    first, baseline = owner.get_rows()
    gap = first["scores"]["bleu"] - baseline["scores"]["bleu"]
    assert (baseline["baseline"], baseline["from_top"], first["from_baseline"]) == (True, -gap, gap)


def test_the_overview_counts_wins(three_submissions, non_member):
    teams = non_member.get("leaderboards").json()["teams"]
    assert {team["team"]: team["wins"] for team in teams} == {"Owners": 1, "Rivals": 1, "Third": 0}


@pytest.mark.parametrize("query", ["", "domain=social"])
def test_the_displayed_command_reproduces_the_boards_scores(
    owner, organizer, query, tmp_path, monkeypatch, capsys
):
    owner.submit(GOOD)
    board = owner.get(f"leaderboards/es-ca?{query}").json()
    ZipFile(io.BytesIO(organizer.get("test-sets/es-ca/references").content)).extractall(tmp_path)
    (tmp_path / "OUTPUT").write_bytes(encode_lines(GOOD))
    monkeypatch.chdir(tmp_path)
    assert main([*shlex.split(board["command"])[1:], "--json"]) == 0
    [output] = json.loads(capsys.readouterr().out)
    assert output["scores"] == pytest.approx(board["rows"][0]["scores"])
    assert output["signatures"] == board["signatures"]


@pytest.mark.parametrize("path", ["es-ca/", "results/"])
def test_a_board_takes_at_most_ten_queries(
    three_submissions, campaign, owner, client, path, django_assert_max_num_queries
):
    for number in range(12):
        UserClient(f"more{number}", campaign, team=f"More {number}").submit(FAIR)
    for web_client in (client, owner.web):
        caches["boards"].clear()
        with django_assert_max_num_queries(10):
            assert "More 11" in read_body(web_client.get(f"/iberian/{path}"))


def test_the_etag_matches_until_the_board_changes(owner, rival, client):
    owner.submit(GOOD)
    headers = {"If-None-Match": client.get("/iberian/es-ca/")["ETag"]}
    assert client.get("/iberian/es-ca/", headers=headers).status_code == 304
    rival.submit(FAIR)
    assert "Rivals" in read_body(client.get("/iberian/es-ca/", headers=headers))


def test_no_cached_page_reaches_another_viewer_or_outlives_its_visibility(
    owner, organizer, phase, client
):
    owner.submit(GOOD)
    assert "Owners" in read_body(client.get("/iberian/es-ca/"))
    update_row(phase, visibility="blind")
    response = organizer.get_page("es-ca/")
    assert ("Owners" in read_body(response), "private" in response["Cache-Control"]) == (True, True)
    assert "Owners" not in read_body(client.get("/iberian/es-ca/"))


@pytest.mark.parametrize("chart", ["intervals", "significance"])
def test_a_chart_is_svg_with_escaped_names(campaign, chart):
    user_client = UserClient("odd", campaign, team="<b>$x^$&")
    user_client.submit(GOOD)
    svg = ElementTree.fromstring(user_client.get_page(f"es-ca/{chart}.svg").content)
    assert "<b>$x^$&" in "".join(svg.itertext())


def test_the_comparison_supports_search_and_pagination(three_submissions, organizer):
    assert "Page 2 of 2" in read_body(organizer.get_page("es-ca/compare/?page=2"))
    assert "1 segment<" in read_body(organizer.get_page("es-ca/compare/?q=BICICLETA"))


def test_organizers_see_identical_outputs_of_different_teams(
    three_submissions, organizer, test_set
):
    page = read_body(organizer.get_page(f"manage/test-sets/{test_set.pk}/lookalikes/"))
    assert "100% alike" in page
    assert "Third" not in page


def test_incremental_standings_equal_those_of_a_full_rescore(three_submissions, owner, organizer):
    for number in range(10):  # past one byte of pairwise results
        segments = [*GOOD[: 3 * number], *POOR[3 * number :]]
        submission = UserClient(f"u{number}", owner.team.campaign, team=f"T{number}").submit(
            segments
        )
        if number == 4:
            submission.delete()
    incremental_rows = organizer.get_rows("domain=news")
    organizer.post("rescore")
    drain_jobs()
    assert organizer.get_rows("domain=news") == incremental_rows
    assert len({tuple(row["rank_range"]) for row in incremental_rows}) > 3


def test_a_team_stays_on_the_board_until_its_next_run_is_ranked(owner):
    owner.submit(GOOD, system="first")
    owner.upload(FAIR, system="second")
    run_next_job("scoring")
    caches["boards"].clear()
    assert [row["system"] for row in owner.get_rows()] == ["first"]
