"""A bidix that is to be extended: what it already translates, and how lines are added to its text."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lxml import etree

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.files.safe_xml import Element
from tiad_rdf.model.analyses import Analysis, Tags, part_of_speech
from tiad_rdf.model.inflections import overlap
from tiad_rdf.sources.apertium.dix import Paradigms, check_name, entries_of, sides
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.writers.dix import sdefs

WAYS = ("LR", "RL")

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<(?P<end>/?)(?P<name>sdefs|pardefs|section|dictionary)\b[^<>]*>",
    re.DOTALL,
)
_RANGE = re.compile(r"(?<!\\)(\w)-(\w)")


@dataclass
class _Pattern:
    """What one side of an entry that cannot be spelled out is made of. It may match any word made of that."""

    letters: set[str] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    any_letter: bool = False

    def may_match(self, side: Analysis) -> bool:
        return side.tags[0] in self.tags and (self.any_letter or self.letters.issuperset(side.lemma))

    def include(self, other: "_Pattern") -> None:
        self.letters |= other.letters
        self.tags |= other.tags
        self.any_letter |= other.any_letter


class ExistingBidix:
    """Every variant and alternative in it counts, since each is compiled for someone."""

    def __init__(self, path: StrPath, source: str, target: str) -> None:
        self._file = file = InputFile.at(path)
        check_name(file)
        named = languages_in_name(file.plain_name) or (source, target)
        if {*named} != {source, target}:
            raise TiadError(
                f"{file.label} is named as a dictionary of {named[0]} and {named[1]}, not of {source} and "
                f"{target}. Check the two languages, or rename the file."
            )
        self.left_language = named[0]
        self._inputs: dict[tuple[str, str], set[Tags]] = defaultdict(set)
        self._patterns: dict[str, list[_Pattern]] = {way: [] for way in WAYS}
        self._pairs: set[tuple[str, str, str]] = set()
        with file.open() as stream:
            self._bytes = stream.read()
        paradigms = Paradigms(file.label)
        parts: dict[tuple[str, int], _Pattern] = defaultdict(_Pattern)
        for entry, paradigm in entries_of(file, paradigms):
            if paradigm is None:
                self._note(entry, paradigms, parts)
            else:
                for side in (0, 1):
                    parts[paradigm, side].include(_pattern(entry, side, parts))

    def translates(self, way: str, side: Analysis) -> bool:
        """Tell whether an entry with this input could change what it gives in one direction."""
        # lt-proc also tries a capitalised word in lower case.
        held = self._inputs.get((way, side.lemma.casefold()), ())
        return any(overlap(side.tags, tags) for tags in held) or (
            bool(side.tags) and any(pattern.may_match(side) for pattern in self._patterns[way])
        )

    def has_set_aside(self, left: str, right: str, pos: str) -> bool:
        """Tell whether it holds two written forms in an entry marked `i="yes"`."""
        return (left, right, pos) in self._pairs

    def extended(self, tags: Iterable[str], lines: Sequence[str]) -> bytes:
        """Return its bytes with lines at the end of its main section, and definitions for any new tags."""
        if not lines:
            return self._bytes
        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        tree = etree.parse(io.BytesIO(self._bytes), parser)
        encoding = tree.docinfo.encoding or "utf-8"
        try:
            text = self._bytes.decode(encoding)
        except (LookupError, UnicodeError):
            raise self._file.not_utf8(1) from None
        text = re.sub(r"<(sdefs|dictionary)\s*/>", r"<\1></\1>", text)
        marks = [mark for mark in _MARKUP.finditer(text) if mark["name"]]
        new = list(sdefs(set(tags) - {sdef.get("n") for sdef in tree.iter("sdef")}))
        # The later place comes first, so that the earlier one does not move.
        for place, added in (_entry_place(marks, lines), _tag_place(marks, new)):
            text = _inserted(text, place, added) if added else text
        return text.encode(encoding, "xmlcharrefreplace")

    def _note(self, entry: Element, paradigms: Paradigms, parts: dict[tuple[str, int], _Pattern]) -> None:
        ignored = "yes" in (entry.attrib.pop("i", ""), entry.attrib.pop("ignore", ""))
        pieces = list(paradigms.expand(entry))
        for piece in (piece for piece in pieces if not piece.flaw):
            left, right = sides(piece)
            if ignored:
                self._pairs.add((left.form, right.form, part_of_speech(left.tags)))
                continue
            for way, side in zip(WAYS, (left, right), strict=True):
                if piece.direction in ("", way):
                    self._inputs[way, side.lemma.casefold()].add(side.tags)
        if not ignored and any(piece.flaw for piece in pieces):
            for place, way in enumerate(WAYS):
                if entry.get("r", way).upper() == way:
                    self._patterns[way].append(_pattern(entry, place, parts))


def _pattern(entry: Element, side: int, paradigms: dict[tuple[str, int], _Pattern]) -> _Pattern:
    pattern = _Pattern()
    for part in entry:
        if part.tag == "par":
            pattern.include(paradigms[part.get("n", ""), side])
            continue
        element = part[side] if part.tag == "p" and len(part) == 2 else part
        text = "".join(element.itertext())
        pattern.letters.update(
            text, *({"b": " ", "g": "#"}.get(str(child.tag), "") for child in element.iter())
        )
        pattern.tags.update(tag.get("n", "") for tag in element.iter("s"))
        pattern.any_letter |= element.find(".//w") is not None or (part.tag == "re" and "[^" in text)
        for first, last in _RANGE.findall(text) if part.tag == "re" else ():
            pattern.letters.update(map(chr, range(ord(first), ord(last) + 1)))
    return pattern


def _entry_place(marks: list[re.Match[str]], lines: Sequence[str]) -> tuple[int, Sequence[str]]:
    """Return the end of the longest standard section or, if there is none, a new section."""
    sections = [
        (end.start() - start.end(), end.start())
        for start, end in pairwise(marks)
        if start["name"] == end["name"] == "section" and end["end"] and "standard" in start[0]
    ]
    if sections:
        return max(sections)[1], lines
    return marks[-1].start(), ['<section id="inferred" type="standard">', *lines, "</section>"]


def _tag_place(marks: list[re.Match[str]], lines: list[str]) -> tuple[int, Sequence[str]]:
    for mark in marks:
        if mark["name"] == "sdefs" and mark["end"]:
            return mark.start(), lines
    return marks[1].start(), ["<sdefs>", *lines, "</sdefs>"] if lines else []


def _inserted(text: str, place: int, lines: Sequence[str]) -> str:
    """Put lines before the tag at a place, one indent deeper and with the file's own line ends."""
    newline = "\r\n" if "\r\n" in text else "\n"
    start = text.rfind("\n", 0, place) + 1
    margin = text[start:place]
    if margin.strip():
        start, margin, lines = place, "", ["", *lines]
    indent = margin + ("\t" if "\t" in margin else "  ")
    return text[:start] + "".join((line and indent + line) + newline for line in lines) + text[start:]
