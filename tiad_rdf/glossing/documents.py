"""Adding glosses to a LIFT or TEI file as text, so that all else in it stays as it is."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from xml.parsers import expat
from xml.sax.saxutils import escape

from lxml import etree

from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import XML_ID, XML_LANG, name_of
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.protocol import Findings, ReadOptions

# The elements that may be a sense, and those of their children that say what it means.
_SENSES = {"lift": ("sense", "subsense"), "tei": ("entry", "entryFree", "re", "hom", "sense", "dictScrap")}
_MEANINGS = {"lift": ("gloss", "definition"), "tei": ("cit", "trans", "def")}
_LINE_END = re.compile(rb"[ \t]*(?:<!--.*?-->[ \t]*)*(\r?\n)")
_TAG = re.compile(rb"<(?:[^>\"']++|\"[^\"]*+\"|'[^']*+')*+>")


class Document:
    """A sense is known by its element's place in the document."""

    def __init__(self, file: InputFile, kind: str, options: ReadOptions) -> None:
        self._file, self._kind, self._options = file, kind, options
        *_, (_, self._root) = safe_xml.iterparse(file)
        self._elements = list(self._root.iter())

    def links(self, findings: Findings) -> Iterator[Link]:
        """Read a copy in which each sense has its place for an identifier."""
        for place, element in enumerate(self._elements):
            if name_of(element) in _SENSES[self._kind]:
                element.set("id" if self._kind == "lift" else XML_ID, f"s{place}")
        copy = InputFile(
            self._file.plain_name, self._file.label, lambda: io.BytesIO(etree.tostring(self._root))
        )
        return READERS[self._kind]([copy], self._options, findings)

    def has_inferred(self, sense: str, language: str) -> bool:
        marks = "{*}gloss/{*}annotation[@name='inferred']/..", "{*}cit[@subtype='inferred']"
        added = (own for mark in marks for own in self._elements[int(sense[1:])].iterfind(mark))
        return any(language in (own.get("lang"), own.get(XML_LANG)) for own in added)

    def glossed(self, senses: Mapping[str, Sequence[Translation]], language: str) -> bytes:
        """Return the file with each sense's translations after its last meaning, on lines of their own."""
        with self._file.open() as stream:
            content = stream.read()
        declared = re.match(rb"<\?xml[^>]*encoding=.([\w-]+)", content)
        encoding = declared[1].decode() if declared else "utf-16" if b"\0" in content[:4] else "utf-8"
        text, additions = content.decode(encoding).encode(), []
        spans, places = _spans(text), {element: place for place, element in enumerate(self._elements)}
        for sense, rows in senses.items():
            meanings = [
                own for own in self._elements[int(sense[1:])] if name_of(own) in _MEANINGS[self._kind]
            ]
            start, end = spans[places[meanings[-1]]]
            margin = text[text.rfind(b"\n", max(start - 200, 0), start) + 1 : start][-200:]
            rest = _LINE_END.match(text, end)
            before, after = (margin[: -len(margin.lstrip()) or None], rest[1]) if rest else (b"", b"")
            lines = (before + self._markup(row, meanings).encode() + after for row in rows)
            additions.append((rest.end() if rest else end, b"".join(lines)))
        cuts = pairwise([(0, b""), *sorted(additions), (len(text), b"")])
        whole = b"".join(text[start:end] + added for (start, _), (end, added) in cuts)
        return whole.decode().encode(encoding, "xmlcharrefreplace")

    def _markup(self, row: Translation, meanings: list[safe_xml.Element]) -> str:
        word, language, confidence = escape(row.target.form), row.target.language, hundredths(row.confidence)
        if self._kind == "lift":
            notes = '<annotation name="inferred" value="tiad-rdf"/>'
            notes += f'<annotation name="confidence" value="{confidence}"/>'
            return f'<gloss lang="{language}"><text>{word}</text>{notes}</gloss>'
        is_lex0 = any(own.get("type") == "translationEquivalent" for own in meanings)
        kind, word = (
            ("translationEquivalent", f"<form><orth>{word}</orth></form>")
            if is_lex0
            else ("trans", f"<quote>{word}</quote>")
        )
        note = f'<note type="confidence">{confidence}</note>'
        markup = f'<cit type="{kind}" subtype="inferred" xml:lang="{language}">{word}{note}</cit>'
        return re.sub("</?", rf"\g<0>{meanings[-1].prefix}:", markup) if meanings[-1].prefix else markup


def _spans(text: bytes) -> list[list[int]]:
    """Return where each element starts and ends, which lxml does not tell."""
    parser, spans, unclosed = expat.ParserCreate("utf-8"), list[list[int]](), list[list[int]]()

    def start(*_: object) -> None:
        spans.append([parser.CurrentByteIndex])
        unclosed.append(spans[-1])

    def end(_: str) -> None:
        first = _TAG.match(text, unclosed[-1][0])
        last = first if first and first[0].endswith(b"/>") else _TAG.match(text, parser.CurrentByteIndex)
        unclosed.pop().append(last.end() if last else parser.CurrentByteIndex)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(text, True)
    return spans
