"""The properties and classes of lexical data, by the role that they play in finding translations."""

from collections.abc import Iterable
from functools import lru_cache

from tiad_rdf.model.normal import find_language
from tiad_rdf.model.pos import APERTIUM_POS, find_pos, label_gender
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import DCAT, DCT, LEXINFO, LEXINFO3, LIME, ONTOLEX, RDF, SKOS, TIAD, VARTRANS, VOID
from tiad_rdf.runtime.resources import table_beside

_LEMON = ("http://www.lemon-model.net/lemon#", "http://lemon-model.net/lemon#")
_CORE = (ONTOLEX, *_LEMON)
_TR = "http://purl.org/net/translation#"
_DBNARY = "http://kaiko.getalp.org/dbnary#"
_DC = "http://purl.org/dc/elements/1.1/"
_OTHER_LEXINFOS = (LEXINFO3, "http://lexinfo.net/ontology/2.0/lexinfo#")
_LEXINFOS = (LEXINFO, *_OTHER_LEXINFOS)
_WORDNETS = ("https://globalwordnet.github.io/schemas/wn#", "http://wordnet-rdf.princeton.edu/ontology#")
_WIKIBASE = "http://wikiba.se/ontology#"
_WDT = "http://www.wikidata.org/prop/direct/"
_GENDER_TAGS = {"m", "f", "mf", "nt", "ut"}
# Apertium's tags that say more than their part of speech does.
_CLASS_TAGS = {"vbser", "vbhaver", "vaux", "preadv", "predet", "cnjadv"}

WIKIDATA = "http://www.wikidata.org/entity/"
_ITEMS = table_beside(__file__, "wikidata.tsv")
WIKIDATA_POS = {item: name for item, kind, name in _ITEMS if kind == "pos"}
WIKIDATA_GENDERS = {item: name for item, kind, name in _ITEMS if kind == "gender"}


def _terms(namespaces: Iterable[str], *names: str) -> tuple[str, ...]:
    return tuple(f"<{namespace}{name}>" for namespace in namespaces for name in names)


ROLES = {
    "type": _terms([RDF], "type"),
    "form": _terms(_CORE, "lexicalForm"),
    "canonical": _terms(_CORE, "canonicalForm"),
    "other": _terms(_CORE, "otherForm"),
    "written": _terms(_CORE, "writtenRep"),
    "pos": _terms(_LEXINFOS, "partOfSpeech"),
    "tag": _terms(_LEXINFOS, "morphosyntacticProperty"),
    "gender": _terms(_LEXINFOS, "gender"),
    "sense of": _terms(_CORE, "isSenseOf"),
    "sense": _terms(_CORE, "sense"),
    "entry": _terms([LIME, *_LEMON], "entry"),
    "language": _terms([LIME, DCT, _DC, *_LEMON], "language"),
    "source": (f"<{VARTRANS}source>", f"<{_TR}translationSource>"),
    "target": (f"<{VARTRANS}target>", f"<{_TR}translationTarget>"),
    "relates": (f"<{VARTRANS}relates>", f"<{_TR}translationSense>"),
    "category": _terms([VARTRANS], "category"),
    "member": _terms([VARTRANS, _TR], "trans"),
    "shortcut": _terms([VARTRANS], "translation", "translatableAs") + _terms(_LEXINFOS, "translation"),
    "translation of": _terms([_DBNARY], "isTranslationOf"),
    "written form": _terms([_DBNARY], "writtenForm"),
    "target language": _terms([_DBNARY], "targetLanguage", "targetLanguageCode"),
    "license": (f"<{DCT}license>", "<http://creativecommons.org/ns#license>"),
    "credit": _terms([DCT, _DC], "creator", "rightsHolder"),
}
"""Those that are read in files and at endpoints."""

