"""Writing glosses into a LIFT file, so that FieldWorks imports them and keeps their marks."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from tiad_rdf.files.safe_xml import Element, text_of
from tiad_rdf.glossing.changes import change_for
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.glossing.splices import Splices
from tiad_rdf.glossing.xml_file import XmlFile, xml_text
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources import lift
from tiad_rdf.sources.links import LinkMaker
from tiad_rdf.sources.marks import CHECKED, INFERRED, language_of_tag, mark_text, words_in

_SECONDS_IN_HOUR = 3600


class LiftFile(XmlFile):
    """A sense gains a `gloss` for each word, and a mark in its `note type="source"`."""

    def _records(self) -> Iterator[Element]:
        return self.xml.records(*lift.RECORDS)

    def _read(self, maker: LinkMaker) -> Iterator[Link]:
        return lift.lift_links(self._placed_records(maker), maker)

    def _senses(self) -> Iterator[tuple[str, Element]]:
        for number, record in lift.numbered(self._records()):
            yield from lift.senses_of(record, number)

    def _tags(self) -> Iterable[str]:
        # The header's ranges are labelled in languages that the lexicon need not use.
        for entry in self.xml.records("entry"):
            for form in entry.iter("{*}form", "{*}gloss"):
                yield form.get("lang", "")

    def _not_authors(self, sense: Element) -> Iterator[Element]:
        marks = lift.marks_of(sense, lift.glosses_of(sense))
        for gloss in sense.iterchildren("{*}gloss"):
            if language_of_tag(gloss.get("lang", "")) in marks or is_placeholder(text_of(gloss)):
                yield gloss

    def _gloss_sense(self, sense: Element, rows: Sequence[Translation], tag: str, splices: Splices) -> None:
        language = language_of_tag(tag)
        all_glosses = lift.glosses_of(sense)
        mark = lift.marks_of(sense, all_glosses).get(language)
        glosses = [gloss for gloss in all_glosses if gloss.language == language]
        glosses = [gloss for gloss in glosses if not is_placeholder(gloss.text)]
        written = words_in((gloss.text for gloss in glosses), mark.words if mark else ())
        new_mark = mark_text(rows, tag) if rows else ""
        change = change_for(rows, written, mark, new_mark)

        removed = [gloss.element for gloss in glosses] if change.replaces else []
        for element in removed:
            splices.remove(element)
        added = [_gloss_markup(row, tag) for row in change.added]
        if not mark and change.replaces:
            added += _add_mark(sense, new_mark, tag, splices)
        elif mark and change.replaces:
            self._replace_mark(sense, mark, new_mark, splices)
        if added:
            meanings = sense.findall("{*}definition") + sense.findall("{*}gloss")
            kept = [meaning for meaning in meanings if meaning not in removed]
            if kept:
                splices.add_after(kept[-1], added)
            else:
                splices.add_inside(sense, "".join(added))

    def _note_changes(self, senses: Sequence[Element], additions: Additions, splices: Splices) -> None:
        """Move `dateModified` on, since FieldWorks' import skips an entry whose date it already has.

        The step depends on the additions and not on the clock. So the same command gives the same bytes,
        and two glossings of one export give different dates.
        """
        words = [row.target.form for rows in additions.rows.values() for row in rows]
        checksum = zlib.crc32(" ".join([additions.language, *words]).encode())
        step = timedelta(seconds=1 + checksum % _SECONDS_IN_HOUR)
        entries = {entry for sense in senses for entry in sense.iterancestors("{*}entry")}
        for entry in entries:
            span = self.xml.attribute_span(entry, "dateModified")
            later = _later(entry.get("dateModified", ""), step)
            if span and later:
                splices.replace(span, later)


def _add_mark(sense: Element, mark: str, tag: str, splices: Splices) -> list[str]:
    """Put a mark in a sense's notes, and return any note that is new. LIFT allows one note of each type."""
    text = xml_text(mark)
    form = f'<form lang="{tag}"><text>{text}</text></form>'
    notes = {note.get("type", ""): note for note in sense.iterchildren("{*}note")}
    if "source" not in notes:
        return [f'<note type="source">{form}</note>']

    def extend(note: Element, path: str) -> None:
        existing = note.find(path)
        if existing is None:
            splices.add_inside(note, form)
        else:
            splices.add_inside(existing, f" {text}")

    # FieldWorks holds one text as a sense's source, so the mark joins the first.
    extend(notes["source"], "{*}form/{*}text")
    # By default it keeps the source that it has, but takes a general note in a new language.
    if "" not in notes:
        return [f"<note>{form}</note>"]
    extend(notes[""], f"{{*}}form[@lang='{tag}']/{{*}}text")
    return []


def _gloss_markup(row: Translation, tag: str) -> str:
    if row.checked:
        annotations = {CHECKED: "tiad-rdf"}
    else:
        annotations = {INFERRED: "tiad-rdf", "confidence": hundredths(row.confidence)}
        if row.proposed_by:
            annotations["proposed-by"] = row.proposed_by
    markup = "".join(
        f'<annotation name="{name}" value="{xml_text(value)}"/>' for name, value in annotations.items()
    )
    return f'<gloss lang="{tag}"><text>{xml_text(row.target.form)}</text>{markup}</gloss>'


def _later(date: str, step: timedelta) -> str:
    """Return a date or time that is one step later, or "" if it cannot be read."""
    try:
        later = datetime.fromisoformat(date.strip()) + step
    except (ValueError, OverflowError):
        return ""
    return later.isoformat(timespec="seconds").replace("+00:00", "Z")
