"""Which words are offensive, and which name one sex. The sources say so of senses, and seldom of words."""

import re
from collections.abc import Iterator

import numpy as np
import wordfreq
from scipy import sparse

from inventory_sources.reading import ConceptRecord
from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH, Kind
from tiad_rdf.inventory.lexicon import Lexicon, Mark
from tiad_rdf.runtime.resources import table_beside

OFFENSIVE_SENSES = dict(table_beside(__file__, "offensive-english.tsv"))
"""English words that are offensive in `all` or `some` senses. The list is model-written.

Their tables have no label, since Wiktionary puts that on the entry.
"""
KNOWN_USAGE = {
    (language, usage): words.split() for language, usage, words in table_beside(__file__, "known-usage.tsv")
}
"""Words that are `offensive` though the sources give them no label, or `plain` though they know only their
slang. The list is model-written.
"""
_SWEARING = re.compile(
    r"fuck|\bshit|shit\b|\bcunt|whore\b|slut\b|\bnigger|\bwank|\bpiss\b|goddamn|dammit|\barse\b|asshole"
)
_TABOO = re.compile(
    r"penis|genital|vagina|vulva|testic|scrotum|breast|buttocks|\banus|\bsex\b|sexual|masturbat|semen|ejaculat|"
    r"defecat|lesbian|\bgay\b|effeminate|prostitut|whore|strumpet|loose morals|promiscuous|disagreeable"
)

PLAIN = 0.7
"""What a plain sense weighs against an offensive one.

A word wrongly written does more harm than one left out.
"""
ECHO = 0.6
"""What is left of that where the word only follows the usual one for a concept near its offensive sense."""
UNLISTED = 2.5
"""The weight of the senses that no source lists, for each step of a word's Zipf frequency above 3.2."""

FEMALE, MALE = -1, 1
_FEMALES = """female woman women girl girls wife wives mother daughter sister aunt niece queen lady widow
grandmother granddaughter bride princess goddess nun girlfriend actress waitress stepmother stepdaughter
stepsister mother-in-law daughter-in-law sister-in-law hen mare"""
_MALES = """male man men boy boys husband father son brother uncle nephew king gentleman widower grandfather
grandson bridegroom prince monk boyfriend stepfather stepson stepbrother father-in-law son-in-law
brother-in-law rooster stallion"""
_SEXES = dict.fromkeys(_FEMALES.split(), FEMALE) | dict.fromkeys(_MALES.split(), MALE)
_AFTER_HEAD = re.compile(
    r" (?:of|who|whose|whom|that|which|to|in|for|with|from|by|on|at|as|when|between|[a-z]{2,}ing|worn|used) |"
    r"[;(]"
)
_POSSESSOR = re.compile(r".*(?:'s|’s|s') ")


def concept_sexes(concepts: list[ConceptRecord], neighbours: sparse.coo_array) -> Array:
    """Return FEMALE or MALE for each noun whose definition names a being of one sex, and 0 for all others."""
    stated = np.array([_stated_sex(concept) for concept in concepts], np.float32)
    # A table's definition may be a mere hint, such as `royal ruler`. Its closest neighbours then decide.
    close = neighbours.tocsr().multiply(neighbours.tocsr() >= 0.55)
    votes = (close @ stated) / np.maximum(close.sum(axis=1), 0.01)
    return np.where((stated == 0) & (np.abs(votes) > 0.7), np.sign(votes), stated).astype(np.int8)


def _stated_sex(concept: ConceptRecord) -> int:
    if concept.pos != "noun" or (concept.kind == Kind.SYNSET and not concept.is_being):
        return 0
    definition = re.sub(r"^\([^)]*\) |^[^:]{,25}: ", "", concept.wording.definition.lower())
    head = _POSSESSOR.sub("", _AFTER_HEAD.split(definition)[0])
    words = re.findall(r"[a-z-]+", head)
    if not words or ({"or", "and"} & set(words) and {"person", "child", "one"} & set(words)):
        return _SEXES.get(concept.wording.name, 0)
    # `a female fox` and `an old woman` name a sex, and `a woman hater` does not.
    named = {_SEXES[word] for word in words if word in ("female", "male")}
    named |= {_SEXES[word] for word in re.findall(r"[a-z-]+(?=$|,| or | and )", head) if word in _SEXES}
    if not named and concept.wording.name != "man":
        return _SEXES.get(concept.wording.name, 0)
    return named.pop() if len(named) == 1 else 0


