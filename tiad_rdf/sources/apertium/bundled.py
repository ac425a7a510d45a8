"""The credit and licence of each bundled dictionary. data/README.md says the same for people."""

import gzip
import hashlib
from functools import cache

from tiad_rdf.rdf.licenses import SPDX
from tiad_rdf.runtime.resources import DICTIONARIES

_PACKAGES = {
    "en-ca": ("apertium-eng-cat 1.0.1", "GPL-3.0-or-later"),
    "en-es": ("apertium-eng-spa 0.8.1", "GPL-2.0-only"),
    "es-ca": ("apertium-spa-cat 2.2.0", "GPL-2.0-or-later"),
    "es-pt": ("apertium-es-pt 1.1.6", "GPL-2.0-only"),
    "fr-ca": ("apertium-fra-cat 1.10.0", "GPL-2.0-or-later"),
    "fr-es": ("apertium-fr-es 0.9.4", "GPL-2.0-only"),
    "pt-ca": ("apertium-por-cat 0.10.1", "GPL-2.0-or-later"),
}


def bundled_rights(name: str, digest: str) -> tuple[str, str]:
    """Return the licence and credit of a file that is a bundled dictionary or a copy of one, or blanks."""
    if name not in _PACKAGES or digest != _digest(name):
        return "", ""
    package, identifier = _PACKAGES[name]
    return SPDX + identifier, f"The Apertium project's authors ({package})"


@cache
def _digest(name: str) -> str:
    return hashlib.sha256(gzip.decompress((DICTIONARIES / f"{name}.tsv.gz").read_bytes())).hexdigest()
