"""Making entries and links from a file's words and labels, for the readers of lexicographers' formats."""

import heapq
import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.concepts import ConceptWords, by_language
from tiad_rdf.model.glosses import gloss_words, read_gloss, without_marks
from tiad_rdf.model.languages import language_tag
from tiad_rdf.model.normal import TooManyMarksError, find_language, normal_form
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.words import Concept, Entry, Link, Word
from tiad_rdf.runtime.wording import some
from tiad_rdf.sources.protocol import INFERRED, MAX_PAIRS, Findings, Reader, ReadOptions

_log = logging.getLogger(__name__)

MAX_HEADWORDS = 100
"""Spellings of one entry, each of which repeats all its senses."""

MANY_HEADWORDS = f"entries with over {MAX_HEADWORDS} headwords"
NO_LANGUAGE = "words whose language is not given"
_NO_CODE = "words in a language that has no ISO 639 code"
NOT_ASKED = "words in languages other than those of --languages"
_NO_LANGUAGES = frozenset({"mis", "mul", "und", "zxx"})
# Pronunciations and recordings, which LIFT and TEI tag as if they were ways of writing.
_NOT_WRITING = re.compile(
    r"-(fon(ipa|upa|napa|kirsh|xsamp)|zxxx|x-(\w+-)*(audio|e?ipa|etic|emic|phonetic|phonemic))(?![a-z])", re.I
)


@lru_cache(maxsize=16384)
def language_and_tag(given: str) -> tuple[str, str]:
    """Return the language and well-formed tag for a code or name, or two blanks."""
    tag = language_tag(re.sub(r"(?i)-x-.*|-qa[ab][a-z]\b", "", given))
    if not tag or tag.partition("-")[0] in _NO_LANGUAGES:
        return "", ""
    return find_language(tag) or "", tag


def is_writing(tag: str) -> bool:
    return not _NOT_WRITING.search(tag)


