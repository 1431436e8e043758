"""An answer, its evidence and the trained model's guesses."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.steps import amend_replies, answers, ask, run, saved
from tests.page.tables import (
    BEFORE,
    FORMULAS,
    HUB,
    MARKUP,
    TABLES,
    rows_of,
    values_of,
)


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
        ("-1250.5", "number", "$"): "-$1,250.50",
        ("12", "number", "%"): "12%",
        ("1200", "number", "km"): "1,200 km",
    }
    script = """async (pairs) => {
        const { answerValue } = await import("./static/format.js");
        return pairs.map(([value, type, unit]) => answerValue({ value }, type, unit));
    }"""
    page.goto("/")
    assert page.evaluate(script, [list(pair) for pair in written]) == list(written.values())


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
    assert saved(page, "Save the list") == [["Name"], *([name] for name in names)]
    assert not [cell for row in saved(page, "Save the evidence") for cell in row if re.match("[-=+@]", cell)]

    run(page, wide, values_of("Salary", rows_of("staff")))
    expect(answers(page)).to_have_count(4)
    assert saved(page, "Save the list") == [["Salary ($)"], ["90000"], ["50500"], ["-5"], ["100"]]


def test_groups_are_a_table_with_their_figures(page, wide):
    top = {"op": "top_group", "rows": rows_of("staff"), "field": "Team", "limit": 2}
    run(page, wide, top)
    expect(page.get_by_label("Answers").locator("th, td")).to_have_text(
        ["Team", "rows", "Agency", "250", "Formulas", "4"]
    )
    run(page, wide, top | {"measure": "Salary"})
    expect(page.locator(".figure")).to_have_text(["$90,000", "$50,500"])
    assert saved(page, "Save the list") == [
        ["Team", "Salary ($)"],
        ["Research", "90000"],
        ["Sales", "50500"],
    ]


def test_evidence_that_is_only_a_sample_says_so(page, wide):
    run(page, wide, {"op": "total", "field": "Salary", "rows": rows_of("staff", "Team", "Agency")})
    expect(answers(page)).to_have_text(["$25,000"])
    expect(page.locator(".sample")).to_be_visible()


def test_years_before_christ_are_written_so_everywhere(page, wide):
    then = {"op": "dated", "when": "during", "periods": ["-0044"], "rows": rows_of("consuls")}
    run(page, wide, values_of("@start", then))
    expect(answers(page)).to_have_text(["45 BC"])
    expect(page.locator(".reading")).to_contain_text("45 BC")
    page.locator("#question").fill("Gaius Fab")
    expect(page.locator("#completions small")).to_contain_text("45 BC–44 BC")
    expect(page.locator("main")).not_to_contain_text("-004")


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
