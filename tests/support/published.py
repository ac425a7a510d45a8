"""An inferred dictionary that uses every part of our RDF, with words that are hard to keep as text."""

import gzip
import re
from dataclasses import replace

import pyoxigraph as ox
from contract import PREFIXES

from tiad_rdf import Result, Translation, Word
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.run import Evidence, Input, in_order, on_sense, reviewed
from tiad_rdf.model.verdicts import Verdict, pair
from tiad_rdf.model.words import Concept, Entry, Sense, sense_key
from tiad_rdf.rdf.iris import DEFAULT_BASE, Iris, off_page

BASE = "https://example.org/dictionaries/"
GPL = "https://spdx.org/licenses/GPL-3.0-or-later"
AWKWARD = ("<script>\"'", "=1+1", 'a" } } ; DROP ALL #', "back\\u0022slash", "cœur 心 𝄞", "100% $x", "..")


def dictionary(forms=AWKWARD, *, target="fr", name="oneta"):
    def noun(form, language):
        return Word(form, "noun", language)

    bench, banc, banque = noun("bench", "en"), noun("banc", target), noun("banque", target)
    banco, banku = noun("banco", "es"), noun("banku", "eu")
    rows = [
        Translation(bench, banc, 0.9, ((banco,),), known=True, sense=1),
        Translation(bench, banque, 0.2, ((banco,),)),
        Translation(noun("seat", "en"), banc, 0.00001, ((banku, banco),), fallback=True),
        *(Translation(noun(form, "en"), noun(form, target), 0.5, ((banco,),)) for form in forms),
    ]
    iris = Iris(DEFAULT_BASE)
    words = {word for row in rows for path in ((row.source, row.target), *row.paths) for word in path}
    entries = {
        word: Entry(word, word.form, word.language, iris.word(word), iris.form(word)) for word in words
    }
    entries[bench] = entries[bench]._replace(
        iri="https://example.com/bénch", form_iri="https://example.com/form"
    )
    origins = {(row.source, row.target): (iris.translation(row.source, banco),) for row in rows}
    result = Result(
        source="en",
        target=target,
        name=name,
        translations=tuple(sorted(rows, key=in_order)),
        scorer="oneta",
        settings={"threshold": 0.0},
        inputs=(Input("en-es", "0" * 64, GPL, "The <Apertium> authors"),),
        version="1.0",
        base_iri=DEFAULT_BASE,
        evidence=lambda: Evidence(DEFAULT_BASE, entries, origins),
    )
    verdicts = (
        Verdict(*pair(bench, banc), True, "2025-01-01T10:00:00Z", "R1"),
        Verdict(*pair(bench, banque), False, "2025-01-01T10:00:01Z"),
    )
    return reviewed(result, {verdict.key: verdict for verdict in verdicts})


def public(*arguments, **options):
    return replace(dictionary(*arguments, **options), base_iri=BASE, license=GPL)


def glossed():
    """A run of a dictionary with senses. Two share a translation, and one got none."""

    def sense(form, number, identifier, **texts):
        headword = Word(form, "noun", "cy")
        glosses = tuple(read_gloss(text, language, "noun") for language, text in texts.items())
        return Sense(headword, sense_key(headword, identifier, glosses[0].text), number, glosses, identifier)

    def row(sense, form, confidence, pivot="", **more):
        paths = ((Word(pivot, "noun", "en"),),) if pivot else ()
        return on_sense(
            Translation(sense.headword, Word(form, "noun", "fr"), confidence, paths, **more), sense
        )

    apple = sense("afal", 1, "afal_1", es="manzana", en="apple")
    seat, court = sense("mainc", 1, "", en="bench, seat"), sense("mainc", 2, "", en="bench (of judges)")
    untranslated = sense("twmpath", 1, "", en="folk dance")
    fruit = Concept("WordNet 3.0", "07739125-n", "a round fruit", "i77453")
    rows = [
        row(apple, "pomme", 0.9, concept=fruit, proposed_by="small/model:1b"),
        row(seat, "banc", 0.8, "bench"),
        row(seat, "siège", 0.6, "seat"),
        row(court, "tribunal", 0.5, proposed_by="small/model:1b"),
        row(court, "banc", 0.3, "bench"),
    ]
    iris = Iris(DEFAULT_BASE)
    origins = {one.pair: (iris.translation(one.source, one.paths[0][0]),) for one in rows if one.paths}
    return replace(
        public([]),
        source="cy",
        name="ranker",
        scorer="ranker",
        translations=tuple(rows),
        senses=(apple, seat, court, untranslated),
        evidence=lambda: Evidence(DEFAULT_BASE, {}, origins),
        verdicts={},
        overruled=(),
    )


def triples(quads):
    """Return statements as a store holds them, so that 0.500000 equals 0.5."""
    store = ox.Store()
    store.extend(quads)
    return {str(quad.triple) for quad in store}


def triples_of(result, folder):
    result.write(folder / "expected.nt")
    return triples(ox.parse(path=folder / "expected.nt"))


def as_in_a_store(lines, name="oneta"):
    """Return published statements with the IRIs that a store has, and without their date."""

    def stored(found):
        return f"<{BASE}{off_page(found[1]).replace('/main', f'/{name}')}>"

    minted_iri = re.compile(f"<{re.escape(BASE)}([^>]*)>")
    return {minted_iri.sub(stored, line) for line in lines if "/terms/issued>" not in line}


def graph_of(*paths):
    """Return RDF files, which may be gzipped, as one graph."""
    graph = ox.Store()
    for path in paths:
        name = path.name.removesuffix(".gz")
        content = path.read_bytes() if name == path.name else gzip.decompress(path.read_bytes())
        graph.load(content, ox.RdfFormat.from_extension(name.rpartition(".")[2]))
    return graph


def answers(graph, query):
    return sorted(tuple(term and term.value for term in row) for row in graph.query(query, prefixes=PREFIXES))


def minted(*paths):
    """Return the IRIs under the public base in some RDF files."""
    terms = (term for quad in graph_of(*paths) for term in (quad.subject, quad.object))
    return {term.value for term in terms if isinstance(term, ox.NamedNode) and term.value.startswith(BASE)}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
