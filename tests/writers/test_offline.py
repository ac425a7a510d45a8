"""The offline dictionary, opened from a file in Chromium at a phone's width. test_firefox.py has Firefox."""

import subprocess
import tomllib
from contextlib import contextmanager
from dataclasses import replace
from importlib import resources

import pytest
from playwright.sync_api import expect, sync_playwright
from sensed import MODEL, SENSES, sensed_run

from tiad_rdf import Translation, Word
from tiad_rdf.writers.presentation import Presentation

ODD = "<b>été</b> & co"
ENGLISH_FRENCH = """
act verb jouer 0.4|big adjective grand 0.9|child noun enfant 0.9|dog noun chien 0.9|go verb aller 0.9
be verb être 0.9|horse noun cheval 0.9|house noun maison 0.9|leaf noun feuille 0.9|leave verb laisser 0.9
play verb jouer 0.99|run noun course 0.9|run verb courir 0.9|sun noun soleil 0.99|sunlight noun soleil 0.8
take_off verb décoller 0.9|toy verb jouer 0.37|water noun eau 0.9|white adjective blanc 0.9|eye noun œil 0.9
coast noun côte 0.9|rating noun cote 0.9|potato noun pomme_de_terre 0.9|constructor noun constructeur 0.9
"""


@pytest.fixture(scope="module")
def opened(program, tmp_path_factory):
    """Open a run's page. A script's error, or a request for anything else, fails the test."""

    @contextmanager
    def open_page(run):
        path = tmp_path_factory.mktemp("offline") / "dictionary.html"
        run.write(path)
        faults, requests = [], []
        with browser.new_context(viewport={"width": 360, "height": 640}, offline=True) as context:
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            yield page
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (faults, requests) == ([], [path.as_uri()])

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        yield open_page


@pytest.fixture(scope="module")
def english(opened):
    fields = [item.split() for line in ENGLISH_FRENCH.strip().splitlines() for item in line.split("|")]
    rows = [
        Translation(
            Word(one.replace("_", " "), pos, "en"), Word(other.replace("_", " "), pos, "fr"), float(score)
        )
        for one, pos, other, score in fields
    ]
    rows.append(Translation(Word("Zoé's", "noun", "en"), Word(ODD, "noun", "fr"), 0.4))
    for number in range(60):
        rows.append(
            Translation(Word(f"word {number}", "noun", "en"), Word(f"mot {number}", "noun", "fr"), 0.9)
        )
    with opened(replace(sensed_run(), source="en", translations=tuple(rows), senses=(), verdicts={})) as page:
        yield page


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    return page.locator("#found p > b").all_inner_texts()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "first"),
    [
        *[("HOU", ["house"]), ("zoe’s", ["Zoé's"]), ("<b>ete", ["Zoé's"]), ("oeil", ["eye"])],
        *[("dogs", ["dog"]), ("went", ["go"]), ("children", ["child"]), ("bigger", ["big"]), ("was", ["be"])],
        *[("maisons", ["house"]), ("chevaux", ["horse"]), ("L’eau", ["water"]), ("les yeux", ["eye"])],
        *[("etait", ["be"]), ("blanche", ["white"]), ("took off", ["take off"]), ("“dog”", ["dog"])],
        *[("pommes de terre", ["potato"]), ("constructor", ["constructor"]), ("terre", ["potato"])],
        *[("côte", ["coast", "rating"]), ("cote", ["rating", "coast"])],
        *[("soleil", ["sun", "sunlight"]), ("jouer", ["play", "act", "toy"]), ("jouait", ["play"])],
    ],
)
def test_the_best_entries_come_first(english, typed, first):
    assert search(english, typed)[: len(first)] == first


@pytest.mark.slow
def test_a_form_leads_to_each_of_its_entries_and_a_particle_chooses_among_them(english):
    assert sorted(search(english, "leaves")) == ["leaf", "leave"]
    search(english, "to run")
    expect(english.locator("#found p").first).to_contain_text("courir")
    assert search(english, "zzz") == []
    expect(english.get_by_role("status")).to_have_text("Aucun mot trouvé.")


