"""Choosing the columns of words in a table that has a header."""

import logging
import re
from collections.abc import Sequence

from tiad_rdf.model.languages import language_tag
from tiad_rdf.sources.tables.columns import UNKNOWN, UNUSED, Column, positions_of
from tiad_rdf.sources.tables.contents import column_kinds, columns_of, share
from tiad_rdf.sources.tables.header import Top

_log = logging.getLogger(__name__)

UNCLEAR = "cannot tell which columns hold the two words"

_SPARE_ROLES = ("gloss", "definition", "field", "?")
"""Those of the columns that may hold words, if the table has no better ones."""
_NUMBERED = re.compile(r"(.+?)[ _.]?[0-9]*")


class HeadedColumns:
    """A table's columns, as its headings describe them at first, and as `settle` leaves them."""

    def __init__(self, top: Top) -> None:
        self.columns = list(top.headings)
        self._header = top.header
        width = len(top.header)
        self._kinds = (column_kinds(top.rows) + ["empty"] * width)[:width]
        for at in positions_of("word", self.columns):
            if self._kinds[at] == "language":
                self._kinds[at] = "text"  # Many short words are some language's code.
        self._cells = (columns_of(top.rows) + [[]] * width)[:width]
        self._of_sentences = [at for at in range(width) if share("sentence", self._cells[at]) > 0.5]

    def settle(self, label: str, expected: Sequence[str], headwords: str) -> str:
        """Give each column its role, and return why the table is unclear, or "" if it is not."""
        self.columns = [self._checked(at) for at in range(len(self.columns))]
        self._drop_examples()
        self._take_glosses_in_new_languages()
        self._take_numbered_glosses()
        self._drop_citations()
        unnamed = self._name_headwords(expected, headwords)
        if unnamed is not None:
            self.columns = [column if column.role in ("word", "pos") else UNUSED for column in self.columns]
            return f"the language of the column {self._header[unnamed][:30]!r} is not given"
        words = self._words()
        unread = [self._header[at][:30] for at in self._spare() if at not in words and self._header[at]]
        self._keep(words)
        if not self._are_clear(words):
            has_prose = bool(self._of_sentences) or "markup" in self._kinds
            return f"{UNCLEAR}, since sentences and markup are no words" if has_prose else UNCLEAR
        if unread:
            _log.info("%s: not read as words: %s.", label, ", ".join(map(repr, unread)))
        return ""

    def _checked(self, at: int) -> Column:
        """Correct a heading that has two meanings by what stands under it."""
        column, kind, below = self.columns[at], self._kinds[at], self._cells[at]
        is_code = column.role == "word" and bool(column.tag) and len(self._header[at]) <= 3
        if is_code and kind in ("number", "key", "pos", "gender"):
            return UNKNOWN  # As under `No` and `Cat`.
        if column.role == "entry" and kind != "iri":
            return column._replace(role="word")
        if column.role == "trans" and kind != "iri":
            return column._replace(role="word", side="target")
        if column.role == "sense" and kind == "iri":
            return column._replace(role="sense_iri")
        if column.role == "language" and below and share("language", below) < 0.5:
            return column._replace(role="word")
        return column

    def _drop_examples(self) -> None:
        """Beside an example, a column of sentences is its translation. Alone, it may hold definitions."""
        tags_of_words = {column.tag for at, column in enumerate(self.columns) if at not in self._of_sentences}
        for at, column in enumerate(self.columns):
            has_twin = bool(column.tag) and column.tag in tags_of_words
            is_example = at in self._of_sentences and (len(self._of_sentences) > 1 or has_twin)
            if column.role in ("word", *_SPARE_ROLES) and (is_example or self._kinds[at] == "markup"):
                self.columns[at] = UNUSED

    def _take_glosses_in_new_languages(self) -> None:
        """Read `English gloss`, or failing that `English definition`, if no column has English words."""
        for role in ("gloss", "definition"):
            languages = {self.columns[at].language for at in self._tagged()}
            for at in positions_of(role, self.columns):
                column = self.columns[at]
                if column.tag and column.language not in languages and self._kinds[at] in ("text", "empty"):
                    self.columns[at] = column._replace(role="word")

    def _take_numbered_glosses(self) -> None:
        """Read `Meaning 1`, `Meaning 2` and so on, beside one column of words, as that word's senses."""
        if len(positions_of("word", self.columns)) != 1:
            return
        by_name: dict[str, list[int]] = {}
        for at, column in enumerate(self.columns):
            name = _NUMBERED.fullmatch(self._header[at])
            if (
                name
                and column.role in ("gloss", "definition", "sense")
                and self._kinds[at] in ("text", "empty")
            ):
                by_name.setdefault(name[1].lower(), []).append(at)
        senses = next((positions for positions in by_name.values() if len(positions) > 1), [])
        for at in senses:
            self.columns[at] = Column("word", "target")

    def _drop_citations(self) -> None:
        """`Source` cites a book, unless it is one of two columns of words and the other is a target."""
        words = positions_of("word", self.columns)
        has_target = any(self.columns[at].side == "target" for at in words)
        for at in words:
            if self._header[at].lower() == "source" and (len(words) > 2 or not has_target):
                self.columns[at] = UNUSED

    def _name_headwords(self, expected: Sequence[str], headwords: str) -> int | None:
        """Beside several columns that name their languages, give the language that is left to the other.

        Return the position of a column that seems to hold the headwords, if its language stays unknown.
        """
        tagged = self._tagged()
        if len(tagged) < 2:
            return None
        words = positions_of("word", self.columns)
        unnamed = [at for at in words if at not in tagged and self._kinds[at] == "text"]
        named = {self.columns[at].language for at in tagged}
        left_over = set(expected) - named or {headwords} - named - {""}
        candidates = unnamed or self._spare()
        if len(left_over) == len(candidates) == 1 and (unnamed or left_over <= set(expected)):
            self.columns[candidates[0]] = Column("word", "source", left_over.pop())
            return None
        is_one_language = len(named) == 1 and len(unnamed) == 1
        return unnamed[0] if unnamed and unnamed[0] < tagged[0] and not is_one_language else None

    def _words(self) -> list[int]:
        """Return the columns to read. Two languages outrank other headings, and spare columns come last."""
        tagged = self._tagged()
        if len({self.columns[at].tag for at in tagged}) > 1:
            return tagged
        words = positions_of("word", self.columns)
        if len(words) >= 2:
            return words
        spare = self._spare()
        glosses = [at for at in spare if self.columns[at].role != "?" and self._header[at].lower() != "id"]
        for further in (glosses, spare):
            if len(words) + len(further) == 2:
                return sorted(words + further)
        return words

    def _keep(self, words: list[int]) -> None:
        """Keep some columns as words, and any of parts of speech. Other text is unused."""
        has_pos = bool(positions_of("pos", self.columns))
        for at, column in enumerate(self.columns):
            if at in words:
                self.columns[at] = column._replace(role="word", tag=column.tag or self._rare_code(at))
            elif self._kinds[at] == "pos" and not has_pos and column.role != "gender":
                self.columns[at] = column._replace(role="pos")
            elif column.role in ("word", *_SPARE_ROLES):
                self.columns[at] = UNUSED

    def _rare_code(self, at: int) -> str:
        """Return a rare language's code that heads a column which has to hold words."""
        cell = self._header[at]
        return language_tag(cell) if len(cell) <= 3 and self.columns[at].role != "word" else ""

    def _are_clear(self, words: list[int]) -> bool:
        """Tell whether there are two columns of words, or else a language for each, or one source."""
        if len(words) <= 2:
            return len(words) == 2
        untagged = [at for at in words if not self.columns[at].tag]
        sources = [at for at in words if self.columns[at].side != "target"]
        return len(untagged) <= 1 or len(sources) == 1

    def _tagged(self) -> list[int]:
        return [at for at in positions_of("word", self.columns) if self.columns[at].tag]

    def _spare(self) -> list[int]:
        texts = (at for at, kind in enumerate(self._kinds) if kind == "text")
        return [at for at in texts if self.columns[at].role in _SPARE_ROLES]
