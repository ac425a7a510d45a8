"""Parts of speech, as LexInfo names."""

import re
from functools import lru_cache

# The individuals of lexinfo:PartOfSpeech in LexInfo 2.0, the version that Apertium RDF uses.
_LEXINFO_NAMES = """
adjective adposition adverb adverbialPronoun affirmativeParticle affixedPersonalPronoun allusivePronoun
article bullet cardinalNumeral circumposition closeParenthesis collectivePronoun colon comma commonNoun
comparativeParticle compoundPreposition conditionalParticle conditionalPronoun conjunction
coordinatingConjunction coordinationParticle copula deficientVerb definiteArticle demonstrativeDeterminer
demonstrativePronoun determiner diminutiveNoun distinctiveParticle emphaticPronoun exclamativeDeterminer
exclamativePoint exclamativePronoun existentialPronoun fusedPreposition fusedPrepositionDeterminer
fusedPrepositionPronoun fusedPronounAuxiliary futureParticle generalAdverb generalizationWord genericNumeral
impersonalPronoun indefiniteArticle indefiniteCardinalNumeral indefiniteDeterminer
indefiniteMultiplicativeNumeral indefiniteOrdinalNumeral indefinitePronoun infinitiveParticle interjection
interrogativeCardinalNumeral interrogativeDeterminer interrogativeMultiplicativeNumeral
interrogativeOrdinalNumeral interrogativeParticle interrogativePronoun interrogativeRelativePronoun
invertedComma irreflexivePersonalPronoun letter lightVerb mainVerb modal multiplicativeNumeral
negativeParticle negativePronoun noun numeral numeralFraction openParenthesis ordinalAdjective
participleAdjective particle partitiveArticle pastParticipleAdjective personalPronoun plainVerb point
possessiveAdjective possessiveDeterminer possessiveParticle possessivePronoun possessiveRelativePronoun
postposition preposition prepositionalAdverb presentParticipleAdjective presentativePronoun pronominalAdverb
pronoun properNoun punctuation qualifierAdjective questionMark reciprocalPronoun reflexiveDeterminer
reflexivePersonalPronoun reflexivePossessivePronoun relationNoun relativeDeterminer relativeParticle
relativePronoun semiColon slash strongPersonalPronoun subordinatingConjunction superlativeParticle
suspensionPoints unclassifiedParticle verb weakPersonalPronoun
"""
LEXINFO_POS = frozenset(_LEXINFO_NAMES.split())

APERTIUM_POS = {
    "n": "noun",
    "np": "properNoun",
    "adj": "adjective",
    "adv": "adverb",
    "preadv": "adverb",
    "vblex": "verb",
    "v": "verb",
    "vbser": "verb",
    "vbhaver": "verb",
    "vaux": "verb",
    "vbmod": "modal",
    "num": "numeral",
    "prn": "pronoun",
    "rel": "relativePronoun",
    "pr": "preposition",
    "post": "postposition",
    "det": "determiner",
    "predet": "determiner",
    "cnjcoo": "coordinatingConjunction",
    "cnjsub": "subordinatingConjunction",
    "cnjadv": "subordinatingConjunction",
    "ij": "interjection",
}
"""Apertium's tags. The first tag listed for a part of speech is its usual one."""

# Dictionary abbreviations, Universal Dependencies tags, and the names that only LexInfo 3.0 has.
_OTHER_NAMES = {
    "adjectivei": "adjective",
    "adjectivena": "adjective",
    "adp": "adposition",
    "aux": "verb",
    "auxiliary": "verb",
    "cconj": "coordinatingConjunction",
    "conj": "conjunction",
    "interj": "interjection",
    "intj": "interjection",
    "prep": "preposition",
    "pron": "pronoun",
    "propn": "properNoun",
    "sconj": "subordinatingConjunction",
    "vb": "verb",
    "vi": "verb",
    "vt": "verb",
}
_BY_SPELLING = {name.lower(): name for name in LEXINFO_POS} | APERTIUM_POS | _OTHER_NAMES


@lru_cache(maxsize=4096)
def find_pos(text: str) -> str | None:
    """Return the LexInfo name for a name, abbreviation or IRI; "" for a blank; None if it is unknown."""
    name = re.split("[#/:]", text.strip().strip("<>"))[-1]
    return _BY_SPELLING.get(re.sub(r"[\s._-]", "", name).lower()) if text.strip() else ""
