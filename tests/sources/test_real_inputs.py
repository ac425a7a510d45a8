"""The readers on real dictionaries, each checked against an independent reading."""

import gzip
import json
import re
import subprocess

import pytest
from reading import candidates, links_in, pair, pairs, pairs_in, saved

from tiad_rdf import Store, TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.sources.apertium.dix import read_dix
from tiad_rdf.sources.protocol import Findings, ReadOptions

pytestmark = pytest.mark.slow

ERRORS = {
    "dix-external-entity": "entity 'outside'",
    "dix-metadix": "metadix construct prm",
    "dix-monodix": "monolingual",
    "dix-truncated": r"line \d+: malformed XML",
    "dix-undefined-paradigm": "undefined paradigm 'missing__n'",
    "rdf-invalid-iri": r"line \d+: invalid IRI",
    "rdf-lexicon-only": "no translations found",
    "rdf-truncated": r"line \d+: Turtle syntax error",
    "rdf-web-page": "HTML page",
    "table-not-utf8": "not UTF-8",
}


def test_input_cases(real_data, subtests):
    folder = real_data / "input-cases"
    for name, case in json.loads((folder / "expected.json").read_bytes()).items():
        with subtests.test(name):
            if "error" in case:
                with pytest.raises(TiadError, match=ERRORS.get(name)):
                    pairs(folder / name)
            else:
                store = Store.from_sources(folder / name)
                assert pairs_in(store) == {pair(*cells) for cells in case["pairs"]}
                assert candidates(store) == sorted(case["en_fr"])


def test_a_real_workbook_gives_every_two_of_its_languages(real_data):
    folder = real_data / "formats" / "xlsx-engineering"
    facts = json.loads((folder / "expected.json").read_bytes())
    store = Store.from_sources(folder / "glossary.xlsx", split=False)
    assert {"-".join(two): size for two, size in store.dictionaries[0].sizes.items()} == facts["sizes"]
    found = pairs_in(store)
    assert {pair(a, "", first, b, "", second) for a, first, _, b, second, _ in facts["has"]} <= found
    assert not {word[0] for two in found for word in two}.intersection(facts["lacks"])


def test_every_zip_reads_back_as_its_listing(real_data):
    store = Store.from_sources(real_data / "apertium-rdf")
    listed = {}
    for path in sorted((real_data / "apertium-pairs").glob("*.tsv.gz")):
        lines = gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]
        listed[f"apertium-{path.name[:5]}-rdf"] = {
            pair(*map(normal_form, line.split("\t"))) for line in lines
        }
    assert {held.name: sum(held.sizes.values()) for held in store.dictionaries} == {
        name: len(rows) for name, rows in listed.items()
    }
    assert pairs_in(store) == set().union(*listed.values())


@pytest.mark.parametrize(("name", "size"), [("acoli", 50), ("tiad2020", 49)])
def test_tiad_tables_keep_their_parts_of_speech(real_data, name, size):
    links = links_in(Store.from_sources(real_data / "tiad-tables" / f"{name}_trans_EN-ES.sample.tsv"))
    assert len(links) == size
    assert {(link.left.word.language, link.right.word.language) for link in links} == {("en", "es")}
    assert all(link.left.word.pos and link.right.word.pos and link.left.iri for link in links)


@pytest.mark.parametrize("name", ["eng-cat", "eng-spa", "es-pt", "fr-es", "por-cat"])
def test_dix_agrees_with_lt_expand(real_data, program, tmp_path, name):
    path = real_data / "bidix" / f"apertium-{name}.{name}.dix.gz"
    ours = {
        (link.left.word.form, link.right.word.form)
        for link in read_dix([InputFile.at(path)], ReadOptions(), Findings())
    }
    text = gzip.decompress(path.read_bytes()).decode()
    # lt-expand lists one regional variant at a time, and we read them all.
    text = re.sub(r"""\s(alt|v|vl|vr)=("[^"]*"|'[^']*')""", "", text)
    # It also loses a paradigm's one-way rows when more follows them, although lt-comp compiles them.
    text = re.sub("(?s)<pardefs>.*</pardefs>", lambda found: re.sub(' r="(LR|RL)"', "", found[0]), text)
    # Two entries spell out every "10th and 11th centuries", which is past our cap.
    text, past_cap = re.subn(r"<e\b(?:(?!</e>).)*centuries(?:(?!</e>).)*<par .*?</e>", "", text)
    assert past_cap <= 2
    listing = subprocess.run(
        [program("lt-expand"), saved(tmp_path / "all.dix", text)], capture_output=True, text=True, check=True
    )
    theirs = set()
    for line in listing.stdout.splitlines():
        sides = re.fullmatch(r"((?:\\.|[^:\\])*):(?:[<>]:)?(.*)", line).groups()
        lemmas = tuple(map(_lemma, sides))
        if all(lemmas) and "__REGEXP__" not in line and "prpers" not in map(str.lower, lemmas):
            theirs.add(lemmas)
    assert len(ours) > 14_000
    # An underscore between two words is a blank.
    assert ours == {tuple(re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", form) for form in own) for own in theirs}


def _lemma(side):
    """Return the text before the first tag, without lt-expand's escapes and its marks for <g> and <a>."""
    return normal_form(
        re.sub(r"\\(.)|[#~]", lambda match: match[1] or "", re.match(r"(?:\\.|[^<\\])*", side)[0])
    )
