import pytest
from django.core.mail import mailers

from podium.common.mailers import parse_mailer_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp+tls://ana:p%40ss@localhost:587", (587, "ana", "p@ss", True, False)),
        ("smtp+ssl://ana:1234@localhost", (465, "ana", "1234", False, True)),
        ("smtp://localhost", (25, None, None, False, False)),
    ],
)
def test_an_smtp_url_configures_the_default_mailer(settings, url, expected):
    settings.MAILERS = {"default": parse_mailer_url(url)}
    mailer = mailers.default
    actual = (mailer.port, mailer.username, mailer.password, mailer.use_tls, mailer.use_ssl)
    assert (mailer.host, mailer.timeout, actual) == ("localhost", 10, expected)
