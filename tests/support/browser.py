"""A user of the site in Chromium."""

import re
import shutil

from playwright.sync_api import expect

from tests.support.example import encode_lines
from tests.support.site import PASSWORD

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=120_000)


def build_attachment(lines, name="run.txt"):
    return {"name": name, "mimeType": "text/plain", "buffer": encode_lines(lines)}


class Visitor:
    def __init__(self, browser, site, **options):
        self.page = browser.new_context(base_url=site.url, **options).new_page()
        self.page.set_default_timeout(120_000)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.main = self.page.get_by_role("main")

    def click_link(self, name, within=None):
        (within or self.page).get_by_role("link", name=name, exact=True).first.click()

    def click_button(self, name, within=None):
        with self.page.expect_navigation():
            (within or self.main).get_by_role("button", name=name, exact=True).click()

    def fill_form(self, **values):
        for name, value in values.items():
            field = self.page.locator(f"[name={name}]")
            if isinstance(value, dict):
                field.set_input_files(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)

    def expect_text(self, text):
        expect(self.main).to_contain_text(text)

    def sign_in(self, name):
        self.page.goto("/accounts/login/")
        self.fill_form(login=name, password=PASSWORD)
        self.click_button("Sign In")

    def join_campaign(self, slug, name):
        """Sign up from the campaign's page and create a team of the same name."""
        self.page.goto(f"/{slug}/")
        self.click_link("Sign up")
        self.fill_form(username=name, email=f"{name}@example.org", password1=PASSWORD)
        self.click_button("Sign Up")
        self.fill_form(name=name)
        self.click_button("Create the team")

    def upload(self, file, **fields):
        self.click_link("Upload")
        self.fill_form(file=file, **fields)
        self.click_button("Submit")

    def wait_for_board(self, path, until):
        """Return the board's rows once its text matches the pattern `until`."""
        for _ in range(1000):
            self.page.goto(path)
            if re.search(until, self.main.inner_text(), re.DOTALL):
                return self.page.locator(".board tbody tr").all_inner_texts()
            self.page.wait_for_timeout(300)
        raise AssertionError(self.main.inner_text())
