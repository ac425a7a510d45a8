"""The licences that a notice names in words, such as `Attribution - Pas d'Utilisation Commerciale 4.0`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.model.normal import plain_letters

# The parts of Creative Commons' names, in lower case and without accents. A blank matches any dash, or none.
_CC_TERMS = {
    "by": """attribution | attribuzione | atribuci?[oa]n? | atribuicao | reconocimiento | reconeixement |
        paternite | namensnennung | naamsvermelding | uznanie autorstwa | атрибуция | с указанием авторства |
        atribusi | 署名 | 姓名標示 | 表示""",
    "nc": """nc | non? comm?er[cz]iale?(?:ly)? | nao comercial | pas d.utilisation commerciale |
        nicht kommerziell | keine kommerzielle nutzung | niet commercieel | uzycie niekomercyjne |
        некоммерческ\\w+(?: использование)? | non komersial | 非商业性使用 | 非商業性 | 非営利 |
        uso nao comercial | not for commercial use | no commercial use""",
    "sa": """sa | share alike | partage dans les memes conditions | partage a l.identique |
        partage des conditions initiales a l.identique | compartir igual | comparti?lha igual |
        condividi allo stesso modo | weitergabe unter gleichen bedingungen | gelijk delen |
        na tych samych warunkach | с сохранением условии | на тех же условиях | berbagi serupa |
        相同方式共享 | 相同方式分享 | 継承""",
    "nd": """nd | non? deriv(?:ative works|atives?|s) | pas de modifications? |
        pas d.(?:oe|œ)uvres? derivees? |
        sin (?:obras? )?derivadas? | sense obra derivada | sem derivacoes | non opere derivate |
        keine bearbeitung(?:en)? | geen afgeleide werken | bez utworow zaleznych |
        без производных(?: произведении)? | tanpa turunan | 禁止演绎 | 禁止改作 | 改変禁止""",
}
_DASH = r"[\s_,/+\u2010-\u2015\u2212-]"


def _pattern(names: str) -> str:
    return "|".join(name.strip().replace(" ", f"{_DASH}*") for name in re.split(r" \|\s", names))


_TERM = re.compile(
    r"(?<![a-z])(?:"
    + "|".join(f"(?P<{term}>{_pattern(names)})" for term, names in _CC_TERMS.items())
    + r")(?![a-z])"
)
_CC = rf"\b(?:cc|creative{_DASH}*commons)"
_NAME = re.compile(
    rf"(?P<family>{_CC}\W{{0,3}}(?:licen[cs]e\W{{1,3}})?)?"
    rf"(?P<first><by>|(?<![a-z<])by(?![a-z]))(?P<terms>(?:{_DASH}*(?:(?:and|et|y|und) )?<(?:by|nc|sa|nd)>)*)"
)
_VERSION = re.compile(r"(?:\W|licen[cs]e|public|international|version|ver|v){0,12}?(\d\.\d)")
_KNOWN_SEQUEL = r"(?:licen[cs]|lizenz|public|international|unported|generic|version|v?\d|cc\b|<)"
_UNKNOWN_TERM = re.compile(rf"\s*[-\u2010-\u2015]\s*(?!{_KNOWN_SEQUEL})\w")
_UNKNOWN_WORD = re.compile(rf"[\s,]*(?!{_KNOWN_SEQUEL})\w")
_CC0 = re.compile(rf"{_CC}{_DASH}*(?:0|zero)\b")
_GPL = re.compile(
    r"\b(?<!lesser )(?<!affero )(?<!library )(?:general public licen[cs]e|gpl(?![a-uw-z]))"
    r"\D{0,80}?([23])(?:\.0)?(?!\d)(\+)?"
)
_LATER = re.compile(r"\b(?:or|and|any)[ -]later\b|ulterieure|posterior|successiv|spatere")
_OTHER_TERMS = re.compile(r"\b(?:[al]?gpl|gfdl|odbl|gnu|proprietary|metadata|metadonnees|metadatos)\b")
_RESERVED = re.compile(
    r"all rights reserved|tous droits reserves|derechos reservados|alle rechte vorbehalten"
)
_CHOICE = re.compile(r"\bdual(?:ly)?[ -]licen|\bor,? (?:under |the |a )*(?:cc|creative|gnu|gpl)|your choice")


class License(NamedTuple):
    """A licence that we know, by what it asks of a derived work."""

    conditions: frozenset[str]
    """Some of `by`, `nc`, `sa`, `nd` and `gpl`. CC0 has none."""
    version: str = ""
    or_later: bool = False


class Notice:
    """What a notice says in words."""

    def __init__(self, text: str) -> None:
        self._text = " ".join(plain_letters(text).lower().split())
        self._marked = _TERM.sub(_marked_term, self._text)
        """The text with `<nc>` for NonCommercial, and so on."""

    def licenses(self) -> Iterator[License | None]:
        """Yield each licence that it names, or None for a name that is only partly understood."""
        for name in _NAME.finditer(self._marked):
            if name["family"] or name["terms"]:
                yield self._creative_commons(name)
        if _CC0.search(self._text):
            yield License(frozenset())
        for gpl in _GPL.finditer(self._text):
            version, plus = gpl.group(1, 2)
            allows_later = bool(plus or _LATER.search(self._text))
            yield License(frozenset({"by", "gpl"}), f"{version}.0", allows_later)

    @property
    def restrictions(self) -> frozenset[str]:
        """What it forbids anywhere in its text, as in `CC BY, for non-commercial use only`."""
        return frozenset(term for term in ("nc", "nd") if f"<{term}>" in self._marked)

    @property
    def reserves_rights(self) -> bool:
        return bool(_RESERVED.search(self._text))

    @property
    def has_other_terms(self) -> bool:
        """Whether it names terms that we cannot weigh, or a licence that may cover only its metadata."""
        return bool(_OTHER_TERMS.search(self._text))

    @property
    def offers_a_choice(self) -> bool:
        """Whether any one of its licences will do."""
        return bool(_CHOICE.search(self._text))

    def _creative_commons(self, name: re.Match[str]) -> License | None:
        conditions = frozenset({"by", *re.findall("<(..)>", name["terms"])})
        sequel = self._marked[name.end() :]
        # ShareAlike and NoDerivatives end a name. After any other term, an unknown word may be one more.
        if conditions.isdisjoint({"sa", "nd"}):
            is_spelt_out = name["first"] != "by"
            if _UNKNOWN_TERM.match(sequel) or (is_spelt_out and _UNKNOWN_WORD.match(sequel)):
                return None
        version = _VERSION.match(sequel)
        return License(conditions, version[1] if version else "")


def _marked_term(term: re.Match[str]) -> str:
    return f"<{term.lastgroup}>"
