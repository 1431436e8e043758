"""A server with a key."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.page.steps import answers
from tests.page.tables import BEFORE, KEY


def test_a_locked_server_asks_for_its_key_once_and_the_address_never_holds_it(page, locked):
    page.goto(f"{locked.url}/#{urlencode({'q': BEFORE})}")
    page.get_by_label("This server needs an API key.").fill("wrong")
    page.keyboard.press("Enter")
    page.get_by_label("That API key was refused.").fill(KEY)
    page.keyboard.press("Enter")
    expect(answers(page)).to_have_text(["Ada Quill"])

    page.reload()
    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator("#unlock")).to_be_hidden()
    assert KEY not in page.url


def test_a_question_that_was_typed_before_the_key_is_then_asked(page, locked):
    page.goto(locked.url)
    expect(page.locator("#key")).to_be_focused()
    page.locator("#question").fill(BEFORE)
    page.locator("#key").fill(KEY)
    page.keyboard.press("Enter")

    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator("#question")).to_have_value(BEFORE)


def test_the_reference_takes_the_key_and_its_example_of_explain_runs(page, locked):
    page.goto(f"{locked.url}/docs#/questions/explain_explain_get")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(KEY)
    page.keyboard.press("Enter")
    page.locator(".modal-ux .btn-done").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/explain?*") as response:
        page.get_by_role("button", name="Execute").click()

    assert response.value.status == 200
    assert "Obama" in response.value.url
