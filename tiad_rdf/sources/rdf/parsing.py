"""Parsing RDF files into blocks of N-Triples. Nesting is bounded, since it can crash Oxigraph's parser."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, islice
from typing import IO, NamedTuple, cast
from urllib.parse import quote

import pyoxigraph as ox
from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import RDF

SYNTAXES = {
    **dict.fromkeys((".ttl", ".turtle", ".n3"), ox.RdfFormat.TURTLE),
    **dict.fromkeys((".rdf", ".owl", ".xml"), ox.RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), ox.RdfFormat.JSON_LD),
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
}

_WEB_PAGE = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])", re.IGNORECASE)
_LITERAL_OR_BLANK = re.compile(rb'("[^\n]*)|(?<![^ \n])_:(\S+)')
_BLOCK = 1 << 18
_NOT_IN_IRIS = re.compile(
    rb"\xee..|\xef[\x80-\xa3].|\xef\xb7[\x90-\xaf]|\xef\xbf[\xb0-\xbf]|\xf3[\xa0\xb0-\xbf]..|\xf4..."
)
_STRING_OR_IRI = re.compile(rb'"""(?s:.)*?(?:"""|\Z)|"(?>[^"\\\n]++|\\.)*+"?|(<[^\s<>"]*+>)')
_PARSER_PLACE = re.compile(r"^Parser error (at|between) line.*?: ")


def read_statements(file: InputFile, nodes: str) -> Iterator[bytes]:
    """Yield the triples of every graph in a file. Blank nodes and relative IRIs are named under `nodes`."""
    syntax = SYNTAXES[file.suffix]
    numbers: dict[bytes, int] = {}

    def named(match: re.Match[bytes]) -> bytes:
        # Labels are random for `[]`, so nodes are numbered as they appear.
        literal, label = match.groups()
        if literal:
            return literal
        number = numbers.setdefault(label, len(numbers) + 1)
        return f"<{nodes}blank-{number}>".encode()

    with _parser(file, nodes, mending=True) as quads:
        for block in ntriples.blocks_of(
            (quad.triple for quad in quads) if syntax.supports_datasets else quads
        ):
            yield _LITERAL_OR_BLANK.sub(named, block) if b"_:" in block else block


def read_quads(file: InputFile, base: str) -> Iterator[ox.Quad]:
    """Yield a file's statements. Any fault is a TiadError that names the line."""
    with _parser(file, base) as quads:
        yield from quads


@contextmanager
def _parser(file: InputFile, base: str, *, mending: bool = False) -> Iterator[Iterator[ox.Quad]]:
    syntax = SYNTAXES[file.suffix]
    with file.open() as opened, _explaining(file, syntax):
        stream = cast(io.BufferedReader, opened)
        if stream.peek(3).startswith(codecs.BOM_UTF8):
            stream.read(3)  # Oxigraph refuses it.
        if _WEB_PAGE.match(stream.peek(1024)):
            raise TiadError(
                f"{file.label} is an HTML page, not {syntax.name}. "
                'Download the file itself, which sites often label "raw".'
            )
        if syntax == ox.RdfFormat.RDF_XML:
            yield _xml_quads(file, base)
        elif syntax == ox.RdfFormat.JSON_LD:
            yield ox.parse(shallow_json(stream, file.label), syntax, base_iri=base)
        else:
            blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
            checked = shallow_turtle(map(_mended, blocks) if mending else blocks, file.label)
            yield ox.parse(cast(IO[bytes], _Blocks(checked)), syntax, base_iri=base)


class _Blocks:
    """Blocks of bytes as a stream."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._current = blocks, io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        data = self._current.read(size)
        if data:
            return data
        self._current = io.BytesIO(next(self._blocks, b""))
        return self._current.read(size)


def _mended(block: bytes) -> bytes:
    """Percent-encode the private-use and other characters that IRIs exclude and DBnary leaves in them."""
    if not any(lead in block for lead in b"\xee\xef\xf3\xf4") or not _NOT_IN_IRIS.search(block):
        return block
    return _STRING_OR_IRI.sub(
        lambda term: _NOT_IN_IRIS.sub(lambda odd: quote(odd[0]).encode(), term[0]) if term[1] else term[0],
        block,
    )


@contextmanager
def _explaining(file: InputFile, syntax: ox.RdfFormat) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        line = _line(file, error.lineno)
        raise _syntax_error(file, syntax, error.lineno, error.msg, line) from error
    except MemoryError as error:
        raise TiadError(f"{file.label} holds a term that is over 16 MB long, the limit.") from error


def _line(file: InputFile, number: int | None) -> str:
    """Return a line to quote. Reading up to it names a wrong encoding, if that is the true fault."""
    return next(islice(file.lines(1 << 26), number - 1, None), "") if number else ""


def _syntax_error(
    file: InputFile, syntax: ox.RdfFormat, number: int | None, cause: str, line: str
) -> TiadError:
    place = f"{file.label}, line {number}" if number else file.label
    cause = _PARSER_PLACE.sub("", cause).rstrip(".")[:200]
    if "remote context" in cause.lower() or "LoadDocumentCallback" in cause:
        return TiadError(f"{place}: its @context is remote, and we fetch none. Put the context in the file.")
    fault = "invalid IRI" if "IRI" in cause and "nvalid" in cause else f"{syntax.name} syntax error"
    shown = "".join(filter(str.isprintable, line.strip()[:160]))
    remedy = "Correct it, or copy the file again if it is cut short."
    return TiadError(f"{place}: {fault} ({cause}). {remedy}" + (f"\n  {shown}" if shown else ""))


def _xml_quads(file: InputFile, base: str) -> Iterator[ox.Quad]:
    """Parse RDF/XML through lxml, since Oxigraph accepts a cut file and expands entities without limit."""
    events = safe_xml.iterparse(file, ("start", "end"))
    _, root = next(events)
    wrapped = root.tag == f"{{{RDF}}}RDF"
    if not wrapped and not str(root.tag).startswith("{"):
        raise TiadError(
            f"{file.label} is not RDF/XML: it starts with <{root.tag!s}>. "
            "End its name in .xml to have it known by its content, or in .dix if it is Apertium's."
        )
    # The root's xml:base and xml:lang hold for all inside it.
    shell = etree.Element(f"{{{RDF}}}RDF", dict(root.attrib) if wrapped else {}, nsmap={"rdf": RDF})
    opening = etree.tostring(shell, encoding="utf-8").removesuffix(b"/>") + b">"
    for line, description in _descriptions(events, root if wrapped else None):
        try:
            yield from ox.parse(opening + description + b"</rdf:RDF>", ox.RdfFormat.RDF_XML, base_iri=base)
        except SyntaxError as error:
            raise _syntax_error(file, ox.RdfFormat.RDF_XML, line, error.msg, "") from error


def _descriptions(
    events: Iterable[tuple[str, safe_xml.Element]], parent: safe_xml.Element | None
) -> Iterator[tuple[int | None, bytes]]:
    for event, element in events:
        if event == "end" and element.getparent() is parent:
            yield element.sourceline, etree.tostring(element, encoding="utf-8", with_tail=False)
            safe_xml.release(element)


MAX_DEPTH = 256
"""As libxml2 has it for XML."""

_NO_BRACKET = re.compile(rb'"(?>[^"\\]++|\\.)*+"?|[^][{}"]+', re.DOTALL)
_TRIPLE_TERM = re.compile(rb"<<\(|\)>>")


class _Object(NamedTuple):
    """All that is kept of a JSON object, which may be a context or one term's definition."""

    depth: int
    """The longest chain of terms in it that are each defined by the next."""
    uses: list[str]
    """The values of its keywords."""


def shallow_json(stream: IO[bytes], label: str) -> bytes:
    """Return a whole JSON-LD document, which Oxigraph would hold in memory in any case."""
    content = stream.read()
    _check(accumulate(1 if bracket in b"[{" else -1 for bracket in _NO_BRACKET.sub(b"", content)), label)

    def measured(pairs: list[tuple[str, object]]) -> _Object:
        depth = _chain(pairs) + max(
            (inner.depth for _, value in pairs for inner in _objects(value)), default=0
        )
        if depth > MAX_DEPTH:
            raise TiadError(
                f"{label}: refused, because its context defines over {MAX_DEPTH} terms by one another, "
                "the limit."
            )
        of_keywords = [value for key, value in pairs if key.startswith("@")]
        return _Object(depth, [value for value in of_keywords if isinstance(value, str)])

    # Oxigraph explains a syntax error, and meets no context that has not been measured by then.
    with suppress(json.JSONDecodeError):
        json.loads(content.decode(errors="replace"), object_pairs_hook=measured, parse_int=len, strict=False)
    return content


def shallow_turtle(blocks: Iterable[bytes], label: str) -> Iterator[bytes]:
    """Pass on Turtle, or one of its kin, and stop where RDF 1.2's triple terms nest too deep."""
    depth = 0
    for block in blocks:
        if b"(" in block or depth:
            for bracket in _TRIPLE_TERM.findall(block):
                depth = depth + 1 if bracket == b"<<(" else 0
                _check([depth], label)
        yield block


def _chain(pairs: list[tuple[str, object]]) -> int:
    """Return the length of the longest chain of an object's terms that are each defined by the next."""
    terms = {key for key, _ in pairs if not key.startswith("@")}
    needs: dict[str, set[str]] = {}
    for term, value in pairs:
        names = [term]
        if isinstance(value, str):
            names.append(value)
        elif isinstance(value, _Object):
            names += value.uses
        prefixes = [name.partition(":")[0] for name in names]
        used = terms.intersection(names + prefixes) - {term}
        if used:
            needs.setdefault(term, set()).update(used)
    if not needs:
        return 0
    depths: dict[str, int] = {}
    try:
        for term in TopologicalSorter(needs).static_order():
            depths[term] = max((depths[other] + 1 for other in needs.get(term, ())), default=0)
    except CycleError:
        return len(needs)
    return max(depths.values())


def _objects(value: object) -> Iterator[_Object]:
    if isinstance(value, _Object):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _objects(each)


def _check(depths: Iterable[int], label: str) -> None:
    if any(depth > MAX_DEPTH for depth in depths):
        raise TiadError(f"{label}: refused, because it is nested over {MAX_DEPTH} deep, the limit.")
