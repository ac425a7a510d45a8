"""The RDF of each page of a release, as Turtle and as JSON-LD."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from sys import intern

import pyoxigraph as ox

from tiad_rdf.publishing.edition import page_of
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import ONTOLEX, PREFIXES, VARTRANS

_MEMBER, _FORM = f"<{VARTRANS}trans>", f"<{ONTOLEX}lexicalForm>"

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
            subject, predicate, term = statement = tuple(map(intern, terms))
            if subject in self._about:
                self._about[subject].append(statement)
                if predicate == _FORM:
                    self._about.setdefault(term, self._about[subject])
            # A run's own page would otherwise list every translation.
            for page in {*(() if predicate == _MEMBER else self._homes(subject)), *self._homes(term)}:
                self._statements[page].append(statement)

    def __len__(self) -> int:
        return len(self._statements)

    def __iter__(self) -> Iterator[tuple[str, bytes, str]]:
        """Yield each page with its Turtle, and with JSON-LD in which no word can end a script element."""
        for page, own in self._statements.items():
            named = (self._about.get(term, ()) for term in set(chain.from_iterable(own)))
            text = "".join(f"{' '.join(statement)} .\n" for statement in sorted(set(own).union(*named)))
            quads = list(ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True))
            used = {prefix: namespace for prefix, namespace in PREFIXES.items() if namespace in text}
            turtle = ox.serialize(quads, format=ox.RdfFormat.TURTLE, prefixes=used, base_iri=self._iris.base)
            json_ld = ox.serialize(quads, format=ox.RdfFormat.JSON_LD, base_iri=self._iris.base)
            yield page, turtle or b"", (json_ld or b"").decode().replace("<", "\\u003c")

    def _homes(self, term: str) -> Sequence[str]:
        pages = self._pages.get(term)
        if pages is None:
            iri = term[1:-1]
            is_ours = term[0] == "<" and self._iris.owns(iri)
            pages = self._pages[term] = (page_of(iri.removeprefix(self._iris.base)),) if is_ours else ()
        return pages
