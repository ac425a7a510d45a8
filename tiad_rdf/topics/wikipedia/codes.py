"""The codes of Wikipedias, some of which are not those of their languages."""

from collections.abc import Iterable

from tiad_rdf.model.normal import find_language

# Wikis that go by two codes, after MediaWiki's LanguageCode.php. The second is the language's own.
_RENAMED = {
    "als": "gsw",
    "bat-smg": "sgs",
    "be-x-old": "be-tarask",
    "bh": "bho",
    "cbk-zam": "cbk",
    "eml": "egl",
    "fiu-vro": "vro",
    "no": "nb",
    "nrm": "nrf",
    "roa-rup": "rup",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}
# Wikis in a variety of a language that has a wiki of its own too.
_VARIETIES = {"map-bms": "jv", "roa-tara": "nap", "simple": "en"}


def current_code(code: str) -> str:
    """Return the one code that stands for a wiki, whichever of its codes is given."""
    return _RENAMED.get(code, code)


def wiki_language(code: str) -> str | None:
    return find_language(_VARIETIES.get(code) or current_code(code))


def spellings(wikis: Iterable[str]) -> dict[str, str]:
    """Return each of some wikis under every code that a table of links may give it."""
    current = {current_code(wiki): wiki for wiki in wikis}
    return current | {old: current[new] for old, new in _RENAMED.items() if new in current}
