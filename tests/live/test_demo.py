"""`podium demo` in an empty directory. Set PODIUM_COMMAND to test another installation."""

import re
import signal

import psutil

from tests.support.services import wait_until
from tests.support.site import Site, run_site


def test_the_demo_scores_its_example_and_stops_on_ctrl_c(tmp_path):
    with run_site(Site(tmp_path), "demo") as site:
        password = wait_until(lambda: re.search(r"Password: (\S+)", site.log.read_text()))[1]
        assert site.url in site.log.read_text()
        client = site.sign_in("demo-organizer", password)
        assert client.get("/example/manage/").status_code == 200
        for path in ("/example/es-ca/sample/", "/static/podium/site.css", "/static/report.css"):
            assert client.get(path).status_code == 200

        def get_system_names(slug, direction):
            board = client.get(f"/api/v1/campaigns/{slug}/leaderboards/{direction}").json()
            return {row["system"] for row in board["rows"]}

        for direction in ("es-ca", "ca-es", "es-eu", "eu-es", "es-pt", "pt-es"):
            wait_until(
                lambda direction=direction: (
                    get_system_names("example", direction) >= {"Aurora", "copy", "phrase"}
                ),
                600,
                1,
            )
        assert get_system_names("example-segmentation", "es") >= {"plurals", "morfessor"}
        assert get_system_names("example-quality", "es-ca") >= {"lengths", "svr"}
        assert get_system_names("example-combination", "es-ca") >= {"Aurora", "combination-network"}

        processes = site.list_processes()
        sockets = [socket for process in processes for socket in process.net_connections()]
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        assert site.list_processes("celery")
        site.processes[0].send_signal(signal.SIGINT)
        assert site.processes[0].wait(60) == 0
        remaining_processes = psutil.wait_procs(processes, timeout=10)[1]
        assert [
            process for process in remaining_processes if process.status() != psutil.STATUS_ZOMBIE
        ] == []
