"""Languages by code and by name, from the CLDR and Wiktionary data of `language_data`."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import langcodes

from tiad_rdf.model.normal import find_language, parse_tag, plain_letters

_MAX_NAME = 80
# The pivots' and TIAD's languages, whose names for languages are often typed without accents.
_UNACCENTED = ("ca", "de", "es", "fr", "pt", "ro", "tr", "cs")
_MISSING_FROM_DATA = {"castellano": "es", "castella": "es", "valenciano": "ca", "valencia": "ca"}
_QUALIFIED = re.compile(r"(.+?)\s*\((.+)\)")


def language_of(text: str) -> str | None:
    """Return the language that a code or a name gives: `spa`, `Spanish`, `Español` or `espagnol`.

    Many short words are some language's code or name, so use this where a language is expected.
    """
    return find_language(language_tag(text))


@lru_cache(maxsize=4096)
def language_tag(text: str) -> str:
    """Return the well-formed BCP 47 tag for a code or a name, with any region and script, or else ""."""
    text = text.strip()
    if len(text) > _MAX_NAME:
        return ""
    code = find_language(text)
    tag = text if code else ""
    # `Gen` is the name of one rare language, and `gen` could be the code of another.
    if not code or (text.istitle() and not is_familiar(code)):
        tag = (_tag_by_name(text) if len(text.encode()) > 2 else "") or tag
    if not tag:
        return ""
    parsed = parse_tag(tag)
    return str(parsed.simplify_script()) if parsed.is_valid() else find_language(tag) or ""


@lru_cache(maxsize=4096)
def language_name(language: str) -> str:
    """Return a language's English name, or its code if it has none."""
    try:
        name = langcodes.Language.get(language, normalize=False).display_name()
    except ValueError:
        return language
    return language if name.startswith("Unknown language") else name


@lru_cache(maxsize=4096)
def is_familiar(language: str) -> bool:
    """Tell whether a language has a two-letter code or a CLDR locale, as about 330 of the 8,000 do."""
    primary = language.partition("-")[0]
    return len(primary) == 2 or _names_path(primary).exists()


def is_script(code: str) -> bool:
    """Tell whether four letters are an ISO 15924 code, such as Latn."""
    return bool(langcodes.tag_is_valid(f"und-{code}"))


@lru_cache(maxsize=4096)
def is_english_name(name: str) -> bool:
    from language_data.names import normalize_name

    return normalize_name(name) in _names("en", "language")


def _tag_by_name(name: str) -> str:
    """Return the tag for a name, which may have a script or a region in brackets, or ""."""
    tag = _look_up(name)
    if tag:
        return _language_of_family(tag)
    qualified = _QUALIFIED.fullmatch(name)
    if not qualified:
        return ""
    language, qualifier = qualified.groups()
    tag = _look_up(language)
    if not tag:
        return ""
    script = _look_up(qualifier, "script")
    if script:
        return f"{tag}-{script}"
    region = _look_up(qualifier, "territory") or qualifier.upper()
    is_region = len(region) == 2 and langcodes.tag_is_valid(f"{tag}-{region}")
    return f"{tag}-{region}" if is_region else tag


def _language_of_family(tag: str) -> str:
    """Return Quechua for the Quechuan family, whose code no dictionary uses, and any other tag as it is."""
    code = tag.partition("-")[0]
    if is_familiar(code) or code not in _families():
        return tag
    family = language_name(code).split()[0]
    for name in family.removesuffix("n"), family:
        member = _look_up(name)
        if member and member not in _families():
            return member
    return tag


def _look_up(name: str, category: str = "language") -> str:
    """Find a whole name. The library also takes a prefix, which makes `Gender` the language Gende."""
    from language_data.names import normalize_name

    key = normalize_name(" ".join(name.replace("_", " ").split()))
    found = _names("und", category).get(key) or _names("en", category).get(key)
    if found:
        return str(found[0].decode())
    return _without_accents().get(plain_letters(key), "") if category == "language" else ""


@cache
def _families() -> set[str]:
    from langcodes.registry_parser import parse_registry

    return {item["Subtag"] for item in parse_registry() if item.get("Scope") == "collection"}  # type: ignore[no-untyped-call]


@cache
def _without_accents() -> dict[str, str]:
    names = (item for locale in _UNACCENTED for item in _names(locale, "language").items())
    plain = {plain_letters(name): tag.decode() for name, tag in names if not name.isascii()}
    return plain | _MISSING_FROM_DATA


@cache
def _names(locale: str, category: str) -> Any:
    from language_data.names import load_trie

    return load_trie(str(_names_path(locale, category)))


def _names_path(locale: str, category: str = "language") -> Path:
    from language_data.util import data_filename

    return Path(data_filename(f"trie/{locale}/name_to_{category}.marisa"))
