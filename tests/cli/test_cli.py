import json
import re
import subprocess
import sys

import pytest
from contract import QUERIES
from worlds import give_verdict

import tiad_rdf

PAIR = ("--from", "en", "--to", "fr")


def test_help_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tiad_rdf", "--help"], capture_output=True, text=True
    )
    commands = "infer complete submit explain gloss bidix evaluate holdout load remove info query export"
    commands += " corpus fit serve publish diff validate"
    assert all(f"  {command} " in done.stdout for command in commands.split())
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported.isdisjoint({"numpy", "rdflib", "pyoxigraph", "rich", "lxml", "langcodes"})


def test_every_public_name_resolves():
    assert all(getattr(tiad_rdf, name).__name__ == name for name in set(tiad_rdf.__all__) - {"__version__"})


def test_data_goes_to_stdout_and_notices_to_stderr(cli, examples):
    result = cli("infer", examples, *PAIR)
    assert "house\tmaison\tnoun\t0.9" in result.stdout
    assert re.fullmatch(
        r"Inferred 1\d translations from en to fr. 7 of 7 headwords \(100%\) got a translation.",
        result.stderr.splitlines()[-1],
    )
    assert cli("--quiet", "infer", examples, *PAIR).stderr == ""


@pytest.mark.slow
def test_the_bundled_dictionaries_are_used_and_credited(cli, tmp_path):
    result = cli("infer", *PAIR, "-o", "-", "-o", tmp_path / "out.ttl")
    assert "bundled" in result.stderr
    assert "--base-iri" in result.stderr
    assert len(result.stdout.splitlines()) > 25_000
    turtle = (tmp_path / "out.ttl").read_text(encoding="utf-8")
    assert "apertium-eng-cat" in turtle and "Apertium RDF v2.1" in turtle


def test_load_save_info_export_remove(cli, examples, tmp_path):
    store = tmp_path / "store"
    assert "34 word pairs in 5 dictionaries" in cli("load", examples, "--store", store).stderr
    assert cli("infer", store, *PAIR, "--scorer", "OTIC", "--save").stdout == ""
    report = json.loads(cli("info", store, "--json").stdout)
    assert list(report["runs"]) == ["en-fr/otic"]
    assert {"languages": ["en", "fr"], "pivots": ["ca", "es"], "direct": False} in report["inferable"]
    cli("export", store, "-o", tmp_path / "all.trig")
    assert cli("info", tmp_path / "all.trig").stdout == cli("info", store).stdout
    cli("remove", store, "en-fr")
    assert "otic" not in cli("info", store).stdout


def test_submit_writes_six_files(cli, examples, tmp_path):
    cli("submit", examples, "-o", tmp_path / "out")
    assert "casa\thouse\tnoun\t" in (tmp_path / "out" / "trans_pt-en.tsv").read_text()
    assert len(list((tmp_path / "out").iterdir())) == 6


@pytest.mark.parametrize(
    "path", sorted(QUERIES.glob("*.rq")) + sorted(QUERIES.glob("examples/*.rq")), ids=lambda p: p.stem
)
def test_every_bundled_query_finds_something(cli, store, tmp_path, path):
    (tmp_path / "en-es.tsv").write_text("en\tes\nhome\tcasa\n")
    terms = "".join(
        f'<langSet xml:lang="{language}"><tig><term>{term}</term></tig></langSet>'
        for language, term in (("en", "hammer"), ("fr", "marteau"))
    )
    entry = f'<termEntry id="c1"><descrip type="definition">A tool</descrip>{terms}</termEntry>'
    (tmp_path / "tools.tbx").write_text(f"<martif><text><body>{entry}</body></text></martif>")
    (tmp_path / "cy-en.tsv").write_text("cartref\ta house\n")
    tiad_rdf.load(*(tmp_path / name for name in ("en-es.tsv", "tools.tbx", "cy-en.tsv")), store=store.path)
    store.add(tiad_rdf.infer(store, source="cy", target="fr"))
    give_verdict(store, *store.result("en-fr").translations[0][:2], "accepted")
    store.add(
        tiad_rdf.infer(store, source="en", target="fr", name="mine", scores=[("house", "logis", "noun", 1)])
    )
    form = "ntriples" if "CONSTRUCT" in path.read_text() else "tsv"
    lines = cli("query", store.path, "--file", path, "--format", form).stdout.splitlines()
    assert len(lines) > (form == "tsv")


def test_query_formats(cli, store):
    def answer(text, *options):
        return cli("query", store.path, "--query", text, *options).stdout

    values = """SELECT * WHERE {
      VALUES (?a ?b ?c) { ("=1+1" -2 "-1+1"^^xsd:integer) (tiad:Run UNDEF "x\\u001by") } }"""
    assert answer(values, "--format", "csv").splitlines()[:2] == ["a,b,c", "'=1+1,-2,'-1+1"]
    assert answer(values).splitlines()[3].split() == ["tiad:Run", "x\\x1by"]
    assert json.loads(answer(values, "--format", "json"))["results"]["bindings"][0]["a"]["value"] == "=1+1"
    assert answer("ASK { ?s a tiad:Run }") == "true\n"
    assert "banque" in cli("query", store.path, "--file", "translations-of-a-word").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("infer", "missing.ttl", *PAIR, "-o", "out.tsv"), 1, "missing.ttl"),
        (("infer", "EXAMPLES", "--from", "en", "--to", "de", "--no-inventory"), 1, "ca, en, es, fr, pt"),
        (("infer", "EXAMPLES", "--from", "en", "--to", "zu", "-o", "out.tsv"), 1, "`tiad-rdf info` lists"),
        (("infer", "EXAMPLES", "--from", "en", "--to", "!"), 1, "language"),
        (("infer", "EXAMPLES", *PAIR, "-o", "out.tsv", "-o", "no/out.ttl"), 1, "does not exist"),
        (("infer", "EXAMPLES", *PAIR, "-o", "out.ttl", "--base-iri", "a b"), 1, "base IRI"),
        (("infer", "EXAMPLES", *PAIR, "-o", "out.ttl", "--license", "mine"), 1, "SPDX"),
        (("infer", "EXAMPLES", *PAIR, "--save"), 2, "tiad-rdf load"),
        (("infer", "EXAMPLES", *PAIR, "--scorer", "otic", "--precision", "0.9"), 2, "--scorer ranker"),
        (("infer", "EXAMPLES", *PAIR, "--scorer", "otic", "--alpha", "1"), 2, "--scorer oneta"),
        (("infer", "EXAMPLES", *PAIR, "--graph", "urn:g"), 2, "--endpoint"),
        (("submit", "EXAMPLES", "-o", __file__), 1, "is a file"),
        (("export", "nowhere", "-o", "out.nq"), 1, "does not exist"),
        (("query", "EXAMPLES", "--query", "DELETE WHERE { ?s ?p ?o }"), 1, "SELECT, ASK"),
        (("query", "EXAMPLES", "--query", "ASK {}", "--format", "turtle"), 1, "table, csv"),
        (("query", "EXAMPLES", "--file", "typo.rq"), 1, "translations-of-a-word"),
        (("query", "EXAMPLES"), 2, "--query or --file"),
    ],
)
def test_a_mistake_gets_a_short_message_and_leaves_no_file(
    cli, examples, tmp_path, monkeypatch, arguments, status, message
):
    monkeypatch.chdir(tmp_path)
    result = cli(*(examples if argument == "EXAMPLES" else argument for argument in arguments), status=status)
    assert message in result.stderr
    assert len(result.stderr.partition("Error: ")[2]) < 400
    assert not list(tmp_path.iterdir())
