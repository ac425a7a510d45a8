"""Finding a word as people type it."""

import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import MARKUP, eventually, served

import tiad_rdf
from tiad_rdf.model.typed import fold
from tiad_rdf.runtime.wording import hundredths

WORDS = f"""
maybe|quizás|peut-être|adverb
above|encima|au-dessus|adverb
mother-in-law|suegra|belle-mère|noun
address|dirección|adresse|noun
difficult|difícil|difficile|adjective
difficulty|dificultad|difficulté|noun
coffee|café|café|noun
caffeine|cafeína|caféine|noun
run|carrera|course|noun
run|correr|courir|verb
take off|despegar|décoller|verb
house|casa|maison|noun
water|agua|eau|noun
horse|caballo|cheval|noun
bank|banco|banque|noun
bank|ladear|incliner|verb
bench|banco|banc|noun
summer|verano|été|noun
heart|corazón|cœur|noun
college|col·legi|collège|noun
spring|primavera|printemps|noun
big|grande|grand|adjective
digger|excavadora|pelleteuse|noun
be|ser|être|verb
leaf|hoja|feuille|noun
leave|dejar|laisser|verb
felt|fieltro|feutre|noun
feel|sentir|sentir|verb
white|blanco|blanc|adjective
very|muy|très|adverb
three|tres|trois|numeral
hospital|hospital|hôpital|noun
beginning|principio|début|noun
begin|empezar|commencer|verb
infer|colegir|déduire|verb
infirmary|enfermería|hopital|noun
clinic|clínica|hôpital|noun
{MARKUP}|marca|marque|noun
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    rows = [line.split("|") for line in WORDS.strip().splitlines()]
    for language, column in (("en", 0), ("fr", 2)):
        lines = (f"{row[column]}\t{row[3]}\t{language}\t{row[1]}\t{row[3]}\tes\n" for row in rows)
        (folder / f"{language}-es.tsv").write_text("".join(lines), encoding="utf-8")
    (folder / "es-pt.dix").write_text(
        '<dictionary><sdefs><sdef n="n"/><sdef n="f"/></sdefs><section id="main" type="standard">'
        '<e><p><l>casa<s n="n"/><s n="f"/></l><r>moradia<s n="n"/><s n="f"/></r></p></e>'
        "</section></dictionary>"
    )
    store = tiad_rdf.load(*folder.iterdir(), store=folder / "store")
    store.add(tiad_rdf.infer(store, source="en", target="fr", pivots=["es"], threshold=0))
    with served(store) as client:
        client.send("search?q=anything")  # It waits for the lemmatisers, which suggestions do not.
        yield client


def suggested(server, typed, language=""):
    return json.loads(server.send(f"suggest?{urlencode({'q': typed, 'language': language})}").body)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "language", "first"),
    [
        ("ETE", "", "été"),
        (" e\u0301te\u0301 ", "", "été"),
        ("coeur", "", "cœur"),
        ("collegi", "", "col·legi"),
        ("collège", "", "collège"),
        ("college", "", "college"),
        ("college", "fra", "collège"),
        ("<scr", "", MARKUP),
        ("peut etre", "", "peut-être"),
        ("au dessus", "", "au-dessus"),
        ("mother in law", "", "mother-in-law"),
        ("take-off", "", "take off"),
        ("la maison", "", "maison"),
        ("L’eau", "", "eau"),
        ("les chevaux", "", "cheval"),
        ("houses", "", "house"),
        ("took off", "", "take off"),
        ("tres", "", "très"),
        ("hopital", "", "hôpital"),
        ("“maison”", "", "maison"),
        ("maison/", "", "maison"),
    ],
)
def test_the_first_suggestion(server, typed, language, first):
    assert suggested(server, typed, language)[0]["form"] == first


@pytest.mark.slow
def test_what_a_word_is_cited_with_tells_its_part_of_speech(server):
    firsts = [suggested(server, typed)[0]["path"] for typed in ("to run", "a run")]
    assert firsts == ["word/en/run-verb", "word/en/run-noun"]


@pytest.mark.slow
def test_a_pivots_inflections_join_in_when_they_are_loaded(server):
    assert eventually(lambda: "correr" in [word["form"] for word in suggested(server, "corrieron")])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "meant"),
    [("adress", "address"), ("dificult", "difficult"), ("caffe", "coffee"), ("prinetmps", "printemps")],
)
def test_near_spellings_stand_beside_words_that_start_so(server, typed, meant):
    assert meant in [word["form"] for word in suggested(server, typed)]
    assert meant in server.html(f"search?q={typed}").xpath("//*[@class='match']/a/text()")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "meant", "guessed_lemma"),
    [("colege", "college", "colegir"), ("begining", "beginning", "begin")],
)
def test_a_guessed_lemma_stands_after_a_likelier_spelling(server, typed, meant, guessed_lemma):
    suggestions = [word["form"] for word in suggested(server, typed)]
    listed = server.html(f"search?q={typed}").xpath("//*[@class='match']/a/text()")
    for forms in (suggestions, listed):
        assert forms[0] == meant and guessed_lemma in forms


@pytest.mark.slow
def test_a_lone_match_is_opened(server):
    assert server.send("search?q=printemps").headers["Location"] == "word/fr/printemps-noun"


@pytest.mark.slow
def test_a_word_of_another_language_than_the_chosen_one_is_offered(server):
    page = server.html("search?q=bank&language=fr")
    assert "No French word is spelt bank" in page.text_content()
    assert page.xpath("//h2/text()") == ["In other languages", "French words spelt nearly so"]
    assert page.xpath("//*[@class='match']/a/text()") == ["bank", "bank", "banc"]


@pytest.mark.slow
def test_a_gloss_gives_each_translations_language_and_standing(server):
    gloss = suggested(server, "house")[0]["gloss"]
    assert re.fullmatch(r"French: maison \(0\.\d\d\) · Spanish: casa \(in a dictionary\)", gloss)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bigger", {"big"}),
        ("etait", {"être"}),
        ("leaves", {"leaf", "leave"}),
        ("is", {"be"}),
        ("felt", {"felt", "feel"}),
        ("blanche", {"blanc"}),
    ],
)
def test_an_inflected_form_finds_every_entry_and_no_guess(server, typed, meant):
    found = suggested(server, typed)
    assert meant <= {word["form"] for word in found}
    assert "similar spelling" not in [word["how"] for word in found]


@pytest.mark.slow
def test_an_address_with_no_part_of_speech_leads_to_the_entries(server):
    entries = server.html("word/en/bank").xpath("//*[@class='match']/a/@href")
    assert sorted(entries) == ["../../word/en/bank-noun", "../../word/en/bank-verb"]
    assert (
        server.send("word/fr/maison", accept="text/html").headers["Location"] == "../../word/fr/maison-noun"
    )
    assert "house" in server.html("word/en/huose-noun", 404).xpath("//*[@class='match']/a/text()")


@pytest.mark.slow
def test_gender_is_shown(server):
    page = server.html("word/es/casa-noun")
    assert "Spanish noun, feminine" in page.text_content()
    assert "moradia f." in page.text_content()


@given(st.text())
def test_folding_a_word_starts_with_folding_its_start(text):
    assert fold(f"{text}a").startswith(fold(text))


@given(st.integers(0, 10**6))
def test_a_pair_is_in_the_download_at_the_confidence_that_is_shown(millionths):
    confidence = round(millionths / 10**6, 6)
    assert float(hundredths(confidence)) <= confidence < round(float(hundredths(confidence)) + 0.01, 6)
