"""Reading, searching and querying in a real Chromium."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import MARKUP, RUN, Reply, marks, mock

pytestmark = pytest.mark.slow

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig").splitlines()


def look_up(page, typed, form):
    page.get_by_role("combobox", name="Look up a word").fill(typed)
    expect(page.locator("#suggestions .word").first).to_have_text(form)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(form)
    page.wait_for_load_state()


def test_typing_before_the_script_arrives_gives_suggestions(page, site):
    held = []
    page.route("**/suggest.js*", lambda route: held.append(route))
    page.goto(site[0], wait_until="commit")
    page.get_by_role("combobox", name="Look up a word").fill("spri")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#suggestions .word").first).to_have_text("spring")


def test_search_and_follow_a_path(page, site):
    look_up(page, "ete", "été")
    assert page.url == f"{site[0]}word/fr/%C3%A9t%C3%A9-noun"
    look_up(page, "spri", "spring")
    page.locator(".translation", has_text="ressort").hover()
    expect(page.locator("svg a.lit tspan[lang]")).to_have_text(["spring", "muelle", "ressort"])
    page.locator("svg a", has_text="muelle").click()
    expect(page.locator(".given dd")).to_have_text(["spring", "quai, ressort"])
    page.go_back()
    page.get_by_label("Evidence for printemps").click()
    expect(page.locator(".comparison mark")).to_have_text(["primavera"] * 4)


def test_markup_stays_text(page):
    look_up(page, "<script", MARKUP)
    expect(page.locator(".translation .word")).to_have_text("<b>&amp;#?</b>")
    page.locator("svg a.target").click()
    expect(page.locator("h1")).to_have_text("<b>&amp;#?</b>")
    page.get_by_role("combobox", name="Look up a word").fill('a"><script>alert(1)</script>')
    page.keyboard.press("Enter")
    expect(page.locator("q")).to_have_text('a"><script>alert(1)</script>')


def test_the_slider_counts_what_it_downloads(page, site):
    result = site[1].result(RUN)
    expected = result.above(0.75).translations
    assert 0 < len(expected) < len(result)
    page.locator(".tile").click()
    expect(page.locator("[name=translations]")).to_have_text(str(len(result)))
    page.get_by_label("Threshold").fill("0.75")
    expect(page.locator("[name=translations]")).to_have_text(str(len(expected)))
    expect(page.locator("[name=headwords]")).to_have_text(str(len({row.source for row in expected})))
    expect(page.locator("#margin section").last.locator(".translation")).to_have_count(
        len(result) - len(expected)
    )
    rows = download(page, page.get_by_role("button", name="Download"))
    assert [row.split("\t")[:2] for row in rows] == [[row.source.form, row.target.form] for row in expected]


def test_moving_the_slider_before_the_script_arrives_shows_the_margin(page, site):
    result = site[1].result(RUN)
    held = []
    page.route("**/threshold.js*", lambda route: held.append(route))
    page.locator(".tile").click()
    page.get_by_label("Threshold").fill("0.75")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    dropped = page.locator("#margin section").last.locator(".translation")
    expect(dropped).to_have_count(len(result) - len(result.above(0.75)))


def run_query(page, query):
    page.evaluate(f"query => {EDITOR}.setValue(query)", query)
    page.locator(".yasqe_queryButton").click()


def test_queries(page):
    page.get_by_role("link", name="SPARQL").click()
    expect(page.locator("#endpoint")).to_contain_text("/lexicon/sparql")
    page.get_by_role("button", name="Translations of a word", exact=True).click()
    expect(page.locator("#results tbody")).to_contain_text("banquette")
    run_query(
        page, 'SELECT ?form ?word { ?word tiad:form ?form FILTER REGEX(?form, "^<s|^=") } ORDER BY STR(?form)'
    )
    expect(page.locator("#results tbody .nonIri")).to_have_text([MARKUP, "=1+1"])
    rows = csv.reader(download(page, page.locator(".yasr_downloadIcon")))
    assert [row[0] for row in rows] == ["form", MARKUP, "'=1+1"]
    with page.expect_popup() as opened:
        page.locator("#results a.iri").first.click()
    expect(opened.value.locator("h1")).to_have_text(MARKUP)
    run_query(page, "SELECT * { ?a ?b }")
    expect(page.locator("#results")).to_contain_text("The query cannot be run")


def test_the_editor_declares_the_stores_prefixes_and_keeps_an_edit(page, site):
    page.goto(f"{site[0]}query")
    page.evaluate(f"{EDITOR}.setValue('')")
    page.locator(".CodeMirror").click()
    page.keyboard.type("SELECT * WHERE { ?entry lexinfo:partOfSpeech lexinfo:noun ; tiad:form ?form }")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#results tbody")).to_contain_text("bank")
    expect(page.locator(".parseErrorIcon")).to_have_count(0)
    typed = page.evaluate(f"{EDITOR}.getValue()")
    assert typed.count("PREFIX") == 2 and "ontology/2.0/lexinfo#" in typed
    page.reload()
    assert page.evaluate(f"{EDITOR}.getValue()") == typed


def test_a_second_query_replaces_the_first_and_can_be_stopped(page, site):
    page.goto(f"{site[0]}query")
    page.route("**/sparql", lambda route: None)
    run_query(page, "ASK {}")
    with page.expect_event("requestfailed"):
        page.get_by_role("textbox", name="SPARQL query").press("Control+Enter")
    expect(page.locator("#outcome")).to_have_text("The query is running…")
    page.locator(".yasqe_queryButton.busy").click()
    expect(page.locator("#outcome")).to_have_text("The query was stopped.")


def test_on_a_phone_the_result_comes_onto_the_screen(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{site[0]}query")
    page.get_by_role("button", name="Translations of a word", exact=True).click()
    expect(page.locator("#results tbody tr").first).to_be_in_viewport(ratio=0.99)


def test_the_editor_says_plainly_why_there_is_no_result(page, site):
    page.goto(f"{site[0]}query")
    for query, message in [
        ("SELECT * { ?a lemon:form ?c }", "The prefix lemon: is not declared"),
        ("CONSTRUCT WHERE { ?a ?a ?a }", "found no statements"),
    ]:
        run_query(page, query)
        expect(page.locator("#outcome")).to_contain_text(message)
    page.route("**/sparql", lambda route: None)
    run_query(page, "ASK {}")
    page.locator(".yasqe_queryButton.busy").click()
    expect(page.locator("#outcome")).to_have_text("The query was stopped.")
    page.unroute("**/sparql")
    run_query(page, 'SELECT ?form { [] tiad:form ?form FILTER (?form = "rive"@fr) }')
    expect(page.locator("#results tbody")).to_contain_text("rive")
    expect(page.locator("#outcome")).to_be_hidden()


def test_choosing_a_language_closes_the_suggestions(page):
    page.get_by_role("combobox", name="Look up a word").fill("ban")
    expect(page.locator("#suggestions")).to_be_visible()
    page.locator("[name=language]").select_option("fr")
    page.get_by_role("button", name="Search").click(trial=True)
    expect(page.locator("#suggestions")).to_be_hidden()


def test_a_drawing_that_is_cut_says_that_it_scrolls(page, site):
    page.goto(f"{site[0]}word/en/bench-noun")
    expect(page.locator(".hint").first).to_be_hidden()
    page.set_viewport_size({"width": 260, "height": 700})
    expect(page.locator(".hint").first).to_be_visible()


def test_the_banner_goes_when_the_server_answers_again(page, site):
    page.goto(f"{site[0]}run/{RUN}")
    page.context.set_offline(True)
    page.get_by_label("Threshold").fill("0.75")
    expect(page.locator("#problem")).to_have_text("The server does not answer.")
    page.context.set_offline(False)
    expect(page.locator("#problem")).to_be_hidden()


def test_another_site_can_neither_query_nor_judge(browser, site):
    script = """async (base) => {
        const words = [["bench", "noun", "en"], ["banc", "noun", "fr"]];
        const post = { method: "POST", body: JSON.stringify({ words, verdict: "rejected" }) };
        await fetch(`${base}verdicts`, { ...post, mode: "no-cors" });
        const headers = { "Content-Type": "application/json" };
        await fetch(`${base}verdicts`, { ...post, headers }).catch(() => {});
        return fetch(`${base}sparql?query=ASK{}`).then(() => "read", () => "refused");
    }"""
    with mock(lambda *_: Reply(200, {"Content-Type": "text/html"}, b"<p>Elsewhere")) as other:
        page = browser.new_page()
        page.goto(other.url)
        assert page.evaluate(script, site[0]) == "refused"
        page.close()
    assert marks(site[1]) == {}


def test_every_page_fits_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    paths = [
        "",
        "search?q=b",
        "word/en/bench-noun",
        f"run/{RUN}",
        f"run/{RUN}/bench-noun/banc-noun",
        "review",
        "review?order=weakest",
        "quality",
        "verdicts",
    ]
    for path in [*paths, "query", "vocab", ".well-known/void", "dictionary/en-es"]:
        assert page.goto(site[0] + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
