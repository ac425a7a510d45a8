"""Streaming XML that reads nothing but the file itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile

Element = etree._Element
Event = Literal["start", "end"]

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_BLOCK = 1 << 16
_UNDEFINED_ENTITY = re.compile("Entity '(.*)' not defined")
# These are libxml2's bounds, which hold while huge_tree is off.
_LIMITS = {
    "amplification": "its entities expand to over five times the size of the file",
    "entity nesting": "its entities are nested too deeply",
    "entity reference loop": "its entities refer to themselves",
    "depth": "its elements are nested over 256 deep",
    "too long": "one text or value is over 10 MB long",
    "buffer size": "one text or value is over 10 MB long",
}


class _NoDtd(etree.Resolver):
    """Gives an empty DTD. With `collect_ids` off, libxml2 asks for one whatever `load_dtd` says."""

    def resolve(self, system_url: str | None, public_id: str | None, context: Any, /) -> Any:
        return self.resolve_string("", context)


def iterparse(
    file: InputFile, events: Sequence[Event] = ("end",), tag: str | Sequence[str] | None = None
) -> Iterator[tuple[str, Element]]:
    """Yield (event, element) as lxml's iterparse does, without comments or processing instructions.

    Entities that the file defines are expanded, within bounds. No other file and no address is ever opened.
    Any fault is a TiadError with the line. Call `release` on each finished element to keep memory flat.
    """
    with file.open() as stream:
        yield from parse_blocks(file, iter(lambda: stream.read(_BLOCK), b""), events, tag)


def parse_blocks(
    file: InputFile,
    blocks: Iterable[bytes],
    events: Sequence[Event],
    tag: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, Element]]:
    """Parse a file's content as `iterparse` does. A block's events all come before the next is taken.

    An `encoding` overrides the one that the file declares.
    """
    parser = etree.XMLPullParser(
        events,
        tag=tag,
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NoDtd())
    try:
        for block in blocks:
            parser.feed(block)
            # A feed parser only logs an undefined entity, and goes on as if the document had ended.
            for fault in parser.feed_error_log.filter_from_errors():
                raise explained(file, fault.line, fault.message)
            yield from parser.read_events()
        parser.close()
        yield from parser.read_events()
    except etree.XMLSyntaxError as error:
        raise explained(file, error.lineno or 1, error.msg) from error


def records(file: InputFile, *names: str) -> Iterator[Element]:
    """Yield each outermost element with one of these names, in any namespace, and then free it."""
    depth = 0
    for event, element in iterparse(file, ("start", "end"), [f"{{*}}{name}" for name in names]):
        depth += 1 if event == "start" else -1
        if not depth:
            yield element
            release(element)
            for ancestor in element.iterancestors():
                _drop_earlier(ancestor)


def name_of(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    """Return all the text in an element, with blanks collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def root_tag(start: bytes) -> str:
    """Return the tag of the root at the start of a document, whatever faults follow, or "" if it has none."""
    parser = etree.XMLPullParser(("start",), recover=True, resolve_entities=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        for offset in range(0, len(start), 1 << 12):
            parser.feed(start[offset : offset + (1 << 12)])
            for _, element in parser.read_events():
                return str(element.tag)
    return ""


def release(element: Element) -> None:
    """Free an element that has been read, and those before it."""
    element.clear()
    _drop_earlier(element)


def _drop_earlier(element: Element) -> None:
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def explained(file: InputFile, line: int, message: str) -> TiadError:
    """Return the error for what a parser says of a line, with its remedy."""
    place = f"{file.label}, line {line}"
    cause = re.sub(r", line \d+, column \d+$", "", message).strip().rstrip(".")
    entity = _UNDEFINED_ENTITY.search(cause)
    if entity:
        return TiadError(
            f"{place}: the entity {entity[1]!r} is external or undefined, and external entities are never "
            "read. Put its text in the file."
        )
    if "encoding" in cause.lower():
        return TiadError(
            f"{place}: the encoding is not the one that the XML declares, or UTF-8 if it declares none "
            f"({cause}). Save the file as UTF-8."
        )
    for sign, limit in _LIMITS.items():
        if sign in cause.lower():
            return TiadError(f"{place}: refused, because {limit}, which is past the limit for XML.")
    return TiadError(
        f"{place}: malformed XML ({cause}). Correct it, or copy the file again if it is cut short."
    )
