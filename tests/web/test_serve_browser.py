"""The pages in a real Chromium. They are served through a reverse proxy, under a path."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import MARKUP, RUN, Reply, make_store, mock, served

from tiad_rdf.store.verdicts import read_verdicts

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The public address and the store."""

    def forward(request, body):
        assert request.path.startswith("/lexicon/")
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        return server.send(request.path.removeprefix("/lexicon/"), body, request.command, **headers)

    with mock(forward) as proxy:
        store = make_store(tmp_path_factory.mktemp("browser"), f"{proxy.url}lexicon/")
        with served(store, "--review") as server:
            yield store.base_iri, store


@pytest.fixture
def page(browser, site):
    """The home page. A script's error, a dialog or a request beyond the site fails the test."""
    faults, context = [], browser.new_context()
    context.route(
        lambda url: not url.startswith(site[0]),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    page.goto(site[0])
    yield page
    context.close()
    assert not faults


def verdicts(store):
    return {
        (verdict.first.form, verdict.second.form): verdict.accepted for verdict in read_verdicts(store.path)
    }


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
    page.get_by_role("combobox").fill('"><script>alert(1)</script>')
    page.keyboard.press("Enter")
    expect(page.locator("q")).to_have_text('"><script>alert(1)</script>')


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


def test_queries(page):
    def run(query):
        page.evaluate("query => document.querySelector('.CodeMirror').CodeMirror.setValue(query)", query)
        page.locator(".yasqe_queryButton").click()

    page.get_by_role("link", name="SPARQL").click()
    expect(page.locator("#endpoint")).to_contain_text("/lexicon/sparql")
    page.get_by_role("button", name="Translations of a word", exact=True).click()
    expect(page.locator("#results tbody")).to_contain_text("banquette")
    run('SELECT ?form ?word { ?word tiad:form ?form FILTER REGEX(?form, "^<s|^=") } ORDER BY STR(?form)')
    expect(page.locator("#results tbody .nonIri")).to_have_text([MARKUP, "=1+1"])
    rows = csv.reader(download(page, page.locator(".yasr_downloadIcon")))
    assert [row[0] for row in rows] == ["form", MARKUP, "'=1+1"]
    with page.expect_popup() as opened:
        page.locator("#results a.iri").first.click()
    expect(opened.value.locator("h1")).to_have_text(MARKUP)
    run("SELECT * { ?a ?b }")
    expect(page.locator("#results")).to_contain_text("The query cannot be run")


def test_review_from_the_keyboard(page, site):
    store = site[1]
    queue = [
        (row.source.form, row.target.form)
        for row in sorted(store.result(RUN), key=lambda row: row.confidence)
    ]

    def press(key, then):
        page.keyboard.press(key)
        expect(page.locator(".question h1 .word")).to_have_text(list(queue[then]))
        page.wait_for_url(f"**at={then}")

    page.get_by_role("link", name="Review").click()
    page.wait_for_load_state()
    press("r", then=1)
    press("s", then=2)
    press("A", then=3)
    assert verdicts(store) == {queue[0]: False, queue[2]: True}
    expect(page.locator("#progress")).to_contain_text("1 accepted · 1 rejected")
    page.reload()
    press("u", then=2)
    assert verdicts(store) == {queue[0]: False}
    press("Control+z", then=1)
    press("u", then=0)
    assert verdicts(store) == {}


def test_judging_on_a_words_page_and_a_verdict_that_is_not_saved(page, site):
    look_up(page, "<script", MARKUP)
    reject = page.get_by_role("button", name="Reject")
    reject.click()
    expect(reject).to_have_attribute("aria-pressed", "true")
    assert verdicts(site[1]) == {(MARKUP, "<b>&amp;#?</b>"): False}
    reject.click()
    expect(reject).to_have_attribute("aria-pressed", "false")
    page.route("**/verdicts", lambda route: route.abort())
    reject.click()
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    expect(reject).to_have_attribute("aria-pressed", "false")
    assert verdicts(site[1]) == {}


def test_another_site_can_query_but_not_judge(browser, site):
    script = """async (base) => {
        const words = [["bench", "noun", "en"], ["banc", "noun", "fr"]];
        const post = { method: "POST", body: JSON.stringify({ words, verdict: "rejected" }) };
        await fetch(`${base}verdicts`, { ...post, mode: "no-cors" });
        const headers = { "Content-Type": "application/json" };
        await fetch(`${base}verdicts`, { ...post, headers }).catch(() => {});
        return (await (await fetch(`${base}sparql?query=ASK{}`)).json()).boolean;
    }"""
    with mock(lambda *_: Reply(200, {"Content-Type": "text/html"}, b"<p>Elsewhere")) as other:
        page = browser.new_page()
        page.goto(other.url)
        assert page.evaluate(script, site[0]) is True
        page.close()
    assert verdicts(site[1]) == {}


def test_every_page_fits_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    paths = [
        "",
        "search?q=b",
        "word/en/bench-noun",
        f"run/{RUN}",
        f"run/{RUN}/bench-noun/banc-noun",
        "review",
    ]
    for path in [*paths, "query", "vocab", ".well-known/void", "dictionary/en-es"]:
        assert page.goto(site[0] + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
