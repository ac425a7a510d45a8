"""What each output makes of a source's senses, of checked words and of a model's proposals."""

import csv
import json
import subprocess
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree
from reading import read
from sensed import MODEL, SENSES, sensed_run

from tiad_rdf import Translation, Word
from tiad_rdf.writers.entries import headwords

RUN = sensed_run()
GLOSSES = sorted(" ".join(gloss.split()) for _, _, gloss, _ in SENSES)


def written(tmp_path, suffix, run=RUN):
    path = tmp_path / f"cy-fr.{suffix}"
    run.write(path)
    return path


def text_in(path):
    if not zipfile.is_zipfile(path):
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def outline(run, form):
    (word,) = (word for word in headwords(run) if word.form == form)
    return [[row.target.form for row in sense.rows] for sense in word.senses]


def test_the_sources_senses_keep_their_order_and_a_checked_word_leads_its_own():
    assert outline(RUN, "banc") == [["butte"], ["caisse", "banque"], ["banque"]]
    assert outline(RUN, "cwtsh") == [[]]


def test_the_scorers_senses_stand_best_first():
    house = Word("house", "noun", "en")
    scored = [("maison", 0.9, 1), ("foyer", 0.6, None), ("logis", 0.5, 0), ("demeure", 0.4, 1)]
    rows = [Translation(house, Word(form, "noun", "fr"), score, sense=sense) for form, score, sense in scored]
    run = replace(RUN, source="en", translations=tuple(rows), senses=(), verdicts={})
    assert outline(run, "house") == [["maison", "demeure"], ["foyer"], ["logis"]]


def test_a_run_saved_without_its_senses_keeps_the_order_and_the_glosses_of_its_paths():
    rows = [row._replace(source_sense=None, paths=((Word("bank", "noun", "en"),),)) for row in RUN]
    evidence = RUN.evidence()._replace(glosses={row.pair: (row.source_sense.gloss,) for row in RUN})
    rows.sort(key=lambda row: -row.confidence)
    run = replace(RUN, translations=tuple(rows), senses=(), verdicts={}, evidence=lambda: evidence)
    assert outline(run, "banc") == outline(RUN, "banc")
    assert headwords(run)[0].senses[0].glosses[0].text == "mound, hillock"


def test_stardict_leads_a_form_to_each_of_its_lemmas(tmp_path):
    words = [("leaf", "feuille", "noun"), ("leave", "laisser", "verb")]
    rows = [Translation(Word(one, pos, "en"), Word(other, pos, "fr"), 0.9) for one, other, pos in words]
    run = replace(RUN, source="en", translations=tuple(rows), senses=(), verdicts={})
    with zipfile.ZipFile(written(tmp_path, "stardict.zip", run)) as archive:
        synonyms = archive.read("en-fr/en-fr.syn")
    assert b"leaves\0\0\0\0\0leaves\0\0\0\0\1" in synonyms


def test_the_tsv_and_the_bidix_hold_each_pair_once_at_its_best(tmp_path):
    lines = written(tmp_path, "tsv").read_text().splitlines()
    assert [line for line in lines if "banque" in line] == ["banc\tbanque\tnoun\t0.900000"]
    comments = etree.parse(written(tmp_path, "dix")).xpath("//e[p/l/text()='banc']/@c")
    assert comments == [
        "confidence 0.900000",
        "confidence 0.600000; checked by a person",
        f"confidence 0.400000; a guess, proposed by {MODEL} but not supported by the dictionaries",
    ]


def spreadsheet_rows(path):
    if path.suffix == ".csv":
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    header, *rows = openpyxl.load_workbook(path).active.values
    names = [name.partition(" ")[0] for name in header]
    return [dict(zip(names, (cell or "" for cell in row), strict=True)) for row in rows]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_spreadsheet_has_the_columns_that_its_run_needs(tmp_path, suffix):
    names = ["gloss", "definition", "proposed_by", "supported", "checked"]
    rows = {
        row["target"]: [row[name] for name in names] for row in spreadsheet_rows(written(tmp_path, suffix))
    }
    assert rows["chien"] == ["dog", "a barking animal", MODEL, "yes", "no"]
    assert rows["butte"] == ["mound, hillock", "", MODEL, "no", "no"]
    assert rows["caisse"] == ["bank (for money)", "", "", "yes", "yes"]
    plain = replace(RUN, translations=tuple(Translation(*row.pair, row.confidence) for row in RUN))
    assert spreadsheet_rows(written(tmp_path, suffix, plain))[0].keys().isdisjoint(names)


