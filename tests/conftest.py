import os
import shutil
import tempfile

import pytest

from podium.startup import start_django

# Settings read the environment once, and must not find a real site's data there.
DATA = os.environ["PODIUM_DATA"] = tempfile.mkdtemp(prefix="podium-tests-")
for name in ("EMAIL_URL", "PODIUM_URL", "PODIUM_S3_BUCKET"):
    os.environ.pop(name, None)
start_django()

pytest.register_assert_rewrite("tests.support")


def pytest_unconfigure():
    shutil.rmtree(DATA, ignore_errors=True)