_FURTHER = {
    "pos": _terms(_WORDNETS, "partOfSpeech") + _terms([_WIKIBASE], "lexicalCategory"),
    "shortcut": _terms(_LEXINFOS, "senseTranslation") + _terms([_WDT], "P5972"),
    "lemma": _terms([_WIKIBASE], "lemma"),
    "label": _terms(["http://www.w3.org/2000/01/rdf-schema#"], "label"),
    "gender": _terms([_WDT], "P5185"),
    "item": _terms([_WDT], "P5137"),
    "concept": _terms(_CORE, "reference", "isLexicalizedSenseOf", "denotes", "evokes"),
    "concept source": _terms([TIAD], "conceptSource"),
    "index": _terms(_WORDNETS, "ili"),
    "gloss": _terms([_DBNARY], "gloss"),
    "analysis": _terms([TIAD], "analysis"),
    "direction": _terms([TIAD], "direction"),
    "sense label": _terms([TIAD], "senseLabel"),
    "sense gloss": _terms([TIAD], "gloss"),
    "sense number": _terms([TIAD], "senseNumber"),
    "place": _terms([TIAD], "place"),
    "definition": _terms([SKOS], "definition"),
    "identifier": _terms([DCT], "identifier"),
    "preferred label": _terms([SKOS], "prefLabel"),
    "other label": _terms([SKOS], "altLabel"),
}
FILE_ROLES = {role: ROLES.get(role, ()) + _FURTHER.get(role, ()) for role in ROLES | _FURTHER}
# With none of these properties, and no tags for parts of speech, a file is OntoLex as we would write it.
NOT_V2 = {
    *_terms(_LEMON, "lexicalForm", "writtenRep", "isSenseOf"),
    *_terms(_OTHER_LEXINFOS, "partOfSpeech"),
    *_terms([_TR], "translationSource"),
    *(term for role in ("relates", "shortcut", "translation of", "item") for term in FILE_ROLES[role]),
    *_FURTHER["pos"],
}
TRANSLATION = set(_terms([VARTRANS, _TR], "Translation"))
INFERRED = f"<{TIAD}InferredTranslation>"
DATASETS = {
    *_terms([VARTRANS, _TR], "TranslationSet"),
    *_terms([LIME, *_LEMON], "Lexicon"),
    *_terms([VOID, DCAT], "Dataset"),
    *_terms([SKOS], "ConceptScheme"),
}
ENTRY_CLASSES = set(_terms(_CORE, "LexicalEntry", "Word", "MultiwordExpression", "MultiWordExpression"))
UNINFORMATIVE = set(_terms(_CORE, "LexicalSense", "Form"))

NO_WORD = "translations of a word that is empty or has no language"


def language_of(value: str) -> str | None:
    """Return the language that a tag gives, or an IRI that ends in one."""
    return find_language(value.rsplit("/", 1)[-1])


@lru_cache(maxsize=4096)
def parts_of_speech(given: tuple[str, ...], properties: tuple[str, ...]) -> tuple[str, ...]:
    """Return an entry's parts of speech, or just "", from its terms in the roles `pos` and `tag`."""
    names = {_pos(ntriples.value(term)) for term in given} - {""}
    if not names:
        # ACoLi's raw edition lists Apertium's tags in no order, or only a paradigm such as `house__n`.
        tags = [ntriples.value(term).rpartition("#")[2] for term in properties]
        tags = [tag for tag in tags if tag in APERTIUM_POS] or [tag.rpartition("__")[2] for tag in tags]
        names = {APERTIUM_POS[tag] for tag in tags if tag in APERTIUM_POS}
    return tuple(sorted(names)) or ("",)


@lru_cache(maxsize=4096)
def apertium_tags(properties: tuple[str, ...]) -> tuple[str, ...]:
    """Return the part of speech and a noun's gender among an entry's tags, if it has just one of each."""
    tags = {ntriples.value(term).rpartition("#")[2] for term in properties}
    pos_tags = tuple(tags & APERTIUM_POS.keys())
    if len(pos_tags) != 1 or pos_tags == ("np",):
        return ()
    if pos_tags != ("n",):
        return pos_tags
    gender_tags = tuple(tags & _GENDER_TAGS)
    is_undecided = len(gender_tags) > 1 or "GD" in tags
    return () if is_undecided else pos_tags + gender_tags


def tag_in_iri(entry: str) -> tuple[str, ...]:
    """Return the tag in the IRI of an Apertium entry such as `ser-vbser-es`, unless it is the usual one."""
    tag = entry.rpartition("-")[0].rpartition("-")[2]
    return (tag,) if tag in _CLASS_TAGS else ()


@lru_cache(maxsize=256)
def genders(terms: tuple[str, ...]) -> str:
    """Return the terms in the role `gender` as `Entry.gender` has them."""
    values = [ntriples.value(term).removeprefix(WIKIDATA).rpartition("#")[2] for term in terms]
    return label_gender(" ".join(WIKIDATA_GENDERS.get(value, value) for value in values), alone=True)


def _pos(value: str) -> str:
    if value.startswith(WIKIDATA):
        return WIKIDATA_POS.get(value.removeprefix(WIKIDATA), "")
    return find_pos(value.removesuffix("_satellite")) or ""
