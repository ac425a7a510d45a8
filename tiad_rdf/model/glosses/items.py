"""The first step of reading a gloss: dividing it by its brackets and punctuation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.model.glosses.grammar import is_grammatical
from tiad_rdf.model.normal import normal_form

_OPENING = "([{（【〔［〈"
_BRACKET = re.compile(r"[][(){}（）【】〔〕［］〈〉]")
_HELD = "\0"
"""Stands for a pair of brackets and their contents while the rest is divided."""

_NUMBER = re.compile(r"(?<![^\s;,])(?:\d{1,2}[.)](?!\d)(?=\s*(\S+))|[a-h]\))|[①-⑳]")
_BETWEEN_PARTS = re.compile(r"[;|\n；؛。•]|\s[-–—]\s|(?<=[a-z]{4}\.)\s(?=[A-Z])")
_BETWEEN_ITEMS = re.compile(r"([，、،：]|(?<!\d),|,(?!\d)|:\s|\s/|/\s)")
_QUOTED = re.compile(
    r"""(?<![^\s,;])(?:‘(.+?)’|'(.+?)'|[“„"](.+?)[”“"]|«(.+?)»|「(.+?)」)(?=\.?\s*(?:$|[,;\0]))"""
)
_ENDING = re.compile(r"-?[^\W\d_\u2e80-\uffff]{1,3}")


class Aside(NamedTuple):
    """What stands in a pair of brackets."""

    text: str
    bracket: str
    """The opening one."""
    is_ending: bool = False
    """Whether it is a few letters that are joined to a word, as in `rojo(a)`."""


class Item(NamedTuple):
    """One member of a list, without its brackets."""

    text: str
    asides: tuple[Aside, ...] = ()
    follows_colon: bool = False


def divide(text: str) -> list[list[Item]]:
    """Return a gloss's parts, which semicolons or numbers divide, each as the items between its commas."""
    text, asides = _hold_brackets(text.replace(_HELD, ""))
    text = _QUOTED.sub(_unquoted, text)
    text = _NUMBER.sub(_divider, text)
    waiting = iter(asides)
    return [_items(part, waiting) for part in _BETWEEN_PARTS.split(text)]


def _hold_brackets(text: str) -> tuple[str, list[Aside]]:
    """Return the text with a mark in place of each outermost pair of brackets, and what those held."""
    outside = ""
    asides = []
    position = 0
    for start, end in _bracketed(text):
        outside += text[position:start]
        position = end + 1
        inside = normal_form(text[start + 1 : end])
        is_joined = outside[-1:].isalpha() or text[position : position + 1].isalpha()
        if _numbers_a_sense(inside, text) and not outside[-1:].isalpha():
            outside += ";"
        else:
            outside += _HELD
            asides.append(Aside(inside, text[start], is_joined and bool(_ENDING.fullmatch(inside))))
    return outside + text[position:], asides


def _bracketed(text: str) -> Iterator[tuple[int, int]]:
    """Yield the positions of each outermost pair of brackets. One that is left open runs to the end."""
    depth = start = 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _OPENING:
            if depth == 0:
                start = bracket.start()
            depth += 1
        elif depth:
            depth -= 1
            if depth == 0:
                yield start, bracket.start()
    if depth:
        yield start, len(text)


def _numbers_a_sense(inside: str, text: str) -> bool:
    """Tell whether brackets hold the number of a sense. With no second sense, `(a)` may be an article."""
    if len(inside) == 1 and inside in "abcde":
        return "(a)" in text and "(b)" in text
    if inside in ("i", "ii", "iii", "iv"):
        return "(ii)" in text
    return len(inside) == 1 and inside in "123456789"


def _unquoted(quoted: re.Match[str]) -> str:
    """Return an item without the quotation marks around it. Those around a part of an item stay."""
    before = quoted.string[: quoted.start()].rstrip()
    if before and before[-1] not in ",;.:)" + _HELD:
        return quoted[0]
    return next(inside for inside in quoted.groups() if inside)


def _divider(number: re.Match[str]) -> str:
    """Return a semicolon for the number of a sense. In `3.SG` the number is a person."""
    following = number[1] or ""
    return number[0] if is_grammatical(number[0] + following) else ";"


def _items(part: str, asides: Iterator[Aside]) -> list[Item]:
    pieces = _BETWEEN_ITEMS.split(part)
    texts, separators = pieces[::2], ["", *pieces[1::2]]
    items = []
    for text, separator in zip(texts, separators, strict=True):
        held = tuple(next(asides) for _ in range(text.count(_HELD)))
        plain = normal_form(_BRACKET.sub("", text.replace(_HELD, "")))
        items.append(Item(plain, held, follows_colon=separator.strip() in (":", "：")))
    return items
