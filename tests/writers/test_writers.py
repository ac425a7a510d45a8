import csv
import json
import subprocess
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import pyoxigraph as ox
import pytest
import rdflib
from contract import PREFIXES
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic
from reading import read

from tiad_rdf import Store, TiadError, Translation, Word, infer
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import LEXINFO_POS
from tiad_rdf.model.run import Evidence, reviewed
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Entry

GENDERS = ["", "neuter", "feminine masculine", "commonGender"]
AWKWARD = ["<script>\"'", "=1+1", "a\\b", "..", "50% & más", "x#y?z", "l'eau", "two words", "𝔘"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    for end in ("en", "fr"):
        rows = (f"{word}\tnoun\t{end}\tp{place}\tnoun\tes\n" for place, word in enumerate(AWKWARD))
        (folder / f"{end}-es.tsv").write_text("".join(rows), encoding="utf-8")
    return infer(Store.from_sources(folder), source="en", target="fr", name='a "name"/x').described(
        title='A """ title', publisher="Some <Press>", license="GPL-3.0-or-later"
    )


def graph_of(result, path):
    result.write(path)
    return rdflib.Graph().parse(path)


def test_every_syntax_holds_the_same_graph_and_words_stay_text(awkward, tmp_path):
    turtle, *others = (graph_of(awkward, tmp_path / f"out.{end}") for end in ("ttl", "nt", "jsonld", "rdf"))
    assert all(isomorphic(turtle, other) for other in others)
    written = turtle.objects(None, rdflib.URIRef(f"{PREFIXES['ontolex']}writtenRep"))
    assert {str(text) for text in written if text.language == "fr"} == set(AWKWARD)


@pytest.mark.parametrize(("suffix", "syntax"), [("ttl", "turtle"), ("nt", "ntriples"), ("rdf", "rdfxml")])
def test_strict_parsers_accept_the_output(awkward, tmp_path, program, suffix, syntax):
    path = tmp_path / f"out.{suffix}"
    awkward.write(path)
    done = subprocess.run([program("rapper"), "-q", "-i", syntax, path], capture_output=True, check=True)
    assert done.stdout.count(b"\n") == len(list(ox.parse(path=path)))
    assert not done.stderr


def test_rdf_beside_its_sources_leads_from_an_entry_to_the_rows_of_the_tsv(examples, tmp_path):
    result = infer(Store.from_sources(examples), source="en", target="fr")
    result.write(tmp_path / "out.tsv")
    graph = graph_of(result, tmp_path / "out.ttl")
    for path in examples.iterdir():
        graph.parse(path)
    found = graph.query(
        """SELECT DISTINCT ?word ?other ?confidence WHERE {
          <https://example.org/apertium/lexiconEN> lime:entry ?entry .
          ?entry ontolex:lexicalForm/ontolex:writtenRep ?word .
          ?t vartrans:source/ontolex:isSenseOf ?entry ; lexinfo3:translationConfidence ?confidence ;
             vartrans:target/ontolex:isSenseOf/ontolex:lexicalForm/ontolex:writtenRep ?other ;
             prov:wasDerivedFrom [ a vartrans:Translation ] }""",
        initNs=PREFIXES,
    )
    rows = [line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines()]
    assert sorted((str(a), str(b), c.value) for a, b, c in found) == sorted(
        (source, target, Decimal(confidence)) for source, target, _, confidence in rows
    )


@pytest.mark.parametrize("suffix", ["tsv", "ttl", "jsonld", "nt.gz", "dix"])
def test_the_same_input_gives_the_same_bytes(examples, tmp_path, suffix):
    files = sorted(examples.iterdir())
    for name, order in (("a", files), ("b", files[::-1])):
        infer(Store.from_sources(*order), source="en", target="fr").write(tmp_path / f"{name}.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


@pytest.mark.parametrize("suffix", ["tei", "lift", "tbx", "jsonl"])
def test_a_written_dictionary_loads_with_its_licence(awkward, tmp_path, suffix):
    awkward.write(tmp_path / f"out.{suffix}")
    links, findings = read(tmp_path / f"out.{suffix}")
    assert [(link.left.word, link.right.word) for link in links] == [row[:2] for row in awkward]
    assert findings.license == ("" if suffix == "jsonl" else awkward.license)


WORDS = st.text(min_size=1, max_size=8).map(normal_form).filter(bool)
ROWS = st.lists(
    st.tuples(WORDS, WORDS, st.none() | st.integers(1, 2)), max_size=5, unique_by=lambda row: row[:2]
)


@pytest.mark.parametrize("suffix", ["tei", "lift", "tbx", "jsonl"])
@settings(max_examples=40, derandomize=True, deadline=None)
@given(ROWS, st.sampled_from(["", *sorted(LEXINFO_POS)]), st.sampled_from(GENDERS))
def test_words_grammar_and_senses_read_back(awkward, tmp_path_factory, suffix, rows, pos, gender):
    rows = [Translation(Word(a, pos, "en"), Word(b, pos, "fr"), 0.5, sense=sense) for a, b, sense in rows]
    rows += [Translation(row.source, Word("further word", pos, "fr"), 0.4, sense=1) for row in rows[:1]]
    gender = gender if pos else ""
    entries = {row.source: Entry(row.source, row.source.form, "en", gender=gender) for row in rows}
    path = tmp_path_factory.mktemp("rows") / f"out.{suffix}"
    replace(awkward, translations=tuple(rows), evidence=lambda: Evidence("", entries, {})).write(path)
    links = {(link.left.word, link.right.word): link for link in read(path)[0]} if rows else {}
    assert links.keys() == {row[:2] for row in rows}
    assert all(link.left.gender == gender for link in links.values())
    for one, other in combinations((row for row in rows if row.sense), 2):
        if one.source == other.source:
            assert (links[one[:2]].sense == links[other[:2]].sense) == (one.sense == other.sense)


def test_json_lines_give_paths_and_verdicts(awkward, tmp_path):
    source, added = awkward.translations[0].source, Word("ajouté", "noun", "fr")
    verdict = Verdict(source, added, True, "2024-01-01T00:00:00Z", added=True, preferred_for=("en",))
    reviewed(awkward, {verdict.key: verdict}).write(tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()[:2])
    assert (first["target"], first["verdict"], first["preferred"], first["paths"]) == (
        "ajouté",
        "added",
        True,
        [],
    )
    assert (second["verdict"], second["paths"]) == (None, [[{"form": "p3", "pos": "noun", "language": "es"}]])


@pytest.mark.slow
def test_freedicts_own_converter_reads_the_tei(awkward, tmp_path, program):
    stylesheet = Path("/usr/share/freedict/xsl/tei2c5.xsl")
    if not stylesheet.exists():
        pytest.skip("Debian's freedict-tools is not installed")
    awkward.write(tmp_path / "eng-fra.tei")
    command = [program("xsltproc"), "--novalid", "--nonet", stylesheet, tmp_path / "eng-fra.tei"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert all(text.count(word) >= 3 for word in AWKWARD)


def test_only_csv_escapes_formulas(awkward, tmp_path):
    awkward.write(tmp_path / "out.csv")
    awkward.write(tmp_path / "out.tsv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["target"] for row in csv.DictReader(file)} == {*AWKWARD, "'=1+1"} - {"=1+1"}
    assert "\n=1+1\t=1+1\tnoun\t" in (tmp_path / "out.tsv").read_text(encoding="utf-8")


def test_lt_comp_compiles_the_dix_and_it_translates(awkward, examples, tmp_path, program):
    plain = infer(Store.from_sources(examples), source="en", target="fr")
    for result in (awkward, plain):
        result.write(tmp_path / "en-fr.dix")
        subprocess.run([program("lt-comp"), "lr", "en-fr.dix", "en-fr.bin"], cwd=tmp_path, check=True)
    command = [program("lt-proc"), "-b", tmp_path / "en-fr.bin"]
    done = subprocess.run(command, input="^house<n><pl>$", text=True, capture_output=True, check=True)
    assert done.stdout == "^house<n><pl>/maison<n><pl>$"


@pytest.mark.parametrize(
    ("name", "message"), [("out.doc", r"\.tsv, \.csv"), ("no/out.ttl", "does not exist")]
)
def test_an_output_that_cannot_be_written_leaves_nothing(awkward, tmp_path, name, message):
    with pytest.raises(TiadError, match=message):
        awkward.write(tmp_path / name)
    assert not list(tmp_path.iterdir())
