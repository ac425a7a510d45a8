"""What a TEI header says of a dictionary: its licence, its credit and its languages."""

import re
from collections.abc import Iterator

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, text_of
from tiad_rdf.model.languages import language_of
from tiad_rdf.rdf.licenses import credit_line, find_license
from tiad_rdf.sources.marks import language_of_tag
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings

_STATEMENT = "{*}fileDesc/{*}titleStmt"
_PEOPLE = (
    "{*}author",
    "{*}editor",
    "{*}respStmt/{*}name",
    "{*}respStmt/{*}persName",
    "{*}respStmt/{*}orgName",
)
_TWO_NAMES = re.compile(r"([^\W\d]{3,})\s?[-–—]\s?([^\W\d]{3,})")
_TWO_CODES = re.compile(r"(?:freedict-)?([a-z]{3})-([a-z]{3})\.")
_MAX_TITLE = 200


def read_rights(header: Element, findings: Findings) -> None:
    """Put the header's licence and credit in the findings."""
    notices = header.findall("{*}fileDesc/{*}publicationStmt/{*}availability")
    terms = " ".join(map(text_of, notices))
    addresses = [address for notice in notices for address in _license_addresses(notice)]
    findings.license = find_license(" ".join([*addresses, terms]), next(iter(addresses), ""))
    names = (text_of(name) for path in _PEOPLE for name in header.iterfind(f"{_STATEMENT}/{path}"))
    # FreeDict puts "[up for grabs]" where a maintainer's name would be.
    people = [name for name in names if not name.startswith("[")]
    # Terms that are not understood are kept as they are written.
    unread_terms = [] if findings.license else [terms, *addresses]
    findings.credit = credit_line([_title(header)], people, unread_terms)


def default_languages(file: InputFile, given: tuple[str, ...], header: Element | None) -> tuple[str, str]:
    """Return the languages of the headwords and translations that are not tagged. Either may be ""."""
    pairs = [languages_in_name(file.plain_name) or ("", ""), given or ("", "")]
    if header is not None:
        pairs.append((_declared(header, "source", "object"), _declared(header, "target")))
        pairs += _in_title(header)
    # FreeDict names a file by two codes. Rare ones look like any short words, so they count last.
    codes = _TWO_CODES.match(file.name)
    if codes:
        pairs.append(codes.groups())
    known = [(language_of_tag(first), language_of_tag(second)) for first, second in pairs]
    complete = [pair for pair in known if all(pair)]
    partial = [pair for pair in known if any(pair)]
    return next(iter(complete + partial), ("", ""))


def _license_addresses(notice: Element) -> list[str]:
    addresses = [element.get("target", "") for element in notice.iter("{*}licence")]
    references = [element.get("target", "") for element in notice.iter("{*}ref", "{*}ptr")]
    addresses += [address for address in references if "licen" in address]
    return list(filter(None, addresses))


def _title(header: Element) -> str:
    return text_of(header.find(f"{_STATEMENT}/{{*}}title"))


def _declared(header: Element, *roles: str) -> str:
    """Return the one language that has one of some roles in `langUsage`, or ""."""
    codes = {
        language_of_tag(text_of(language.find("{*}idno")) or language.get("ident", ""))
        for language in header.iterfind("{*}profileDesc/{*}langUsage/{*}language")
        if (language.get("role") or language.get("n") or "").startswith(roles)
    }
    return codes.pop() if len(codes) == 1 else ""


def _in_title(header: Element) -> Iterator[tuple[str, str]]:
    for names in _TWO_NAMES.findall(_title(header)[:_MAX_TITLE]):
        first, second = (language_of(name) if name.istitle() else None for name in names)
        if first and second:
            yield first, second
