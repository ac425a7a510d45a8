"""Reviewing a dictionary that states its senses: on the pages, in a real Chromium, and in sheets."""

import csv
import io
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from serving import forget_verdicts, served

import tiad_rdf
from tiad_rdf.model.words import Concept
from tiad_rdf.open_store import verdicts_of

pytestmark = pytest.mark.slow

RUN = "cy-fr/oneta"
WELSH = """afal\tzebra\tnoun
afal\tapple (fruit)\tnoun
mainc\tbench, seat\tnoun
mainc\tcourt, bench\tnoun
mainc\tquuxwort\tnoun
llyfr\tbook\tnoun
rhedeg\tto run\tverb
"""
FRENCH = "zebra zèbre|apple pomme|bench banc|seat siège|seat place|court cour|book livre"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    (folder / "cy-en.tsv").write_text(WELSH, encoding="utf-8")
    pairs = [f"{pair} noun" for pair in FRENCH.split("|")] + ["run courir verb"]
    (folder / "en-fr.tsv").write_text("\n".join(pairs).replace(" ", "\t"), encoding="utf-8")
    store = tiad_rdf.load(folder / "cy-en.tsv", folder / "en-fr.tsv", store=folder / "store")
    result = tiad_rdf.infer(store, source="cy", target="fr", scorer="oneta", threshold=0)
    evidence = {"concept": Concept("terms", "1", "a striped horse"), "proposed_by": "a-model"}
    rows = (row._replace(**evidence) if row.target.form == "zèbre" else row for row in result)
    store.add(replace(result, translations=tuple(rows)))
    return store


@pytest.fixture(scope="module")
def running(store):
    with served(store, "--reviewer", "Ana") as client:
        yield client


@pytest.fixture
def server(running, store):
    forget_verdicts(store)
    return running


@pytest.fixture(scope="module")
def site(running, store):
    return running.url, store


def judged(store):
    """Return the verdicts on disk by gloss and French word. A verdict on every sense has the gloss ""."""
    glosses = {sense.key: sense.gloss for sense in store.result(RUN).senses}
    return {
        (glosses.get(one.sense, ""), one.second.form): one.accepted
        for one in verdicts_of(store).all().values()
    }


def exported(server, query=f"run={RUN}"):
    return list(
        csv.DictReader(io.StringIO(server.send(f"sheet?format=csv&{query}").body.decode("utf-8-sig")))
    )


def bring_back(server, rows, more=""):
    text = io.StringIO()
    table = csv.DictWriter(text, list(rows[0]))
    table.writeheader()
    table.writerows(rows)
    body = (text.getvalue() + more).encode()
    return server.send("sheet?name=sheet.csv", body, content_type="application/octet-stream")


def row_of(rows, gloss, target):
    return next(row for row in rows if (row["gloss"], row["target"]) == (gloss, target))


def test_one_key_for_each_sense_reviews_everything_and_words_are_added_to_their_sense(page, site, store):
    page.goto(f"{site[0]}review?word=mainc-noun")
    expect(page.locator(".question .meaning")).to_have_text(["bench, seat", "court, bench", "quuxwort"])
    first, *rest = page.locator(".sense").first.locator("li .word").all_inner_texts()
    page.keyboard.press("f")
    expect(page.locator(".sense").nth(1).locator("[aria-current=true]")).to_have_count(1)
    assert judged(store) == {("bench, seat", first): True} | {("bench, seat", word): False for word in rest}
    page.locator(".vacant").click()
    page.keyboard.type("nherbe, simple\n")
    expect(page.locator(".sense").last.locator("li .word")).to_have_text(["herbe", "simple"])
    assert judged(store).items() >= {(("quuxwort", "herbe"), True), (("quuxwort", "simple"), True)}
    page.goto(f"{site[0]}review?order=senses")
    for left in range(5, 0, -1):
        expect(page.locator("#progress")).to_contain_text(f"{6 - left} of 6 senses")
        expect(page.locator("#progress")).not_to_contain_text("100%")
        expect(page.locator(".question .sense")).to_have_count(1)
        page.keyboard.press("f")
    expect(page.locator("#progress")).to_contain_text("100% reviewed")
    assert all(row.checked for row in store.result(RUN))


