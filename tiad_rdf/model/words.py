"""The values that pass between readers, scorers and writers."""

import hashlib
from typing import NamedTuple


class Word(NamedTuple):
    """A word's identity: its normalised written form, LexInfo part of speech ("" for none) and language."""

    form: str
    pos: str
    language: str


class Entry(NamedTuple):
    """A word as one source gives it. An IRI that the source lacks is "", and is minted later."""

    word: Word
    literal: str
    """The written form before normalisation."""
    tag: str
    """The literal's well-formed BCP 47 tag, or "" if the source gave it none."""
    iri: str = ""
    form_iri: str = ""
    gender: str = ""
    """The names of its LexInfo genders, sorted and separated by spaces, such as `feminine masculine`."""
    analysis: str = ""
    """Its side of an Apertium entry, in the stream format of lttoolbox, such as `take# away<vblex><sep>`."""


class Term(NamedTuple):
    """One word or phrase of a gloss, as a dictionary would list it."""

    form: str
    gender: str = ""
    """From a mark such as `{f}`, as `Entry.gender` has it."""
    is_verb: bool = False
    """Whether the gloss cites it as a verb, as `to turn` does."""


class Gloss(NamedTuple):
    """What a dictionary writes for one sense in one language, with what the parser found there."""

    language: str
    text: str
    """As the author wrote it."""
    terms: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()
    """What narrows the terms down, such as `of water` in `spring (of water)`."""
    labels: tuple[str, ...] = ()
    """Marks of usage and grammar in lower case, such as `vulgar` and `transitive`."""
    definition: str = ""
    """A sentence or description that stands in place of terms."""


class Sense(NamedTuple):
    """One meaning of a headword, as its dictionary states it."""

    headword: Word
    key: str
    """Tells it from every other sense, in any language. `sense_key` makes it."""
    number: int
    """Its place in the entry, from 1."""
    glosses: tuple[Gloss, ...]
    """The author's own, in the file's order. They may hold no term, as `PST2` does not."""
    identifier: str = ""
    """The file's own name for it, if it has one."""

    @property
    def gloss(self) -> str:
        """The text by which a person knows this sense: its first gloss, as written."""
        return self.glosses[0].text if self.glosses else ""

    @property
    def has_notes(self) -> bool:
        """Whether any of its glosses has a note, such as `(of water)`."""
        return any(gloss.notes for gloss in self.glosses)


def sense_key(headword: Word, identifier: str, gloss: str) -> str:
    """Return the key of a sense, from the file's own identifier or else from its first gloss.

    Neither the sense's position nor its translations count, so the key outlives changes to both.
    """
    name = f"identifier {identifier}" if identifier else f"gloss {gloss}"
    return hashlib.sha256("\0".join([*headword, name]).encode()).hexdigest()[:16]


class Concept(NamedTuple):
    """A meaning that words of several languages share. Its source and its key there identify it."""

    source: str
    """The name of the wordnet, termbase or inventory part that states it."""
    key: str
    definition: str = ""
    ili: str = ""
    """Its identifier in the interlingual index of wordnets, such as `i46360`."""


class Link(NamedTuple):
    """One translation in a source dictionary, with whichever IRIs the source gives it."""

    left: Entry
    right: Entry
    iri: str = ""
    left_sense: str = ""
    right_sense: str = ""
    direction: str = ""
    """"LR" or "RL" for an Apertium entry that is used one way only."""
    sense: str = ""
    """What the source calls the sense. A left word's links with equal labels translate one sense of it."""
    gloss: str = ""
    """The free text that the right word was parsed from, as the source wrote it."""
    identifier: str = ""
    """The file's own lasting identifier of the sense, such as LIFT's `id`. It is never a position."""
    slot: str = ""
    """Where the sense lies in its file. All links of one sense share it, and a store does not keep it."""
    source_sense: Sense | None = None
    """Once the gloss is parsed, the left word's sense that has the right word as a term."""
    place: int = 0
    """The right word's place among that sense's terms in its language, from 1."""


class Translation(NamedTuple):
    """An inferred translation: one row of the new dictionary, with its evidence."""

    source: Word
    target: Word
    confidence: float
    """In [0, 1], rounded to six decimals."""
    paths: tuple[tuple[Word, ...], ...] = ()
    """The pivot words of each path from source to target, in order."""
    known: bool = False
    """Whether a direct dictionary already holds the pair."""
    sense: int | None = None
    """Translations of one source word that share this number share a sense."""
    fallback: bool = False
    """Whether dictionary topics gave the score because the corpus lacks one of the words."""
    oneta: float | None = None
    """ONETA's own score, where ONETA or the ranker gave the row and some topic holds each word."""
    source_sense: Sense | None = None
    """The sense that it translates, if the source dictionary states senses. `sense` is its number less 1."""
    concept: Concept | None = None
    """The concept that best joins the two words, if any does."""
    proposed_by: str = ""
    """The name of the language model or table of suggestions that proposed it, if any did."""
    checked: bool = False
    """Whether a person accepted it. All other rows are guesses."""

    @property
    def pair(self) -> tuple[Word, Word]:
        """Its source and target words."""
        return self.source, self.target

    @property
    def pos(self) -> str:
        """The row's part of speech: that of whichever end has one."""
        return self.source.pos or self.target.pos

    @property
    def sense_key(self) -> str:
        """The key of the sense that it translates, or "" if its source states no senses."""
        return self.source_sense.key if self.source_sense else ""

    @property
    def is_supported(self) -> bool:
        """Whether a path or a concept joins its two words."""
        return bool(self.paths) or self.concept is not None

    def turned(self) -> "Translation":
        """Return it from target to source. Its sense was one of the source word's."""
        paths = tuple(path[::-1] for path in self.paths)
        return self._replace(
            source=self.target, target=self.source, paths=paths, sense=None, source_sense=None
        )


class Marked(NamedTuple):
    """What a glossed file records of one sense in a language that `gloss` added."""

    slot: str
    """As `Link.slot`."""
    language: str
    suggested: tuple[str, ...]
    """The guesses that we wrote there."""
    written: tuple[str, ...]
    """The words that stand there now."""
    checked: bool = False
    """Whether the words are marked as checked."""

    @property
    def is_guess(self) -> bool:
        """Whether no person has changed the words or marked them as checked."""
        return not self.checked and self.written == self.suggested
