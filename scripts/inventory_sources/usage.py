"""Which words are offensive, and which name one sex. The sources say so of senses, and seldom of words."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from inventory_sources.reading import ConceptRecord
from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.concepts import PARTS_OF_SPEECH, Kind
from tiad_rdf.inventory.lexicon import Lexicon, Mark

OFFENSIVE_ENGLISH = frozenset(
    Path(__file__).with_name("offensive-english.txt").read_text("utf-8").splitlines()
)
"""Model-written. The tables give these words' senses no label, since Wiktionary puts that on the entry."""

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


def offensive_concepts(concepts: list[ConceptRecord], lexicons: dict[str, Lexicon]) -> Array:
    """Tell for each concept whether the words for it are offensive."""
    offensive = np.array([bool(concept.marks & Mark.OFFENSIVE) for concept in concepts])
    kind = np.array([concept.kind for concept in concepts])
    english = lexicons["en"]
    is_listed = np.array([form in OFFENSIVE_ENGLISH for form in english.forms])[english.word]
    is_direct = (english.marks & Mark.INDIRECT) == 0
    # A synset mixes registers, so only its first word speaks for it. So does a gloss's first term.
    offensive[english.concept[is_listed & is_direct & (english.place == 0)]] = True
    # Where many languages label their first word for a table, the English one is offensive too.
    labelled, listed = np.zeros(len(concepts)), np.zeros(len(concepts))
    for lexicon in lexicons.values():
        is_first = lexicon.place == 0
        listed[lexicon.concept[is_first]] += 1
        labelled[lexicon.concept[is_first & ((lexicon.marks & Mark.OFFENSIVE) > 0)]] += 1
    return offensive | ((kind == Kind.TABLE) & (labelled >= 2) & (labelled >= 0.2 * listed))


def word_usage(
    lexicon: Lexicon, language: str, concepts: dict[str, Array], sexes: Array
) -> Iterator[tuple[str, str, str]]:
    """Yield a form, a part of speech ("" for all) and `offensive`, `female` or `male`, for each such word."""
    kind, pos = concepts["kind"][lexicon.concept], concepts["pos"][lexicon.concept]
    # A sense counts by how many languages name it, or by its place in a dictionary's entry.
    salience = concepts["languages"][lexicon.concept].astype(float)
    salience = np.where(kind == Kind.GLOSS, 0.2 if language == "en" else 12 * 0.5**lexicon.rank, salience)
    salience *= np.where(lexicon.marks & Mark.INDIRECT, 0.1, 1 + np.log1p(lexicon.uses.astype(float)))
    is_labelled = (lexicon.marks & Mark.OFFENSIVE) > 0
    is_offensive = is_labelled | ((concepts["marks"][lexicon.concept] & Mark.OFFENSIVE) > 0)
    # The wordnets lost their words' labels, so a plain synset says little for a word.
    trust = np.where((kind == Kind.SYNSET) & (language != "en"), 0.15, 1) * np.where(is_labelled, 2, 1)
    weight = salience * trust * np.where(is_offensive, 1, 0.8**lexicon.place)

    def share(chosen: Array, weights: Array) -> Array:
        totals = np.bincount(lexicon.word, weights, len(lexicon.forms))
        return np.bincount(lexicon.word, weights * chosen, len(lexicon.forms)) / np.maximum(totals, 1e-9)

    always = share(is_offensive, weight) >= 0.45
    if language == "en":
        always |= np.array([form in OFFENSIVE_ENGLISH for form in lexicon.forms])
    for word in np.flatnonzero(always):
        yield lexicon.forms[word], "", "offensive"
    for name in ("noun", "verb", "adjective"):
        in_pos = share(is_offensive, weight * (pos == PARTS_OF_SPEECH.index(name))) >= 0.55
        for word in np.flatnonzero(in_pos & ~always):
            yield lexicon.forms[word], name, "offensive"
    as_noun = salience * 0.8**lexicon.place * (pos == PARTS_OF_SPEECH.index("noun"))
    female, male = (share(sexes[lexicon.concept] == sex, as_noun) for sex in (FEMALE, MALE))
    for name, one, other in (("female", female, male), ("male", male, female)):
        for word in np.flatnonzero((one >= 0.3) & (one >= 3 * other)):
            yield lexicon.forms[word], "noun", name
