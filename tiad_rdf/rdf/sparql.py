"""SPARQL text: the queries in queries/, and the size limits that keep a user's from crashing Oxigraph."""

import re
from collections.abc import Sequence
from itertools import accumulate

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.runtime.resources import QUERIES

_VALUES = re.compile(r"^( *VALUES \([^)]*\) \{)[^}]*", re.MULTILINE)
_LANGUAGES = re.compile(r"(VALUES\s*\(\s*\?from\s+\?to\s*\)\s*\{)[^}]*", re.IGNORECASE)
# Oxigraph 0.5 finds no row if such a list is empty, so each holds this placeholder.
_NO_HUB = "<urn:example:hub>"


def load_query(name: str, values: Sequence[str] = (), excluded: Sequence[str] = ()) -> str:
    """Return a query with some strings as the row of its VALUES, and some IRIs as its hubs."""
    text = (QUERIES / f"{name}.rq").read_text(encoding="utf-8")
    row = " ".join(map(literal, values))
    iris = ", ".join(str(ox.NamedNode(iri)) for iri in excluded) or _NO_HUB
    return _VALUES.sub(lambda match: f"{match[1]} ({row}) ", text.replace(_NO_HUB, iris))


def with_languages(query: str, source: str, target: str) -> str:
    """Return a user's query with two languages as the row of each `VALUES (?from ?to)` in it."""
    return _LANGUAGES.sub(lambda match: f"{match[1]} ({literal(source)} {literal(target)}) ", query)


MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 100
MAX_TOKENS = 4_000
"""Terms and operators outside the lists of VALUES and IN. A chain such as `a || b || c` nests too."""

TEXT = re.compile(
    r"""
    \"\"\"(?>[^"\\]++|\\.|"(?!""))*+(?:\"\"\")?
    | '''(?>[^'\\]++|\\.|'(?!''))*+(?:''')?
    | "(?>[^"\\\n]++|\\.)*+"?
    | '(?>[^'\\\n]++|\\.)*+'?
    | <[A-Za-z][\w+.-]*+:[^<>"{}|^`\x00-\x20]*+>
    | (?P<comment>\#[^\n\r]*+)
    | \\.
    """,
    re.VERBOSE | re.DOTALL,
)
"""A string, an IRI, a comment or an escape, inside which no character is SPARQL's own."""
_LISTS = re.compile(
    r"(?<![\w?$:])(?:VALUES[\s\w?$()]{1,1000}+\{[^{}<]*+\}|IN\s*+\([\w\s,:@^.]*+\))", re.IGNORECASE
)
_BRACKET = re.compile(r"<<|>>|[][{}()]")
_OPENING = ("<<", "[", "{", "(")
_TOKEN = re.compile(r"[\w?$:]+|\S")


def skeleton(query: str) -> str:
    """Return a query with its strings, IRIs and comments masked. Every character keeps its place."""
    return TEXT.sub(lambda match: (" " if match["comment"] else "_") * len(match[0]), query)


def check_query(query: str) -> None:
    """Refuse a query that is too long or too deeply nested to run safely."""
    if len(query) > MAX_CHARACTERS:
        raise TiadError(f"The query is over {MAX_CHARACTERS:,} characters long, the limit.")
    bare = skeleton(query)
    brackets = (match[0] for match in _BRACKET.finditer(bare))
    depths = accumulate(1 if bracket in _OPENING else -1 for bracket in brackets)
    if any(depth > MAX_DEPTH for depth in depths):
        raise TiadError(f"The query's brackets are nested over {MAX_DEPTH} deep, the limit.")
    tokens = _TOKEN.finditer(_LISTS.sub(" ", bare))
    if any(count > MAX_TOKENS for count, _ in enumerate(tokens, 1)):
        raise TiadError(
            f"The query has over {MAX_TOKENS:,} terms and operators, the limit. "
            "Put long lists in VALUES or IN, where they do not count."
        )