def test_a_doubtful_word_is_asked_about_and_an_unsent_one_is_kept(page, site, store):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{site[0]}word/cy/llyfr-noun")
    box = page.get_by_label("A missing translation of book")
    box.fill("Livre")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("not saved")
    page.context.set_offline(False)
    page.reload()
    expect(box).to_have_value("Livre")
    box.press("Enter")
    page.get_by_role("button", name="Yes, livre").click()
    expect(box).to_have_value("")
    assert judged(store) == {("book", "livre"): True}
    page.goto(f"{site[0]}word/fr/cour-noun")
    page.get_by_label("A missing translation").fill("afal")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="2. apple (fruit)").click()
    expect(page.locator(".senses")).to_contain_text("‘apple (fruit)’")
    assert judged(store) == {("book", "livre"): True, ("apple (fruit)", "cour"): True}
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_words_page_gives_the_evidence_and_numbers_only_its_own_senses(server):
    zebra = " ".join(server.html("word/cy/afal-noun").find_class("sense")[0].text_content().split())
    assert "a striped horse" in zebra and "Proposed by a-model; the dictionaries support it" in zebra
    assert server.html("word/cy/mainc-noun").xpath("//li/@data-number") == ["1", "2", "3"]
    backwards = server.html("word/fr/banc-noun")
    assert set(backwards.xpath("//li/@data-number")) == {""}
    for link, gloss in zip(backwards.find_class("confidence"), backwards.find_class("grounds"), strict=True):
        evidence = server.html(link.get("href").removeprefix("../../"))
        assert evidence.find_class("meaning")[0].text_content().strip() == gloss.text_content().strip("‘’")


def test_a_verdict_on_every_sense_is_withdrawn_from_any_of_them(server, store):
    def post(**fields):
        change = {"words": [["mainc", "noun", "cy"], ["banc", "noun", "fr"]], **fields}
        reply = server.send("verdicts", json.dumps({"changes": [change]}), content_type="application/json")
        return json.loads(reply.body)["summary"]

    court = next(sense.key for sense in store.result(RUN).senses if sense.gloss == "court, bench")
    post(verdict="accepted")
    post(verdict="rejected", sense=court)
    assert [row.source_sense.gloss for row in store.result(RUN) if row.target.form == "banc"] == [
        "bench, seat"
    ]
    assert "is accepted again" in post(verdict="", sense=court)
    assert post(verdict="", sense=court).endswith("withdrawn for every sense")
    assert judged(store) == {}


def test_a_sheet_takes_verdicts_and_words_for_each_sense(server, store):
    rows = exported(server)
    assert "a striped horse" in row_of(rows, "zebra", "zèbre")["via"]
    row_of(rows, "bench, seat", "banc")["verdict"] = "yes"
    row_of(rows, "court, bench", "banc")["verdict"] = "no"
    row_of(rows, "quuxwort", "")["target"] = "herbe, simple"
    rows.append(row_of(rows, "zebra", "zèbre") | {"gloss": "apple", "target": "reinette", "verdict": "add"})
    reply = bring_back(server, rows, "mainc,tribunal,,added,2\nllyfr,bouquin,added\n")
    assert judged(store) == {
        ("bench, seat", "banc"): True,
        ("court, bench", "banc"): False,
        ("quuxwort", "herbe"): True,
        ("quuxwort", "simple"): True,
        ("apple (fruit)", "reinette"): True,
        ("court, bench", "tribunal"): True,
        ("book", "bouquin"): True,
    }, reply.text
    before = verdicts_of(store).all()
    assert json.loads(bring_back(server, exported(server, "")).body)["summary"] == "sheet.csv: 7 already so"
    assert verdicts_of(store).all() == before


