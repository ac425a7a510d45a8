"""From the terms of a gloss to the inventory's words: the term, its lemma, or the head of a phrase."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH, Kind, pos_number
from tiad_rdf.inventory.lexicon import Mark
from tiad_rdf.inventory.usage import is_marked_offensive
from tiad_rdf.model.glosses import gloss_words
from tiad_rdf.model.tokens import lemmatiser
from tiad_rdf.model.words import Gloss, Sense, Word
from tiad_rdf.scoring.concepts.context import Descriptions, Stems, stems
from tiad_rdf.scoring.concepts.phrases import heads, plain_forms, verb_form

MAX_TERMS = 8
"""Of one gloss. Further ones add little."""
MAX_TERM_LENGTH = 200
PART = 0.15
"""How far the head of a phrase stands for the phrase."""
RESPELT = 0.4
"""How far a word stands for one that seems to be a misspelling of it."""
MIN_RESPELT = 7
"""Letters. A shorter unknown word is as likely to be a local name."""

_LISTED_WITHOUT_TONES = {"ha", "sh", "tl", "yo"}
_TONES = re.compile("(?<![cC])[\u0300-\u0302\u0304\u030f\u0311]")
_ENGLISH_ENDINGS = (
    ("ies", "y"),
    ("ves", "f"),
    ("s", ""),
    ("es", ""),
    ("ied", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
    *((f"{letter * 2}{ending}", letter) for letter in "bdgmnprt" for ending in ("ed", "ing")),
)


class Match(NamedTuple):
    """A word of the inventory that stands for a term."""

    language: str
    word: int
    closeness: float
    """1 for the term itself, and less for its lemma, another case, or a part of it."""
    pos: str
    """The part of speech that its concepts should have, or "" for any."""


@dataclass(frozen=True)
class Lookup:
    """One term of one sense, ready to be weighed."""

    sense: int
    """The sense's place in the batch."""
    pivot: Word
    headword: Word
    """The inventory's word that stands for the term best."""
    weight: float
    """1 for a gloss's first term, and less for each later one."""
    matches: list[Match]
    notes: Stems
    """What the gloss's notes say."""
    classes: frozenset[int]
    """The synsets that a note such as `(animal)` names."""
    context: Stems
    """What the rest of the gloss says."""
    may_offend: bool


