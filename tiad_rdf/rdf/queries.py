"""The limits on a user's SPARQL. Oxigraph recurses over a query, and crashes the process on a deep one."""

import re
from itertools import accumulate

from tiad_rdf.errors import TiadError

MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 100
MAX_TOKENS = 4_000
"""Terms and operators outside the lists of VALUES and IN. A chain such as `a || b || c` nests too."""

_TEXT = re.compile(
    r"""
    \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")?
    | '''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?
    | "(?:[^"\\\n]++|\\.)*+"?
    | '(?:[^'\\\n]++|\\.)*+'?
    | <[A-Za-z][\w+.-]*+:[^<>"{}|^`\x00-\x20]*+>
    | (?P<comment>\#[^\n\r]*+)
    | \\.
    """,
    re.VERBOSE | re.DOTALL,
)
_LISTS = re.compile(
    r"(?<![\w?$:])(?:VALUES[\s\w?$()]{1,1000}+\{[^{}<]*+\}|IN\s*+\([\w\s,:@^.]*+\))", re.IGNORECASE
)
_BRACKET = re.compile(r"<<|>>|[][{}()]")
_TOKEN = re.compile(r"[\w?$:]+|\S")


def skeleton(query: str) -> str:
    """Return a query with its strings, IRIs and comments masked. Every character keeps its place."""
    return _TEXT.sub(lambda match: (" " if match["comment"] else "_") * len(match[0]), query)


def check_query(query: str) -> None:
    """Refuse a query that is too long or too deeply nested to run safely."""
    if len(query) > MAX_CHARACTERS:
        raise TiadError(f"The query is over {MAX_CHARACTERS:,} characters long, the limit.")
    bare = skeleton(query)
    depths = accumulate(1 if bracket[0][0] in "<[{(" else -1 for bracket in _BRACKET.finditer(bare))
    if any(depth > MAX_DEPTH for depth in depths):
        raise TiadError(f"The query's brackets are nested over {MAX_DEPTH} deep, the limit.")
    tokens = _TOKEN.finditer(_LISTS.sub(" ", bare))
    if any(count > MAX_TOKENS for count, _ in enumerate(tokens, 1)):
        raise TiadError(
            f"The query has over {MAX_TOKENS:,} terms and operators, the limit. "
            "Put long lists in VALUES or IN, where they do not count."
        )
