"""The page in real Chromium, against a real server."""

import csv
import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from app.tables.building import build
from benchmarks.processes import Server

MARKUP = "<img src=x onerror=document.title='hacked'>"
FACTS = [
    ("Ada Quill", "CEO of", "Acme", "1990-03-01", "2000-03-01"),
    ("Bruno Varga", "CEO of", "Acme", "2000-03-01", "2010-03-01"),
    ("Chloé Okafor", "CEO of", "Acme", "2010-03-01", ""),
    ("Dara Lindqvist", "CEO of", "Globex", "1980", "1985"),
    ("Emil Lindqvist", "CEO of", "Globex", "1985", "1999"),
    (MARKUP, "CEO of", "Initech", "2001", "2005"),
    ("Farah Nasser", "CEO of", "Initech", "2005", "2009"),
    *[(f"Envoy {n}", "visited", "Norway", *[f"{1900 + n // 30}-06-{n % 30 + 1:02}"] * 2) for n in range(600)],
]
BEFORE = "Who was CEO of Acme before Bruno Varga?"
HUB = "Who visited Norway in 1910?"
KEY = "a-key-for-the-page"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed (apt-get install chromium)")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with (folder / "facts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "relation", "object", "start", "end"), *FACTS])
    build(folder / "facts.csv", folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def server(model):
    with Server(model) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """Any script error, breach of the CSP or request to another host fails the test."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(r.url))
        yield page
    assert faults == []


def ask(page, question, **fields):
    page.goto(f"/#{urlencode({'q': question, **fields})}")
    expect(page.locator("#question")).to_have_value(question)
    expect(page.locator("#reply")).to_have_attribute("aria-busy", "false")


def answers(page):
    return page.locator(".values li")


def amend_replies(page, amend):
    """For replies that only a trained model gives."""
    page.route("**/explain", lambda route: route.fulfill(json=amend(route.fetch().json())))


def test_a_typed_question_shows_its_answer_names_and_evidence(page):
    page.goto("/")
    expect(page.locator("#question")).to_be_focused()
    page.keyboard.type("Who was CEO of Acme before Varga?\n")

    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator(".reading")).to_contain_text("before")
    expect(page.locator(".names b")).to_have_text(["Acme", "Bruno Varga"])
    expect(page.locator(".evidence td")).to_have_text(
        [
            *("answer", "Ada Quill CEO of Acme", "1 Mar 1990 – 1 Mar 2000", "row 2"),
            *("anchor", "Bruno Varga CEO of Acme", "1 Mar 2000 – 1 Mar 2010", "row 3"),
        ]
    )
    expect(page.get_by_role("status")).to_contain_text("Ada Quill")
    expect(page.locator(".model")).to_contain_text("tsqa train")


def test_the_timeline_draws_facts_to_scale_and_marks_the_anchors_time(page):
    ask(page, BEFORE)

    expect(page.locator(".lane .name")).to_have_text(["Ada Quill", "Bruno Varga", "Chloé Okafor"])
    answer, anchor, band = (
        page.locator(mark).bounding_box() for mark in (".bar.answer", ".bar.anchor", ".grid .time")
    )
    assert answer["x"] + answer["width"] == pytest.approx(anchor["x"], abs=1)
    assert answer["width"] == pytest.approx(anchor["width"], abs=1)
    assert (band["x"], band["width"]) == pytest.approx((anchor["x"], anchor["width"]), abs=1)
    tick = page.locator(".ticks").get_by_text("2000").bounding_box()
    assert tick["x"] + tick["width"] / 2 == pytest.approx(anchor["x"] - anchor["width"] / 60, abs=1)
    expect(page.locator(".bar.open-end")).to_have_attribute("title", re.compile("Okafor.*from 1 Mar 2010"))


def test_a_hub_shows_its_best_answers_and_the_rest_on_request(page):
    ask(page, HUB)

    expect(page.locator(".verdict .total")).to_have_text("30 results")
    expect(answers(page)).to_have_count(12)
    expect(page.locator(".lane.answer .name")).to_have_text(answers(page).all_inner_texts()[:8])
    expect(page.locator(".lane")).to_have_count(10)
    page.get_by_role("button", name="Show all 30").click()
    expect(answers(page)).to_have_count(30)
    page.locator(".timeline").get_by_role("button").click()
    expect(page.locator(".lane.answer")).to_have_count(30)
    assert 150 < page.locator(".lane").count() <= 200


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


def test_a_name_is_completed_by_keyboard_in_the_middle_of_a_question(page):
    page.goto("/")
    page.locator("#question").press_sequentially("Who was CEO of Acme before chloe oka")
    expect(page.locator("#completions span")).to_have_text(["Chloé Okafor"])

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_have_value("Who was CEO of Acme before Chloé Okafor")
    page.keyboard.press("Enter")
    expect(answers(page)).to_have_text(["Bruno Varga"])


def test_an_example_from_the_graph_gets_an_answer(page):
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


@pytest.mark.parametrize(
    ("question", "heading", "cause"),
    [
        ("Who was CEO of Acme in 1950?", "No such fact", "Acme"),
        ("When was Zoltan Fekete CEO of Acme?", "Not understood", "Zoltan Fekete"),
        ("Who was CEO of Acme on 30 February 2001?", "Not understood", "30 February"),
        ("why " * 300, "Could not ask", "at most 1000 characters"),
    ],
    ids=["no fact", "unknown name", "no such day", "too long"],
)
def test_a_refusal_says_why(page, question, heading, cause):
    ask(page, question)

    expect(page.locator(".verdict h2")).to_have_text(heading)
    expect(page.locator(".reason")).to_contain_text(cause)
    expect(answers(page)).to_have_count(0)


def test_a_lost_connection_does_not_leave_the_last_answer_standing(page):
    ask(page, BEFORE)
    page.context.set_offline(True)
    page.locator("#question").fill(HUB)
    page.keyboard.press("Enter")

    expect(page.locator(".reason")).to_have_text("The server cannot be reached.")
    expect(answers(page)).to_have_count(0)


def test_an_estimate_looks_unlike_an_answer_and_shows_the_models_odds(page):
    ask(page, BEFORE)
    expect(page.locator(".outcome")).to_have_css("border-top-style", "solid")
    guesses = [("Ada Quill", 0.7), (MARKUP, 0.1)]
    times = [{"value": "1999", "probability": 0.6}, {"value": "1998", "probability": 0.3}]
    estimate = {
        "status": "estimated",
        "answers": [{"value": name, "id": name, "score": score, "evidence": []} for name, score in guesses],
        "estimated_time": {"start": "1999", "end": "1999", "source": "embedding", "timestamps": times},
        "candidates": {
            "entities": [{"id": name, "label": name, "score": score} for name, score in guesses],
            "timestamps": [{"value": "1999", "score": 0.2}],
        },
    }
    amend_replies(page, lambda reply: reply | estimate)
    page.reload()

    expect(page.locator(".verdict h2")).to_have_text("Estimate")
    expect(page.locator(".outcome")).to_have_css("border-top-style", "dashed")
    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator(".rivals")).to_have_text(f"Less likely: {MARKUP}")
    expect(page.locator(".legend .time")).to_have_text("1999, estimated by the model")
    expect(page.get_by_label("Likely time").locator("li > *")).to_have_text(["1998", "30%", "1999", "60%"])
    expect(page.get_by_label("Top candidates").locator("span")).to_have_text(["Ada Quill", "1999", MARKUP])


def test_markup_in_a_name_or_a_question_stays_text(page):
    ask(page, "Who was CEO of Initech before Farah Nasser?")
    expect(answers(page)).to_have_text([MARKUP])
    expect(page.locator(".evidence")).to_contain_text(MARKUP)
    expect(page.locator(".lane.answer .name")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    page.locator("#question").fill("onerr")
    expect(page.locator("#completions span")).to_have_text([MARKUP])
    expect(page.locator("main img")).to_have_count(0)

    ask(page, f"When was {MARKUP} CEO of Initech?")
    expect(page.locator(".outcome")).to_contain_text("onerror")
    expect(page.locator("main img")).to_have_count(0)
    assert page.title() == f"When was {MARKUP} CEO of Initech? · tsqa"


def test_values_are_written_as_people_write_them(page):
    written = {
        ("2009-01-20", "time"): "20 January 2009",
        ("2009-01/2017", "time"): "January 2009 – 2017",
        ("2025-01-20/..", "time"): "from 20 January 2025",
        ("0079", "time"): "79",
        ("-0043-03-15", "time"): "15 March 44 BC",
        ("P1Y2M3D", "duration"): "1 year, 2 months, 3 days",
        ("1200", "count"): "1,200",
        ("no", "yes_no"): "No",
    }
    script = """async (pairs) => {
        const { answerValue } = await import("./static/format.js");
        return pairs.map(([value, type]) => answerValue({ value }, type));
    }"""
    page.goto("/")
    assert page.evaluate(script, [list(pair) for pair in written]) == list(written.values())


@pytest.mark.parametrize("question", [BEFORE, HUB, "Who was CEO of Initech in 2002?"])
def test_nothing_overflows_a_small_phone(page, question):
    page.set_viewport_size({"width": 320, "height": 640})
    ask(page, question)

    expect(answers(page).first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_colours_follow_the_systems_scheme(page):
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 246, 244)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 22)")


def test_a_locked_server_asks_for_its_key_once_and_the_address_never_holds_it(page, model):
    with Server(model, api_key=KEY) as locked:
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
