"""Typing a question, completing and choosing its names, and its options."""

import pytest
from playwright.sync_api import expect

from tests.page.steps import amend_replies, answers, ask, retype


def test_a_name_is_completed_by_keyboard_in_the_middle_of_a_question(page):
    page.goto("/")
    page.locator("#question").press_sequentially("Who was CEO of Acme before chloe oka")
    expect(page.locator("#completions span")).to_have_text(["Chloé Okafor"])

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_have_value("Who was CEO of Acme before Chloé Okafor")
    page.keyboard.press("Enter")
    expect(answers(page)).to_have_text(["Bruno Varga"])


@pytest.mark.parametrize(
    ("before", "after", "completed"),
    [
        ("Who came after John Kenn", "", "Who came after John F. Kennedy"),
        ("Who came after Kenn", "edy in office?", "Who came after John F. Kennedy in office?"),
        ("Who was John F. Ken", "nedy's successor?", "Who was John F. Kennedy's successor?"),
        ("When did John F", ". Kennedy serve?", "When did John F. Kennedy serve?"),
    ],
)
def test_a_completion_replaces_the_whole_name_and_nothing_else(page, demo, before, after, completed):
    page.goto(demo.url)
    box = page.locator("#question")
    box.fill(before[:-1] + after)
    box.evaluate("(box, caret) => box.setSelectionRange(caret, caret)", len(before) - 1)
    page.keyboard.type(before[-1])
    page.locator("#completions span").get_by_text("John F. Kennedy", exact=True).click()

    expect(box).to_have_value(completed)


def test_a_shared_name_is_chosen_changed_and_kept_in_the_address(page):
    ask(page, "When was Lindqvist CEO of Globex?")
    expect(page.locator(".verdict h2")).to_have_text("Which one?")

    page.get_by_role("button", name="Dara Lindqvist").press("Enter")
    expect(answers(page)).to_have_text(["1980 – 1985"])
    page.get_by_label("Meaning of “Lindqvist”").select_option("Emil Lindqvist")
    expect(answers(page)).to_have_text(["1985 – 1999"])
    page.reload()
    expect(answers(page)).to_have_text(["1985 – 1999"])
    page.go_back()
    expect(answers(page)).to_have_text(["1980 – 1985"])


def test_a_name_that_was_taken_for_several_can_be_narrowed_to_one(page):
    lindqvists = [
        {"id": f"{n} Lindqvist", "label": f"{n} Lindqvist", "description": ""} for n in ("Dara", "Emil")
    ]
    both = {"text": "Lindqvist", "entity": lindqvists[0], "entities": 2, "alternatives": lindqvists}
    amend_replies(page, lambda reply: reply | {"mentions": [both]})
    ask(page, "When was Lindqvist CEO of Globex?")
    expect(page.locator(".names b")).to_have_text(["any of 2 names"])

    page.get_by_label("Meaning of “Lindqvist”").select_option("Dara Lindqvist")
    expect(answers(page)).to_have_text(["1980 – 1985"])


def test_a_chosen_name_does_not_stick_to_the_next_question(page):
    ask(page, "When was Lindqvist CEO of Globex?", name="Lindqvist", id="Emil Lindqvist")
    page.get_by_label("Meaning of “Lindqvist”").select_option("Dara Lindqvist")
    expect(answers(page)).to_have_text(["1980 – 1985"])
    page.get_by_role("button", name="Ask").click()
    assert page.url.endswith("&name=Lindqvist&id=Dara+Lindqvist")

    retype(page, "Was Emil Lindqvist CEO of Globex in 1990?")
    expect(answers(page)).to_have_text(["Yes"])
    assert "Dara" not in page.url


def test_an_example_from_the_tables_gets_an_answer(page):
    page.goto("/")
    example = page.locator("#examples a").first
    example.click()

    expect(page.locator("#question")).to_have_value(example.inner_text())
    expect(page.locator(".verdict h2")).to_have_text("Answer")


def test_now_can_be_set_to_another_day(page):
    ask(page, "Who is the current CEO of Acme?")
    expect(answers(page)).to_have_text(["Chloé Okafor"])

    page.get_by_text("Options").click()
    page.get_by_label("“Now” means").fill("1995-01-01")
    page.get_by_role("button", name="Ask").click()
    expect(answers(page)).to_have_text(["Ada Quill"])
    assert page.url.endswith("&as_of=1995-01-01")

    page.locator("#options summary").click()
    expect(page.get_by_label("“Now” means")).to_be_hidden()
    expect(page.locator("#options summary")).to_have_text("Options · “now” is 1 Jan 1995")
    expect(page.locator(".now")).to_have_text("1 January 1995")


def test_choosing_one_bush_does_not_answer_for_the_other(page, demo):
    ask(page, "When was Bush president?", demo)
    page.get_by_role("button", name="George W. Bush").click()
    expect(answers(page)).to_have_text(["20 January 2001 – 20 January 2009"])

    retype(page, "Was George H. W. Bush president in 1990?")
    expect(answers(page)).to_have_text(["Yes"])
    assert "id=" not in page.url
