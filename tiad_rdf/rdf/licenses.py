"""Licences: their IRIs from a user's argument or a dictionary's notice, and what each allows."""

import math
import re
from collections.abc import Iterable

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from tiad_rdf.errors import TiadError
from tiad_rdf.model.normal import normal_form
from tiad_rdf.rdf.iris import is_iri

SPDX = "https://spdx.org/licenses/"


def license_iri(text: str) -> str:
    """Return the IRI for a user's licence, which is an IRI or one SPDX identifier."""
    if is_iri(text):
        return text
    try:
        identifier = canonicalize_license_expression(text)
    except InvalidLicenseExpression:
        identifier = None
    if identifier is None or " " in identifier or identifier.startswith("LicenseRef"):
        raise TiadError(
            f"{text!r} is not a licence's IRI or SPDX identifier. Give one such as GPL-3.0-or-later."
        )
    return SPDX + identifier


_DEED = re.compile(
    r"https?://(?:www\.)?creativecommons\.org/(?:licenses/(by[a-z-]*)|publicdomain/zero)(?:/(\d\.\d))?"
)
_HOSTED = re.compile(
    r"https?://(?:www\.)?(?:gnu|opensource|opendatacommons)\.org/\S*?\b([al]?gpl|fdl|odbl)(?:[-/](\d)(?:[.-](\d))?)?",
    re.I,
)
_IDENTIFIER = re.compile(r"(.*?)(?:-(\d\.\d)(?:-[A-Z]+)?(-only|-or-later|\+)?)?")


def license_name(iri: str) -> str:
    """Return the SPDX identifier of a licence at any of its usual addresses, or else its IRI."""
    if deed := _DEED.match(iri):
        return "-".join(filter(None, (f"CC-{deed[1].upper()}" if deed[1] else "CC0", deed[2])))
    if hosted := _HOSTED.match(iri):
        family = {"FDL": "GFDL", "ODBL": "ODbL"}.get(hosted[1].upper(), hosted[1].upper())
        return family + (f"-{hosted[2]}.{hosted[3] or 0}" if hosted[2] else "")
    return re.sub(r"^https?://spdx\.org/licenses/(.*?)(\.html|\.json)?$", r"\1", iri)


def allows(source: str, derived: str) -> bool:
    """Tell whether a source's licence lets a derived work have another. One that we do not know does."""
    (theirs, offered), (ours, wanted) = _terms(source), _terms(derived)
    if "-ND" in theirs or ("-NC" in theirs and "-NC" not in ours):
        return False
    # Creative Commons lists GPL 3 as compatible with BY-SA 4.0, one way.
    if (theirs, ours) in (("CC-BY-SA", "GPL"), ("LGPL", "GPL")):
        return theirs == "LGPL" or wanted == (3, 3)
    is_copyleft = "-SA" in theirs or theirs.endswith(("GPL", "GFDL", "ODbL"))
    return not is_copyleft or (theirs == ours and offered[0] <= wanted[0] and wanted[1] <= offered[1])


def _terms(iri: str) -> tuple[str, tuple[float, float]]:
    """Return a licence's family, and the first and the last of the versions that it offers."""
    parts = _IDENTIFIER.fullmatch(license_name(iri))
    assert parts
    family, version, later = parts.groups("")
    is_open = not version or later in ("-or-later", "+") or family.startswith("CC")
    return family, (float(version or 0), math.inf if is_open else float(version))


CC0 = "https://creativecommons.org/publicdomain/zero/1.0/"

_MAX_TEXT = 2000
_MAX_CREDIT = 500
_ADDRESS = re.compile(r"https?://[^\s<>\"]*(?:licen[cs]|creativecommons)[^\s<>\")]*(?<![.,;])", re.IGNORECASE)
_CC_TERMS = {"attribution": "by", "noncommercial": "nc", "sharealike": "sa", "noderivatives": "nd"}
_CC = re.compile(r"\b(?:cc|creative commons)((?: (?:by|nc|sa|nd)\b)+)(?: licen[cs]e)?(?: v?(\d\.\d))?")
_GPL = re.compile(
    r"\b(?<!lesser )(?<!affero )(?<!library )(?:general public licen[cs]e|gpl(?![a-uw-z]))"
    r"\D{0,80}?([23])(?!\d)(\+)?"
)


def find_license(text: str, address: str = "") -> str:
    """Return the IRI of the licence that a notice names or links to, or ""."""
    # What our writers say of the sources' licences is not the licence of the file.
    text = text[:_MAX_TEXT].partition("Inferred by tiad-rdf")[0]
    linked = _ADDRESS.search(text)
    address = next(filter(is_iri, (address.strip(), text.strip(), linked[0] if linked else "")), "")
    # GNU's addresses do not say whether later versions are allowed, or even which version is meant.
    if address.startswith("http") and "gnu.org/" not in address:
        return address
    return _named(text) or (address if address.startswith("http") else "")


def credit_line(*parts: Iterable[str]) -> str:
    """Join the distinct names in each part with commas, and the parts with stops."""
    lines = (", ".join(dict.fromkeys(filter(None, (name.rstrip(". ") for name in part)))) for part in parts)
    line = ". ".join(dict.fromkeys(filter(None, lines)))
    return normal_form(line[:_MAX_CREDIT]) + ("…" if line[_MAX_CREDIT:] else "")


def _named(text: str) -> str:
    words = re.sub(r"[\s_-]+", " ", text.lower())
    words = re.sub(r"\b(non|share|no) (?=commercial|alike|deriv)", r"\1", words)
    words = re.sub(
        "|".join(_CC_TERMS), lambda term: _CC_TERMS[term[0]], words.replace("derivs", "derivatives")
    )
    if re.search(r"\bcc ?(0|zero)\b", words):
        return CC0
    if cc := _CC.search(words):
        return (
            f"https://creativecommons.org/licenses/{'-'.join(cc[1].split())}/{cc[2] + '/' if cc[2] else ''}"
        )
    if gpl := _GPL.search(words):
        return f"{SPDX}GPL-{gpl[1]}.0-{'or-later' if gpl[2] or 'later' in words else 'only'}"
    return ""
