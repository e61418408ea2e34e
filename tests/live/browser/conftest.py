import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, OFFLINE_FLAGS, Visitor


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE_FLAGS)


@pytest.fixture
def session_factory(browser, site):
    """Opens a new browser profile per call. A script error or CSP violation fails the test."""
    errors = []

    def record_csp_violation(message):
        if "Security Policy" in message.text:
            errors.append(message)

    def open_session(**options):
        session = Visitor(browser, site, **options)
        session.page.on("pageerror", errors.append)
        session.page.on("console", record_csp_violation)
        return session

    yield open_session
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def organizer(session_factory, site, slug):
    site.create_users([f"o-{slug}"], can_organize=True)
    session = session_factory()
    session.sign_in(f"o-{slug}")
    return session
