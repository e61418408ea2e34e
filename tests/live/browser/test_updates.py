from tests.support import example
from tests.support.browser import build_attachment
from tests.support.example import REFERENCE


def make_bundle_attachment(slug, **kwargs):
    data = example.build_bundle(slug, **kwargs).data
    return {"name": "bundle.zip", "mimeType": "application/zip", "buffer": data}


def test_the_console_rejects_a_reference_leak_and_previews_an_update(
    session_factory, organizer, slug
):
    for _ in range(2):
        organizer.page.goto("/new/")
        organizer.fill_form(bundle=make_bundle_attachment(slug))
        organizer.click_button("Import")
    organizer.expect_text("Give another address for a copy")

    organizer.page.goto(f"/{slug}/manage/")
    organizer.click_link("Add data")
    organizer.fill_form(
        name="Extra", direction="ca-es", first=build_attachment(REFERENCE, "extra.ca")
    )
    organizer.click_button("Save")
    organizer.expect_text("“ca.txt” of es-ca (test), in the dataset “Extra” (extra.ca)")

    organizer.click_link("Set-up")
    organizer.click_link("Update from a file")
    organizer.fill_form(bundle=make_bundle_attachment(slug, settings="shares_references = true"))
    organizer.click_button("Show the changes")
    organizer.expect_text("Change campaign: shares_references")
    visitor = session_factory()
    visitor.page.goto(f"/{slug}/es-ca/")
    assert "references are public" not in visitor.main.inner_text()
    organizer.click_button("Apply the changes")
    visitor.page.reload()
    visitor.expect_text("The references are public")
