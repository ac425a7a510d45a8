"""Taking maintenance notices out of the text in CirrusSearch dumps, where templates are already expanded."""

import re

_ANCHOR_WORDS = 8
_WIKITEXT_HEAD, _TEXT_HEAD = 20_000, 3_000
"""The characters in which an article's beginning is sought. An infobox lengthens only the wikitext."""
_NESTING = 8

_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<!\b[^\W\d])[.?!…][\s»”)]*\s|[。？！]")
_NOT_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*</ref>|</?[a-z][^<>]*>|__[A-Z]+__|&#?\w+;", re.S
)
# The innermost template, table or link. Of a link in a sentence, the group is what a reader sees.
_INNERMOST = re.compile(
    r"\{\{[^{}]*+\}\}|\{\|[^{}]*+\}|\[\[[^\[\]|:]*+:[^\[\]]*+\]\]|\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]"
)
# How the commonest notices' sentences start, in the five languages of the bundled dictionaries.
_STARTS = (
    "This (?:[^.]{1,80} )?(?:article|section) (?:[^.]{1,80} )?is a stub",
    "You can help Wikipedia by",
    "This (?:article|section) (?:needs additional citations|does not cite any|has multiple issues)",
    "Please help improve (?:this article|this section|it)",
    "Unsourced material may be challenged",
    "(?:Cet article|Cette section) est (?:une ébauche|orphelin)",
    "(?:Cet article|Cette section) ne (?:cite pas|cite aucune|s['’]appuie pas)",
    "Vous pouvez partager vos connaissances en l",
    "Si vous disposez d['’]ouvrages ou d",
    "Si ce bandeau n['’]est plus pertinent",
    "Cliquez ici pour en savoir plus",
    r"En pratique\s?: Quelles sources sont attendues",
    "Comment ajouter mes sources",
    "Pour les articles homonymes, voir",
    "Este artículo o sección (?:necesita|tiene) referencias",
    "Este aviso fue puesto el",
    "Aquest article (?:o secció )?no cita (?:les )?fonts",
    "Este artigo (?:[^.]{1,80} )?(?:é um esboço|não cita fontes)",
    "Você pode ajudar a Wikipédia",
)
_NOTICE = re.compile(rf"(?:{'|'.join(_STARTS)})(?:\([^()]{{0,40}}\)|[^.?!]){{0,400}}+[.?!]\s*")


def without_notices(text: str, wikitext: str) -> str:
    """Return an article's text from the sentence where its own prose begins, and without known notices."""
    start = _beginning(text[:_TEXT_HEAD], wikitext[:_WIKITEXT_HEAD])
    return _NOTICE.sub("", text[start:]).strip()


def _beginning(text: str, wikitext: str) -> int:
    """Find the wikitext's first words outside templates. Templates may have put others between them."""
    anchor = _WORD.findall(_prose(wikitext).lower())[:_ANCHOR_WORDS]
    words = [(word[0].lower(), word.start()) for word in _WORD.finditer(text)]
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
    wikitext = _NOT_PROSE.sub(" ", wikitext)
    for _ in range(_NESTING):
        wikitext, changes = _INNERMOST.subn(lambda match: match[1] or " ", wikitext)
        if not changes:
            break
    return wikitext
