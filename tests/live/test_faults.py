"""Fault injection during a stream of uploads. The site must recover without an operator."""

import json
import os
import resource
import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import httpx
import pytest

from evaluation import Scorer
from podium.common import files
from tests.support.example import GOOD, REFERENCE, encode_lines
from tests.support.services import wait_until

RECOVERY_TIMEOUT = 60
production_only = pytest.mark.skipif(
    "DATABASE_URL" not in os.environ, reason="needs PostgreSQL and Redis"
)


class UploadStream:
    def __init__(self, team):
        self.team, self.acknowledged_outputs, self.status_codes = team, {}, []
        self.expected_failure_ids, self.stop_event = set(), Event()

    def generate_output(self):
        """Return a unique output whose score depends on the number of uploads so far."""
        word_count = len(self.status_codes) % 12
        return [
            f"{GOOD[0]} {uuid.uuid4().hex}",
            *GOOD[1:-1],
            " ".join(GOOD[-1].split()[:word_count]),
        ]

    def upload_output(self, output):
        payload = {"files": {"file": ("run.txt", encode_lines(output))}, "data": {"confirm": True}}
        response = self.team.post("submissions", **payload)
        self.status_codes.append(response.status_code)
        if response.status_code == 201:
            self.acknowledged_outputs[pk := response.json()["submissions"][0]["id"]] = output
            return pk
        return None

    def upload_until_stopped(self):
        while len(self.acknowledged_outputs) < 400 and not self.stop_event.wait(0.15):
            with suppress(httpx.TransportError):
                self.upload_output(self.generate_output())

    def wait_for_uploads(self, upload_count=3):
        expected_count = len(self.acknowledged_outputs) + upload_count
        wait_until(lambda: len(self.acknowledged_outputs) >= expected_count, RECOVERY_TIMEOUT)

    def get_state(self, pk):
        return self.team.get(f"submissions/{pk}").json()["state"]

    def get_settled_results(self):
        items = self.team.get("submissions?limit=500").json()["items"]
        rows = self.team.get("leaderboards/es-ca?runs=all").json()["rows"]
        expected_ids = sorted(item["id"] for item in items if item["state"] != "failed")
        return expected_ids == sorted(row["id"] for row in rows) and (items, rows)

    def assert_recovered(self):
        items, rows = wait_until(self.get_settled_results, RECOVERY_TIMEOUT, interval=0.5)
        failed_ids = {item["id"] for item in items if item["state"] == "failed"}
        assert failed_ids == self.expected_failure_ids
        scorer, scores = Scorer([REFERENCE], lang="ca"), {row["id"]: row["scores"] for row in rows}
        for pk, output in self.acknowledged_outputs.items():
            assert self.team.get(f"submissions/{pk}/original").content == encode_lines(output)
            if pk not in self.expected_failure_ids:
                expected = {name: result.score for name, result in scorer.score(output).items()}
                assert scores[pk] == pytest.approx(expected)
        assert self.team.get("team").json()["quotas"][0]["left"] == 1000 - len(rows)
        assert set(self.status_codes) <= {201, 503}


@pytest.fixture
def stream(team):
    stream = UploadStream(team)
    first_id = stream.upload_output(stream.generate_output())
    wait_until(lambda: stream.get_state(first_id) == "scored")
    return stream


@contextmanager
def upload_in_background(stream):
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(stream.upload_until_stopped)
        try:
            stream.wait_for_uploads()
            yield
            stream.wait_for_uploads()
        finally:
            stream.stop_event.set()
        future.result()


def get_segments_path(site, output):
    """Return the path from which a worker reads `output`. An existing file is not overwritten."""
    return site.data / files.FILES_DIRECTORY / files.compute_digest(files.encode_json(output))


