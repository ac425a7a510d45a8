"""Oxigraph's index of a store's statements, as they are under some verdicts."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path

import pyoxigraph as ox

from tiad_rdf.files.cache import Arrays
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.store import engine, exchange
from tiad_rdf.store.contents import Contents

__all__ = ["Arrays", "Index"]


class Index:
    """Its folder never changes, and lasts as long as this object."""

    def __init__(self, contents: Contents, verdicts: Mapping[Pair, Verdict], base: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tiad-rdf-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        graph = ox.Store(str(self.folder))
        blocks = [*engine.statements(contents, contents.of_kind("dictionary"))]
        blocks += [block for _, own in exchange._reviewed_parts(contents, verdicts) for block in own]
        graph.bulk_load(contents.iris.rebase_lines(b"".join(blocks), base), ox.RdfFormat.N_TRIPLES)
        graph.flush()
        del graph
        self.engine = ox.Store.read_only(str(self.folder))
