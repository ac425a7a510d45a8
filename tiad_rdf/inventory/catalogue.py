"""What the bundled inventory holds, and whose work it is. Nothing here reads the words."""

import json
from functools import cache
from typing import Any

from tiad_rdf.runtime.resources import INVENTORY

NAME = "sense inventory"
LICENSE = "CC-BY-SA-4.0"
CREDIT = (
    "Wiktionary's contributors; Princeton WordNet 3.0; the Open Multilingual Wordnet, with Wordnet Bahasa, "
    "the Chinese Open Wordnet and the Arabic WordNet; the Collaborative Interlingual Index; "
    "Tatoeba's contributors"
)

_OTHER_CODES = dict.fromkeys(("bs", "hr", "sh-Latn", "sr-Latn"), "sh") | {"cmn-Hant": "zh-Hant", "no": "nb"}


@cache
def _contents() -> Any:
    return json.loads((INVENTORY / "contents.json").read_text("utf-8"))


def languages() -> dict[str, int]:
    """Return the code of each language in the inventory, with its number of words."""
    return dict(_contents()["languages"])


def listed_as(language: str) -> str | None:
    """Return the code under which the inventory lists a language (`nb` for `no`), or None if it lacks it."""
    code = _OTHER_CODES.get(language, language)
    return code if code in _contents()["languages"] else None


def digest() -> str:
    """Return the SHA-256 digest of the inventory's files, which a run records."""
    return str(_contents()["digest"])