@pytest.mark.slow
def test_headings_name_the_direction_and_the_word_that_was_found(english):
    search(english, "soleils")
    assert english.locator("h2, h3").all_inner_texts() == ["français → anglais", "soleil"]
    search(english, "sun")
    assert english.locator("h2, h3").all_inner_texts() == ["anglais → français"]


@pytest.mark.slow
def test_a_search_after_scrolling_shows_its_result(english):
    assert len(search(english, "word")) == 40
    english.get_by_role("button", name="Afficher plus").click()
    expect(english.locator("#found p")).to_have_count(60)
    english.evaluate("scrollTo(0, 1e6)")
    english.get_by_role("searchbox").evaluate(
        "box => { box.value = 'sunlight'; box.dispatchEvent(new Event('input')) }"
    )
    box, result = (english.locator(name).bounding_box() for name in ("search", "#found p"))
    assert box["y"] + box["height"] <= result["y"] < 320
    expect(english.locator("footer")).not_to_be_in_viewport()


@pytest.mark.slow
def test_it_is_the_whole_dictionary_in_each_language_and_prints(opened, program, tmp_path):
    with opened(sensed_run()) as page:
        expect(page.locator("header")).to_contain_text("Personne n’a vérifié celles qui n’ont pas de ✓")
        expect(page.locator("header")).to_contain_text(f"◇ proposée par {MODEL}, mais non confirmée")
        assert [search(page, typed) for typed in ("cwtsh", "cuddles", "went", "ty")] == [
            ["cwtsh"],
            ["cwtsh"],
            ["mynd"],
            ["tŷ"],
        ]
        assert search(page, "hillock") == ["banc"]
        assert page.locator("h2").all_inner_texts() == ["anglais → gallois"]
        expect(page.locator("#found p span")).to_have_text(
            [
                "1. butte ?◇ ‘mound, hillock’",
                "2. caisse ✓, banque ‘bank (for money)’",
                "3. banque ‘savings bank’",
            ]
        )
        page.get_by_text("Sources et licences").click()
        expect(page.locator("footer li").first).to_have_text("cy-en, en-fr: A compiler. GPL-3.0-or-later")
        page.get_by_text("Sources et licences").click()
        page.pdf(path=tmp_path / "a.pdf")
    printed = subprocess.check_output([program("pdftotext"), "-raw", tmp_path / "a.pdf", "-"], text=True)
    expected = ["A compiler", *(form for form, *_ in SENSES), *(gloss for _, _, gloss, _ in SENSES)]
    assert [text for text in expected if " ".join(text.split()) not in " ".join(printed.split())] == []


@pytest.mark.slow
def test_an_arabic_page_runs_from_right_to_left(opened):
    with opened(sensed_run("ar")) as page:
        search(page, "banc")
        expect(page.get_by_role("searchbox")).to_have_accessible_name("بحث")
        first, second = (page.locator("#found p span").nth(1).locator("bdi").nth(at) for at in (0, 1))
        assert first.bounding_box()["x"] > second.bounding_box()["x"]


def test_each_language_of_the_interface_says_all_that_the_english_does():
    interfaces = tomllib.loads(
        resources.files("tiad_rdf.writers").joinpath("interface.toml").read_text("utf-8")
    )
    assert {"en", "zh", "hi", "es", "ar", "fr", "bn", "pt", "ru", "id", "ur"} <= interfaces.keys()
    for language, words in interfaces.items():
        look = Presentation(sensed_run(), language)
        assert words.keys() == interfaces["en"].keys()
        assert MODEL in look.legend["◆"] and MODEL in look.legend["◇"] and "✓" in look.caution
        assert look.name_of("cy") in look.title


@pytest.mark.parametrize(
    ("target", "opening"),
    [("zh-Hant", 'lang="zh-Hant" dir="ltr"'), ("ur", 'lang="ur" dir="rtl"'), ("qaa", 'lang="en" dir="ltr"')],
)
def test_the_interface_is_in_the_target_language_or_else_in_that_of_the_glosses(tmp_path, target, opening):
    sensed_run(target).write(tmp_path / "a.html")
    assert f"<html {opening}>" in (tmp_path / "a.html").read_text("utf-8")
