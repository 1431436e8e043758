"""Unlocking, uploading, editing, teaching and undoing."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.processes import Server
from tests.page.steps import answers, drop, press, run
from tests.page.tables import (
    KEY,
    MARKUP,
    rows_of,
    values_of,
)
from tests.service.demo import serving_the_demo


@pytest.fixture
def own(tmp_path):
    with serving_the_demo(Server, tmp_path / "cache", max_upload_bytes=2000) as server:
        yield server


def test_only_the_printed_link_unlocks_changes_and_its_secret_goes_nowhere(page, own):
    sent = []
    page.on("request", lambda request: sent.append(request.url + request.headers.get("referer", "")))
    page.goto(own.url)
    expect(page.locator("#upload")).to_contain_text("Changes need the secret")
    drop(page, {"sites.csv": "Site,City\nMill,Leeds\n"})
    expect(page.get_by_role("alert")).to_contain_text("Changes need the secret")
    press(page, "Paste the link")
    page.keyboard.type(f"{own.url}/#secret=stale\n")
    expect(page.get_by_label("That is not the link")).to_be_visible()

    page.goto(f"{own.url}/#secret={own.secret()}")
    expect(page.get_by_role("button", name="Choose files")).to_be_visible()
    expect(page.locator("#unlock")).to_be_hidden()
    page.reload()
    expect(page.locator("#upload")).to_contain_text("up to 2,000 bytes")
    assert own.secret() not in page.url + "".join(sent) + own.log()


def test_spreadsheets_are_dropped_in_corrected_edited_and_removed(page, own):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{own.url}/#secret={own.secret()}")
    expect(page.locator("#upload")).to_contain_text("Drop CSV")
    drop(page, {"big.csv": "x" * 2001})
    expect(page.locator("#upload").get_by_role("alert")).to_contain_text("That is 2,001 bytes")
    staff = "Name,Team,Salary,Reviewed,From,To\nAda Quill,Sales,90,2020,01/03/2001,\n"
    drop(page, {f"{MARKUP}.csv": staff + "Bo Li,Web,50,2021,02/01/2005,\nTotal,,140,,,\n"})
    expect(page.locator("#upload").get_by_role("alert")).to_contain_text("Choose the “Date order”")
    expect(page.get_by_label("Date order")).to_be_focused()
    page.get_by_label("Date order").select_option("true")
    press(page, "Try again")
    expect(page.get_by_role("progressbar")).to_be_visible()

    table = page.locator("section.table")
    expect(table).to_have_count(1)
    expect(table).to_contain_text("A row lasts from From to To")
    expect(table.locator("tbody tr").nth(2)).to_contain_text(re.compile("Salary.*90 · 50"))
    expect(page.get_by_label("Read Salary as")).to_have_value("number")
    page.get_by_label("Read Team as").select_option("number")
    expect(table.get_by_role("alert").filter(has_text="'Team' cannot have the type")).to_be_visible()
    expect(page.get_by_label("Read Team as")).to_have_value("name")
    page.get_by_label("Read Reviewed as").select_option("text")
    expect(page.get_by_label("Read Reviewed as")).to_contain_text("guess")
    expect(page.get_by_label("How they were read")).to_contain_text("row 4: Total, 140")
    expect(page.locator("main img")).to_have_count(0)
    page.get_by_text("Correct a guess").click()
    page.get_by_label("Each row is about").fill("Team")
    press(page, "Read again")
    expect(table.locator("th", has_text="subject")).to_contain_text("Team")
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    run(page, own, values_of("Salary", rows_of(table.get_attribute("aria-label"), "Team", "Web")))
    dialog = page.get_by_role("dialog")
    press(page, "Edit the row of Web")
    dialog.get_by_label("Salary").fill("lots")
    dialog.get_by_label("Your name").fill("ann")
    press(page, "Save")
    expect(dialog.get_by_role("alert")).to_have_text("Salary: 'lots' is not a number.")
    dialog.get_by_label("Salary").fill("60")
    press(page, "End it today")
    press(page, "Save")
    expect(answers(page)).to_have_text(["60"])
    expect(page.locator(".evidence .dates")).to_contain_text("2 Jan 2005 – ")

    press(page, "Add a row")
    expect(dialog.get_by_label("Team")).to_have_value("Web")
    for label, text in {"Name": "Cy Moss", "Salary": "70", "From": "2020"}.items():
        dialog.get_by_label(label, exact=True).fill(text)
    press(page, "Add")
    expect(answers(page)).to_have_text(["60", "70"])

    press(page, "Teach a word")
    dialog.get_by_label("The word").fill("Zorblax")
    dialog.get_by_label("It means").fill("cy moss")
    press(page, "Teach")
    expect(page.locator("#notice")).to_have_text("“Zorblax” now means Cy Moss.")
    page.locator("#question").fill("Zorbl")
    expect(page.locator("#completions span")).to_have_text(["Cy Moss"])

    page.get_by_role("link", name="History").click()
    edits = page.locator(".edits li")
    expect(edits).to_contain_text(["Taught Zorblax for Cy Moss", "Cy Moss, Web, 70", "Salary: 50 → 60"])
    expect(edits.last).to_contain_text("by ann")
    press(page, "Undo edit 1")
    expect(edits.first).to_contain_text("Salary: 60 → 50")
    expect(edits.last).to_contain_text("undone by edit 4")

    page.get_by_role("link", name="Tables").click()
    press(page, f"Remove {MARKUP}.csv")
    expect(dialog).to_contain_text("all edits, words and their history go too")
    press(page, "Remove")
    expect(page.locator("#upload")).to_contain_text("This is the demo")


def test_a_triple_is_closed_and_removed_with_the_key(page, locked):
    page.add_init_script(f"sessionStorage.setItem('tsqa-key', '{KEY}')")
    run(page, locked, values_of("@time", rows_of("CEO of", "subject", "Chloé Okafor")))
    press(page, "Edit the row of Chloé Okafor")
    page.get_by_label("End", exact=True).fill("2020-06")
    press(page, "Save")
    expect(answers(page)).to_have_text(["1 March 2010 – June 2020"])
    press(page, "Edit the row of Chloé Okafor")
    press(page, "Remove")
    expect(page.locator(".verdict h2")).to_have_text("No such fact")

    page.get_by_role("link", name="History").click()
    press(page, "Undo edit 1")
    expect(page.get_by_role("alert")).to_contain_text("Edit 2 has changed the same thing")
    for number in (2, 1):
        press(page, f"Undo edit {number}")
        expect(page.locator("#notice")).to_have_text(f"Edit {number} was undone.")
    page.go_back()
    expect(answers(page)).to_have_text(["from 1 March 2010"])


def test_after_a_restart_the_table_is_there_and_what_was_typed_waits_for_the_new_link(page, own):
    page.set_viewport_size({"width": 375, "height": 400})
    page.goto(f"{own.url}/#secret={own.secret()}")
    expect(page.locator("#upload")).to_contain_text("Drop CSV")
    drop(page, {"sites.csv": "Site,City,Region,Staff,Opened\nMill,Leeds,North,12,2001-03-01\n"})
    expect(page.locator("#notice")).to_contain_text("Added sites.csv")
    run(page, own, values_of("City", rows_of("sites")))
    press(page, "Edit the row of Mill")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport(ratio=1)
    page.get_by_role("dialog").get_by_label("City").fill("York")

    own.stop()
    own.start()
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(
        "the link that tsqa serve printed"
    )
    expect(page.get_by_text("Unlock changes")).to_be_visible()
    page.goto(f"{page.url}&secret={own.secret()}")
    press(page, "Save")
    expect(answers(page)).to_have_text(["York"])
