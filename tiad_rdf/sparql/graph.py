"""A store's statements as an rdflib graph that can be read and queried, but not changed."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

import rdflib
from oxrdflib import OxigraphStore
from rdflib.plugins.sparql.sparql import Query
from rdflib.query import Result
from rdflib.term import Identifier, Variable

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf.sparql import check_query, skeleton
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.sparql.index import Index

_SELECT = re.compile(r"(?<![\w?$:])SELECT\b(\s*(DISTINCT|REDUCED)\b)?", re.IGNORECASE)


def read_only_graph(current: Callable[[], Index]) -> rdflib.Graph:
    """Return a graph that reads, at each call, the default graph of whichever index is then current."""
    graph = rdflib.Graph(_ReadOnlyStore(current), rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    return graph


class _ReadOnlyStore(OxigraphStore):
    def __init__(self, current: Callable[[], Index]) -> None:
        super().__init__()
        self._current = current

    def triples(self, triple_pattern: Any, context: rdflib.Graph | None = None) -> Iterator[Any]:
        index = self._current()
        yield from OxigraphStore(store=index.engine).triples(triple_pattern, context)

    def __len__(self, context: rdflib.Graph | None = None) -> int:
        index = self._current()
        return len(index.engine)

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TiadError(
            "A store's graph cannot be changed. Put your statements in an rdflib.Graph() of your own, and "
            "give that to tiad_rdf.load or Store.from_sources. Store.add saves a run, and Store.remove takes "
            "out a run or a dictionary."
        )

    add = addN = remove = update = add_graph = remove_graph = _refuse  # noqa: N815

    def query(
        self,
        query: Query | str,
        initNs: Mapping[str, Any],  # noqa: N803
        initBindings: Mapping[str, Identifier],  # noqa: N803
        queryGraph: str,  # noqa: N803
        **kwargs: object,
    ) -> Result:
        """Run a query in Oxigraph if it can. After NotImplementedError, rdflib's slower engine runs it."""
        if isinstance(query, Query):
            raise NotImplementedError
        check_query(query)
        index = self._current()

        def run(text: str) -> Result:
            prefixes = dict(self.namespaces()) | dict(initNs)
            result = OxigraphStore(store=index.engine).query(text, prefixes, bindings, queryGraph, **kwargs)
            vars(result)["index"] = index  # Its rows are read as they are asked for.
            return result

        bare = skeleton(query)
        used = set(re.findall(r"[?$](\w+)", bare))
        given = {str(Variable(name)): term for name, term in initBindings.items()}
        bindings = {name: term for name, term in given.items() if name in used}
        try:
            return run(query)
        except RuntimeError:
            if not bindings:
                raise
        # Oxigraph binds only the variables that are selected. So they are selected, and then left out.
        selects = list(_SELECT.finditer(bare))
        if len(selects) != 1:
            raise NotImplementedError
        start = selects[0].end()
        selected = set(re.findall(r"[?$](\w+)", bare[start:].partition("{")[0]))
        extra = [Variable(name) for name in bindings if name not in selected]
        wider = f"{query[:start]} {' '.join(name.n3() for name in extra)} {query[start:]}"
        try:
            result = run(wider)
        except (RuntimeError, SyntaxError):
            raise NotImplementedError from None
        rows = result.bindings  # They are read by the full list of variables, so before that is cut.
        result.vars = [name for name in result.vars or () if name not in extra]
        result.bindings = [{name: row[name] for name in result.vars} for row in rows]
        return result
