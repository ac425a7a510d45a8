"""The paragraphs of Turtle that OntoLex is written in, and turning them into statements or another syntax."""

import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from itertools import chain, islice
from typing import IO

import jinja2
import langcodes
import pyoxigraph as ox

from tiad_rdf.model.words import Entry
from tiad_rdf.rdf.iris import Iris, is_address, segment
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import PREFIXES

SYNTAXES = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".xml": ox.RdfFormat.RDF_XML,
}

_HEADER = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PARAGRAPHS_A_PIECE = 2000


def lexicon_turtle(language: str, iris: Iris) -> str:
    return f"\n<{iris.lexicon(language)}> a lime:Lexicon ; lime:language {literal(language)} .\n"


def entry_turtle(node: str, form: str, entry: Entry, *, is_canonical: bool = False) -> str:
    """Describe an entry and its form, given the nodes of both.

    Apertium RDF and its clients know only `ontolex:lexicalForm`, so a canonical form is stated as both.
    """
    word = entry.word
    grammar = f" lexinfo:partOfSpeech lexinfo:{word.pos} ;" if word.pos else ""
    for gender in entry.gender.split():
        grammar += f" lexinfo:gender lexinfo:{gender} ;"
    canonical = f" ; ontolex:canonicalForm {form}" if is_canonical else ""
    is_writable = entry.literal == word.form or not _NOT_IN_XML.search(entry.literal)
    written = literal(entry.literal if is_writable else word.form, entry.tag or word.language)
    return (
        f"\n{node} a ontolex:LexicalEntry ;{grammar}\n  ontolex:lexicalForm {form}{canonical} .\n"
        f"{form} a ontolex:Form ; ontolex:writtenRep {written} .\n"
    )


def sense_turtle(node: str, entry: str, more: str = "") -> str:
    """Describe a sense of an entry. `more` holds further properties, each after a semicolon."""
    return f"{node} a ontolex:LexicalSense ; ontolex:isSenseOf {entry}{more} .\n"


def text_literal(text: str, tag: str = "") -> str:
    """Return free text as a literal. A blank stands for each character that RDF/XML cannot hold."""
    return literal(_NOT_IN_XML.sub(" ", text), tag)


def text_property(predicate: str, text: str) -> str:
    """Return a further property with a text as its value, or nothing if there is no text."""
    return f" ; {predicate} {text_literal(text)}" if text else ""


def pieces(paragraphs: Iterable[str]) -> Iterator[str]:
    """Join paragraphs of Turtle into pieces that are worth parsing or writing at once."""
    rest = iter(paragraphs)
    return iter(lambda: "".join(islice(rest, _PARAGRAPHS_A_PIECE)), "")


def parsed(turtle: Iterable[str]) -> Iterator[ox.Quad]:
    """Yield the statements in pieces of Turtle, each of which is whole and uses `vocab.PREFIXES`."""
    return chain.from_iterable(
        ox.parse(_HEADER + piece, ox.RdfFormat.TURTLE, lenient=True) for piece in turtle
    )


def write_rdf(turtle: Iterable[str], file: IO[bytes], syntax: ox.RdfFormat) -> None:
    """Write pieces of Turtle as one file, in any syntax."""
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
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {
        "literal": _value_literal,
        "segment": segment,
        "alpha3": lambda code: langcodes.get(code).to_alpha3(),
    }
    environment.tests["address"] = is_address
    return environment


def _value_literal(value: str | int | float) -> str:
    """Return a text, a number or a truth value as a literal."""
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        # Through Decimal, because 1e-05 is no xsd:decimal.
        return f'"{Decimal(str(value)):f}"^^xsd:decimal'
    return literal(str(value))
