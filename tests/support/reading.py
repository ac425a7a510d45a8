"""What the tests of the readers share: loading some places and listing what was read."""

import tempfile
from pathlib import Path

from tiad_rdf import Store, infer
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.glosses import parsed_links
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.concepts import ConceptTable, table_of


def links_in(store):
    contents = snapshot_of(store).contents
    tables = (contents.files(part).link_table() for part in contents.of_kind("dictionary"))
    return [link for table in tables for link in ConceptTable(table).all_links()]


def pair(*cells):
    """Return six cells (word, part of speech, language, twice) as a pair that has no direction."""
    return frozenset((tuple(cells[:3]), tuple(cells[3:])))


def pairs_in(store):
    return {pair(*link.left.word, *link.right.word) for link in links_in(store)}


def pairs(*places, **options):
    return pairs_in(Store.from_sources(*places, **options))


def candidates(store, source="en", target="fr"):
    result = infer(store, source=source, target=target, scorer="otic", threshold=0)
    return sorted([row.source.form, row.target.form, row.pos] for row in result.translations)


def expected(rows, languages=("en", "es")):
    """Return the pairs of a dictionary in tests/editions.py."""
    return {pair(a, pos, languages[0], b, pos, languages[1]) for a, b, pos in rows}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(place, **options):
    """Return the links and findings of the one source at a place, straight from its reader."""
    findings = Findings()
    with tempfile.TemporaryDirectory() as scratch:
        (source,) = locate([place], Path(scratch))
        options = ReadOptions(**options)
        links = list(parsed_links(READERS[source.kind](source.files, options, findings), options, findings))
    if findings.concepts:
        table = table_of(
            links, findings.senses, findings.concepts, implies_links=findings.concepts_imply_links
        )
        links = list(ConceptTable(table).all_links())
    return links, findings


def words(links):
    return [" = ".join(" ".join(filter(None, end.word)) for end in link[:2]) for link in links]
