"""Wikipedia's dump files: what each holds, which wiki it comes from, and its articles."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath, visible_files
from tiad_rdf.files.safe_xml import iterparse, release
from tiad_rdf.model.normal import find_language
from tiad_rdf.runtime.resources import table_beside
from tiad_rdf.topics.documents import MAX_TOPIC
from tiad_rdf.topics.wikipedia.text import plain_text, without_notices

_log = logging.getLogger(__name__)


# Wikis that go by two codes.
_RENAMED = {old: new for old, new, *_ in table_beside(__file__, "codes.tsv")}
# Wikis in a variety of a language that has a wiki of its own too.
_VARIETIES = {"map-bms": "jv", "roa-tara": "nap", "simple": "en"}


def current_code(code: str) -> str:
    """Return the one code that stands for a wiki, whichever of its codes is given."""
    return _RENAMED.get(code, code)


def wiki_language(code: str) -> str | None:
    return find_language(_VARIETIES.get(code) or current_code(code))


def spellings(wikis: Iterable[str]) -> dict[str, str]:
    """Return each of some wikis under every code that a table of links may give it."""
    current = {current_code(wiki): wiki for wiki in wikis}
    return current | {old: current[new] for old, new in _RENAMED.items() if new in current}


Kind = Literal["xml", "cirrus", "langlinks", "items"]

_HEAD = 1 << 16
_SIGNS: dict[Kind, re.Pattern[str]] = {
    "xml": re.compile(r"\A\s*<(?:.*?<)??mediawiki\b", re.S),
    "cirrus": re.compile(r'\A\s*\{\s*"index"\s*:'),
    "langlinks": re.compile(r"^(?:CREATE TABLE|INSERT INTO) `?langlinks\b", re.M | re.I),
    "items": re.compile(r"^(?:CREATE TABLE|INSERT INTO) `?wb_items_per_site\b", re.M | re.I),
}
_WIKI_IN_NAME = re.compile(r"([a-z]{2,}(?:_[a-z]+)*?)wiki(?![a-z])")
_WIKI_IN_HEAD = re.compile(r'(?:<dbname>|Database: |"wiki"\s*:\s*"|"_index"\s*:\s*")([a-z_]+?)wiki(?![a-z])')
_XML_LANGUAGE = re.compile(r'<mediawiki\b[^<>]*xml:lang="([a-z-]+)')
_KINDS = "a MediaWiki XML dump, a CirrusSearch dump, or a langlinks or wb_items_per_site table"


@dataclass(frozen=True)
class Dump:
    """One file of articles or of links."""

    path: Path
    kind: Kind
    wiki: str
    """The code of its Wikipedia, such as `fr`; "" for Wikidata's table."""

    @property
    def has_articles(self) -> bool:
        return self.kind in ("xml", "cirrus")

    @property
    def stamp(self) -> tuple[str, int, int]:
        """A value that changes when the file does."""
        status = self.path.stat()
        return self.path.name, status.st_size, status.st_mtime_ns


def find_dumps(places: Iterable[StrPath]) -> list[Dump]:
    """Return the dumps among some files and folders, each once, in order of name."""
    found: dict[Path, Dump] = {}
    for place in map(Path, places):
        if place.is_dir():
            dumps = list(filter(None, map(_identify, visible_files(place, "**/*"))))
            if not dumps:
                raise TiadError(f"The folder {place} holds no file that is {_KINDS}.")
        elif place.exists() and not place.is_file():
            raise TiadError(f"{place} is not a regular file. Save the dump to one, as it is read twice.")
        else:
            dump = _identify(place)
            if not dump:
                raise TiadError(f"{place} is not {_KINDS}, in UTF-8.")
            dumps = [dump]
        found |= {dump.path.resolve(): dump for dump in dumps}
    return sorted(found.values(), key=lambda dump: (dump.path.name, dump.path))


def wiki_languages(dumps: Iterable[Dump]) -> dict[str, str]:
    """Return the language of each wiki that there are articles of."""
    languages: dict[str, str] = {}
    for dump in dumps:
        if dump.has_articles and dump.wiki not in languages:
            language = wiki_language(dump.wiki)
            if language is None:
                raise TiadError(f"{dump.path}: {dump.wiki!r} is not a language's code. Leave this wiki out.")
            if language in languages.values():
                raise TiadError(f"{dump.path} comes from a second wiki in {language}. Keep one of the two.")
            languages[dump.wiki] = language
    return dict(sorted(languages.items()))


def _identify(path: Path) -> Dump | None:
    with InputFile.at(path).open() as stream:
        head = stream.read(_HEAD).decode("utf-8-sig", "replace")
    kind = next((kind for kind, sign in _SIGNS.items() if sign.search(head)), None)
    if kind is None:
        if _WIKI_IN_NAME.match(path.name):
            _log.warning("Passed over %s: it holds neither articles nor interlanguage links.", path)
        return None
    return Dump(path.absolute(), kind, "" if kind == "items" else _wiki(path, head))


def _wiki(path: Path, head: str) -> str:
    named, declared = (
        current_code(match[1].replace("_", "-")) if match else ""
        for match in (_WIKI_IN_NAME.match(path.name.lower()), _WIKI_IN_HEAD.search(head))
    )
    if named and declared and not wiki_language(named):
        named = ""
    # Extracts are often made by putting pages under another wiki's header.
    if named and declared and named != declared:
        _log.warning(
            "%s says that it is from %swiki. It is read as %swiki, by its name.", path, declared, named
        )
    wiki = named or declared
    if wiki:
        return wiki
    match = _XML_LANGUAGE.search(head)
    if match:
        return current_code(match[1])
    raise TiadError(
        f"Cannot tell which Wikipedia {path} comes from. Start its name as in frwiki-{path.name}."
    )


class Article(NamedTuple):
    """A page of the main namespace that is no redirect."""

    title: str
    page_id: str
    item: str
    """The number of its Wikidata item, or "" if the dump does not say."""
    text: Callable[[], str]
    """A function that gives the plain text, which is slow enough to be left until it is wanted."""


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
        page_id = fields.get("page_id") or (action or {}).get("_id", "")
        action = None
        title = fields.get("title")
        text = fields.get("text")
        if leads_only:  # An article with no heading has no opening text, and is all lead.
            text = fields.get("opening_text") or text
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
