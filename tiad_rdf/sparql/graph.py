"""A store's statements as an rdflib graph that can be read and queried, but not changed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from tiad_rdf.sparql.terms import Terms, terms_read_by

_SELECT = re.compile(r"(?<![\w?$:])SELECT\b(\s*(DISTINCT|REDUCED)\b)?", re.IGNORECASE)


def read_only_graph(current: Callable[[Terms], Index]) -> rdflib.Graph:
    """Return a graph that reads, at each call, the index that is then current for the terms needed."""
    graph = rdflib.Graph(_ReadOnlyStore(current), rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    return graph


class _ReadOnlyStore(OxigraphStore):
    def __init__(self, current: Callable[[Terms], Index]) -> None:
        super().__init__()
        self._current = current

    def triples(self, triple_pattern: Any, context: rdflib.Graph | None = None) -> Iterator[Any]:
        index = self._current(None)
        yield from OxigraphStore(store=index.engine).triples(triple_pattern, context)

    def __len__(self, context: rdflib.Graph | None = None) -> int:
        index = self._current(None)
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
        prefixes = {name: str(namespace) for name, namespace in [*self.namespaces(), *initNs.items()]}
        index = self._current(terms_read_by(query, prefixes))
        used = _variables_in(skeleton(query))
        given = {str(Variable(name)): term for name, term in initBindings.items()}
        bindings = {name: term for name, term in given.items() if name in used}

        def run(text: str) -> Result:
            result = OxigraphStore(store=index.engine).query(text, prefixes, bindings, queryGraph, **kwargs)
            vars(result)["index"] = index  # Its rows are read as they are asked for.
            return result

        try:
            return run(query)
        except RuntimeError:
            if not bindings:
                raise
        return _with_selected(query, bindings, run)


def _with_selected(query: str, names: Iterable[str], run: Callable[[str], Result]) -> Result:
    """Run a query with some more variables selected, and leave those out. Oxigraph binds no others."""
    bare = skeleton(query)
    selects = list(_SELECT.finditer(bare))
    if len(selects) != 1:
        raise NotImplementedError
    start = selects[0].end()
    selected = _variables_in(bare[start:].partition("{")[0])
    extra = [Variable(name) for name in names if name not in selected]
    try:
        result = run(f"{query[:start]} {' '.join(name.n3() for name in extra)} {query[start:]}")
    except (RuntimeError, SyntaxError):
        raise NotImplementedError from None
    rows = result.bindings  # They are read by the full list of variables, so before that is cut.
    result.vars = [name for name in result.vars or () if name not in extra]
    result.bindings = [{name: row[name] for name in result.vars} for row in rows]
    return result


def _variables_in(bare: str) -> set[str]:
    return set(re.findall(r"[?$](\w+)", bare))
