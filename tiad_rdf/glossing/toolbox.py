"""Writing glosses into a Toolbox lexicon, as new lines among those that it has."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.changes import change_for
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Link, Translation
from tiad_rdf.sources.links import reader
from tiad_rdf.sources.marks import (
    Mark,
    credit_text,
    language_of_tag,
    mark_text,
    toolbox_remark,
    without_marks,
)
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.toolbox.languages import languages_of
from tiad_rdf.sources.toolbox.reader import toolbox_links, written_words
from tiad_rdf.sources.toolbox.records import (
    GLOSS,
    MARK_MARKER,
    Field,
    ToolboxSense,
    records_in,
    role_of,
    senses_in,
)


class _Lines:
    """A file's lines as bytes, with the changes that are to be made to them."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        self._lines = lines
        self._line_end = _line_end(lines[0]) or b"\n"
        self._removed: set[int] = set()
        self._before: dict[int, list[str]] = {}

    def add_before(self, place: int, marker: str, text: str) -> None:
        self._before.setdefault(place, []).append(f"\\{marker} {' '.join(text.split())}")

    def extend_first(self, marker: str, text: str) -> None:
        """Add text to the first of the new fields that has a marker, if there is one."""
        for place in sorted(self._before):
            for index, line in enumerate(self._before[place]):
                if line.startswith(f"\\{marker} "):
                    self._before[place][index] = f"{line} {text}"
                    return

    def remove(self, field: Field) -> None:
        self._removed.update(field.lines)

    def joined(self) -> bytes:
        pieces = []
        for place, line in enumerate(self._lines):
            pieces += self._added_before(place)
            if place not in self._removed:
                pieces.append(line)
        pieces += self._added_before(len(self._lines))
        if _line_end(self._lines[-1]):
            return b"".join(pieces)
        # The last line has no line end, and it stays so whichever line is now the last.
        ended = [piece if _line_end(piece) else piece + self._line_end for piece in pieces]
        return b"".join(ended).removesuffix(_line_end(ended[-1]))

    def _added_before(self, place: int) -> list[bytes]:
        return [line.encode() + self._line_end for line in self._before.get(place, ())]


class ToolboxFile:
    """A sense gains a gloss under a marker that is free, and a `\\so` with its mark. It is an `OwnFile`."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self._senses = {sense.slot: sense for sense in senses_in(file.lines())}
        with file.open() as stream:
            content = stream.read()
        self._byte_order_mark = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
        # Bytes and text are split into the same lines, so a field's places hold for both.
        self._lines = content.removeprefix(BOM_UTF8).splitlines(keepends=True)
        self._languages = languages_of(file, self._senses.values(), options)
        self.findings = Findings()
        read = reader(lambda _, maker: toolbox_links(file, self._senses.values(), self._languages, maker))
        self.links: Sequence[Link] = list(read([file], options, self.findings))

    def authors_text(self) -> Counter[str]:
        """Return the text of each record, without what `gloss` added, and without Toolbox's datestamp."""
        added = {field.lines.start for sense in self._senses.values() for field in _not_authors(sense)}
        texts = Counter[str]()
        for record in records_in(line.decode() for line in self._lines):
            fields = [field for field in record if field.lines.start not in added and field.marker != "dt"]
            said = ((field.marker, without_marks(field.text)) for field in fields)
            texts[normal_form(" ".join(f"\\{marker} {text}" for marker, text in said if text))] += 1
        return texts

    def glossed(self, additions: Additions) -> bytes:
        """Return the whole file with the additions. All else keeps its bytes."""
        lines = _Lines(self._lines)
        marker = self._marker_for(additions.language)
        for slot, rows in additions.rows.items():
            self._gloss_sense(self._senses[slot], rows, additions.language, marker, lines)
        self._add_credit(additions, lines)
        return self._byte_order_mark + lines.joined()

    def _add_credit(self, additions: Additions, lines: _Lines) -> None:
        """Put the credit after the first new mark, since a Toolbox file has no header for it."""
        credit = credit_text(additions.language, additions.credit)
        notes = (field.text for sense in self._senses.values() for field in sense.fields)
        if additions.credit and not any(credit in note for note in notes):
            lines.extend_first(MARK_MARKER, credit)

    def _marker_for(self, language: str) -> str:
        """Return the marker of the file's glosses in a language, or else one that the file does not use."""
        for column, held in self._languages.columns.items():
            if held == language_of_tag(language):
                return GLOSS + column
        roles = (role_of(field.marker) for sense in self._senses.values() for field in sense.fields)
        used = {role.column for role in roles if role}
        return GLOSS + next((column for column in ("n", "r") if column not in used), f"_{language}")

    def _gloss_sense(
        self, sense: ToolboxSense, rows: Sequence[Translation], language: str, marker: str, lines: _Lines
    ) -> None:
        mark = sense.marks().get(language_of_tag(language))
        marker = mark.marker if mark and mark.marker else marker
        remark = toolbox_remark(marker, self._languages.headwords, self._languages.first_glosses)
        new_mark = mark_text(rows, language, remark) if rows else ""
        change = change_for(rows, written_words(sense, marker, mark), mark, new_mark)
        meanings = [field for _, field in sense.meanings()]
        if change.replaces:
            for gloss in sense.written_under(marker):
                lines.remove(gloss)
        # A gloss that a person changed gains words in the field after it, so that no new sense starts.
        last = (sense.written_under(marker) or meanings or sense.fields)[-1]
        if change.added:
            lines.add_before(last.lines.stop, marker, self._gloss_text(change.added))
        if change.replaces and mark:
            _replace_mark(sense, mark, new_mark, lines)
        elif change.replaces:
            lines.add_before(last.lines.stop, MARK_MARKER, new_mark)

    def _gloss_text(self, rows: Sequence[Translation]) -> str:
        blank = "_" if self._joins_with_underscores else " "
        return " ; ".join(blank.join(row.target.form.split()) for row in rows)

    @cached_property
    def _joins_with_underscores(self) -> bool:
        """Whether the author writes most glosses of several words as MDF asks, with underscores."""
        meanings = (meaning for sense in self._senses.values() for meaning in sense.meanings())
        parts = [
            part.strip() for role, field in meanings if role.kind == GLOSS for part in field.text.split(";")
        ]
        return sum("_" in part for part in parts) > sum(" " in part for part in parts)


def _not_authors(sense: ToolboxSense) -> Iterator[Field]:
    added = {mark.marker for mark in sense.marks().values()}
    return (field for _, field in sense.meanings() if field.marker in added or is_placeholder(field.text))


def _replace_mark(sense: ToolboxSense, mark: Mark, new_mark: str, lines: _Lines) -> None:
    for note in sense.fields:
        if note.marker == MARK_MARKER and mark.text in note.text:
            lines.remove(note)
            text = note.text.replace(mark.text, new_mark)
            if text.strip():
                lines.add_before(note.lines.stop, MARK_MARKER, text)


def _line_end(line: bytes) -> bytes:
    return line[len(line.rstrip(b"\r\n")) :]
