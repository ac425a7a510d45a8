"""Cells and glosses that list several translations."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import product

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.sources.protocol import Findings, ReadOptions

_log = logging.getLogger(__name__)

MAX_PAIRS = 10_000
"""How many pairs the two lists of one row may give."""

_SEPARATOR = r"[;|\n，、；،؛]|(?<!\d),|,(?!\d)| / "
_ANY_SEPARATOR = re.compile(r"[,;|\n/，、；،؛]")
_PIECES = re.compile(rf"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|({_SEPARATOR})")


def split_list(text: str) -> list[str]:
    """Return the items of `perro, can; chucho`. Brackets, `1,000` and `km/h` are not divided."""
    items, start = [], 0
    for piece in _PIECES.finditer(text):
        if piece[1]:
            items.append(text[start : piece.start()])
            start = piece.end()
    items = [item.strip() for item in (*items, text[start:]) if normal_form(item)]
    return items or [text]


def divided(label: str, links: Iterable[Link], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a link for each item of a list if the user asked for that, or else warn once of the lists."""
    findings.used.add("split")
    count, example = 0, ""
    for link in links:
        if not (_ANY_SEPARATOR.search(link.left.literal) or _ANY_SEPARATOR.search(link.right.literal)):
            yield link
            continue
        lefts, rights = _items(link.left), _items(link.right)
        if not options.split:
            if len(lefts) * len(rights) > 1:
                count, example = count + 1, example or (link.right if rights[1:] else link.left).word.form
            yield link
        elif len(lefts) * len(rights) > MAX_PAIRS:
            findings.skipped[f"lists that give over {MAX_PAIRS:,} pairs"] += 1
        else:
            yield from (link._replace(left=left, right=right) for left, right in product(lefts, rights))
    if count:
        _log.warning(
            "%s: %r is read as one word. If it lists several translations, add --split (%d such in all).",
            *(label, example[:60], count),
        )


def _items(entry: Entry) -> list[Entry]:
    items = split_list(entry.literal)
    if items == [entry.literal]:
        return [entry]
    return [
        entry._replace(word=entry.word._replace(form=normal_form(item)), literal=item, iri="", form_iri="")
        for item in items
    ]
