"""Parsing RDF files, in any syntax, into blocks of N-Triples."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, cast
from urllib.parse import quote

import pyoxigraph as ox
from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import RDF
from tiad_rdf.sources.rdf.nesting import shallow_json, shallow_turtle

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
_STRING_OR_IRI = re.compile(rb'"""(?s:.)*?(?:"""|\Z)|"(?:[^"\\\n]++|\\.)*+"?|(<[^\s<>"]*+>)')
_PARSER_PLACE = re.compile(r"^Parser error (at|between) line.*?: ")


def read_statements(file: InputFile, nodes: str) -> Iterator[bytes]:
    """Yield the triples of every graph in a file. Blank nodes and relative IRIs are named under `nodes`."""
    syntax = SYNTAXES[file.suffix]
    numbers: dict[bytes, int] = {}

    def named(match: re.Match[bytes]) -> bytes:
        # Labels are random for `[]`, so nodes are numbered as they appear.
        return match[1] or f"<{nodes}blank-{numbers.setdefault(match[2], len(numbers) + 1)}>".encode()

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
        if data := self._current.read(size):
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
