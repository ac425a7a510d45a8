"""Parts of speech and genders, as LexInfo names."""

import re
from functools import lru_cache

from tiad_rdf.model.normal import plain_letters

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
# LexInfo files affixes under another class, but DBnary and FreeDict give them as parts of speech.
LEXINFO_POS = frozenset((*_LEXINFO_NAMES.split(), "affix", "infix", "prefix", "suffix"))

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

# LexInfo names most kinds after their general part of speech, as in coordinatingConjunction.
_GENERAL = "adjective adverb article conjunction determiner noun numeral particle preposition pronoun verb"
_KINDS = {
    general: {name for name in LEXINFO_POS if name.endswith(general.title())} for general in _GENERAL.split()
}
_KINDS["adposition"] = {"preposition", "postposition", "circumposition", *_KINDS["preposition"]}
_KINDS["determiner"] |= _KINDS["article"]
_KINDS["verb"].add("copula")
# Apertium and its RDF edition tag some words with these and others with the general name, to tell them apart.
_KINDS["noun"].remove("properNoun")
_KINDS["adjective"].remove("presentParticipleAdjective")
_TAGGED_PRONOUNS = "demonstrative interrogative personal possessive reciprocal reflexivePersonal relative"
_KINDS["pronoun"] -= {f"{kind}Pronoun" for kind in _TAGGED_PRONOUNS.split()}
POS_KINDS = frozenset((general, kind) for general, kinds in _KINDS.items() for kind in kinds)
"""Each general part of speech with each kind that it matches. No pair has both its members in Apertium."""


def _inverted(**spellings: str) -> dict[str, str]:
    return {spelling: name for name, listed in spellings.items() for spelling in listed.split()}


# Dictionary abbreviations, Universal Dependencies tags, and the names that only LexInfo 3.0 has.
_OTHER_NAMES = _inverted(
    adjective="adjectivei adjectivena",
    adposition="adp",
    conjunction="conj",
    coordinatingConjunction="cconj",
    subordinatingConjunction="sconj",
    interjection="interj intj",
    preposition="prep",
    pronoun="pron",
    properNoun="propn",
    verb="aux auxiliary vb vi vt",
)
_BY_SPELLING = {name.lower(): name for name in LEXINFO_POS} | APERTIUM_POS | _OTHER_NAMES


@lru_cache(maxsize=4096)
def find_pos(text: str) -> str | None:
    """Return the LexInfo name for a name, abbreviation or IRI; "" for a blank; None if it is unknown."""
    name = re.split("[#/:]", text.strip().strip("<>"))[-1]
    return _BY_SPELLING.get(re.sub(r"[\s._-]", "", name).lower()) if text.strip() else ""


def pos_covers(general: str, kind: str) -> bool:
    """Tell whether the first part of speech says less than the second: it is none, or the general one."""
    return (not general and bool(kind)) or (general, kind) in POS_KINDS


def pos_agree(first: str, second: str) -> bool:
    """Tell whether words with these parts of speech may translate each other."""
    return first == second or pos_covers(first, second) or pos_covers(second, first)


# What dictionaries in the larger European languages write, in lower case, without accents, dots or blanks.
_POS_LABELS = _inverted(
    noun="nom nome nomen nombre nomcommun nouns substantiv substantif substantive substantiu "
    "substantivo sustantivo sostantivo subst sust sost s nm nf nmf sm sf smf сущ существительное vn",
    properNoun="nompropre nombrepropio nomeproprio nompropi propername name eigenname pn npr nprop собст",
    verb="verbe verbo verbs tv iv trv intrv vtr vintr vpr vprnl гл глаг глагол vder",
    adjective="adjectif adjectiu adjectivo adjektiv adjetivo aggettivo agg adjectives "
    "прил прилаг прилагопред прилагательное",
    adverb="adverbe adverbi adverbio avverbio avv adverbs нареч наречие",
    preposition="preposicao preposicio preposicion preposizione praposition prap prepositions предл предлог",
    postposition="postp postpos posposicao posposicion послел послелог",
    pronoun="pronom pronombre pronome pronomen pronouns мест местоимение",
    relativePronoun="pronrel prrel relpron",
    conjunction="conjonction conjuncao conjuncio conjuncion congiunzione cong konjunktion konj cnj союз",
    interjection="interjeccio interjeccion interjeicao interiezione interjektion exclamation excl int "
    "межд междометие",
    numeral="numerale zahlwort числ числительное",
    determiner="determinant determinante dem",
    article="art articulo artigo articolo artikel",
    particle="particule particula partikel ptcl part част частица",
    subordinatingConjunction="subord",
    prefix="pref",
    suffix="suff",
)
_GENDER_LABELS = _inverted(
    masculine="m masc masculine masculin masculino masculi maschile maskulin maskulinum nm sm м",
    feminine="f fem feminine feminin femenino feminino femeni femminile femininum nf sf ж",
    neuter="nt neut neutr neuter neutre neutro neutrum ср",
) | dict.fromkeys(("mf", "nmf", "smf"), "feminine masculine")
_LONE_GENDER_LABELS = _GENDER_LABELS | _inverted(neuter="n", commonGender="c common commongender")
# Number, valency and inflection class, which stand beside the part of speech.
_QUALIFIER = re.compile(
    r"sg|pl|plur\w*|sing\w*|inv\w*|tr|intr|(in|di|ambi)?transit\w+|refl\w*|prnl|pronominal|phrasal|stative|modal|irr\w*|"
    r"(un)?countable|loc|locuc\w+|locution|[a-z]?[0-9]+"
)
_MAX_LABEL = 100


def _label_words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain_letters(label).lower()) if len(label) <= _MAX_LABEL else ["?"]


@lru_cache(maxsize=4096)
def label_pos(label: str) -> str | None:
    """As find_pos, for whatever a dictionary writes: `n.`, `Nome`, `noun, f.`, `verb (tr.)` or `adj A3`.

    A label that gives two, such as `noun/verb`, is unknown.
    """
    if re.match(r"\s*<?(https?:|lexinfo:)", label):
        return find_pos(label)
    words = _label_words(label.partition("(")[0].strip() or label)
    if not words:
        return ""
    if words == ["pr"] and "." in label:
        return None  # Apertium's `pr` is a preposition, but a French dictionary's `pr.` is a pronoun.
    rest = [word for word in words if word not in _GENDER_LABELS or word in _POS_LABELS]
    for name in "".join(words), "".join(word for word in rest if not _QUALIFIER.fullmatch(word)):
        pos = _BY_SPELLING.get(name) or _POS_LABELS.get(name)
        if pos:
            return pos
    return None


@lru_cache(maxsize=4096)
def label_gender(label: str, *, alone: bool = False) -> str:
    """Return the genders in a label such as `f.`, `nm` or `noun (m/f)`, as `Entry.gender` holds them.

    In a field that holds gender `alone`, `n` is neuter and not a noun, and `c` is common.
    """
    labels = _LONE_GENDER_LABELS if alone else _GENDER_LABELS
    words = _label_words(label.rpartition("#")[2])
    return " ".join(sorted({name for word in words for name in labels.get(word, "").split()}))
