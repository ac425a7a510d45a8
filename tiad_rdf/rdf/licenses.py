"""Licences, as the IRIs that `dct:license` needs."""

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from tiad_rdf.errors import TiadError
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
