"""Writing OntoLex as Turtle, from single entries to a whole source dictionary, and in other syntaxes."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from functools import cache
from itertools import chain, islice
from typing import IO

import jinja2
import langcodes
import pyoxigraph as ox

from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, is_address, segment, short_digest
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import PREFIXES

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def entry_turtle(node: str, form: str, entry: Entry) -> str:
    """Describe an entry and its form, given the nodes of both."""
    word = entry.word
    grammar = f" lexinfo:partOfSpeech lexinfo:{word.pos} ;" if word.pos else ""
    grammar += "".join(f" lexinfo:gender lexinfo:{gender} ;" for gender in entry.gender.split())
    written = word.form if entry.literal == word.form or _NOT_IN_XML.search(entry.literal) else entry.literal
    return (
        f"\n{node} a ontolex:LexicalEntry ;{grammar}\n  ontolex:lexicalForm {form} .\n"
        f"{form} a ontolex:Form ; ontolex:writtenRep {literal(written, entry.tag or word.language)} .\n"
    )


def sense_turtle(node: str, entry: str, more: str = "") -> str:
    """Describe a sense of an entry. `more` holds further properties, each after a semicolon."""
    return f"{node} a ontolex:LexicalSense ; ontolex:isSenseOf {entry}{more} .\n"


def translation_turtle(member_of: str, node: str, source: str, target: str, classes: str, more: str) -> str:
    """Describe a set's translation between two senses. `more` is as for a sense."""
    return (
        f"\n{member_of} vartrans:trans {node} .\n"
        f"{node} a {classes} ;\n  vartrans:source {source} ;\n  vartrans:target {target}{more} .\n"
    )


def text_property(predicate: str, text: str) -> str:
    """Return a further property with a text as its value, or nothing if there is no text."""
    return f" ; {predicate} {literal(text)}" if text else ""


SYNTAXES = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".xml": ox.RdfFormat.RDF_XML,
}

_HEADER = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())


def pieces(paragraphs: Iterable[str]) -> Iterator[str]:
    """Join paragraphs of Turtle into pieces that are worth parsing or writing at once."""
    rest = iter(paragraphs)
    while piece := "".join(islice(rest, 2000)):
        yield piece


def parsed(turtle: Iterable[str]) -> Iterator[ox.Quad]:
    """Yield the statements in pieces of Turtle, each of which is whole and uses `vocab.PREFIXES`."""
    return chain.from_iterable(
        ox.parse(_HEADER + piece, ox.RdfFormat.TURTLE, lenient=True) for piece in turtle
    )


def write_rdf(turtle: Iterable[str], file: IO[bytes], syntax: ox.RdfFormat) -> None:
    if syntax == ox.RdfFormat.TURTLE:
        for piece in chain([_HEADER], turtle):
            file.write(piece.encode())
    else:
        ox.serialize(parsed(turtle), file, syntax, prefixes=PREFIXES)


def filled(template: str, **values: object) -> str:
    """Return the Turtle of a file in templates/."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    loader, undefined = jinja2.PackageLoader(__package__), jinja2.StrictUndefined
    environment = jinja2.Environment(loader=loader, undefined=undefined, trim_blocks=True)
    environment.filters |= {
        "literal": _value,
        "segment": segment,
        "alpha3": lambda code: langcodes.get(code).to_alpha3(),
    }
    environment.tests["address"] = is_address
    return environment


def _value(value: str | int | float) -> str:
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        # Through Decimal, because 1e-05 is no xsd:decimal.
        return f'"{Decimal(str(value)):f}"^^xsd:decimal'
    return literal(str(value))


def dictionary_statements(
    name: str, pairs: Collection[tuple[str, str]], links: Iterable[Link], iris: Iris
) -> Iterator[bytes]:
    """Yield a dictionary's lexicons, entries and translations as blocks of N-Triples.

    `pairs` are its pairs of languages, each in alphabetical order.
    """
    return ntriples.blocks_of(parsed(pieces(_paragraphs(iris.dictionary(name), pairs, links, iris))))


def _paragraphs(
    dictionary: str, pairs: Collection[tuple[str, str]], links: Iterable[Link], iris: Iris
) -> Iterator[str]:
    # TIAD's OTIC client finds a translation set by its two languages, so each pair has a set of its own.
    sets = {
        pair: f"<{dictionary}/{'-'.join(pair)}>" if len(pairs) > 1 else f"<{dictionary}>" for pair in pairs
    }
    for (first, second), node in sets.items():
        yield f"{node} a vartrans:TranslationSet ; lime:language {literal(first)}, {literal(second)} .\n"
        if len(pairs) > 1:
            yield f"<{dictionary}> dct:hasPart {node} .\n"
    for language in sorted({language for pair in pairs for language in pair}):
        yield f"<{iris.lexicon(language)}> a lime:Lexicon ; lime:language {literal(language)} .\n"
    seen: set[Entry] = set()
    first_variants: dict[tuple[Word, Word], tuple[str, ...]] = {}
    for link in links:
        for entry in (link.left, link.right):
            if entry not in seen:
                seen.add(entry)
                node = _entry_node(entry, iris)
                yield f"<{iris.lexicon(entry.word.language)}> lime:entry {node} .\n"
                yield entry_turtle(node, f"<{entry.form_iri or iris.form(entry.word)}>", entry)
        left, right = link.left.word, link.right.word
        # Two words may be linked several times, with other tags or in other senses. Each is a translation.
        position = f"{link.source_sense.number}.{link.place}" if link.source_sense else ""
        variant = link.left.analysis, link.right.analysis, link.direction, link.sense + position
        minted = iris.translation(left, right)
        if first_variants.setdefault((left, right), variant) != variant:
            minted += f"/{short_digest(variant)}"
        languages = min(left.language, right.language), max(left.language, right.language)
        yield _translation(link, sets[languages], minted, iris)


def _translation(link: Link, member_of: str, minted: str, iris: Iris) -> str:
    node = f"<{link.iri or minted}>"
    source = f"<{link.left_sense or minted + '/source'}>"
    target = f"<{link.right_sense or minted + '/target'}>"
    direction = text_property("tiad:direction", link.direction)
    label = text_property("tiad:senseLabel", link.sense)
    if link.source_sense:
        sense, place = link.source_sense.number, link.place
        label += f"{text_property('tiad:gloss', link.gloss)} ; tiad:senseNumber {sense} ; tiad:place {place}"
    left, right = (text_property("tiad:analysis", entry.analysis) for entry in (link.left, link.right))
    return (
        translation_turtle(member_of, node, source, target, "vartrans:Translation", direction)
        + sense_turtle(source, _entry_node(link.left, iris), left + label)
        + sense_turtle(target, _entry_node(link.right, iris), right)
    )


def _entry_node(entry: Entry, iris: Iris) -> str:
    return f"<{entry.iri or iris.word(entry.word)}>"