def offensive_concepts(
    concepts: list[ConceptRecord], lexicons: dict[str, Lexicon], neighbours: sparse.coo_array
) -> Array:
    """Tell for each concept whether the words for it are offensive."""
    offensive = np.array([_is_offensive(concept) for concept in concepts])
    kind = np.array([concept.kind for concept in concepts])
    english = lexicons["en"]
    is_listed = np.array([OFFENSIVE_SENSES.get(form) == "all" for form in english.forms])[english.word]
    is_direct = (english.marks & Mark.INDIRECT) == 0
    # A synset mixes registers, so only its first word speaks for it. So does a gloss's first term.
    offensive[english.concept[is_listed & is_direct & (english.place == 0)]] = True
    # Where many languages label their first word for a table, the English one is offensive too.
    labelled, listed = np.zeros(len(concepts)), np.zeros(len(concepts))
    for lexicon in lexicons.values():
        is_first = lexicon.place == 0
        listed[lexicon.concept[is_first]] += 1
        labelled[lexicon.concept[is_first & ((lexicon.marks & Mark.OFFENSIVE) > 0)]] += 1
    is_table = kind == Kind.TABLE
    offensive |= is_table & (labelled >= 2) & (labelled >= 0.2 * listed)
    # So is a rare English word whose translations are mostly those of offensive ones.
    near_offensive, near = neighbours @ (offensive & is_table), neighbours @ is_table
    return offensive | (is_table & (listed < 12) & (near_offensive >= 0.6) & (near_offensive >= 0.5 * near))


def _is_offensive(concept: ConceptRecord) -> bool:
    definition = concept.wording.definition.lower()
    is_slang = concept.wording.name in OFFENSIVE_SENSES or "slang" in definition
    is_coarse = concept.kind == Kind.TABLE and is_slang and bool(_TABOO.search(definition))
    is_swearing = concept.kind == Kind.TABLE and bool(_SWEARING.search(concept.wording.name))
    return is_coarse or is_swearing or bool(concept.marks & Mark.OFFENSIVE)


