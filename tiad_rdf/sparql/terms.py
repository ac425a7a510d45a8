"""Which properties and classes a query can read, so that the index need hold no other statements yet.

Oxigraph does not show a query's parse, and rdflib's parser takes longer to import than most queries take to
run. So this looks only at each token's neighbours. Wherever they leave any doubt, the answer is "all".
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tiad_rdf.rdf.sparql import TEXT
from tiad_rdf.rdf.vocab import PREFIXES, RDF

Terms = frozenset[str] | None
"""The IRIs of some properties, and of classes for `rdf:type`. None stands for all."""

_TOKEN = re.compile(
    TEXT.pattern
    + r"""
    | (?P<variable>[?$]\w+)
    | (?P<name>(?:[A-Za-z][\w-]*)?:(?:[\w:%.-]*[\w:%-])?)
    | (?P<value>\d*\.?\d+|@[A-Za-z0-9-]+)
    | (?P<word>\w+)
    | (?P<sign>\|\||\^\^|<<|\{\||\S)
    """,
    re.VERBOSE | re.DOTALL,
)
_READS_ANYTHING = {"BASE", "DESCRIBE", "<<", "{|", "~"}
_ENDS_AN_OBJECT = {".", ";", ",", "}", "]"}
_BEFORE_A_SUBJECT = {"{", "}", "."}
_NEVER_BEFORE_A_PREDICATE = _BEFORE_A_SUBJECT | {",", "(", "&", "||", "=", "!"}
_NEVER_AFTER_A_PREDICATE = _ENDS_AN_OBJECT | {")", "{", "=", "!", ">", "&", "||", "*", "/"}
_BEFORE_A_LIST = _BEFORE_A_SUBJECT | {",", ")", "+"}
_PATH_OPERATORS = {"^", "/", "|", "(", "!"}


class _Token(NamedTuple):
    kind: str
    """`iri`, `variable`, `word`, `sign`, `value` for a literal or its language, or else `unknown`."""
    text: str
    """An IRI in full, or a keyword in capitals."""


_NOTHING = _Token("sign", "")
_TYPE = _Token("iri", f"{RDF}type")


def terms_read_by(query: str, prefixes: Mapping[str, str] = PREFIXES) -> Terms:
    """Return some terms such that no statement without one of them can change the query's answer."""
    tokens = list(_in_patterns(_tokens(query, dict(prefixes))))
    padded = [_NOTHING, *tokens, _NOTHING, _NOTHING]
    terms = set()
    for before, token, after, beyond in zip(padded, tokens, padded[2:], padded[3:], strict=False):
        if _may_read_anything(before, token, after):
            return None
        if token == _TYPE:
            is_one_class = after.kind == "iri" and beyond.text != "," and before.text not in _PATH_OPERATORS
            if not is_one_class:
                return None
            terms.add(after.text)
        elif (
            token.kind == "iri" and before.text not in _BEFORE_A_SUBJECT and after.text not in _ENDS_AN_OBJECT
        ):
            terms.add(token.text)
    return frozenset(terms)


def _may_read_anything(before: _Token, token: _Token, after: _Token) -> bool:
    if token.kind == "unknown" or token.text in _READS_ANYTHING:
        return True
    if token.kind == "variable":
        is_before_keyword = after.kind == "word" and not after.text.startswith(("TRUE", "FALSE", "_"))
        is_no_predicate = before.text in _NEVER_BEFORE_A_PREDICATE or after.text in _NEVER_AFTER_A_PREDICATE
        return not (is_no_predicate or is_before_keyword)
    if token.text in ("*", "?"):  # A path of no steps matches every node.
        return before.kind == "iri" or before.text == ")"
    if token.text == "!":  # It may stand for all other properties.
        return after.kind == "iri" or after.text in ("(", "^")
    if token.text == "(":  # A list reads rdf:first and rdf:rest.
        return before.kind == "iri" or before.text in _BEFORE_A_LIST
    return False


def _tokens(query: str, prefixes: dict[str, str]) -> Iterator[_Token]:
    """Yield a query's tokens after its declarations of prefixes, which are applied."""
    matches = (match for match in _TOKEN.finditer(query) if not match["comment"])
    for match in matches:
        text = match[0]
        if match["word"] and text.upper() == "PREFIX":
            name, iri = next(matches, match)[0], next(matches, match)[0]
            prefixes[name.removesuffix(":")] = iri[1:-1]
            if "\\" in iri or not (name.endswith(":") and iri.endswith(">")):
                yield _Token("unknown", text)
        elif match["word"]:
            yield _TYPE if text == "a" else _Token("word", text.upper())
        elif match["name"]:
            prefix, _, local = text.partition(":")
            yield _Token("iri", prefixes[prefix] + local) if prefix in prefixes else _Token("unknown", text)
        elif match["variable"]:
            yield _Token("variable", text)
        elif match["sign"]:
            yield _Token("sign" if text.isascii() else "unknown", text)
        elif match["value"] or text[0] in "\"'":
            yield _Token("value", "value")
        else:
            yield _Token("unknown", text) if "\\" in text else _Token("iri", text[1:-1])


def _in_patterns(tokens: Iterator[_Token]) -> Iterator[_Token]:
    """Leave out the lists of variables and values after SELECT, GROUP BY, ORDER BY and VALUES."""
    ends: tuple[str, ...] = ()
    for token in tokens:
        if token.text in ends:
            ends = ()
        if token.text == "VALUES":
            ends = ("}",)
        if not ends or token.kind == "unknown":
            yield token
        if token.text in ("SELECT", "BY"):
            ends = ("{", "}")
