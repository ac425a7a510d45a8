"""Reading lexicons that hold no translations, and users' own links, as statements."""

from collections.abc import Iterator

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.licenses import CC0
from tiad_rdf.rdf.runs import paragraph
from tiad_rdf.rdf.turtle import entry_turtle, parsed, pieces
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.rdf.parsing import read_statements
from tiad_rdf.sources.wikidata import lexeme_entries


def lexicon_statements(source: Source, iris: Iris) -> Iterator[bytes]:
    """Yield RDF as it is, and Wikidata's JSON as the OntoLex entries of its lexemes."""
    if source.kind not in ("rdf", "wikidata"):
        raise TiadError(
            f"{source.label} is neither RDF nor Wikidata's lexemes, so it has no IRIs to link to. "
            "To read its translations, load it without --links."
        )
    for number, file in enumerate(source.files, 1):
        nodes = f"{iris.nodes(source.fingerprint[0])}{number}/"
        if source.kind == "rdf":
            yield from read_statements(file, nodes)
        else:
            yield from ntriples.blocks_of(parsed(pieces(_lexemes(file, nodes))))


def _lexemes(file: InputFile, nodes: str) -> Iterator[str]:
    rights = {"dct:license": [f"<{CC0}>"], "dct:creator": [ntriples.literal("Wikidata's contributors")]}
    yield paragraph(f"<{nodes}dataset>", {"a": ["void:Dataset"], **rights})
    # Wikidata gives a lemma no IRI, so its form gets one as a blank node would.
    for number, entry in enumerate(lexeme_entries(file), 1):
        yield entry_turtle(f"<{entry.iri}>", f"<{nodes}lemma-{number}>", entry)
