"""The properties and classes of lexical data, by the role that they play in finding translations."""

from collections.abc import Iterable
from functools import lru_cache

from tiad_rdf.model.normal import find_language
from tiad_rdf.model.pos import APERTIUM_POS, find_pos
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import DCAT, DCT, LEXINFO, LEXINFO3, LIME, ONTOLEX, RDF, TIAD, VARTRANS, VOID

_LEMON = ("http://www.lemon-model.net/lemon#", "http://lemon-model.net/lemon#")
_CORE = (ONTOLEX, *_LEMON)
_TR = "http://purl.org/net/translation#"
_DBNARY = "http://kaiko.getalp.org/dbnary#"
_DC = "http://purl.org/dc/elements/1.1/"
_LEXINFOS = (LEXINFO, LEXINFO3, "http://lexinfo.net/ontology/2.0/lexinfo#")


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
# With none of these properties, and no tags for parts of speech, a file is OntoLex as we would write it.
NOT_V2 = {
    *_terms(_LEMON, "lexicalForm", "writtenRep", "isSenseOf"),
    *_terms(_LEXINFOS[1:], "partOfSpeech"),
    *_terms([_TR], "translationSource"),
    *(
        term
        for role in ("canonical", "sense", "relates", "shortcut", "translation of")
        for term in ROLES[role]
    ),
}
TRANSLATION = set(_terms([VARTRANS, _TR], "Translation"))
INFERRED = f"<{TIAD}InferredTranslation>"
DATASETS = {
    *_terms([VARTRANS, _TR], "TranslationSet"),
    *_terms([LIME, *_LEMON], "Lexicon"),
    *_terms([VOID, DCAT], "Dataset"),
}
UNINFORMATIVE = set(_terms(_CORE, "LexicalEntry", "LexicalSense", "Form"))

NO_WORD = "translations of a word that is empty or has no language"


def language_of(value: str) -> str | None:
    """Return the language that a tag gives, or an IRI that ends in one."""
    return find_language(value.rsplit("/", 1)[-1])


@lru_cache(maxsize=4096)
def parts_of_speech(given: tuple[str, ...], properties: tuple[str, ...]) -> tuple[str, ...]:
    """Return an entry's parts of speech, or just "", from its terms in the roles `pos` and `tag`."""
    names = {find_pos(ntriples.value(term)) or "" for term in given} - {""}
    if not names:
        # ACoLi's raw edition lists Apertium's tags in no order, or only a paradigm such as `house__n`.
        tags = [ntriples.value(term).rpartition("#")[2] for term in properties]
        tags = [tag for tag in tags if tag in APERTIUM_POS] or [tag.rpartition("__")[2] for tag in tags]
        names = {APERTIUM_POS[tag] for tag in tags if tag in APERTIUM_POS}
    return tuple(sorted(names)) or ("",)
