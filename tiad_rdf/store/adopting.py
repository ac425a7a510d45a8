"""Taking over the parts of another store, or of an export."""

from collections.abc import Iterable
from dataclasses import replace

from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.protocol import Findings
from tiad_rdf.store import columns, migration, reading
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.folders import link_or_copy
from tiad_rdf.store.parts import Part


@without_collector()
def adopted(old: Part, other: Contents, contents: Contents) -> Part:
    """Give a part of other contents its files among ours, under our base IRI, and return its record."""
    source, base = other.files(old), contents.base_iri
    source.check()
    if old.kind == "run" and source.format1_table:
        return migration.carry(old, other, contents)
    part = replace(old, key=new_key(), origins=())
    files, moved = contents.files(part), base != other.base_iri and old.kind != "run"
    if old.has_statements and moved:
        files.write_given(other.iris.rebase_lines(block, base) for block in source.read_given())
    elif old.has_statements:
        link_or_copy(source.given, files.given)
    if old.kind == "dictionary" and (moved or source.format1_table):
        columns.write(files.table, source.link_table().rebased(other.iris, base))
    elif old.kind != "links":
        link_or_copy(source.table, files.table)
    return part


@without_collector()
def extracted(record: Part, blocks: Iterable[bytes], contents: Contents) -> Part:
    """Read a dictionary's links back from its OntoLex, where an export has no table of them."""
    files, findings = contents.files(replace(record, key=new_key(), has_statements=True)), Findings()
    links = reading.keep_statements(files, blocks).links(None, findings.skipped)
    return replace(reading.keep_links(files, links, findings), skipped=record.skipped, in_ontolex=True)
