import httpx

from tests.support.site import Site


def test_metrics_require_an_operator_token(site):
    assert httpx.get(f"{site.url}/metrics").status_code == 401
    metrics_text = site.create_api_client(site.operator).get(f"{site.url}/metrics").text
    assert 'podium_jobs{queue="scoring",state="queued"}' in metrics_text
    assert 'podium_oldest_job_seconds{queue="scoring"}' in metrics_text


def test_defaults_are_safe(site):
    response = httpx.get(f"{site.url}/no/such/page/")
    assert (response.status_code, "DEBUG" in response.text) == (404, False)
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert (site.data / "secret-key").stat().st_mode & 0o077 == 0
    assert httpx.get(f"{site.url}/secret-key", follow_redirects=True).status_code == 404


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    proxied_site = Site(tmp_path, PODIUM_URL="https://podium.example.org")
    assert "no issues" in proxied_site.run_podium(
        "manage", "check", "--deploy", "--fail-level", "WARNING"
    )


def test_the_migrations_match_the_models(site):
    assert "No changes" in site.run_podium("manage", "makemigrations", "--check", "--dry-run")
