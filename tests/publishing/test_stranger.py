"""What a stranger gets from a release, with nothing but rdflib and the release's files."""

import gzip
from dataclasses import replace
from datetime import date

import pytest
import rdflib
from published import BASE, glossed, public

from tiad_rdf import TiadError, publish
from tiad_rdf.model.run import Input

ILI = "http://ili.globalwordnet.org/ili/"
BY_SA, GPL_3 = (f"https://spdx.org/licenses/{name}" for name in ("CC-BY-SA-4.0", "GPL-3.0-only"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    publish(replace(glossed(), settings={"topics": "bundled"}), public([]), folder=folder)
    return folder


@pytest.fixture(scope="module")
def graph(site):
    graph = rdflib.Graph().parse(site / "void.ttl")
    for dump in site.glob("*.ttl.gz"):
        graph.parse(data=gzip.decompress(dump.read_bytes()), format="turtle")
    return graph


@pytest.fixture
def ask(site, graph):
    def rows(name):
        found = graph.query((site / f"{name}.rq").read_text(encoding="utf-8"))
        return [{key: str(value) for key, value in row.asdict().items()} for row in found]

    return rows


def test_an_entry_is_found_by_its_canonical_form_in_its_lexicon(ask):
    rows = ask("entry-of-a-word")
    assert {(row["lexicon"], row["entry"]) for row in rows} == {
        (f"{BASE}word/en", "https://example.com/bénch"),
        (f"{BASE}word/en", f"{BASE}word/en/bench-noun"),
    }


def test_the_dictionary_is_whole_with_its_new_language(ask):
    rows = [(row["headword"], row["gloss"], row.get("translation")) for row in ask("whole-dictionary")]
    assert rows == [
        ("afal", "manzana", "pomme"),
        ("mainc", "bench, seat", "banc"),
        ("mainc", "bench, seat", "siège"),
        ("mainc", "bench (of judges)", "tribunal"),
        ("mainc", "bench (of judges)", "banc"),
        ("twmpath", "folk dance", None),
    ]


def test_every_concept_says_what_it_means(ask, graph):
    rows = ask("concepts")
    concepts = graph.subjects(object=rdflib.URIRef("http://www.w3.org/ns/lemon/ontolex#LexicalConcept"))
    assert {row["concept"] for row in rows} == set(map(str, concepts))
    assert {(row["label"], row["index"]) for row in rows if "index" in row} == {
        ("a round fruit", f"{ILI}i77453"),
        ("afal: manzana", f"{ILI}i77453"),
    }


def test_every_minted_iri_is_described(ask, graph, site):
    mentioned = {
        term for term in graph.objects() if isinstance(term, rdflib.URIRef) and term.startswith(BASE)
    }
    undescribed = {term.removeprefix(BASE) for term in mentioned - set(graph.subjects())}
    assert all((site / name).exists() for name in undescribed), undescribed
    assert "mainc (cy) = bench (en)" in {row["source"] for row in ask("where-translations-came-from")}


def test_the_date_and_the_credit_are_stated(ask, site):
    rows = ask("date-and-credit")
    assert {row["issued"] for row in rows} == {date.today().isoformat()}
    credits = {row["credit"] for row in rows}
    assert {"The <Apertium> authors", "Wikipedia's contributors", "Robyn Speer"} <= credits
    assert "Tatoeba" in (site / "index.html").read_text(encoding="utf-8")
    assert (site / "void.ttl").read_text(encoding="utf-8").count("#release> a void:Dataset") == 1


@pytest.mark.parametrize(
    ("licenses", "expected"),
    [
        (["CC-BY-SA-4.0", "CC-BY-4.0"], BY_SA),
        (["CC-BY-SA-3.0", "MIT"], BY_SA),
        (["GPL-2.0-or-later", "GPL-3.0-or-later", "GPL-3.0-only"], GPL_3),
        (["GPL-3.0-only", "CC-BY-SA-4.0"], GPL_3),
        (["CC-BY-SA-4.0", ""], "give --license CC-BY-SA-4.0, which"),
        (["GPL-2.0-only", "GPL-3.0-only"], "give --license, an SPDX"),
        (["MIT"], "give --license, an SPDX"),
    ],
)
def test_the_licence_that_the_sources_ask_for_is_named(licenses, expected, tmp_path, caplog):
    inputs = [
        Input(name or "mine", "", name and f"https://spdx.org/licenses/{name}", "") for name in licenses
    ]
    run = replace(public([]), inputs=tuple(inputs), license="")
    if expected.startswith("give"):
        with pytest.raises(TiadError, match=expected):
            publish(run, folder=tmp_path)
        return
    publish(run, folder=tmp_path)
    description = rdflib.Graph().parse(tmp_path / "void.ttl")
    release = rdflib.URIRef(f"{BASE}void.ttl#release")
    assert str(description.value(release, rdflib.DCTERMS.license)) == expected
    assert "may not let you" not in caplog.text