class WordUsage:
    """Weighs the senses of one language's words. Each array has a value for each link."""

    def __init__(self, lexicon: Lexicon, language: str, facts: dict[str, Array]) -> None:
        self._lexicon, self._language = lexicon, language
        self._kind, self._pos = facts["kind"][lexicon.concept], facts["pos"][lexicon.concept]
        self._languages = facts["languages"][lexicon.concept].astype(float)
        self._is_offensive = ((lexicon.marks | facts["marks"][lexicon.concept]) & Mark.OFFENSIVE) > 0
        if language == "en":
            # An offensive word is often glossed with plain English.
            self._is_offensive &= self._kind != Kind.GLOSS
        # A sense counts by how many languages name it, or by its place in a dictionary's entry.
        as_gloss = 0.02 if language == "en" else 12 * 0.5**lexicon.rank
        salience = np.where(self._kind == Kind.GLOSS, as_gloss, self._languages)
        salience *= np.where(lexicon.marks & Mark.INDIRECT, 0.01, 1 + lexicon.uses.astype(float))
        self._salience = np.sqrt(salience) * np.maximum(0.8**lexicon.place, 0.4)

    def _total(self, values: Array) -> Array:
        return np.bincount(self._lexicon.word, values, len(self._lexicon.forms))

    def _share(self, chosen: Array, weights: Array) -> Array:
        return self._total(np.where(chosen, weights, 0)) / np.maximum(self._total(weights), 1e-9)

    def _frequencies(self, wanted: Array) -> Array:
        """Return the Zipf frequency of the wanted words, or 0 where wordfreq has none."""
        frequencies = np.zeros(len(wanted))
        if self._language in wordfreq.available_languages("small"):
            shares = wordfreq.get_frequency_dict(self._language, "small")
            for word in np.flatnonzero(wanted):
                frequencies[word] = np.log10(shares.get(self._lexicon.forms[word].casefold(), 1e-9)) + 9
        return frequencies

    def offences(self, neighbours: sparse.csr_array) -> Iterator[tuple[str, str, str]]:
        """Yield a form, a part of speech ("" for all), and `offensive` or `partly offensive`."""
        lexicon, is_offensive = self._lexicon, self._is_offensive
        entries = np.ones(is_offensive.sum()), (lexicon.word[is_offensive], lexicon.concept[is_offensive])
        offensive_senses = sparse.csr_array(entries, shape=(len(lexicon.forms), neighbours.shape[0]))
        near = offensive_senses @ (neighbours + neighbours.T)
        # A vulgar word is often listed, with no label, after the plain word for the same thing.
        is_echo = (near[lexicon.word, lexicon.concept.copy()] > 0) & ~is_offensive
        # The wordnets lost their words' labels, so a plain synset says little for a word.
        is_unlabelled = (self._kind == Kind.SYNSET) & (self._language != "en")
        weights = self._salience * np.where(is_unlabelled, 0.2, 1)
        weights[(lexicon.marks & Mark.OFFENSIVE) > 0] *= 0.6
        weights[is_echo & is_unlabelled] = 0
        weights[is_echo & (lexicon.place > 0)] *= ECHO
        # The first word for a common thing is a plain word, whatever else it may mean.
        is_common = (self._kind == Kind.TABLE) & (self._languages >= np.where(is_echo, 20, 10))
        is_plain = is_common & (lexicon.place == 0) & ~is_offensive & (lexicon.marks == 0)

        # A frequent word has more senses than the sources list.
        unlisted = UNLISTED * np.maximum(self._frequencies(self._total(is_offensive) > 0) - 3.2, 0)

        def are_offensive(within: Array) -> Array:
            for_it = self._total(np.where(within & is_offensive, weights, 0))
            against = PLAIN * self._total(np.where(within & ~is_offensive, weights, 0)) + unlisted
            return (for_it > against) & (self._total(is_plain & within) == 0)

        always = are_offensive(np.ones(len(weights), bool))
        # The plural of a plain word is listed only for its slang sense, as `melons` is.
        plain_forms = {lexicon.forms[word] for word in np.flatnonzero(self._total(is_plain))}
        is_plural = np.array([form[-1] == "s" and form[:-1] in plain_forms for form in lexicon.forms])
        always &= ~is_plural
        if self._language == "en":
            always |= np.array([OFFENSIVE_SENSES.get(form) == "all" for form in lexicon.forms])
        is_known_plain = np.isin(lexicon.forms, KNOWN_USAGE.get((self._language, "plain"), []))
        known_offensive = KNOWN_USAGE.get((self._language, "offensive"), [])
        always &= ~is_known_plain & ~np.isin(lexicon.forms, known_offensive)
        yield from self._rows(always, "", "offensive")
        # A dictionary or a language model may give one of these even where the inventory lacks it.
        yield from ((form, "", "offensive") for form in known_offensive)
        is_settled = always | is_known_plain | np.isin(lexicon.forms, known_offensive)
        partly = (self._share(is_offensive, weights) >= 0.3) & ~is_settled
        for pos in ("noun", "verb", "adjective"):
            yield from self._rows(
                are_offensive(self._pos == PARTS_OF_SPEECH.index(pos)) & partly & ~is_plural, pos, "offensive"
            )
        yield from self._rows(partly, "", "partly offensive")

    def sexes(self, concept_sexes: Array) -> Iterator[tuple[str, str, str]]:
        """Yield a form, `noun`, and `female` or `male`."""
        weights = self._salience**2 * np.where(self._pos == PARTS_OF_SPEECH.index("noun"), 1, 0.3)
        female, male = (
            self._share(concept_sexes[self._lexicon.concept] == sex, weights) for sex in (FEMALE, MALE)
        )
        yield from self._rows((female >= 0.3) & (female >= 3 * male), "noun", "female")
        yield from self._rows((male >= 0.3) & (male >= 3 * female), "noun", "male")

    def _rows(self, chosen: Array, pos: str, usage: str) -> Iterator[tuple[str, str, str]]:
        return (
            (self._lexicon.forms[word], pos, usage) for word in np.flatnonzero(chosen & self._lexicon.is_word)
        )
