import json
import subprocess
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

from tiad_rdf import Store, Translation, Word, infer
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.verdicts import Verdict, pair, verdict_key

ODD = "<b>été</b> & co"


@pytest.fixture(scope="module")
def result(examples):
    made = infer(Store.from_sources(examples), source="en", target="fr")
    odd = Translation(Word("Zoé's", "noun", "en"), Word(ODD, "noun", "fr"), 0.4)
    return replace(made, translations=(*made.translations, odd))


def judged(result, source, target, accepted):
    words = pair(Word(source, "noun", "en"), Word(target, "noun", "fr"))
    return reviewed(result, {verdict_key(*words): Verdict(*words, accepted, "2026-01-01T00:00:00Z")})


@pytest.mark.parametrize("license", [None, "GPL-3.0-or-later"])
@pytest.mark.parametrize(
    ("suffix", "schema"), [("lift", "lift-0.13"), ("tbx", "TBXcoreStructV03"), ("tei", "freedict-P5")]
)
def test_written_files_pass_their_schemas(result, real_data, tmp_path, suffix, schema, license):
    result.described(license=license, publisher=license).write(tmp_path / f"a.{suffix}")
    check = etree.RelaxNG(file=real_data / f"schemas/{schema}.rng")
    assert check(etree.parse(tmp_path / f"a.{suffix}")), check.error_log


def test_a_lift_sense_keeps_its_identifier_when_a_translation_is_rejected(result, tmp_path):
    grouped = replace(result, translations=tuple(row._replace(sense=0) for row in result))
    identifiers = []
    for own in (grouped, judged(grouped, "bank", "banc", False)):
        own.write(tmp_path / "a.lift")
        identifiers.append({*etree.parse(tmp_path / "a.lift").xpath("//sense/@id")})
    assert identifiers[0] == identifiers[1]


def test_sdcv_finds_headwords_and_inflected_forms(result, program, tmp_path):
    result.write(tmp_path / "a.stardict.zip")
    zipfile.ZipFile(tmp_path / "a.stardict.zip").extractall(tmp_path / "books")

    def look_up(word):
        command = [program("sdcv"), "-nej", "--utf8-input", "--utf8-output", "-x2", tmp_path / "books", word]
        output = subprocess.run(command, capture_output=True, text=True, env={"HOME": tmp_path}).stdout
        return "".join(found["definition"] for found in json.loads(output.splitlines()[-1]))

    assert all(row.target.form in look_up(row.source.form) for row in result.translations[:-1])
    assert "<i>noun</i>" in look_up("houses") and "chanter" in look_up("sang")
    assert "&lt;b&gt;été" in look_up("Zoé's")
