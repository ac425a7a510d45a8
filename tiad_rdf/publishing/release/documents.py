"""The statements of each page of a release, as Turtle and as JSON-LD."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from sys import intern

import pyoxigraph as ox

from tiad_rdf.publishing.edition import page_of
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import LIME, ONTOLEX, PREFIXES, TIAD, VARTRANS

_FORM = f"<{ONTOLEX}lexicalForm>"
_SENSE = f"<{ONTOLEX}sense>"
_MEMBERSHIPS = {f"<{VARTRANS}trans>", f"<{TIAD}sourceSense>", f"<{LIME}entry>"}
"""These stand only on the member's page, or that of a run or a lexicon would list the whole dictionary."""

_Statement = tuple[str, ...]
"""Three terms, as N-Triples has them."""


class Documents:
    """Each page's statements: those from or to an IRI on it, and the forms of the entries that they name."""

    def __init__(self, iris: Iris, entry_pages: Mapping[str, Sequence[str]], blocks: Iterable[bytes]) -> None:
        self._iris = iris
        self._pages: dict[str, Sequence[str]] = {f"<{iri}>": pages for iri, pages in entry_pages.items()}
        self._statements: dict[str, list[_Statement]] = defaultdict(list)
        self._about: dict[str, list[_Statement]] = {entry: [] for entry in self._pages}
        """For each entry and each of its forms, the statements about them all."""
        for terms in chain.from_iterable(map(ntriples.statements, blocks)):
            self._add(tuple(map(intern, terms)))

    def __len__(self) -> int:
        return len(self._statements)

    def __iter__(self) -> Iterator[tuple[str, bytes, str]]:
        """Yield each page with its Turtle, and with JSON-LD in which no word can end a script element."""
        for page, statements in self._statements.items():
            of_entries = (self._about.get(term, ()) for term in set(chain.from_iterable(statements)))
            whole = sorted(set(statements).union(*of_entries))
            text = "".join(f"{' '.join(statement)} .\n" for statement in whole)
            quads = list(ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True))
            used = {prefix: namespace for prefix, namespace in PREFIXES.items() if namespace in text}
            turtle = ox.serialize(quads, format=ox.RdfFormat.TURTLE, prefixes=used, base_iri=self._iris.base)
            json_ld = ox.serialize(quads, format=ox.RdfFormat.JSON_LD, base_iri=self._iris.base)
            yield page, turtle or b"", (json_ld or b"").decode().replace("<", "\\u003c")

    def _add(self, statement: _Statement) -> None:
        subject, predicate, value = statement
        if subject in self._about and predicate != _SENSE:
            self._about[subject].append(statement)
            if predicate == _FORM:
                self._about.setdefault(value, self._about[subject])
        pages = set(self._pages_of(value))
        if predicate not in _MEMBERSHIPS or not pages:
            pages.update(self._pages_of(subject))
        for page in pages:
            self._statements[page].append(statement)

    def _pages_of(self, term: str) -> Sequence[str]:
        if term not in self._pages:
            iri = ntriples.value(term) if term.startswith("<") else ""
            self._pages[term] = [page_of(iri.removeprefix(self._iris.base))] if self._iris.owns(iri) else ()
        return self._pages[term]