def test_a_worker_is_killed_mid_job(site, stream):
    with upload_in_background(stream):
        path = get_segments_path(site, output := stream.generate_output())
        os.mkfifo(path)  # blocks the worker in the middle of the job
        pk = stream.upload_output(output)
        wait_until(lambda: stream.get_state(pk) == "scoring", RECOVERY_TIMEOUT)
        site.kill("scoring")
        path.unlink()
        path.write_text(json.dumps(output))
    stream.assert_recovered()


def test_the_web_server_is_killed_mid_upload(site, stream):
    with upload_in_background(stream), start_partial_upload(site, stream):
        site.kill("gunicorn")
    stream.assert_recovered()


def test_a_truncated_upload_is_rejected(site, stream):
    with start_partial_upload(site, stream) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert b" 400 " in connection.recv(100)
    assert stream.team.get("submissions").json()["count"] == 1


def start_partial_upload(site, stream):
    """Send a file up to its last word, so that the truncated body has the expected line count."""
    payload = {"files": {"file": ("run.txt", encode_lines(GOOD))}, "data": {"confirm": True}}
    request = stream.team.build_request("POST", "submissions", **payload)
    header_lines = [
        f"POST {request.url.path} HTTP/1.1",
        *map(": ".join, request.headers.items()),
        "",
        "",
    ]
    connection = socket.create_connection(("127.0.0.1", site.port))
    connection.sendall("\r\n".join(header_lines).encode() + request.read().rpartition(b" ")[0])
    return connection


def test_messages_are_delivered_twice(site, stream):
    with upload_in_background(stream):
        site.run_python(
            "from podium.jobs.broker import notify_worker\n"
            "for _ in range(50): notify_worker('scoring')"
        )
    stream.assert_recovered()


def test_a_job_always_crashes(site, stream):
    with upload_in_background(stream):
        get_segments_path(site, output := stream.generate_output()).write_text("not JSON")
        stream.expected_failure_ids.add(stream.upload_output(output))
    stream.assert_recovered()


def test_the_disk_fills(site, stream):
    def set_file_size_limit(max_bytes):
        for process in site.list_processes():
            process.rlimit(resource.RLIMIT_FSIZE, (max_bytes, resource.RLIM_INFINITY))

    with upload_in_background(stream):
        # Every write to a file now fails, including those to the database and the log.
        set_file_size_limit(0)
        wait_until(lambda: stream.status_codes[-3:] == [503] * 3, RECOVERY_TIMEOUT)
        set_file_size_limit(resource.RLIM_INFINITY)
    stream.assert_recovered()


@production_only
def test_redis_restarts_with_no_data(site, stream):
    with upload_in_background(stream):
        site.services.kill_redis()
        stream.wait_for_uploads(10)  # uploads continue without the broker
        site.services.start_redis()
    stream.assert_recovered()
    assert set(stream.status_codes) == {201}


@production_only
def test_postgresql_crashes_and_restarts(site, stream):
    with upload_in_background(stream):
        site.services.run_pg_ctl("restart", "--mode", "immediate")
    stream.assert_recovered()


def test_the_files_directory_is_unavailable_during_a_rescore(site, stream):
    for _ in range(12):
        stream.upload_output(stream.generate_output())
    wait_until(stream.get_settled_results)
    directory = site.data / files.FILES_DIRECTORY
    moved_directory = directory.rename(site.data / "unmounted")
    directory.touch()  # prevents the directory from being recreated
    try:
        stream.team.post("rescore").raise_for_status()
        time.sleep(12)
        assert stream.get_settled_results()[1], "the board must keep its rows"
    finally:
        directory.unlink()
        moved_directory.rename(directory)
    code = "from podium.campaigns.models import TestSet; test_set = TestSet.objects.latest('pk')\n"
    code += "is_current = test_set.scoring_version == test_set.get_latest_scoring_version()\n"
    code += "print(test_set.scoring_versions.count(), is_current)"
    wait_until(lambda: site.run_python(code).split() == ["2", "True"], RECOVERY_TIMEOUT)
    assert {item["state"] for item in stream.get_settled_results()[0]} == {"scored"}
    stream.assert_recovered()
