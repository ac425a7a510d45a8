"""What LIFT and TEI files have in common, as files that `gloss` gives back."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from xml.sax.saxutils import escape

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, name_of, text_of
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.glossing.splices import Span, Splices, XmlText
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.sources.links import LinkMaker, is_writing, reader
from tiad_rdf.sources.marks import MARK, Mark, language_of_tag, marks_in, without_marks
from tiad_rdf.sources.protocol import Findings, ReadOptions

_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class XmlFile(ABC):
    """An XML dictionary as an `OwnFile`. Each format says where its senses are, and writes into them."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file = file
        self.xml = XmlText(file)
        self.findings = Findings()
        read = reader(lambda _, maker: self._read(maker))
        self.links: Sequence[Link] = list(read([file], options, self.findings))
        self.senses = dict(self._senses())
        """The element at each slot."""

    def authors_text(self) -> Counter[str]:
        """Return the text, attributes and comments of each entry, without what `gloss` added."""
        added = {element for sense in self.senses.values() for element in self._not_authors(sense)}
        texts = Counter[str]()
        for record in self._records():
            pieces = [*_pieces(record, added), *self.xml.comments_in(record)]
            texts[normal_form(" ".join(pieces))] += 1
        return texts

    def glossed(self, additions: Additions) -> bytes:
        """Return the whole file with the additions. All else keeps its bytes."""
        splices = Splices(self.xml)
        tag = self._tag_for(additions.language)
        changed = []
        for slot, rows in additions.rows.items():
            before = len(splices)
            self._gloss_sense(self.senses[slot], rows, tag, splices)
            if len(splices) > before:
                changed.append(self.senses[slot])
        self._note_changes(changed, additions, splices)
        if changed and additions.credit:
            # A comment is never taken for the dictionary's own licence.
            credit = _NOT_IN_XML.sub(" ", additions.credit)
            splices.add_comment(f"tiad-rdf inferred the glosses in {tag} that it marks. {credit}")
        return splices.applied()

    @abstractmethod
    def _records(self) -> Iterator[Element]:
        """Yield the header and the entries."""

    @abstractmethod
    def _read(self, maker: LinkMaker) -> Iterator[Link]:
        """Yield what the format's reader does."""

    @abstractmethod
    def _senses(self) -> Iterator[tuple[str, Element]]:
        """Yield each slot with its element."""

    @abstractmethod
    def _tags(self) -> Iterable[str]:
        """Yield every language tag in the file, as often as it is used."""

    @abstractmethod
    def _not_authors(self, sense: Element) -> Iterator[Element]:
        """Yield a sense's glosses that are in a language that `gloss` added, or are mere placeholders."""

    @abstractmethod
    def _gloss_sense(self, sense: Element, rows: Sequence[Translation], tag: str, splices: Splices) -> None:
        """Give a sense its rows, if it does not have them yet."""

    def _note_changes(self, senses: Sequence[Element], additions: Additions, splices: Splices) -> None:  # noqa: B027
        """Record that some senses have changed, in a format that keeps such a record."""

    def _placed_records(self, maker: LinkMaker) -> Iterator[Element]:
        for record in self._records():
            maker.place = f"{self.file.label}, line {record.sourceline}"
            yield record

    def _tag_for(self, language: str) -> str:
        """Return the file's commonest tag for a language. FieldWorks takes any other for a new one."""
        wanted = language_of_tag(language)
        used = Counter(self._tags())
        fitting = [tag for tag, _ in used.most_common() if language_of_tag(tag) == wanted and is_writing(tag)]
        return next((tag for tag in fitting if _is_plain_tag(tag)), language)

    def _replace_mark(self, sense: Element, mark: Mark, new_mark: str, splices: Splices) -> None:
        """Put a new mark, or nothing, in the place of a sense's mark."""
        for note in sense.iterchildren("{*}note"):
            if mark.language not in marks_in([text_of(note)]):
                continue
            if not new_mark and text_of(note) == mark.text:
                splices.remove(note)
                continue
            for found in MARK.finditer(self.xml.text, *self.xml.span(note)):
                if language_of_tag(found["tag"]) == mark.language:
                    has_blank = not new_mark and self.xml.text[found.start() - 1] == " "
                    start = found.start() - 1 if has_blank else found.start()
                    splices.replace(Span(start, found.end()), xml_text(new_mark))


def xml_text(text: str) -> str:
    """Return text as XML's content or an attribute may hold it."""
    return escape(_NOT_IN_XML.sub(" ", text), {'"': "&quot;"})


def _is_plain_tag(tag: str) -> bool:
    """Tell a tag from a label such as `french (old)`, which a mark could not name."""
    return MARK.fullmatch(f"[tiad-rdf inferred {tag}:]") is not None and " " not in tag


def _pieces(element: Element, left_out: Collection[Element]) -> Iterator[str]:
    """Yield the attributes' values and the text of an element and all that it holds."""
    is_only_marks = name_of(element) == "note" and not without_marks(text_of(element))
    if element in left_out or is_only_marks:
        return
    yield from (str(value) for name, value in sorted(element.attrib.items()) if name != "dateModified")
    yield without_marks(element.text or "")
    for child in element:
        yield from _pieces(child, left_out)
        yield without_marks(child.tail or "")