class LinkMaker:
    """Makes the entries, links and concepts of one source, and counts what it leaves out."""

    def __init__(self, options: ReadOptions, findings: Findings) -> None:
        self.findings, self.skipped = findings, findings.skipped
        self.languages = tuple(language_and_tag(given)[0] or given for given in options.languages or ())
        """Those that the user gave."""
        self.wanted = frozenset(self.languages)
        """If there are any, only pairs of these languages are kept."""
        self.unknown_pos: dict[str, None] = {}
        self.is_inferred = False
        """Whether the file says that tiad-rdf wrote it. Its words are then no glosses."""
        self._options = options
        self._keys = Counter[str]()
        self.place = ""
        """The file and line that are being read."""

    def records(self, file: InputFile, *names: str) -> Iterator[safe_xml.Element]:
        """Yield the elements of an XML file that have some names, and note the line of each."""
        for record in safe_xml.records(file, *names):
            self.place = f"{file.label}, line {record.sourceline}"
            yield record

    def note_header(self, text: str) -> None:
        self.is_inferred = "Inferred by tiad-rdf" in text

    def entry(self, text: str, language: str, pos: str = "", gender: str = "") -> Entry | None:
        """Return a word, given the file's code for its language and a LexInfo part of speech and gender."""
        text = text if self.is_inferred else without_marks(text)
        try:
            form = normal_form(text)
        except TooManyMarksError as error:
            raise (error.at(self.place) if self.place else error) from None
        code, tag = language_and_tag(language)
        if not form:
            self.skipped["empty words"] += 1
        elif not code:
            self.skipped[_NO_CODE if language else NO_LANGUAGE] += 1
        else:
            return Entry(Word(form, pos, code), text if text.isprintable() else form, tag, gender=gender)
        return None

    def parts_of_speech(self, labels: Iterable[str]) -> tuple[str, ...]:
        """Return the LexInfo names for a word's labels, and note those that are unknown."""
        names: list[str] = []
        for label in labels:
            found = _parts_of_speech(label)
            if found is None and len(self.unknown_pos) < 1000:
                self.unknown_pos[label] = None
            names += found or ()
        return tuple(dict.fromkeys(names))

    def links(
        self,
        lefts: Sequence[Entry | None],
        rights: Sequence[Entry | None],
        sense: str,
        *,
        glosses: bool = False,
    ) -> Iterator[Link]:
        """Yield a link from each word on the left to each on the right, which may be `glosses` to parse."""
        glosses = glosses and (not self.is_inferred or bool(self._options.split))
        if len(lefts) * len(rights) > MAX_PAIRS:
            self.skipped[f"senses that give over {MAX_PAIRS:,} pairs"] += 1
            return
        sense = sense if sense.isprintable() else normal_form(sense)
        for left, right in product(filter(None, lefts), filter(None, rights)):
            if self.wanted and self.wanted != {left.word.language, right.word.language}:
                self.skipped[NOT_ASKED] += 1
            elif self.is_inferred and self._options.skip_inferred:
                self.skipped[INFERRED] += 1
            else:
                yield Link(left, right, sense=sense, gloss=normal_form(right.literal) if glosses else "")

    def add_concept(self, key: str, entries: Sequence[Entry], definition: str = "", ili: str = "") -> None:
        """Keep a concept, if it has words in two of the wanted languages."""
        if self.is_inferred and self._options.skip_inferred:
            return
        kept = [entry for entry in entries if self.is_wanted(entry)]
        if len(kept) < len(entries):
            self.skipped[NOT_ASKED] += len(entries) - len(kept)
        groups = by_language(kept)
        if len(groups) < 2:
            return
        if math.prod(heapq.nlargest(2, map(len, groups))) > MAX_PAIRS:
            self.skipped[f"concepts that give over {MAX_PAIRS:,} pairs"] += 1
            return
        key = normal_form(key)
        self._keys[key] += 1
        if self._keys[key] > 1:
            key = f"{key} ({self._keys[key]})"
        concept = Concept("", key, normal_form(definition), ili)
        self.findings.concepts.append(ConceptWords(concept, tuple(chain.from_iterable(groups))))

    def is_wanted(self, entry: Entry) -> bool:
        return not self.wanted or entry.word.language in self.wanted

    def terms_in(self, entry: Entry) -> list[Entry]:
        """Return the words in an entry whose text is free, such as `avec, et`."""
        if not self._parses_glosses:
            return [entry]
        word = entry.word
        terms = gloss_words(read_gloss(word.form, word.language, word.pos))
        if [term.form for term in terms] == [word.form]:
            return [entry]
        return [
            Entry(word._replace(form=term.form), term.form, entry.tag, gender=term.gender) for term in terms
        ]

    @property
    def _parses_glosses(self) -> bool:
        return not self.is_inferred if self._options.split is None else self._options.split


Walk = Callable[[Sequence[InputFile], LinkMaker], Iterator[Link]]


def reader(walk: Walk) -> Reader:
    """Make a reader from a walk over a format's entries."""
    return lambda files, options, findings: _walked(walk, files, LinkMaker(options, findings))


def _walked(walk: Walk, files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    label = files[0].label
    links = walk(files, maker)
    first = next(links, None)
    if first is None and not maker.findings.concepts and maker.wanted:
        # The file has other languages, so the option was meant for another source.
        maker.wanted = frozenset()
        maker.skipped.clear()
        links = walk(files, maker)
        first = next(links, None)
    if first is None and not maker.findings.concepts and maker.skipped[NO_LANGUAGE]:
        raise TiadError(
            f"{label} does not state its languages. Add an option such as --languages en es, "
            "with the headwords' language first."
        )
    if first:
        yield first
        yield from links
    if maker.unknown_pos:
        names = some([repr(name[:40]) for name in maker.unknown_pos], 3)
        _log.warning("%s: unknown part of speech %s. Those words get none, which matches any.", label, names)


@lru_cache(maxsize=4096)
def _parts_of_speech(label: str) -> tuple[str, ...] | None:
    """Read `n.`, a list such as `adj., adv.`, or a phrase such as `auxiliary verb` or `v V1W`."""
    whole = label_pos(label)
    if whole is not None:
        return (whole,) if whole else ()
    items = re.split(r"[,;/&+]| (?:and|or|et|ou|und|oder|y|o) ", label)
    if len(items) > 1:
        return tuple(filter(None, map(label_pos, items))) or None
    # A full name mostly ends its phrase, as in `auxiliary verb`. Otherwise the first word counts.
    first, last = label.partition(" ")[0], label.rpartition(" ")[2]
    name = (label_pos(last) if len(last) > 3 else None) or label_pos(first)
    return (name,) if name else None
