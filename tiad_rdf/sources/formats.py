"""The table of source formats."""

from tiad_rdf.sources.apertium.dix import read_dix
from tiad_rdf.sources.protocol import Reader
from tiad_rdf.sources.tables.reader import read_table

READERS: dict[str, Reader] = {"dix": read_dix, "table": read_table}
"""By `Source.kind`. RDF is not among them, since a store also keeps its statements."""
