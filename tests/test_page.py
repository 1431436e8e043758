"""The page in real Chromium, against a real server."""

import csv
import json
import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from app.cli.demo import ALIASES
from app.cli.demo import FACTS as DEMO
from app.tables.building import Options, build
from benchmarks.processes import Server
from tests.service.demo import serving_the_demo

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
FORMULAS = ["=1+1", "@SUM(A1)", "+1 call", "-2+3"]
TABLES = {
    "staff": [
        ("Name", "Team", "Salary", "From", "To"),
        ("Ada Quill", "Research", "$90,000", "2001-03-01", "2009-03-01"),
        ('Bo "Bee", Jr', "Sales", "$50,500", "2005-01-01", ""),
        *[(name, "Formulas", "-$5", "2010-01-01", "2011-01-01") for name in FORMULAS],
        *[(f"Temp {n}", "Agency", "$100", "2012-01-01", "2013-01-01") for n in range(250)],
    ],
    "rota": [
        ("Nurse", "Ward", "Start", "End"),
        ("Cy Marsh", "North", "2024-03-01T06:00:00+01:00", "2024-03-01T14:00:00+01:00"),
        ("Di Rook", "North", "2024-03-01T14:00:00+01:00", "2024-03-01T17:35:00+01:00"),
    ],
    "consuls": [("Consul", "City", "From", "To"), ("Gaius Fabius", "Rome", "45 BC", "44 BC")],
}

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


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    build(DEMO, folder := tmp_path_factory.mktemp("demo") / "model", Options(aliases=ALIASES))
    with Server(folder) as server:
        yield server


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    for name, rows in TABLES.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    build([folder / f"{name}.csv" for name in TABLES], folder / "model")
    with Server(folder / "model") as server:
        yield server


@pytest.fixture(scope="module")
def locked(model):
    with Server(model, api_key=KEY) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """Any script error, breach of the CSP or request to another host fails the test."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on(
            "request",
            lambda r: r.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(r.url),
        )
        yield page
    assert faults == []


def ask(page, question, at=None, **fields):
    page.goto(f"{at.url if at else ''}/#{urlencode({'q': question, **fields})}")
    expect(page.locator("#question")).to_have_value(question)
    expect(page.locator("#reply")).to_have_attribute("aria-busy", "false")


def retype(page, question):
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")


def run(page, at, program, **fields):
    ask(page, "A suggestion", at, program=json.dumps(program), **fields)


def rows_of(table, column=None, name=None):
    rows = {"op": "all_rows", "table": table}
    return {"op": "where", "rows": rows, "column": column, "names": [name]} if column else rows


def values_of(field, rows):
    return {"op": "values_of", "field": field, "rows": rows}


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def require_confidence(page, least):
    """For tests of what is drawn, whatever the parser's own confidence."""

    def send(route):
        route.continue_(post_data=route.request.post_data_json | {"min_confidence": least})

    page.route("**/explain", send)


