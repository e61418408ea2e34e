import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.example import FAIR, GOOD, encode_lines
from tests.support.services import wait_until


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_pages_fit_the_viewport_and_pass_axe(session_factory, site, team, slug, scheme, width):
    for output in (GOOD, FAIR):
        upload = team.post("submissions", files={"file": ("run.txt", encode_lines(output))}).json()
    wait_until(lambda: team.get("leaderboards/es-ca?runs=all").json()["rows"][1:])
    session = session_factory(color_scheme=scheme, viewport={"width": width, "height": 800})
    request_urls = []
    session.page.on("request", lambda request: request_urls.append(request.url))

    def check_page(path):
        assert session.page.goto(path).ok, path
        violations = Axe().run(session.page).response["violations"]
        severe_violations = [
            violation for violation in violations if violation["impact"] in ("serious", "critical")
        ]
        assert severe_violations == [], path
        assert session.page.evaluate("document.documentElement.scrollWidth") <= width, path

    for path in ("/", "/accounts/signup/", "/accounts/login/"):
        check_page(path)
    session.sign_in("operator")
    team_paths = [
        "upload/",
        "submissions/",
        f"submissions/{upload['submissions'][0]['id']}/",
        "team/",
    ]
    console_paths = [
        f"manage/{page}"
        for page in ("", "settings/", "people/", "phases/new/", "queue/", "update/")
    ]
    public_paths = ["", "results/", "es-ca/?runs=all", "es-ca/compare/", "data/"]
    for path in [*public_paths, *team_paths, *console_paths]:
        check_page(f"/{slug}/{path}")
    assert [url for url in request_urls if not url.startswith(site.url)] == []


def test_the_api_docs_list_the_routes(session_factory):
    page = session_factory().page
    page.goto("/api/v1/docs")
    page.get_by_text("Submit File").wait_for()
    assert page.locator(".opblock").count() > 20