def test_json_lines_and_records_give_the_same_details(tmp_path):
    details = {"gloss": "dog", "definition": "a barking animal", "proposed_by": MODEL, "supported": True}
    lines = map(json.loads, written(tmp_path, "jsonl").read_text().splitlines())
    for records in (list(lines), RUN.to_records()):
        assert sum(details.items() <= record.items() for record in records) == 1
        assert [record["target"] for record in records if record["checked"]] == ["caisse"]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "jsonl", "dix", "lift", "tei", "tbx"])
def test_a_run_with_senses_reads_back_as_its_pairs(tmp_path, suffix):
    links, _ = read(written(tmp_path, suffix))
    assert {(link.left.word, link.right.word) for link in links} == {row.pair for row in RUN}


@pytest.mark.parametrize(
    ("suffix", "schema", "gloss"),
    [
        ("lift", "lift-0.13", "definition"),
        ("tbx", "TBXcoreStructV03", "descrip"),
        ("tei", "freedict-P5", "def"),
    ],
)
def test_every_sense_keeps_its_gloss_in_a_valid_file(real_data, tmp_path, suffix, schema, gloss):
    document = etree.parse(written(tmp_path, suffix))
    check = etree.RelaxNG(file=real_data / f"schemas/{schema}.rng")
    assert check(document), check.error_log
    assert sorted("".join(element.itertext()) for element in document.iter(f"{{*}}{gloss}")) == GLOSSES


@pytest.mark.parametrize(
    ("suffix", "checked", "proposal"),
    [
        ("lift", "//gloss[annotation/@value='checked by a person']/text", "//sense[gloss/text='butte']/note"),
        ("tei", "//*[@ana='#checked']/*", "//*[*='butte']"),
        ("tbx", "//*[*='Status: checked by a person']/*[1]", "//*[*='butte']"),
    ],
)
def test_xml_tells_a_checked_word_from_a_guess_and_names_the_model(tmp_path, suffix, checked, proposal):
    document = etree.parse(written(tmp_path, suffix))
    assert [element.text for element in document.xpath(checked)] == ["caisse"]
    assert f"proposed by {MODEL} but not supported" in "".join(document.xpath(proposal)[0].itertext())


@pytest.mark.parametrize("suffix", ["xlsx", "dix", "lift", "tei", "tbx", "html", "stardict.zip"])
def test_all_that_gave_evidence_is_credited(tmp_path, suffix):
    text = text_in(written(tmp_path, suffix))
    names = [
        "cy-en, en-fr",
        "A compiler",
        "GPL-3.0",
        "a wordnet",
        "tiny-",
        "Tatoeba",
        "my.topics",
        "wordfreq",
    ]
    assert [name for name in names if name not in text] == []


def test_sdcv_shows_each_sense_with_its_gloss_and_marks(tmp_path, program):
    zipfile.ZipFile(written(tmp_path, "stardict.zip")).extractall(tmp_path / "books")
    command = [
        program("sdcv"),
        "-nej",
        "--utf8-input",
        "--utf8-output",
        "-x2",
        tmp_path / "books",
        "banc",
        "cwtsh",
    ]
    output = subprocess.run(command, capture_output=True, text=True, env={"HOME": tmp_path}).stdout
    found = [json.loads(line)[0]["definition"] for line in output.splitlines() if line.startswith("[")]
    assert [" ".join("".join(etree.HTML(entry).itertext()).split()) for entry in found] == [
        "banc noun 1. butte ?◇ ‘mound, hillock’ "
        "2. caisse ✓, banque ‘bank (for money)’ 3. banque ‘savings bank’",
        "cwtsh noun ‘cuddle’",
    ]
