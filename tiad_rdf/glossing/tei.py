"""Writing translations into a TEI dictionary, in the dialect that it uses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from tiad_rdf.files.safe_xml import XML_LANG, Element
from tiad_rdf.glossing.changes import change_for
from tiad_rdf.glossing.splices import Splices
from tiad_rdf.glossing.xml_file import XmlFile, xml_text
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources import tei
from tiad_rdf.sources.links import LinkMaker
from tiad_rdf.sources.marks import CHECKED, INFERRED, language_of_tag, mark_text

_LEX0 = re.compile("lex-?0", re.IGNORECASE)


class TeiFile(XmlFile):
    """A sense gains a `cit` for each word, and a `note` with their mark."""

    def _records(self) -> Iterator[Element]:
        return self.xml.records(*tei.RECORDS)

    def _read(self, maker: LinkMaker) -> Iterator[Link]:
        return tei.tei_links(self.file, lambda: self._placed_records(maker), maker)

    def _senses(self) -> Iterator[tuple[str, Element]]:
        for number, record in enumerate(self._records()):
            for division, slot in tei.slots_in(record, number).items():
                yield slot, division

    def _tags(self) -> Iterable[str]:
        for element in self.xml.root.iter():
            yield element.get(XML_LANG, "")
        for declared in self.xml.root.iter("{*}language"):
            yield declared.get("ident", "")

    def _not_authors(self, sense: Element) -> Iterator[Element]:
        translations = tei.translations_of(sense)
        marks = tei.marks_of(sense, translations)
        return (cit for cit in translations if tei.stated_language(cit) in marks or _is_blank(cit))

    def _gloss_sense(self, sense: Element, rows: Sequence[Translation], tag: str, splices: Splices) -> None:
        language = language_of_tag(tag)
        translations = tei.translations_of(sense)
        mark = tei.marks_of(sense, translations).get(language)
        cits = [cit for cit in translations if tei.stated_language(cit) == language and not _is_blank(cit)]
        written = tei.words_of(cits, language, mark.words if mark else ())
        new_mark = mark_text(rows, tag) if rows else ""
        change = change_for(rows, written, mark, new_mark)

        removed = cits if change.replaces else []
        for cit in removed:
            splices.remove(cit)
        added = [self._cit_markup(row, tag) for row in change.added]
        if not mark and change.replaces:
            added.append(f'<note type="source">{xml_text(new_mark)}</note>')
        elif mark and change.replaces:
            self._replace_mark(sense, mark, new_mark, splices)
        if added:
            meanings = sense.findall("{*}def") + [cit for cit in translations if cit not in removed]
            if meanings:
                splices.add_after(meanings[-1], added)
            else:
                splices.add_inside(sense, "".join(added))

    @cached_property
    def _is_lex0(self) -> bool:
        """Whether the file names TEI Lex-0 as its type or its schema, or writes translations as that does."""
        root = self.xml.root
        prolog = self.xml.text[: self.xml.start_tags[root].end]
        types = {cit.get("type") for cit in root.iter("{*}cit")}
        return "translationEquivalent" in types or ("trans" not in types and bool(_LEX0.search(prolog)))

    def _cit_markup(self, row: Translation, tag: str) -> str:
        word = xml_text(row.target.form)
        kind = "translationEquivalent" if self._is_lex0 else "trans"
        content = f"<form><orth>{word}</orth></form>" if self._is_lex0 else f"<quote>{word}</quote>"
        if not row.checked:
            content += f'<note type="confidence">{hundredths(row.confidence)}</note>'
        subtype = CHECKED if row.checked else INFERRED
        return f'<cit type="{kind}" subtype="{subtype}" xml:lang="{tag}">{content}</cit>'


def _is_blank(translation: Element) -> bool:
    return all(map(is_placeholder, tei.texts_of(translation)))
