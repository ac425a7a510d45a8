"""Streaming the articles of a MediaWiki XML dump or a CirrusSearch dump."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import iterparse, release
from tiad_rdf.topics.documents import MAX_TOPIC
from tiad_rdf.topics.wikipedia.text import plain_text, without_notices


class Article(NamedTuple):
    """A page of the main namespace that is no redirect."""

    title: str
    page_id: str
    item: str
    """The number of its Wikidata item, or "" if the dump does not say."""
    text: Callable[[], str]
    """Gives the plain text, which is slow enough to be left until it is wanted."""


def xml_articles(file: InputFile, leads_only: bool) -> Iterator[Article]:
    """Yield each article as of its last revision."""
    namespaces: set[str] = set()
    wikitext = ""
    for _, element in iterparse(file, tag=("{*}namespace", "{*}revision", "{*}page")):
        name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
        if name == "namespace":
            namespaces.add((element.text or "").lower())
        elif name == "revision":
            wikitext = element.findtext("{*}text", "")
            element.clear()
        else:
            is_redirect = element.find("{*}redirect") is not None or wikitext[:9].upper() == "#REDIRECT"
            if element.findtext("{*}ns", "0").strip() == "0" and not is_redirect:
                text = partial(plain_text, wikitext, namespaces, lead_only=leads_only)
                yield Article(
                    element.findtext("{*}title", ""), element.findtext("{*}id", "").strip(), "", text
                )
            wikitext = ""
            release(element)


def cirrus_articles(file: InputFile, leads_only: bool) -> Iterator[Article]:
    """Yield each article. Lines come in twos: an index action with the page's id, then the page."""
    action = None
    for number, line in enumerate(file.lines(MAX_TOPIC), 1):
        if not line.strip():
            continue
        fields = _json_object(line, f"{file.label}, line {number}")
        if isinstance(fields.get("index"), dict):
            action = fields["index"]
            continue
        page_id, action = fields.get("page_id") or (action or {}).get("_id", ""), None
        # An article with no heading has no opening text, and is all lead.
        title, text = fields.get("title"), (leads_only and fields.get("opening_text")) or fields.get("text")
        is_article = fields.get("namespace", 0) == 0 and fields.get("page_type") != "redirect"
        if is_article and isinstance(title, str) and isinstance(text, str):
            item = str(fields.get("wikibase_item") or "").upper().removeprefix("Q")
            own_text = partial(_own_text, text, str(fields.get("source_text") or ""))
            yield Article(_encodable(title), str(page_id), item, own_text)
    if action is not None:
        raise TiadError(f"{file.label} is cut short: its last page is missing. Download it again.")


def _json_object(line: str, place: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise TiadError(
            f"{place}: not a JSON object, so the dump is cut short or damaged. Download it again."
        )
    return fields


def _own_text(text: str, wikitext: str) -> str:
    return without_notices(_encodable(text), wikitext)


def _encodable(text: str) -> str:
    """Drop the halves of surrogate pairs, which JSON can hold and UTF-8 cannot."""
    return text.encode(errors="ignore").decode()
