"""What a TEI header and a file's name say of a dictionary's languages and rights."""

import re
from collections.abc import Iterator

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, text_of
from tiad_rdf.model.languages import language_of
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.pairing import language_and_tag
from tiad_rdf.sources.protocol import Findings
from tiad_rdf.sources.rights import credit_line, find_license

_TITLE = re.compile(r"([^\W\d]{3,})\s?[-–—]\s?([^\W\d]{3,})")
_CODES = re.compile(r"(?:freedict-)?([a-z]{3})-([a-z]{3})\.")


def read_rights(header: Element, findings: Findings) -> None:
    for notice in header.iterfind("{*}fileDesc/{*}publicationStmt/{*}availability"):
        addresses = [e.get("target", "") for e in notice.iter("{*}licence")]
        addresses += [a for e in notice.iter("{*}ref", "{*}ptr") if "licen" in (a := e.get("target", ""))]
        findings.license = findings.license or find_license(
            text_of(notice), next(filter(None, addresses), "")
        )
    findings.credit = credit_line(
        [text_of(header.find("{*}fileDesc/{*}titleStmt/{*}title"))],
        (
            text_of(name)
            for path in (
                "author",
                "editor",
                "respStmt/{*}name",
                "respStmt/{*}persName",
                "respStmt/{*}orgName",
            )
            for name in header.iterfind(f"{{*}}fileDesc/{{*}}titleStmt/{{*}}{path}")
            # FreeDict puts "[up for grabs]" where a maintainer's name would be.
            if not text_of(name).startswith("[")
        ),
    )


def default_languages(file: InputFile, given: tuple[str, ...], header: Element | None) -> tuple[str, str]:
    """Return the languages of the headwords and translations that are not tagged. Either may be ""."""
    pairs = [languages_in_name(file.plain_name) or ("", ""), given or ("", "")]
    if header is not None:
        pairs += [(_declared(header, "source", "object"), _declared(header, "target")), *_in_title(header)]
    # FreeDict names a file by two codes. Rare ones look like any short words, so they count last.
    if codes := _CODES.match(file.name):
        pairs.append((codes[1], codes[2]))
    known = [(language_and_tag(first)[0], language_and_tag(second)[0]) for first, second in pairs]
    return next(filter(all, known), None) or next(filter(any, known), ("", ""))


def _declared(header: Element, *roles: str) -> str:
    codes = {
        language_and_tag(text_of(language.find("{*}idno")) or language.get("ident", ""))[0]
        for language in header.iterfind("{*}profileDesc/{*}langUsage/{*}language")
        if (language.get("role") or language.get("n") or "").startswith(roles)
    }
    return codes.pop() if len(codes) == 1 else ""


def _in_title(header: Element) -> Iterator[tuple[str, str]]:
    for names in _TITLE.findall(text_of(header.find("{*}fileDesc/{*}titleStmt/{*}title"))[:200]):
        first, second = (language_of(name) if name.istitle() else None for name in names)
        if first and second:
            yield first, second
