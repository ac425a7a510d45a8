"""Dictionaries that stay in a triple store, and are read through its SPARQL endpoint."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from urllib.parse import quote, unquote, urlencode, urlsplit

from SPARQLWrapper import SPARQLWrapper

from tiad_rdf.errors import TiadError
from tiad_rdf.files.remote import TIMEOUT, Remote
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.client import Client, Solution
from tiad_rdf.rdf.iris import valid_iri
from tiad_rdf.runtime import progress
from tiad_rdf.sources.endpoint import queries
from tiad_rdf.sources.endpoint.queries import DictionaryQuery, Shape, compose, shapes, survey_of_properties
from tiad_rdf.sources.rdf.entries import gender_and_analysis, read_literal
from tiad_rdf.sources.rdf.roles import NO_WORD, language_of, parts_of_speech

MAX_PAGE = 50_000
"""The most rows that are asked for at once. Pages shrink to the server's own cap when it cuts one."""

_KEY_DIGITS = 32
_AFTER_ALL_KEYS = "g"
_GRAMMAR = ("pos", "tag", "gender")
_GRAMMAR_VARIABLES = {role + side for role in _GRAMMAR for side in "AB"}

Grammar = defaultdict[tuple[str, str], set[str]]
"""The terms that each entry has in each of those roles, by entry and role."""


class Endpoint:
    """A SPARQL endpoint that holds dictionaries. Give it wherever a file or folder may be given.

    `graphs` are the named graphs to read: by default the default graph or, if that holds no dictionary,
    all that do. `timeout` is in seconds, for each request. Credentials come from the URL, or else from
    TIAD_RDF_USER and TIAD_RDF_PASSWORD, or TIAD_RDF_TOKEN.
    """

    def __init__(self, url: str, graphs: Iterable[str] = (), timeout: float = TIMEOUT) -> None:
        self._url = url
        self._timeout = timeout
        self._headers: dict[str, str] = {}
        self._label = Remote(url, timeout).label
        self._graphs = (graphs,) if isinstance(graphs, str) else tuple(graphs)
        for graph in self._graphs:
            if valid_iri(graph) != graph or not graph:
                raise TiadError(f"{graph!r} is not a graph's IRI, such as https://example.org/graph.")

    def __repr__(self) -> str:
        return f"Endpoint({self._label!r}, graphs={self._graphs!r})"


def endpoint_of(wrapper: SPARQLWrapper) -> Endpoint:
    """Return the endpoint that a user's SPARQLWrapper asks, with its graphs, login, headers and timeout."""
    url = urlsplit(wrapper.endpoint)
    parameters = {name: list(values) for name, values in wrapper.parameters.items()}
    graphs = parameters.pop("default-graph-uri", []) + parameters.pop("named-graph-uri", [])
    url = url._replace(query="&".join(filter(None, (url.query, urlencode(parameters, doseq=True)))))
    if wrapper.user:
        user = quote(wrapper.user, safe="")
        password = quote(wrapper.passwd or "", safe="")
        url = url._replace(netloc=f"{user}:{password}@{url.netloc}")
    endpoint = Endpoint(url.geturl(), graphs, wrapper.timeout or TIMEOUT)
    endpoint._headers = dict(wrapper.customHttpHeaders)
    return endpoint


