"""From a reader's links, whose sides may be free text, to links between the words in them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from tiad_rdf.model import glosses
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.sources.protocol import Findings, ReadOptions

_MAX_REFERRED = 10
"""The words that a cross-reference takes from the entry that it points to."""


def parsed_links(links: Iterable[Link], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a link for each word of each gloss, with its place. A link that has no gloss passes as it is."""
    places, references = _Places(), list[Link]()
    entries: dict[tuple[str, str], list[Link]] = defaultdict(list)
    for link in links:
        if link.place or not link.gloss:
            yield link
            continue
        findings.used.add("split")
        for own in [link] if options.split is False else _split(link, findings):
            own = places.given(own)
            if options.split is not False and glosses.reference(own.right.word.form):
                references.append(own)
            else:
                entries[own.left.word.form, own.right.word.language].append(own)
                yield own
    for link in references:
        key = glosses.reference(link.right.word.form), link.right.word.language
        referred = entries.get(key, [])[: glosses.MAX_WORDS]
        referred = [own for own in referred if own.left.word.pos == link.left.word.pos] or referred
        sense = link.place.partition(".")[0]
        for place, own in enumerate(referred[:_MAX_REFERRED] or [link], 1):
            yield link._replace(right=own.right, place=f"{sense}.{place}" if referred else link.place)


class _Places:
    """Numbers each headword's senses, and the words of each sense in each language, as they come."""

    def __init__(self) -> None:
        self._senses: dict[Word, dict[str, int]] = defaultdict(dict)
        self._words = Counter[tuple[Word, int, str]]()
        self._given: dict[tuple[Word, int, Word], str] = {}

    def given(self, link: Link) -> Link:
        head, word = link.left.word, link.right.word
        senses = self._senses[head]
        sense = senses.setdefault(link.sense or link.gloss, len(senses) + 1)
        if (head, sense, word) not in self._given:
            self._words[head, sense, word.language] += 1
            self._given[head, sense, word] = f"{sense}.{self._words[head, sense, word.language]}"
        return link._replace(place=self._given[head, sense, word])


def _split(link: Link, findings: Findings) -> Iterator[Link]:
    # In Ding's layout, `Tür | Haustür :: door | front door`, the parts between bars correspond in order.
    texts = [link.left.literal.split("|"), link.right.literal.split("|")]
    is_aligned = len(texts[0]) == len(texts[1])
    for left, right in zip(*texts, strict=True) if is_aligned else [(link.left.literal, link.right.literal)]:
        lefts, rights = _words(link.left, left), _words(link.right, right)
        if not (lefts and rights):
            findings.skipped["notes and placeholders with no word"] += 1
            findings.unglossed.update(entry.word for entry in lefts)
        yield from (link._replace(left=one, right=other) for one, other in product(lefts, rights))


def _words(entry: Entry, text: str) -> list[Entry]:
    found = glosses.parse(text, entry.word.language, entry.word.pos)
    if found == [(entry.word.form, "")]:
        return [entry]
    # One gender beside a list is that of its first word.
    return [
        Entry(entry.word._replace(form=form), form, entry.tag, gender=gender or ("" if at else entry.gender))
        for at, (form, gender) in enumerate(found)
    ]