def answers(page):
    return page.locator(".value")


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
    expect(page.locator(".lane")).to_have_count(8)
    expect(page.locator(".timeline").get_by_role("button")).to_contain_text("with 22 more of the answer")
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

    page.locator("#options summary").click()
    expect(page.get_by_label("“Now” means")).to_be_hidden()
    expect(page.locator("#options summary")).to_have_text("Options · “now” is 1 Jan 1995")
    expect(page.locator(".now")).to_have_text("1 January 1995")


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
        "program": None,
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
        ("no", "boolean"): "No",
        ("2024-03-01T06:00:00+01:00", "time"): "1 March 2024 06:00 UTC+01:00",
        ("2024-03-01T06:00:00/2024-03-01T14:00:30", "time"): "1 March 2024 06:00 – 14:00:30",
        ("Sat 3/4", "time"): "Sat 3/4",
        ("PT3H35M", "duration"): "3 hours, 35 minutes",
        ("P1MT1M", "duration"): "1 month, 1 minute",
        ("P2W", "duration"): "2 weeks",
        ("1984", "number"): "1984",
        ("0.00025", "number"): "0.00025",
        ("-1250.5", "number", "$"): "-$1,250.5",
        ("12", "number", "%"): "12%",
        ("1200", "number", "km"): "1,200 km",
    }
    script = """async (pairs) => {
        const { answerValue } = await import("./static/format.js");
        return pairs.map(([value, type, unit]) => answerValue({ value }, type, unit));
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


def test_a_suggestion_runs_on_a_click_and_belongs_to_its_question(page):
    require_confidence(page, 1)
    ask(page, BEFORE)
    expect(page.locator(".verdict h2")).to_have_text("Not understood")
    expect(page.locator(".contents")).to_contain_text("CEO of Acme, Globex, Initech")
    suggestion = page.get_by_label("Did you mean").get_by_role("button").first
    reading = suggestion.inner_text()
    suggestion.click()

    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator(".reading")).to_have_text(reading)
    expect(page.locator(".lane .name")).to_have_text(["Ada Quill", "Bruno Varga"])
    page.reload()
    expect(answers(page)).to_have_text(["Ada Quill"])
    page.go_back()
    expect(suggestion).to_be_visible()

    suggestion.click()
    expect(answers(page)).to_have_text(["Ada Quill"])
    page.unroute("**/explain")
    retype(page, HUB)
    expect(page.locator(".verdict .total")).to_have_text("30 results")
    assert "program" not in page.url


@pytest.mark.parametrize(
    ("program", "cause"), [('{"op": "cou', "cut short"), ('{"op": "count"}', "count.of")]
)
def test_a_damaged_program_in_the_address_is_a_message(page, program, cause):
    ask(page, BEFORE, program=program)
    expect(page.locator(".failed .reason")).to_contain_text(cause)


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


def test_a_hung_server_does_not_leave_the_last_answer_standing(page):
    page.clock.install()
    ask(page, BEFORE)
    page.route("**/explain", lambda _: None, times=1)
    retype(page, HUB)
    expect(page.locator(".reason")).to_have_text("Waiting for the server…")
    expect(answers(page)).to_have_count(0)

    page.clock.fast_forward(30_000)
    expect(page.locator(".reason")).to_have_text("The server did not reply in 30 seconds.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".verdict .total")).to_have_text("30 results")


def test_a_number_has_its_unit_and_its_evidence_is_whole_rows(page, wide):
    page.set_viewport_size({"width": 320, "height": 640})
    run(page, wide, values_of("Salary", rows_of("staff", "Name", "Ada Quill")))

    expect(answers(page)).to_have_text(["$90,000"])
    table = page.get_by_role("table", name="staff")
    expect(table.locator("th")).to_have_text(["", *TABLES["staff"][0], "When", ""])
    expect(table.locator("td")).to_have_text(
        ["answer", *TABLES["staff"][1], "1 Mar 2001 – 1 Mar 2009", "row 2"]
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert saved(page, "Save the evidence") == [
        [*TABLES["staff"][0], "start", "end", "table", "source_row", "role"],
        [*TABLES["staff"][1], "2001-03-01", "2009-03-01", "staff", "2", "answer"],
    ]


def test_a_list_is_saved_whole_and_no_cell_is_a_formula(page, wide):
    run(page, wide, values_of("Name", rows_of("staff")))
    expect(page.get_by_role("button", name="Show the first 100")).to_be_visible()
    names = [f"'{name}" if name in FORMULAS else name for name, *_ in TABLES["staff"][1:]]
    assert saved(page, "Save the list") == [["answer"], *([name] for name in names)]
    assert not [cell for row in saved(page, "Save the evidence") for cell in row if re.match("[-=+@]", cell)]

    run(page, wide, values_of("Salary", rows_of("staff")))
    expect(answers(page)).to_have_count(4)
    assert saved(page, "Save the list") == [["answer ($)"], ["90000"], ["50500"], ["-5"], ["100"]]


def test_times_of_day_are_asked_about_and_drawn_to_scale(page, wide):
    run(page, wide, values_of("Nurse", rows_of("rota")))
    first, second = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert second["width"] / first["width"] == pytest.approx((3 + 35 / 60) / 8, abs=0.01)
    tick = page.locator(".ticks").get_by_text("14:00").bounding_box()
    assert tick["x"] + tick["width"] / 2 == pytest.approx(second["x"], abs=1)

    run(page, wide, values_of("Nurse", {"op": "current", "rows": rows_of("rota")}), as_of="2024-03-01T13:30Z")
    expect(page.locator(".now")).to_have_text("1 March 2024 13:30 UTC")
    page.get_by_role("button", name="Ask").click()
    expect(answers(page)).to_have_text(["Di Rook"])
    page.locator("#options summary").click()
    page.get_by_label("Time of day").fill("13:45")
    page.get_by_role("button", name="Ask").click()
    expect(answers(page)).to_have_text(["Cy Marsh"])


def test_years_before_christ_are_written_so_everywhere(page, wide):
    then = {"op": "dated", "when": "during", "periods": ["-0044"], "rows": rows_of("consuls")}
    run(page, wide, values_of("@start", then))
    expect(answers(page)).to_have_text(["45 BC"])
    expect(page.locator(".reading")).to_contain_text("45 BC")
    page.locator("#question").fill("Gaius Fab")
    expect(page.locator("#completions small")).to_contain_text("45 BC–44 BC")
    expect(page.locator("main")).not_to_contain_text("-004")


def test_the_timeline_marks_all_that_was_counted_and_no_time_that_was_not_asked(page, demo):
    require_confidence(page, 0)
    ask(page, "How many people have been President of the United States?", demo)
    expect(answers(page)).to_have_text(["45"])
    expect(page.locator(".lane.other, .grid .time")).to_have_count(0)

    page.locator(".timeline").get_by_role("button").click()
    expect(page.locator(".lane.answer")).to_have_count(45)
    expect(page.locator(".sample")).to_have_count(0)


def test_evidence_that_is_only_a_sample_says_so(page, wide):
    run(page, wide, {"op": "total", "field": "Salary", "rows": rows_of("staff", "Team", "Agency")})
    expect(answers(page)).to_have_text(["$25,000"])
    expect(page.locator(".sample")).to_be_visible()


def test_a_lane_shows_all_its_periods(page, demo):
    ask(page, "Who won the FIFA World Cup in 2006?", demo)
    expect(answers(page)).to_have_text(["Italy"])
    expect(page.locator(".lane.answer .bar")).to_have_count(4)
    assert len({bar.bounding_box()["x"] for bar in page.locator(".lane.answer .bar").all()}) == 4


def test_the_timeline_keeps_the_anchor_of_a_long_list(page, demo):
    presidents = rows_of("position held", "object", "President of the United States")
    obama = {"op": "where", "column": "subject", "names": ["Barack Obama"], "rows": presidents}
    run(
        page,
        demo,
        values_of("subject", {"op": "against", "when": "before", "rows": presidents, "anchor": obama}),
    )
    expect(page.locator(".lane.anchor .name")).to_have_text(["Barack Obama"])


def test_the_timeline_shows_the_loser_of_a_comparison(page, demo):
    require_confidence(page, 0)
    ask(page, "Who was President of the United States longer, Barack Obama or John Adams?", demo)
    expect(answers(page)).to_have_text(["Barack Obama"])
    expect(page.locator(".lane .name").get_by_text("John Adams", exact=True)).to_be_visible()


def test_an_unknown_end_is_not_drawn_as_ongoing(page):
    def ended(reply):
        return reply | {
            "subgraph": reply["subgraph"]
            | {"timeline": [fact | {"ongoing": False} for fact in reply["subgraph"]["timeline"]]}
        }

    amend_replies(page, ended)
    ask(page, BEFORE)
    expect(page.locator(".bar.unknown-end")).to_have_attribute("title", re.compile("1 Mar 2010 – unknown"))
    expect(page.locator(".bar.open-end")).to_have_count(0)


def test_on_a_phone_no_word_of_the_timeline_lies_over_a_bar_or_under_a_line(page, demo):
    page.set_viewport_size({"width": 375, "height": 667})
    ask(page, "Who was President of the United States in 1900?", demo)
    page.locator(".timeline").get_by_role("button").click()
    script = """() => {
        const boxes = (marks) => [...document.querySelectorAll(marks)].map((n) => n.getBoundingClientRect());
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const bars = boxes(".bar");
        return boxes(".lane .name, .when").filter((word) => bars.some((bar) => meet(word, bar))).length;
    }"""
    assert page.locator(".bar").count() > 40
    assert page.evaluate(script) == 0
    for words in (".lane .name", ".when", ".plot h3"):
        expect(page.locator(words).first).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_models_ranking_is_set_apart_from_an_answer_that_came_from_the_facts(page):
    candidates = {
        "entities": [{"id": "Farah Nasser", "label": "Farah Nasser", "score": 0.9}],
        "timestamps": [],
    }
    amend_replies(page, lambda reply: reply | {"candidates": candidates})
    ask(page, BEFORE)

    expect(page.locator(".model")).to_contain_text("This reply came from the facts")
    expect(page.get_by_label("Top candidates")).to_be_hidden()
    page.get_by_text("What it would guess alone").click()
    expect(page.get_by_label("Top candidates")).to_contain_text("Farah Nasser")


def test_groups_are_a_table_with_their_figures(page, wide):
    top = {"op": "top_group", "rows": rows_of("staff"), "field": "Team", "limit": 2}
    run(page, wide, top)
    expect(page.get_by_label("Answers").locator("th, td")).to_have_text(
        ["Team", "rows", "Agency", "250", "Formulas", "4"]
    )
    run(page, wide, top | {"measure": "Salary"})
    expect(page.locator(".figure")).to_have_text(["$90,000", "$50,500"])
    assert saved(page, "Save the list") == [
        ["answer", "Salary ($)"],
        ["Research", "90000"],
        ["Sales", "50500"],
    ]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with serving_the_demo(Server, tmp_path_factory.mktemp("own"), max_upload_bytes=2000) as server:
        yield server


def drop(page, files):
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(script, [*map(list, files.items())])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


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
    page.get_by_label("Date order").select_option("true")
    press(page, "Try again")
    expect(page.get_by_role("progressbar")).to_be_visible()

    table = page.locator("section.table")
    expect(table).to_have_count(1)
    expect(table).to_contain_text("A row lasts from From to To")
    expect(table.locator("tbody tr").nth(2)).to_contain_text(re.compile("Salary.*number.*90 · 50"))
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