class EndpointReader:
    """One reading of an endpoint, which surveys it once. `beside` are all the endpoints of the same load."""

    def __init__(self, endpoint: Endpoint, beside: Iterable[Endpoint] = ()) -> None:
        self._remote = Remote(endpoint._url, endpoint._timeout, [other._url for other in beside])
        self._remote.headers = endpoint._headers
        self.graphs = endpoint._graphs
        self.label = self._remote.label
        """The address without credentials."""
        self._client = Client(self._remote, self.graphs)
        self._page_rows = MAX_PAGE

    def language_pairs(self) -> list[tuple[str, str]]:
        """Return each two languages that a translation joins, in alphabetical order."""
        return sorted(self._selections)

    def links(self, pair: tuple[str, str], skipped: Counter[str]) -> Iterator[Link]:
        """Yield the translations between one of those pairs, and count in `skipped` those with no word."""
        for selection in self._selections.get(pair, ()):
            sizes = self._sizes(selection, first="", end=_AFTER_ALL_KEYS, digits=3)
            with progress.step(f"Fetching {'-'.join(pair)}", sum(sizes.values())) as advance:
                for rows in self._pages(selection, sizes):
                    yield from _links(rows, skipped)
                    advance(len(rows))

    @cached_property
    def _selections(self) -> dict[tuple[str, str], list[DictionaryQuery]]:
        """The queries that fetch the translations of each two languages, which are in alphabetical order."""
        found: defaultdict[tuple[str, str], list[DictionaryQuery]] = defaultdict(list)
        with progress.step(f"Surveying {self.label}"):
            for shape in self._shapes():
                for item in self._survey(compose("languages", patterns=shape.patterns)):
                    spelled_a, _, spelled_b = map(unquote, item.partition(","))
                    language_a = language_of(spelled_a)
                    language_b = language_of(spelled_b)
                    if not (language_a and language_b):
                        continue
                    query = DictionaryQuery(shape, spelled_a, spelled_b)
                    if language_a < language_b:
                        found[language_a, language_b].append(query)
                    elif language_b < language_a and shape.directed:  # Any other shape is found both ways.
                        found[language_b, language_a].append(query)
        return dict(found)

    def _shapes(self) -> list[Shape]:
        """Return the shapes in the graphs given, or in the default graph, or else in the named graphs."""
        found = shapes(self._survey(survey_of_properties()))
        if found or self.graphs:
            return found
        graphs = self._survey(queries.survey_of_graphs())
        if not graphs:
            return []
        self._client = Client(self._remote, graphs)
        return shapes(self._survey(survey_of_properties()))

    def _survey(self, query: str) -> list[str]:
        """Return the items that a query joins into one value."""
        rows, partial = self._client.select(query)
        if partial:
            raise self._incomplete()
        return sorted(item for row in rows for item in ntriples.value(row.get("items", '""')).split())

    def _sizes(self, selection: DictionaryQuery, first: str, end: str, digits: int) -> dict[str, int]:
        """Return the number of rows that have each start of a key, in the order of the keys."""
        items = self._survey(compose("sizes", page=selection.page(first, end), digits=str(digits)))
        sizes = {}
        try:
            for item in items:
                if item != ",":
                    start, size = item.split(",")
                    sizes[start] = int(size)
        except ValueError:
            raise self._incomplete() from None
        return sizes

    def _pages(self, selection: DictionaryQuery, sizes: dict[str, int]) -> Iterator[list[Solution]]:
        """Yield all rows, in pages that each have exactly as many as were counted."""
        starts = list(sizes)
        while starts:
            page_starts = self._filling_a_page(starts, sizes)
            expected = sum(sizes[start] for start in page_starts)
            first = page_starts[0]
            end = page_starts[-1] + _AFTER_ALL_KEYS
            if expected > self._page_rows:
                finer = self._sizes(selection, first, end, min(2 * len(first), _KEY_DIGITS))
                if len(first) >= _KEY_DIGITS or sum(finer.values()) != expected:
                    raise self._incomplete()
                yield from self._pages(selection, finer)
            else:
                rows, _ = self._client.select(selection.page(first, end))
                if len(rows) > expected or not rows:
                    raise self._incomplete()
                if (
                    len(rows) < expected
                ):  # The server has cut the page, so ask again for no more than it gave.
                    self._page_rows = len(rows)
                    continue
                yield rows
            del starts[: len(page_starts)]

    def _filling_a_page(self, starts: list[str], sizes: dict[str, int]) -> list[str]:
        """Return the first of some starts of keys, and as many of the next as fit on a page with it."""
        taken: list[str] = []
        total = 0
        for start in starts:
            total += sizes[start]
            if taken and total > self._page_rows:
                break
            taken.append(start)
        return taken

    def _incomplete(self) -> TiadError:
        return self._remote.error(
            "the server gave a partial result, so nothing was used. Raise its limits on query time and rows, "
            "name fewer graphs, or try again when its data is not changing."
        )


def _links(rows: list[Solution], skipped: Counter[str]) -> Iterator[Link]:
    """Yield the links in a page. One takes several rows if an entry has several tags, genders or classes."""
    values: Grammar = defaultdict(set)
    for row, side, role in product(rows, "AB", _GRAMMAR):
        if role + side in row:
            values[row[f"entry{side}"], role].add(row[role + side])
    for bindings in set(map(_without_grammar, rows)):
        row = dict(bindings)
        translation = _iri(row, "translation")
        left_sense = _iri(row, "senseA")
        right_sense = _iri(row, "senseB")
        # As in a file, a translation with no node or no entry of its own starts at one of the word's senses.
        sense = "" if "translation" in row and "entryB" in row else left_sense
        for pos_a in _parts_of_speech(row, "A", values) or [""]:
            for pos_b in _parts_of_speech(row, "B", values) or [pos_a]:
                left = _entry(row, "A", pos_a, values)
                right = _entry(row, "B", pos_b, values)
                if left and right:
                    yield Link(left, right, translation, left_sense, right_sense, sense=sense)
                else:
                    skipped[NO_WORD] += 1


def _without_grammar(row: Solution) -> tuple[tuple[str, str], ...]:
    return tuple((variable, term) for variable, term in row.items() if variable not in _GRAMMAR_VARIABLES)


def _parts_of_speech(row: Solution, side: str, values: Grammar) -> Sequence[str]:
    entry = row.get(f"entry{side}")
    if not entry:
        return ()
    return parts_of_speech(tuple(values[entry, "pos"]), tuple(values[entry, "tag"]))


def _entry(row: Solution, side: str, pos: str, values: Grammar) -> Entry | None:
    form, language, text, tag = read_literal(row[f"word{side}"])
    language = language if tag else language_of(ntriples.value(row[f"language{side}"]))
    if not form or not language:
        return None
    node = row.get(f"entry{side}", "")
    iri = _iri(row, f"entry{side}")
    tags = tuple(values[node, "tag"])
    gender, analysis = gender_and_analysis(form, pos, iri, tags, sorted(values[node, "gender"]))
    return Entry(Word(form, pos, language), text, tag, iri, _iri(row, f"form{side}"), gender, analysis)


def _iri(row: Solution, name: str) -> str:
    term = row.get(name, "")
    return valid_iri(term) if term.startswith("<") else ""
