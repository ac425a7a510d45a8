"""Changing an XML file as text, so that all else in it keeps its bytes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element

# XML's specification tells these from a file's first character, and all others from its declaration.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]{0,200}?encoding\s*=\s*["']([\w.:-]+)""")
_COMMENT = r"<!--(?>[^-]|-(?!-))*+-->"
_REST_OF_LINE = re.compile(rf"[ \t]*+(?>{_COMMENT}[ \t]*+)*+(\r\n|\r|\n)")
_BLANK_REST_OF_LINE = re.compile(r"[ \t]*+(?:\r\n|\r|\n)")
_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_MAX_MARGIN = 200


class Span(NamedTuple):
    """Where an element or a part of one lies in the text."""

    start: int
    end: int


class XmlText:
    """An XML file as both its text and its tree, with the place of each element in the text."""

    def __init__(self, file: InputFile) -> None:
        self.text, self.encoding = _decoded(file)
        self.start_tags: dict[Element, Span] = {}
        self.end_tags: dict[Element, Span] = {}
        """An element that is written as `<name/>` has that one tag as both its start and its end."""
        self._parsed_to = 0
        # The parser gets one tag at a time, so each event is about the tag that it was last given.
        for event, element in safe_xml.parse_blocks(file, self._tags(), ("start", "end"), encoding="utf-8"):
            tag = Span(self.text.rfind("<", 0, self._parsed_to), self._parsed_to)
            (self.start_tags if event == "start" else self.end_tags)[element] = tag
        self.root = next(iter(self.start_tags))
        _check_entities(file, self.root)

    def records(self, *names: str) -> Iterator[Element]:
        """Yield each outermost element that has one of these names, as `safe_xml.records` does."""
        tags = [f"{{*}}{name}" for name in names]
        for element in self.root.iter(*tags):
            if next(element.iterancestors(*tags), None) is None:
                yield element

    def span(self, element: Element) -> Span:
        """Return the place of a whole element, with its tags."""
        return Span(self.start_tags[element].start, self.end_tags[element].end)

    def attribute_span(self, element: Element, name: str) -> Span | None:
        """Return the place of an attribute's value, without its quotation marks."""
        for attribute in _ATTRIBUTE.finditer(self.text, *self.start_tags[element]):
            if attribute[1] == name:
                return Span(attribute.start(2) + 1, attribute.end(2) - 1)
        return None

    def comments_in(self, element: Element) -> list[str]:
        """Return the comments inside an element, which its tree leaves out."""
        return re.compile(_COMMENT).findall(self.text, *self.span(element))

    def _tags(self) -> Iterator[bytes]:
        while self._parsed_to < len(self.text):
            start = self._parsed_to
            self._parsed_to = self.text.find(">", start) + 1 or len(self.text)
            yield self.text[start : self._parsed_to].encode()


class Splices:
    """Changes to an XML text, which are gathered and then made together."""

    def __init__(self, document: XmlText) -> None:
        self._document = document
        self._text = document.text
        self._changes: list[tuple[Span, str]] = []

    def __len__(self) -> int:
        return len(self._changes)

    def replace(self, span: Span, text: str) -> None:
        self._changes.append((span, text))

    def add_after(self, element: Element, siblings: Sequence[str]) -> None:
        """Add elements after one. If that one ends its line, each gets a line with the same margin."""
        parent = element.getparent()
        siblings = [_prefixed(sibling, element if parent is None else parent) for sibling in siblings]
        start, end = self._document.span(element)
        rest = _REST_OF_LINE.match(self._text, end)
        if rest:
            before = self._line_before(start) or ""
            margin = before[: len(before) - len(before.lstrip(" \t"))]
            self._insert(rest.end(), "".join(margin + sibling + rest[1] for sibling in siblings))
        else:
            self._insert(end, "".join(siblings))

    def add_inside(self, element: Element, content: str) -> None:
        """Add text or elements at the end of an element's content."""
        content = _prefixed(content, element)
        end_tag = self._document.end_tags[element]
        if end_tag == self._document.start_tags[element]:
            closing = _prefixed(f"</{safe_xml.name_of(element)}>", element)
            self.replace(Span(end_tag.end - len("/>"), end_tag.end), f">{content}{closing}")
        else:
            self._insert(end_tag.start, content)

    def add_comment(self, text: str) -> None:
        """Put a comment before the root element, unless the same one is there."""
        comment = f"<!-- {re.sub('-(?=-)', '- ', text)} -->"
        start = self._document.start_tags[self._document.root].start
        if self._encoded(comment) not in self._encoded(self._text[:start]):
            line_end = re.search(r"\r\n|\r|\n", self._text)
            self._insert(start, comment + (line_end[0] if line_end else ""))

    def remove(self, element: Element) -> None:
        """Remove an element, with its line if it has that to itself."""
        start, end = self._document.span(element)
        before = self._line_before(start)
        rest = _BLANK_REST_OF_LINE.match(self._text, end)
        if rest and before is not None and not before.strip(" \t"):
            start, end = start - len(before), rest.end()
        self.replace(Span(start, end), "")

    def applied(self) -> bytes:
        """Return the changed file, in the encoding that it had."""
        pieces = []
        copied_to = 0
        for span, text in sorted(self._changes, key=lambda change: change[0]):
            pieces += [self._text[copied_to : span.start], text]
            copied_to = span.end
        pieces.append(self._text[copied_to:])
        return self._encoded("".join(pieces))

    def _insert(self, place: int, text: str) -> None:
        self.replace(Span(place, place), text)

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._document.encoding, "xmlcharrefreplace")

    def _line_before(self, place: int) -> str | None:
        """Return the text from the start of a line to a place in it, or None if that is far away."""
        nearby = self._text[max(place - _MAX_MARGIN, 0) : place]
        line_end = max(nearby.rfind("\n"), nearby.rfind("\r"))
        return nearby[line_end + 1 :] if line_end >= 0 else None


def _prefixed(markup: str, parent: Element) -> str:
    """Return markup whose elements are in the namespace of their parent."""
    return re.sub("</?", rf"\g<0>{parent.prefix}:", markup) if parent.prefix else markup


def _decoded(file: InputFile) -> tuple[str, str]:
    """Return a file's text, with any byte-order mark, and the encoding that gives its bytes back."""
    with file.open() as stream:
        content = stream.read()
    encoding = _encoding_of(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise safe_xml.explained(file, line, f"these bytes are not in the encoding {encoding}") from None
    except (LookupError, UnicodeError):
        raise safe_xml.explained(file, 1, f"the encoding {encoding} is unknown") from None
    if text.encode(encoding) != content:
        raise TiadError(f"{file.label} is in {encoding}, whose bytes we cannot keep. Save the file as UTF-8.")
    return text, encoding


def _encoding_of(content: bytes) -> str:
    for encoding in _WIDE_ENCODINGS:
        if content.startswith(("\ufeff".encode(encoding), "<".encode(encoding))):
            return encoding
    declared = _DECLARED_ENCODING.match(content)
    return declared[1].decode() if declared else "utf-8"


def _check_entities(file: InputFile, root: Element) -> None:
    """Refuse entities that stand for elements, since those elements have no place in the text."""
    definitions = root.getroottree().docinfo.internalDTD
    for entity in definitions.iterentities() if definitions is not None else ():
        if "<" in (entity.content or ""):
            raise TiadError(
                f"{file.label}: the entity {entity.name!r} stands for markup, so we cannot add to the file "
                "in place. Expand its entities first, for example with `xmllint --noent`."
            )
