"""An article's running text, without its markup and without maintenance notices."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from tiad_rdf.errors import needs_extra
from tiad_rdf.runtime.resources import table_beside

MAX_UNCLOSED = 200
"""Brackets and tags left open in an article. The parser reads the rest of the page once more for each."""

_NOT_PROSE = frozenset(
    "ref references table tr td th caption gallery imagemap math chem ce score hiero timeline graph mapframe "  # noqa: SIM905
    "maplink source syntaxhighlight pre templatedata templatestyles includeonly inputbox categorytree "
    "indicator".split()
)
_INLINE = frozenset("a abbr b big em font i nowiki s small span strong sub sup u".split())  # noqa: SIM905
_SISTER_PROJECTS = frozenset("b d n q s v w voy wikt wiktionary wikisource wikiquote wikibooks".split())  # noqa: SIM905

# Notes are half of the parser's work, and MediaWiki too takes them out before it parses.
_NOTES = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref(?:\s[^<>]*)?(?<!/)>(?>[^<]++|<(?!/?ref\b))*+</ref\s*>|<ref\b[^<>]*/>",
    re.S | re.I,
)
_BRACKETS = re.compile(r"[\[\]{}]|<(?!br\b|hr\b|[^<>]*/>)/?[a-zA-Z]+")
_OPENERS = {"]": "[", "}": "{"}
_HEADING = re.compile(r"^=.+=[ \t]*$", re.M)
_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[agv]|webm|wav|mp3|mid|pdf|djvu)$", re.I)
# What the parser leaves as text: switches, emphasis, and the pieces of anything that is not closed.
_REMAINS = re.compile(
    r"^[ \t]*+(?:(?:\{\||[|!]).*|[*#:;]+)|__[^\W_]++(?:_[^\W_]++)?__|''+|[\[\]{}]{2,}|</?[a-z][^<>\n]*+>",
    re.M,
)
_WORD = re.compile(r"\w")


def plain_text(wikitext: str, namespaces: Collection[str] = (), *, lead_only: bool = False) -> str:
    """Return the paragraphs and lists, one a line. `namespaces` are the wiki's own, in lower case."""
    with needs_extra("wikipedia", "Reading wikitext"):
        import mwparserfromhell

    wikitext = _NOTES.sub("", wikitext)
    if lead_only:
        wikitext = _HEADING.split(wikitext, maxsplit=1)[0]
    if _unclosed(wikitext) > MAX_UNCLOSED:
        return ""
    # Quote marks are often unbalanced, and would make the parser give up on the table or link around them.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    text = _REMAINS.sub("", "".join(_pieces(code, namespaces)))
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if _WORD.search(line))


def _unclosed(wikitext: str) -> int:
    depths: Counter[str] = Counter()
    for mark in _BRACKETS.findall(wikitext):
        opener = _OPENERS.get(mark) or mark.replace("/", "")
        if opener == mark:
            depths[opener] += 1
        elif depths[opener]:
            depths[opener] -= 1
    return depths.total()


def _pieces(code: Any, namespaces: Collection[str]) -> Iterator[str]:
    for node in code.nodes if code else ():
        match type(node).__name__:
            case "Text":
                yield node.value
            case "HTMLEntity":
                # &#xD800; is no character.
                yield node.normalize().encode(errors="ignore").decode()
            case "Wikilink" if _is_shown(str(node.title).strip(), bool(node.text), namespaces):
                yield from _pieces(node.text or node.title, namespaces)
            case "ExternalLink":
                yield from _pieces(node.title, namespaces)
            case "Tag" if _tag_name(node) not in _NOT_PROSE:
                edge = "" if _tag_name(node) in _INLINE else " "
                yield from (edge, *_pieces(node.contents, namespaces), edge)
            case "Template" | "Tag":
                yield " "


def _tag_name(node: Any) -> str:
    return str(node.tag).strip().lower()


def _is_shown(title: str, has_text: bool, namespaces: Collection[str]) -> bool:
    """Tell a link in a sentence from a picture, a category or an interlanguage link."""
    prefix, colon, rest = title.partition(":")
    prefix = prefix.strip().lower()
    if not colon or "#" in prefix:
        return True
    if not prefix or prefix in _SISTER_PROJECTS:
        return has_text
    if prefix in namespaces or prefix in ("file", "image", "category") or _MEDIA.search(rest):
        return False
    # Dumps do not list the aliases of namespaces. In an article's title a space follows the colon.
    return rest.startswith(" ") or not prefix.replace("-", "").isalpha()


_ANCHOR_WORDS = 8
_WIKITEXT_HEAD, _TEXT_HEAD = 20_000, 3_000
"""The characters in which an article's beginning is sought. An infobox lengthens only the wikitext."""
_NESTING = 8

_TOKEN = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<!\b[^\W\d])[.?!…][\s»”)]*\s|[。？！]")
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*</ref>|</?[a-z][^<>]*>|__[A-Z]+__|&#?\w+;", re.S
)
# The innermost template, table or link. Of a link in a sentence, the group is what a reader sees.
_INNERMOST = re.compile(
    r"\{\{[^{}]*+\}\}|\{\|[^{}]*+\}|\[\[[^\[\]|:]*+:[^\[\]]*+\]\]|\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]"
)
_STARTS = [start for (start,) in table_beside(__file__, "notices.tsv")]
_NOTICE = re.compile(rf"(?:{'|'.join(_STARTS)})(?:\([^()]{{0,40}}\)|[^.?!]){{0,400}}+[.?!]\s*")


def without_notices(text: str, wikitext: str) -> str:
    """Return an article's text from the sentence where its own prose begins, and without known notices."""
    start = _beginning(text[:_TEXT_HEAD], wikitext[:_WIKITEXT_HEAD])
    return _NOTICE.sub("", text[start:]).strip()


def _beginning(text: str, wikitext: str) -> int:
    """Find the wikitext's first words outside templates. Templates may have put others between them."""
    anchor = _TOKEN.findall(_prose(wikitext).lower())[:_ANCHOR_WORDS]
    words = [(word[0].lower(), word.start()) for word in _TOKEN.finditer(text)]
    forward = iter(enumerate(words))
    end = -1
    for sought in anchor:
        end = next((place for place, (word, _) in forward if word == sought), -1)
    if end < 0:
        return 0
    # A notice may name the title too, so the nearest occurrences before the last word are the article's.
    backward = reversed(words[: end + 1])
    starts = [next(start for word, start in backward if word == sought) for sought in reversed(anchor)]
    return max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, starts[-1])), default=0)


def _prose(wikitext: str) -> str:
    wikitext = _MARKUP.sub(" ", wikitext)
    for _ in range(_NESTING):
        wikitext, changes = _INNERMOST.subn(lambda match: match[1] or " ", wikitext)
        if not changes:
            break
    return wikitext
