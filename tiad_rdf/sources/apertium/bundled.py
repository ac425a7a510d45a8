"""The credit and licence of the seven plain tables that earlier releases bundled, which state neither."""

from tiad_rdf.rdf.licenses import SPDX

# By the start of the SHA-256 of the table's text.
_PACKAGES = {
    "a6b159d10a12d48886b0b938": ("apertium-eng-cat 1.0.1", "GPL-3.0-or-later"),
    "f96ad0e0ff806d7c55972583": ("apertium-eng-spa 0.8.1", "GPL-2.0-only"),
    "ce802f314f21aaa18926fd92": ("apertium-spa-cat 2.2.0", "GPL-2.0-or-later"),
    "6195c5730d90363ae73d845c": ("apertium-es-pt 1.1.6", "GPL-2.0-only"),
    "0907c05a4739dbdd11724f1f": ("apertium-fra-cat 1.10.0", "GPL-2.0-or-later"),
    "722251cec06d0ff8eb1401c8": ("apertium-fr-es 0.9.4", "GPL-2.0-only"),
    "b35b738d802821d8291f3815": ("apertium-por-cat 0.10.1", "GPL-2.0-or-later"),
}


def bundled_rights(name: str, digest: str) -> tuple[str, str]:
    """Return the licence and credit of a copy of one of those tables, whatever its name, or blanks."""
    if digest[:24] not in _PACKAGES:
        return "", ""
    package, identifier = _PACKAGES[digest[:24]]
    return SPDX + identifier, f"The Apertium project's authors ({package})"