def test_a_word_for_no_named_sense_is_not_put_on_the_first(server, store):
    reply = bring_back(server, exported(server), "afal,reinette,noun,added\n")
    assert (reply.status, judged(store)) == (400, {})
    assert "which sense" in reply.text and "2 “apple (fruit)”" in reply.text


def test_a_copied_row_takes_its_new_words_part_of_speech(server, store):
    copy = row_of(exported(server), "book", "livre") | {"source": "rhedeg", "verdict": "accepted"}
    reply = bring_back(server, [copy | {"target": "courir"}, copy | {"target": "filer"}])
    assert "is read as the verb rhedeg" in reply.text
    verdicts = verdicts_of(store).all().values()
    assert {(one.second.form, one.second.pos, one.added) for one in verdicts} == {
        ("courir", "verb", False),
        ("filer", "verb", True),
    }


LIFT = """<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13"><entry id="afal"><lexical-unit><form lang="cy"><text>afal</text></form></lexical-unit>
<sense><grammatical-info value="Noun"/><gloss lang="en"><text>zebra</text></gloss></sense>
<sense><grammatical-info value="Noun"/><gloss lang="en"><text>apple (fruit)</text></gloss></sense>
</entry></lift>
"""


@pytest.mark.parametrize(("name", "text"), [("cy-en.tsv", WELSH), ("welsh.lift", LIFT)])
def test_a_glossed_file_is_taken_as_verdicts_but_overrules_no_one(server, store, tmp_path, name, text):
    def send(body, query=""):
        path = f"sheet?name=corrected{Path(name).suffix}{query}"
        return server.send(path, body.encode(), content_type="application/octet-stream")

    (tmp_path / name).write_text(text, encoding="utf-8")
    glossed = tiad_rdf.gloss(
        tmp_path / name, store, target="fr", scorer="oneta", threshold=0, inventory=False
    )
    guesses = glossed.content.decode()
    assert (send(guesses).status, judged(store)) == (400, {})
    corrected = guesses.replace("pomme", "reinette", 1)
    assert send(corrected).status == 200
    assert judged(store) == {("apple (fruit)", "pomme"): False, ("apple (fruit)", "reinette"): True}
    rows = exported(server, "")
    row_of(rows, "apple (fruit)", "pomme")["verdict"] = "accepted"
    bring_back(server, rows)
    assert "afal → pomme is left out" in send(corrected).text
    assert judged(store)["apple (fruit)", "pomme"]
    send(corrected, "&overrule")
    assert not judged(store)["apple (fruit)", "pomme"]


def test_a_glossed_table_comes_back_as_libreoffice_saves_it(server, store, program, tmp_path):
    (tmp_path / "cy-en.tsv").write_text(WELSH, encoding="utf-8")
    glossed = tiad_rdf.gloss(tmp_path / "cy-en.tsv", store, target="fr", scorer="oneta", inventory=False)
    book = openpyxl.Workbook()
    for line in glossed.content.decode().replace("livre", "bouquin", 1).splitlines():
        book.active.append(line.split("\t"))
    book.save(tmp_path / "done.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = program("soffice"), profile, "--headless", "--convert-to", "ods", "done.xlsx"
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    body = (tmp_path / "done.ods").read_bytes()
    reply = server.send("sheet?name=done.ods", body, content_type="application/octet-stream")
    assert judged(store) == {("book", "livre"): False, ("book", "bouquin"): True}, reply.text


def test_the_least_certain_senses_come_first_in_the_sheet(server):
    best = {}
    for row in exported(server, f"run={RUN}&order=senses"):
        best.setdefault(row["gloss"], row["confidence"])
    confidences = list(best.values())
    assert len(best) == 6 and confidences == sorted(confidences) and confidences[0] < confidences[-1]
