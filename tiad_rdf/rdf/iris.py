"""The IRIs that we mint under a base, and how to read them back."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import quote, unquote, urlsplit

import pyoxigraph as ox

from tiad_rdf.errors import TiadError
from tiad_rdf.model.words import Concept, Entry, Sense, Translation, Word

DEFAULT_BASE = "http://localhost:8000/"
"""Where `serve` listens unless told otherwise."""

SECTIONS = ("word/", "link/", "translation/", "dictionary/", "node/", "run/", "review/", "concept/")
"""Every minted IRI starts with the base and one of these. Nothing else under the base is ours."""

_UNTAGGED = "word"


def is_iri(text: str) -> bool:
    """Tell whether text is an absolute IRI."""
    try:
        ox.NamedNode(text)
    except ValueError:
        return False
    return True


def normal_base(base: str) -> str:
    """Return a user's base IRI with its closing slash, or raise TiadError."""
    if not is_iri(base) or "?" in base or "#" in base or "@" in urlsplit(base).netloc:
        raise TiadError(
            "The base IRI must be absolute, with no blank, query, fragment or password. "
            "Give one such as https://example.org/dictionaries/."
        )
    return base if base.endswith("/") else f"{base}/"


def segment(text: str) -> str:
    """Return text as one segment of an IRI's path."""
    return text if text.isascii() and text.isalnum() else quote(text, safe="")


@lru_cache(maxsize=1 << 17)
def slug(word: Word) -> str:
    """Return a word's path segment, such as `bench-noun`. Its suffix keeps `..` from being a dot segment."""
    return f"{segment(word.form)}-{word.pos or _UNTAGGED}"


def short_digest(parts: Iterable[str]) -> str:
    """Return a path segment that follows from some texts, so that an IRI changes when they do."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def word_in_slug(text: str, language: str) -> Word:
    """Return the word that `slug` gave this text for."""
    form, _, pos = text.rpartition("-")
    return Word(unquote(form), "" if pos == _UNTAGGED else pos, language)


@dataclass(frozen=True)
class Iris:
    """Mints IRIs that depend on nothing but the base and what they name."""

    base: str

    def word(self, word: Word) -> str:
        """Name a word of the normalised layer, which is also the entry of a word that came with no IRI."""
        return f"{self.base}word/{word.language}/{slug(word)}"

    def word_at(self, iri: str) -> Word:
        """Return the word that `word` gave this IRI for."""
        _, language, text = iri.rsplit("/", 2)
        return word_in_slug(text, language)

    def lexicon(self, language: str) -> str:
        """Name a language's one lexicon. TIAD's OTIC client reads only one for each language."""
        return f"{self.base}word/{language}"

    def form(self, word: Word) -> str:
        return f"{self.word(word)}/form"

    def sense(self, sense: Sense) -> str:
        """Name a sense that a source dictionary states. The dictionary and every run use this one IRI."""
        return f"{self.word(sense.headword)}/sense/{sense.key}"

    def concept(self, concept: Concept) -> str:
        return f"{self.base}concept/{segment(concept.source)}/{segment(concept.key)}"

    def entry(self, word: Word) -> Entry:
        """Return the entry of a word that no source describes."""
        return Entry(word, word.form, "", self.word(word), self.form(word))

    def link(self, source: str, target: str) -> str:
        """Name the property that links the words of one language to their translations in another."""
        return f"{self.base}link/{source}/{target}"

    def translation(self, left: Word, right: Word) -> str:
        """Name a source dictionary's translation that came with no IRI."""
        return f"{self.base}translation/{left.language}/{slug(left)}/{right.language}/{slug(right)}"

    def words_of_translation(self, iri: str) -> tuple[Word, Word] | None:
        """Return the two words that `translation` gave this IRI for, or None if it gave no such IRI."""
        match iri.removeprefix(self.base).split("/"):
            case ["translation", left_language, left, right_language, right, *_]:
                return word_in_slug(left, left_language), word_in_slug(right, right_language)
        return None

    def dictionary(self, name: str) -> str:
        return f"{self.base}dictionary/{segment(name)}"

    def nodes(self, digest: str) -> str:
        """Return the namespace for the blank nodes and relative IRIs of the file with this digest."""
        return f"{self.base}node/{digest[:16]}/"

    def verdict(self, first: Word, second: Word, sense: str = "") -> str:
        """Name the verdict on two words, in the sense with some key or else in every sense."""
        iri = f"{self.base}review/{first.language}/{slug(first)}/{second.language}/{slug(second)}"
        return f"{iri}/{sense}" if sense else iri

    @cached_property
    def _sections(self) -> tuple[str, ...]:
        return tuple(self.base + section for section in SECTIONS)

    def owns(self, iri: str) -> bool:
        return iri.startswith(self._sections)

    def rebase(self, iri: str, base: str) -> str:
        """Return an IRI moved under another base, if it is one of ours."""
        if base == self.base or not self.owns(iri):
            return iri
        return base + iri.removeprefix(self.base)

    def rebase_lines(self, lines: bytes, base: str) -> bytes:
        """Return N-Triples with our IRIs moved under another base. Literals stay as they are."""
        if base == self.base:
            return lines
        ours = f'("[^\n]*)|<{re.escape(self.base)}(?={"|".join(SECTIONS)})'
        moved = f"<{base}".encode()
        return re.sub(ours.encode(), lambda match: match[1] or moved, lines)


def valid_iri(cell: str) -> str:
    """Return the cell's IRI, or "" for an invalid one, which would make the whole graph unreadable."""
    iri = cell.strip().removeprefix("<").removesuffix(">")
    return iri if iri and is_iri(iri) else ""


def is_address(text: str) -> bool:
    return text.startswith(("http://", "https://")) and is_iri(text)


def run_path(key: str) -> str:
    """Return the path under the base of the run with a key, such as `en-fr/oneta`."""
    languages, _, name = key.partition("/")
    return f"run/{languages}/{segment(name)}"


def row_path(row: Translation) -> str:
    """Return the path of a row under its run. It holds the two words, and then the key of any sense."""
    path = f"{slug(row.source)}/{slug(row.target)}"
    return f"{path}/{row.source_sense.key}" if row.source_sense else path


def off_page(path: str) -> str:
    """Return a minted path as a store has it, where a release has moved it behind the `#` of a page."""
    page, _, fragment = path.partition("#")
    if fragment.startswith(SECTIONS):
        return fragment
    return f"{page}/{fragment}" if fragment else page
