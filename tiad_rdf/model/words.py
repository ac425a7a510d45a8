"""The values that pass between readers, scorers and writers."""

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
    place: str = ""
    """Where a gloss's word stands in the entry: `2.1` is the first word of the second sense."""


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

    @property
    def pos(self) -> str:
        """The row's part of speech: that of whichever end has one."""
        return self.source.pos or self.target.pos

    def turned(self) -> "Translation":
        """Return it from target to source. Its sense was one of the source word's."""
        paths = tuple(path[::-1] for path in self.paths)
        return self._replace(source=self.target, target=self.source, paths=paths, sense=None)
