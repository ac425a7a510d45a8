"""Reviewing in a real Chromium, slips and all."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import MARKUP, RUN, eventually, make_store, marks, served

import tiad_rdf
from tiad_rdf.open_store import verdicts_of

pytestmark = pytest.mark.slow

BETWEEN_CLICKS_MS = 450
IS_WHOLE = """(buttons) => buttons.every((button) => button.getBoundingClientRect().right <= innerWidth
    && button.scrollWidth <= button.clientWidth && button.scrollHeight <= button.clientHeight)"""


@pytest.fixture(scope="module")
def queue(site):
    rows = sorted(site[1].result(RUN), key=lambda row: row.confidence)
    return [(row.source.form, row.target.form) for row in rows]


def arrive(page, at):
    expect(page).to_have_url(re.compile(f"at={at}$"))


def press(page, key, then):
    page.keyboard.press(key)
    arrive(page, then)


def test_a_word_at_a_time(page, site):
    store, heading = site[1], page.locator(".question h1")
    page.goto(f"{site[0]}review?word=bench-noun")
    first, second, third = page.locator(".question li .word").all_inner_texts()
    # Keys on one word are taken in order, however quickly they come.
    page.keyboard.type("3p1a")
    page.keyboard.type("nétabli\n")
    expect(page.locator(".question [aria-current=true] .word")).to_have_text("établi")
    expected = {("bench", third): "preferred", ("bench", first): "accepted", ("bench", "établi"): "added"}
    assert marks(store) == expected
    page.keyboard.press("d")
    expect(heading).not_to_have_text("bench")
    assert marks(store) == expected | {("bench", second): "rejected"}
    page.keyboard.press("u")
    expect(heading).to_have_text("bench")
    assert marks(store) == expected
    page.keyboard.press("Enter")
    expect(heading).not_to_have_text("bench")
    page.keyboard.press("ArrowLeft")
    expect(heading).to_have_text("bench")


def test_a_pasted_list_narrows_the_review(page):
    page.get_by_role("link", name="Review").click()
    page.locator("summary").click()
    page.get_by_label("Only these English words").fill("heart\nnonesuch")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("summary")).to_contain_text("1 listed, 1 not found")
    page.wait_for_load_state()
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.locator(".question h1")).to_have_text("Every translation of this selection has a verdict")
    expect(page.locator("#progress")).to_contain_text("1 of 1 selected")


def test_a_pair_at_a_time(page, site, queue):
    store = site[1]
    page.goto(f"{site[0]}review?run={RUN}&threshold=0")
    press(page, "r", then=1)
    press(page, "s", then=2)
    press(page, "A", then=3)
    expect(page.locator(".question h1 .word")).to_have_text(list(queue[3]))
    assert marks(store) == {queue[0]: "rejected", queue[2]: "accepted"}
    expect(page.locator("#progress")).to_contain_text("1 accepted · 1 rejected")
    page.reload()
    press(page, "u", then=2)
    assert marks(store) == {queue[0]: "rejected"}
    press(page, "Control+z", then=1)
    press(page, "u", then=0)
    assert marks(store) == {}


def test_a_double_click_gives_one_verdict(page, site, queue):
    page.goto(f"{site[0]}review?at=0")
    page.locator("#keys .rejected").hover()
    page.mouse.down(), page.mouse.up()
    arrive(page, 1)
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    press(page, "s", then=2)
    assert marks(site[1]) == {queue[0]: "rejected"}
    page.goto(f"{site[0]}word/en/heart-noun")
    page.get_by_role("button", name="Reject").dblclick()
    expect(page.get_by_role("button", name="Reject")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("u")
    expect(page.get_by_role("button", name="Reject")).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("query", ["order=weakest", "order=common"])
def test_the_buttons_stay_under_the_thumb(page, site, query):
    page.set_viewport_size({"width": 320, "height": 700})
    page.goto(f"{site[0]}review?{query}")
    skip = page.locator("[data-key=s]")
    box = skip.bounding_box()
    assert page.locator("#keys button").evaluate_all(IS_WHOLE)
    while page.locator("#live").get_attribute("data-next"):
        url = page.url
        page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
        expect(page).not_to_have_url(url)
        assert skip.bounding_box() == box
    assert marks(site[1]) == {}


def test_undo_reverses_the_last_action_and_redo_deletes_nothing(page, site, queue):
    store = site[1]
    page.goto(f"{site[0]}review?at=0")
    press(page, "a", then=1)
    press(page, "a", then=2)
    page.locator(".rows [aria-pressed=true]").last.click()
    expect(page.locator(".rows .translation")).to_have_count(1)
    assert marks(store) == {queue[1]: "accepted"}
    page.keyboard.press("Control+Shift+Z")
    expect(page.locator("#notice")).to_contain_text("nothing to be redone")
    page.keyboard.press("u")
    expect(page.locator(".rows .translation")).to_have_count(2)
    press(page, "u", then=1)
    assert marks(store) == {queue[0]: "accepted"}
    press(page, "Control+Shift+Z", then=2)
    assert marks(store) == {queue[0]: "accepted", queue[1]: "accepted"}


def test_a_clash_stays_before_both_reviewers_until_it_is_dealt_with(page, site, queue):
    store, other = site[1], page.context.new_page()
    for tab, name in ((page, "Ana"), (other, "Ben")):
        tab.goto(f"{site[0]}review?at=0")
        tab.get_by_label("Reviewing as").fill(name)
        tab.keyboard.press("Enter")
    press(page, "r", then=1)
    press(other, "a", then=1)
    press(other, "a", then=2)
    other.reload()
    expect(other.get_by_role("alert")).to_contain_text("was rejected by Ana")
    expect(page.get_by_role("alert")).to_contain_text("was accepted by Ben")
    page.get_by_role("button", name="Put mine back").click()
    expect(other.get_by_role("alert")).to_contain_text("Your verdict has been replaced")
    assert marks(store)[queue[0]] == "rejected"
    other.get_by_role("button", name="Put mine back").click()
    expect(page.get_by_role("alert")).to_contain_text("was accepted by Ben")
    page.keyboard.press("u")
    expect(page.get_by_role("alert")).to_contain_text("That stays")
    assert marks(store) == {queue[0]: "accepted", queue[1]: "accepted"}
    other.get_by_role("button", name="Put theirs back").click()
    expect(other.locator("#clashes")).to_be_hidden()
    assert marks(store) == {queue[0]: "rejected", queue[1]: "accepted"}
    assert {one.accepted: one.reviewer for one in verdicts_of(store).all().values()} == {
        False: "Ana",
        True: "Ben",
    }


def test_back_shows_the_verdicts_of_now(page, site, queue):
    page.goto(f"{site[0]}run/{RUN}")
    page.goto(f"{site[0]}word/en/bench-noun")
    page.get_by_label("Evidence for banque,").click()
    page.wait_for_load_state()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".translation.rejected")).to_have_count(1)
    page.evaluate("history.back()")
    expect(page.locator(".sense .rejected .word")).to_have_text("banque")
    page.evaluate("history.back()")
    expect(page.locator("[name=translations]")).to_have_text(str(len(queue) - 1))


def test_judging_on_a_words_page_and_a_verdict_that_is_not_saved(page, site):
    page.goto(f"{site[0]}search?q={MARKUP}")
    reject = page.get_by_role("button", name="Reject")
    for pressed, expected in [("true", {(MARKUP, "<b>&amp;#?</b>"): "rejected"}), ("false", {})]:
        reject.click()
        expect(reject).to_have_attribute("aria-pressed", pressed)
        assert marks(site[1]) == expected
        page.wait_for_timeout(BETWEEN_CLICKS_MS)
    page.context.set_offline(True)
    reject.click()
    expect(page.locator("#problem")).to_contain_text("not saved")
    page.context.set_offline(False)
    expect(page.locator("#problem")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    assert marks(site[1]) == {}


def test_a_sample_gives_the_precision(page, site):
    page.goto(f"{site[0]}quality")
    for at, key in enumerate("asaraaaraaa", 1):
        press(page, key, then=at)
    cells = page.locator("#precision tbody tr").first.locator("td")
    expect(cells).to_contain_text(["10", "80%", "% to "])
    expect(page.locator("main")).to_contain_text("The 1 that you skipped")
    cells.first.get_by_role("link").click()
    expect(page.locator("[name=estimate]")).to_contain_text("sample of 10, 80% were right")


def test_a_spreadsheet_comes_back_and_its_verdicts_can_be_withdrawn(page, site, tmp_path):
    store = site[1]
    page.goto(f"{site[0]}review")
    page.locator("summary").click()
    with page.expect_download() as started:
        page.get_by_role("link", name=".csv").click()
    text = Path(started.value.path()).read_text(encoding="utf-8")
    for row in ("spring,quai,noun,", "summer,été,noun,"):
        text = text.replace(row, f"{row}no")
    (tmp_path / "done.csv").write_text(text, encoding="utf-8")
    page.get_by_role("link", name="bring it back").click()
    page.wait_for_load_state()
    page.get_by_label("Bring back a spreadsheet").set_input_files(tmp_path / "done.csv")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#report")).to_have_text("done.csv: 2 rejected.")
    page.get_by_role("button", name="Withdraw the verdict on summer").click()
    expect(page.locator(".rows li")).to_have_count(1)
    assert marks(store) == {("spring", "quai"): "rejected"}
    page.keyboard.type("uu")
    eventually(lambda: marks(store) == {})


def test_a_verdict_after_undo_goes_to_the_undone_candidate(page, site):
    page.goto(f"{site[0]}review?word=bench-noun")
    first = page.locator(".question li .word").first.inner_text()
    page.keyboard.type("rua")
    eventually(lambda: marks(site[1]) == {("bench", first): "accepted"})


def test_taking_back_an_undo_redoes_it_and_nothing_else(page, site):
    for word in ("summer", "heart"):
        page.goto(f"{site[0]}word/en/{word}-noun")
        page.get_by_role("button", name="Reject").click()
        expect(page.locator(".translation.rejected")).to_have_count(1)
    both = marks(site[1])
    page.keyboard.press("u")
    expect(page.locator("#notice")).to_contain_text("Undone")
    page.wait_for_timeout(BETWEEN_CLICKS_MS)
    page.locator("#notice button").click()
    expect(page.locator("#notice")).to_contain_text("Redone")
    assert marks(site[1]) == both


def test_take_back_reverses_the_action_that_it_stands_beside(page, site):
    page.goto(f"{site[0]}word/en/bench-noun")
    page.get_by_role("button", name="Reject banc", exact=True).click()
    expect(page.locator(".translation.rejected")).to_have_count(1)
    page.evaluate("import('../../static/judging.js').then(({ record }) => record('moving on'))")
    page.locator("#notice button").click()
    expect(page.locator("#notice")).to_contain_text("Undone: bench → banc: rejected")
    assert marks(site[1]) == {}


def test_undo_on_a_runs_page_corrects_its_count(page, site, queue):
    page.goto(f"{site[0]}word/en/heart-noun")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".translation.rejected")).to_have_count(1)
    page.goto(f"{site[0]}run/{RUN}")
    expect(page.locator("[name=translations]")).to_have_text(str(len(queue) - 1))
    page.keyboard.press("u")
    expect(page.locator("[name=translations]")).to_have_text(str(len(queue)))


def test_the_language_of_added_words_stays_as_chosen(browser, tmp_path):
    store = make_store(tmp_path)
    store.add(tiad_rdf.infer(store, source="en", target="es", scorer="oneta", threshold=0))
    with served(store, "--review") as server, browser.new_page() as page:
        page.goto(f"{server.url}word/en/summer-noun?token={server.token}")
        page.get_by_label("Its language").select_option("es")
        for form in ("estío", "canícula"):
            page.get_by_label("A missing translation").fill(form)
            page.keyboard.press("Enter")
            expect(page.locator(".translation .word", has_text=form)).to_be_visible()
    assert {key.second.language for key in verdicts_of(store).all()} == {"es"}
