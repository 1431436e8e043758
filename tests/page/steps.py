"""What a user does on the page, and ways to bend a reply."""

import csv
import json
from urllib.parse import urlencode

from playwright.sync_api import expect


def ask(page, question, at=None, **fields):
    page.goto(f"{at.url if at else ''}/#{urlencode({'q': question, **fields})}")
    expect(page.locator("#question")).to_have_value(question)
    expect(page.locator("#reply")).to_have_attribute("aria-busy", "false")


def retype(page, question):
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")


def run(page, at, program, **fields):
    ask(page, "A suggestion", at, program=json.dumps(program), **fields)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drop(page, files):
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(script, [*map(list, files.items())])


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def answers(page):
    return page.locator(".value")


def require_confidence(page, least):
    """For tests of what is drawn, whatever the parser's own confidence."""

    def send(route):
        route.continue_(post_data=route.request.post_data_json | {"min_confidence": least})

    page.route("**/explain", send)


def amend_replies(page, amend):
    """For replies that only a trained model gives."""
    page.route("**/explain", lambda route: route.fulfill(json=amend(route.fetch().json())))