class Finder:
    """Finds the terms of senses in an inventory."""

    def __init__(
        self, inventory: Inventory, descriptions: Descriptions, target: str, is_named: Array
    ) -> None:
        self._is_named = is_named
        self._inventory, self._descriptions, self._target = inventory, descriptions, target

    def lookups(self, sense: Sense, number: int) -> list[Lookup]:
        """Return the terms of a sense that the inventory has, in whole or in part."""
        glosses = [g for g in sense.glosses if g.language != self._target and self._inventory.has(g.language)]
        may_offend = is_marked_offensive(sense)
        notes: Stems = {}
        classes = frozenset[int]()
        for gloss in glosses:
            notes |= self._descriptions.of_text(" ".join(gloss.notes), gloss.language)
            classes |= self._descriptions.classes_in(gloss.notes, gloss.language)
        found = []
        for gloss in glosses:
            terms = gloss_words(gloss)[:MAX_TERMS]
            for place, term in enumerate(terms):
                pos = "verb" if term.is_verb else PARTS_OF_SPEECH[pos_number(sense.headword.pos)]
                matches = self._matches(term.form[:MAX_TERM_LENGTH], gloss, pos)
                if not matches:
                    continue
                said = self._stems_of(matches)
                lookup = Lookup(
                    sense=number,
                    pivot=Word(term.form, pos, gloss.language),
                    headword=self._word_of(max(matches, key=lambda match: match.closeness)),
                    weight=0.7**place,
                    matches=matches,
                    notes={stem: weight for stem, weight in notes.items() if stem not in said},
                    classes=classes,
                    context=dict.fromkeys(self._english_context(glosses) - said, 1.0),
                    may_offend=may_offend,
                )
                found += [lookup, *self._english_glosses(lookup)]
        return found

    def _word_of(self, match: Match) -> Word:
        return Word(self._inventory.lexicon(match.language).forms[match.word], match.pos, match.language)

    def _stems_of(self, matches: list[Match]) -> set[str]:
        """Return the stems of a term's shortest English word, which fit all its concepts alike."""
        forms = self._inventory.lexicon("en").forms
        return stems(min((forms[m.word] for m in matches if m.language == "en"), key=len, default=""))

    @staticmethod
    def _english_context(glosses: list[Gloss]) -> set[str]:
        english = [gloss for gloss in glosses if gloss.language == "en"]
        texts = [term.form for gloss in english for term in gloss.terms[:MAX_TERMS]]
        texts += [label for gloss in glosses for label in gloss.labels if label.endswith("transitive")]
        return stems(" ".join([*texts, *(gloss.definition for gloss in english)]))

    def _matches(self, form: str, gloss: Gloss, pos: str) -> list[Match]:
        language = gloss.language
        if "kind" in gloss.labels:
            pos = "noun"
        matches = self._spelt(form, language, pos, 1)
        is_known = self._lead_anywhere(matches)
        for other, other_pos in plain_forms(form, language, pos):
            matches += self._spelt(other, language, other_pos, 0.3 if is_known else 0.7)
        verb = verb_form(form) if language == "en" and pos in ("", "verb") else ""
        if verb:
            for lemma in self._lemmas(verb, language, is_known=False):
                matches += self._spelt(lemma, language, "verb", 0.9)
        else:
            for lemma in self._lemmas(form, language, is_known=self._lead_anywhere(matches)):
                matches += self._spelt(lemma, language, pos, 0.2 if is_known else 0.8)
        if self._lead_anywhere(matches):
            return matches + self._compounds(form, gloss, pos)
        if not matches and language in _LISTED_WITHOUT_TONES:
            matches = self._spelt(_without_tones(form), language, pos, 0.9)
        if not matches and " " not in form:
            matches = self._respelt(form, language, pos)
        return matches + self._head(form, language, pos)

    def _head(self, phrase: str, language: str, pos: str) -> list[Match]:
        """Find the longest part of a phrase that may stand for it, and that leads to a target word."""
        for head, head_pos in heads(phrase, language, pos):
            matches = self._spelt(head, language, head_pos, PART)
            for lemma in self._lemmas(head, language, is_known=self._lead_anywhere(matches)):
                matches += self._spelt(lemma, language, head_pos, PART / 2 if matches else PART)
            if head != phrase and self._lead_anywhere(matches):
                return matches
        return []

    def _lead_anywhere(self, matches: list[Match]) -> bool:
        """Tell whether any of these words has a concept that the target language has a word for."""
        for match in matches:
            lexicon = self._inventory.lexicon(match.language)
            links = lexicon.links_of(match.word)
            if match.closeness > PART / 2 and self._is_named[lexicon.concept[links]].any():
                return True
            # A dictionary into English leads on through the terms of its glosses.
            if match.language != "en" and Kind.GLOSS in self._inventory.concepts.kind[lexicon.concept[links]]:
                return True
        return False

    def _respelt(self, form: str, language: str, pos: str) -> list[Match]:
        """Find the one word that is a single slip away from an unknown one: `laziness` for `lazyness`."""
        if len(form) < MIN_RESPELT or not form.islower():
            return []
        lexicon = self._inventory.lexicon(language)
        alike = [lexicon.forms[word] for word in lexicon.starting_with(form[:2])]
        near = process.extract(form, alike, scorer=OSA.distance, score_cutoff=1, limit=2)
        return self._spelt(near[0][0], language, pos, RESPELT) if len(near) == 1 else []

    def _compounds(self, form: str, gloss: Gloss, pos: str) -> list[Match]:
        """Find a term together with a short note, such as `plum (tree)` as `plum tree`."""
        matches = []
        for note in gloss.notes if gloss.language == "en" else ():
            word = re.sub(r"^(?:of |for )?(?:an? |the )?", "", note.lower())
            if len(word) > 1 and " " not in word:
                for compound in (f"{form} {word}", f"{word} {form}"):
                    matches += self._spelt(compound, "en", pos, 1)
        return matches

    def _lemmas(self, form: str, language: str, *, is_known: bool) -> Iterator[str]:
        """Yield what a form may be inflected from. The lemmatiser is slow to load, so it comes last."""
        lowered = form.lower()
        if language == "en":
            guesses = (
                lowered.removesuffix(end) + new for end, new in _ENGLISH_ENDINGS if lowered.endswith(end)
            )
            known = (g for g in guesses if len(g) > 2 and self._lead_anywhere(self._spelt(g, "en", "", 1)))
            lemma = next(known, "")
            if lemma:
                yield lemma
                return
        if not is_known and " " not in form:
            lemma = lemmatiser(language, compact=True)(form if language == "de" else lowered)
            if lemma != lowered:
                yield lemma

    def _spelt(self, form: str, language: str, pos: str, closeness: float) -> list[Match]:
        """Return the words that are spelt like a form.

        Those that differ in case or hyphens are less close.
        """
        lexicon = self._inventory.lexicon(language)
        likenesses = {word: _likeness(form, lexicon.forms[word]) for word in lexicon.find(form)}
        if not likenesses and language == "zh":
            return self._spelt(form, "zh-Hant", pos, closeness)
        # The best spelling that there is counts almost in full, unless it is a name for a common word.
        best = max(likenesses.values(), default=1)
        scale = 0.9 / best if 0.2 < best < 0.9 else 1
        return [
            Match(language, word, closeness * likeness * scale, pos) for word, likeness in likenesses.items()
        ]

    def _english_glosses(self, lookup: Lookup) -> Iterator[Lookup]:
        """Yield what a dictionary into English gives for a term, as further terms of the same sense."""
        if lookup.pivot.language == "en" or self._target == "en":
            return
        concepts, english = self._inventory.concepts, self._inventory.lexicon("en")
        match = max(lookup.matches, key=lambda match: match.closeness)
        lexicon = self._inventory.lexicon(match.language)
        for link in range(lexicon.starts[match.word], lexicon.starts[match.word + 1]):
            concept = int(lexicon.concept[link])
            is_unwanted = lexicon.marks[link] & Mark.OFFENSIVE and not lookup.may_offend
            if concepts.kind[concept] != Kind.GLOSS or lexicon.rank[link] > 4 or is_unwanted:
                continue
            pos = PARTS_OF_SPEECH[concepts.pos[concept]]
            weight = lookup.weight * float(lexicon.weight[link]) * 0.5 ** int(lexicon.rank[link])
            weight *= 1 if match.pos in ("", pos) else 0.2
            weight *= 1 + 3 * self._descriptions.fit(lookup.notes, concept)
            definition = stems(concepts.wording(concept).definition)
            for word, term_weight in self._inventory.words_for(concept, "en"):
                yield Lookup(
                    sense=lookup.sense,
                    pivot=lookup.pivot,
                    headword=Word(english.forms[word], pos, "en"),
                    weight=0.6 * weight * term_weight,
                    matches=[Match("en", word, match.closeness, pos)],
                    notes=lookup.notes,
                    classes=lookup.classes,
                    context=dict.fromkeys(definition - stems(english.forms[word]), 1.0),
                    may_offend=lookup.may_offend,
                )


def _without_tones(form: str) -> str:
    return unicodedata.normalize("NFC", _TONES.sub("", unicodedata.normalize("NFD", form)))


def _likeness(written: str, listed: str) -> float:
    if written == listed:
        return 0.3 if written.isupper() else 1
    likeness = 1.0 if written.casefold() == listed.casefold() else 0.3
    if listed[0].isupper() and not written[0].isupper():
        return likeness * (0.5 if " " in written else 0.1)
    return likeness * (0.5 if listed[0].isupper() and written.isupper() else 1)
