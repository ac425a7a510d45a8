"""Licences: their IRIs from a user's argument or a dictionary's notice, and what each allows."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from tiad_rdf.errors import TiadError
from tiad_rdf.model.normal import normal_form
from tiad_rdf.rdf.iris import is_iri
from tiad_rdf.rdf.notices import License, Notice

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
    deed = _DEED.match(iri)
    if deed:
        conditions, version = deed.group(1, 2)
        family = f"CC-{conditions.upper()}" if conditions else "CC0"
        return f"{family}-{version}" if version else family
    hosted = _HOSTED.match(iri)
    if hosted:
        name, major, minor = hosted.group(1, 2, 3)
        family = {"FDL": "GFDL", "ODBL": "ODbL"}.get(name.upper(), name.upper())
        return f"{family}-{major}.{minor or 0}" if major else family
    return re.sub(r"^https?://spdx\.org/licenses/(.*?)(\.html|\.json)?$", r"\1", iri)


def allows(source: str, derived: str) -> bool:
    """Tell whether a source's licence lets a derived work have another. One that we do not know does."""
    theirs, ours = _offer(source), _offer(derived)
    if "-ND" in theirs.family or ("-NC" in theirs.family and "-NC" not in ours.family):
        return False
    if (theirs.family, ours.family) == ("LGPL", "GPL"):
        return True
    if (theirs.family, ours.family) == ("CC-BY-SA", "GPL"):
        # Creative Commons lists GPL 3 as compatible with BY-SA 4.0, one way.
        return ours.first_version == ours.last_version == 3
    is_copyleft = "-SA" in theirs.family or theirs.family.endswith(("GPL", "GFDL", "ODbL"))
    is_offered = theirs.first_version <= ours.first_version and ours.last_version <= theirs.last_version
    return not is_copyleft or (theirs.family == ours.family and is_offered)


class _Offer(NamedTuple):
    """A family of licences, such as `GPL`, and the versions of it that a work may be used under."""

    family: str
    first_version: float
    last_version: float


def _offer(iri: str) -> _Offer:
    parts = _IDENTIFIER.fullmatch(license_name(iri))
    assert parts
    family, version, later = parts.groups("")
    is_open = not version or later in ("-or-later", "+") or family.startswith("CC")
    return _Offer(family, float(version or 0), math.inf if is_open else float(version))


CC0 = "https://creativecommons.org/publicdomain/zero/1.0/"

_MAX_TEXT = 20_000
_MAX_CREDIT = 500
_ADDRESS = re.compile(
    r"https?://[^\s<>\"]{0,200}(?:licen[cs]|creativecommons)[^\s<>\")]*(?<![.,;])", re.IGNORECASE
)
_PERMISSIVE = frozenset({"by"})


def find_license(text: str, address: str = "") -> str:
    """Return the IRI of the licence that a notice names or links to, or "" if it is not understood.

    Of several licences the strictest counts, so the answer is never freer than the notice. The caller keeps
    a notice that is not understood in the credit.
    """
    # What our writers say of the sources' licences is not the licence of the file.
    text = text[:_MAX_TEXT].partition("Inferred by tiad-rdf")[0]
    linked = [address.strip(), text.strip(), *_ADDRESS.findall(text)]
    addresses = [iri for iri in dict.fromkeys(linked) if iri.startswith("http") and is_iri(iri)]
    notice = Notice(_ADDRESS.sub(" ", text))
    named = list(notice.licenses())
    known = _known(addresses)
    unknown = [iri for iri in addresses if iri not in known]
    # A name that is only partly understood does no harm beside the address of the same licence.
    if not known and (None in named or not named):
        return next(iter(unknown), "")
    known |= {_iri_of(terms): terms for terms in named if terms and terms not in known.values()}
    chosen = next(iter(known)) if notice.offers_a_choice else _strictest(known)
    if not chosen or notice.reserves_rights:
        return ""
    terms = known[chosen]
    if not notice.offers_a_choice and not _covers(terms.conditions, notice.restrictions):
        return ""
    if terms.conditions <= _PERMISSIVE and (unknown or notice.has_other_terms):
        return next(iter(unknown), "")
    return chosen


def strictest_license(iris: Iterable[str]) -> str:
    """Return the one among some licences that asks all that the others do, or "" if none does."""
    distinct = sorted(set(iris))
    if len(distinct) == 1:
        return distinct[0]
    known = _known(distinct)
    return _strictest(known) if len(known) == len(distinct) else ""


def credit_line(*parts: Iterable[str]) -> str:
    """Join the distinct names in each part with commas, and the parts with stops."""
    lines = []
    for part in parts:
        names = (name.rstrip(". ") for name in part)
        lines.append(", ".join(dict.fromkeys(filter(None, names))))
    line = ". ".join(dict.fromkeys(filter(None, lines)))
    return normal_form(line[:_MAX_CREDIT]) + ("…" if len(line) > _MAX_CREDIT else "")


def _known(iris: Iterable[str]) -> dict[str, License]:
    """Return the licences that we know among some, by their addresses."""
    found = {iri: _license_at(iri) for iri in iris}
    return {iri: terms for iri, terms in found.items() if terms}


def _license_at(iri: str) -> License | None:
    """Return the licence at an address. Those of GNU do not say whether later versions are allowed."""
    if "gnu.org/" in iri:
        return None
    name = license_name(iri)
    if name.startswith("CC0"):
        return License(frozenset())
    return next(Notice(name).licenses(), None) if name != iri else None


def _iri_of(terms: License) -> str:
    if not terms.conditions:
        return CC0
    if "gpl" in terms.conditions:
        return f"{SPDX}GPL-{terms.version}-{'or-later' if terms.or_later else 'only'}"
    name = "-".join(term for term in ("by", "nc", "sa", "nd") if term in terms.conditions)
    return f"https://creativecommons.org/licenses/{name}/" + (f"{terms.version}/" if terms.version else "")


def _strictest(known: Mapping[str, License]) -> str:
    """Return the licence that has the conditions of all the others. A later version offers fewer others."""
    strictest = [
        iri
        for iri, terms in known.items()
        if all(_covers(terms.conditions, other.conditions) for other in known.values())
    ]
    return max(strictest, key=lambda iri: (known[iri].version, not known[iri].or_later), default="")


def _covers(conditions: frozenset[str], others: frozenset[str]) -> bool:
    """Tell whether some conditions ask all that others do. Forbidding derived works covers any copyleft."""
    return others <= (conditions | {"sa", "gpl"} if "nd" in conditions else conditions)
