"""Run schemathesis against the OpenAPI spec of a demo site that this script starts."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scoring_common import BIN_DIRECTORY
from benchmarks.site_common import upload_output, wait_until_idle
from tests.support.example import GOOD
from tests.support.site import Site, run_site

# The path parameters name existing objects, so that requests do not all end in a 404. A request
# that is valid by the spec may violate a campaign's rules, so `positive_data_acceptance` is off.
CONFIGURATION = """
[parameters]
"path.slug" = "example"
"path.direction" = "es-ca"
"path.pk" = {pk}
[checks]
positive_data_acceptance.enabled = false
"""


def main() -> int:
    with TemporaryDirectory() as directory:
        site = Site(Path(directory), PODIUM_UPLOADS_PER_MINUTE="100000")
        with run_site(site, "demo"):
            [token] = site.create_users(["operator"], is_superuser=True)
            team = site.create_api_client(token, "example")
            team.post("team", json={"name": "Fuzz"}).raise_for_status()
            pk = upload_output(team, "es-ca", GOOD).json()["submissions"][0]["id"]
            wait_until_idle(site, token)
            (site.directory / "schemathesis.toml").write_text(CONFIGURATION.format(pk=pk))
            command = [
                str(BIN_DIRECTORY / "schemathesis"),
                "run",
                f"{site.url}/api/v1/openapi.json",
            ]
            command += ["--header", f"Authorization: Bearer {token}", "--max-examples", "50"]
            return subprocess.run([*command, "--seed", "1"], cwd=directory).returncode


if __name__ == "__main__":
    sys.exit(main())
