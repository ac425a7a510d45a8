"""Apertium's bilingual dictionaries in the XML format of lttoolbox, with their paradigms expanded."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from operator import mul
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.files.safe_xml import Element, iterparse, release
from tiad_rdf.model.analyses import GROUP, Analysis, with_blanks
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.sources.apertium.entries import ANALYSES, DIALECT, JOINED, UNTAGGED, WILDCARDS, entry, flaw
from tiad_rdf.sources.names import settle_languages
from tiad_rdf.sources.protocol import INFERRED, Findings, ReadOptions

MAX_PAIRS = 10_000
"""How many distinct pairs one entry or paradigm may expand to."""
MAX_LEMMA = 1_000
"""Characters in a lemma and its tags. Paradigms that each use the last twice would double it without end."""
MAX_TAGS = 50
FREE_WORK, WORK_PER_ENTRY = 1_000_000, 200
"""How many pieces a file may join in all: this many, and that many more for each of its entries."""

TOO_MANY = f"entries that expand to over {MAX_PAIRS:,} pairs"
# XML cannot hold these characters, so no lemma does.
GROUP_START, TAG_START, TAG_END = "\0", "\1", "\2"


class Expansion(NamedTuple):
    """One way to read part of an entry. Each side is its text, with marks for its group and its tags."""

    left: str = ""
    right: str = ""
    direction: str = ""
    flaw: str = ""
    """Why no pair of words can come of it, if none can."""


class Paradigms:
    """The paradigms of one file so far. As in lttoolbox, each is defined before it is used."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._pieces: dict[str, dict[Expansion, None]] = {}
        self._work_left = FREE_WORK

    def add(self, name: str, entry: Element) -> None:
        """Add a row to a paradigm. A name that is defined twice has the rows of both."""
        rows = self.expand(entry, name)
        pieces = self.declare(name)
        pieces.update(dict.fromkeys(rows))
        if len(pieces) > MAX_PAIRS:
            self._pieces[name] = {Expansion(flaw=TOO_MANY): None}

    def declare(self, name: str) -> dict[Expansion, None]:
        """Define a paradigm, which may stay without rows."""
        return self._pieces.setdefault(name, {})

    def expand(self, entry: Element, inside: str | None = None) -> Iterator[Expansion]:
        """Return each distinct reading of an `e` element. They are counted now, and spelled out on use."""
        if "yes" in (entry.get("i"), entry.get("ignore")):
            return iter([Expansion(flaw='entries marked i="yes"')])
        parts = list(self._parts(entry, inside))
        sizes = accumulate(map(len, parts), mul)
        self._work_left += WORK_PER_ENTRY - sum(takewhile(lambda size: size <= MAX_PAIRS, sizes))
        if self._work_left < 0:
            raise self._fault(
                entry,
                f"the paradigms expand to over {WORK_PER_ENTRY} pairs an entry, the limit for a whole "
                "file. Remove the entries that spell out numbers or patterns.",
            )
        return _readings(entry.get("r", "").upper(), parts)

    def _parts(self, entry: Element, inside: str | None) -> Iterator[Collection[Expansion]]:
        for part in entry:
            if part.tag == "par":
                yield self._used(part, inside)
            elif part.tag == "p":
                if [side.tag for side in part] != ["l", "r"]:
                    raise self._fault(part, "a <p> must hold one <l> and then one <r>. Correct the entry.")
                yield [self._piece(part[0], part[1])]
            elif part.tag in ("i", "ig"):
                yield [self._piece(part, part)]
            elif part.tag == "re":
                yield [Expansion(flaw="regular expressions")]
            else:
                raise self._fault(part, f"an entry cannot hold <{part.tag!s}>. Correct the entry.")

    def _used(self, par: Element, inside: str | None) -> dict[Expansion, None]:
        name = par.get("n", "")
        for attribute in map(str, par.keys()):
            if attribute.startswith("prm") or attribute == "sa":
                raise self._metadix(par, attribute)
        if name == inside:
            raise self._fault(par, f"the paradigm {name!r} is recursive. Remove its use of itself.")
        if name not in self._pieces:
            cause = " (paradigms cannot be recursive)" if inside is not None else ""
            raise self._fault(par, f"undefined paradigm {name!r}. Define it above its first use{cause}.")
        return self._pieces[name]

    def _piece(self, left: Element, right: Element) -> Expansion:
        flaws: list[str] = []
        piece = Expansion(self._text(left, flaws), self._text(right, flaws))
        return Expansion(flaw=flaws[0]) if flaws else piece

    def _text(self, element: Element, flaws: list[str]) -> str:
        text = (GROUP_START if element.tag in ("g", "ig") else "") + (element.text or "")
        for child in element:
            tag = child.tag
            if tag == "s":
                text += TAG_START + child.get("n", "") + TAG_END
            elif tag == "b":
                text += " "
            elif tag == "g":
                text += self._text(child, flaws)
            elif tag in ("prm", "sa"):
                raise self._metadix(child, str(tag))
            elif tag not in ("a", "m"):
                flaws.append(JOINED if tag == "j" else WILDCARDS)
            text += child.tail or ""
        return text

    def _metadix(self, element: Element, construct: str) -> TiadError:
        return self._fault(
            element,
            f"the metadix construct {construct} is not supported. "
            "Build the Apertium package, and load the .dix that it makes of this file.",
        )

    def _fault(self, element: Element, message: str) -> TiadError:
        return TiadError(f"{self._label}, line {element.sourceline}: {message}")


def _readings(direction: str, parts: Iterable[Collection[Expansion]]) -> Iterator[Expansion]:
    pieces = [Expansion(direction=direction if direction in ("LR", "RL") else "")]
    for choices in parts:
        if len(pieces) * len(choices) > MAX_PAIRS:
            yield Expansion(flaw=TOO_MANY)
            return
        joined = (_join(piece, choice) for piece in pieces for choice in choices)
        pieces = list(dict.fromkeys(piece for piece in joined if piece))
    yield from pieces


def _join(first: Expansion, second: Expansion) -> Expansion | None:
    """Return one piece followed by another, or None if they do not go together."""
    if first.direction and second.direction and first.direction != second.direction:
        return None
    # A dummy row, which keeps old versions of lt-proc from hanging.
    if second.left.strip() == "NON_ANALYSIS":
        return None
    if first.flaw or second.flaw:
        return Expansion(flaw=first.flaw or second.flaw)
    left, right = first.left + second.left, first.right + second.right
    if len(left) > MAX_LEMMA or len(right) > MAX_LEMMA:
        return Expansion(flaw=f"entries with a lemma of over {MAX_LEMMA:,} characters")
    if max(left.count(TAG_START), right.count(TAG_START)) > MAX_TAGS:
        return Expansion(flaw=f"entries with over {MAX_TAGS} tags on a side")
    return Expansion(left, right, first.direction or second.direction)


# apertium-spa.spa.dix, apertium-en-es.en.dix, apertium-en-es.post-es.dix
_MONOLINGUAL_NAME = re.compile(r"apertium-[^.]+\.(post-)?[a-z]{2,3}(_\w+)?\.(meta)?dix", re.IGNORECASE)
_TAG = re.compile(f"{TAG_START}([^{TAG_END}]*){TAG_END}")
_NEXT_WORD = re.compile(r"[+\s]\w")
_SAMPLE_ENTRIES = 1_000
_UNTAGGED_SHARE = 0.01
"""Rarer entries with no tags are slips. Commoner ones come from a word list with no parts of speech."""


class NotBilingualError(TiadError):
    """A `.dix` that is sound but monolingual, as are most of those in an Apertium package."""


def read_dix(files: Sequence[InputFile], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a dictionary's pairs of lemmas, and count in `skipped` the entries that give none.

    `languages` are those of the left and the right side, for a file whose name does not give them.
    """
    (file,), languages, skipped = files, options.languages, findings.skipped
    check_name(file)
    languages = settle_languages(file, languages)
    outcomes: Counter[str] = Counter()
    untagged: list[Link] = []
    paradigms = Paradigms(file.label)
    # The whole file is held to its limit before any entry is spelled out.
    entries = []
    for element in (element for element, paradigm in entries_of(file, paradigms) if paradigm is None):
        if options.skip_inferred and element.get("c", "").startswith("confidence "):
            skipped[INFERRED] += 1
        else:
            entries.append(paradigms.expand(element))
    for number, pieces in enumerate(map(list, entries), 1):
        flaws = [_flaw(piece) for piece in pieces] or ["entries with an empty paradigm"]
        outcome = TOO_MANY if TOO_MANY in flaws else "" if "" in flaws else flaws[0]
        outcomes[outcome] += 1
        if number == _SAMPLE_ENTRIES:
            _check_kind(file, outcomes)
        if outcome:
            skipped[outcome] += 1
        elif languages:
            sound = [piece for piece, why in zip(pieces, flaws, strict=True) if not why]
            for link in _links(sound, languages):
                if link.left.analysis:
                    yield link
                else:
                    untagged.append(link)
        else:
            raise TiadError(
                f"{file.label}: no language pair is given. Add an option such as --languages en es for the "
                "left and right sides, or name the file as Apertium does: apertium-eng-spa.eng-spa.dix"
            )
    _check_kind(file, outcomes)
    if len(untagged) >= _UNTAGGED_SHARE * outcomes.total():
        yield from untagged
    elif untagged:
        skipped[UNTAGGED] += len(untagged)


def check_name(file: InputFile) -> None:
    """Refuse a file that is named as a monolingual dictionary."""
    if _MONOLINGUAL_NAME.fullmatch(file.plain_name):
        raise _monolingual(file)


def entries_of(file: InputFile, paradigms: Paradigms) -> Iterator[tuple[Element, str | None]]:
    """Yield each `e` element with the name of its paradigm, to which it has been added, or with None."""
    is_dictionary = False
    for _, element in iterparse(file):
        tag = element.tag
        if tag in ("s", "l", "r", "p", "b", "i", "par"):
            continue
        parent = element.getparent()
        if parent is None:
            is_dictionary = tag == "dictionary"
        elif tag == "e" and parent.tag == "pardef":
            paradigms.add(parent.get("n", ""), element)
            yield element, parent.get("n", "")
        elif tag == "e":
            yield element, None
        elif tag == "pardef":
            paradigms.declare(element.get("n", ""))
        if tag in ("e", "pardef", "sdef", "section") and parent is not None:
            release(element)
    if not is_dictionary:
        raise TiadError(
            f"{file.label} is not an Apertium dictionary: its root element is not <dictionary>. "
            "If it is a web page, download the raw file."
        )


def sides(piece: Expansion) -> tuple[Analysis, Analysis]:
    """Return the left and the right side of a reading."""
    return _side(piece.left).analysis, _side(piece.right).analysis


class _Side(NamedTuple):
    analysis: Analysis
    form: str
    is_one_word: bool


@lru_cache(maxsize=1024)
def _side(text: str) -> _Side:
    """Read one side. Tags before the lemma are its prefixes, and a group after the tags belongs to it."""
    parts = _TAG.split(text)
    texts, tags = parts[::2], parts[1::2]
    start = next((place for place, letters in enumerate(texts[:-1]) if letters.strip()), 0)
    rest, mark, group = "".join(texts[start + 1 :]).partition(GROUP_START)
    lemma = (texts[start] + mark + group).rstrip(GROUP_START)
    analysis = Analysis(normal_form(lemma.replace(GROUP_START, GROUP)), tuple(filter(None, tags[start:])))
    return _Side(analysis, with_blanks(normal_form(lemma)), not _NEXT_WORD.search(rest))


def _flaw(piece: Expansion) -> str:
    if piece.flaw:
        return piece.flaw
    left, right = _side(piece.left), _side(piece.right)
    return flaw(left.analysis, right.analysis) or ("" if left.is_one_word and right.is_one_word else JOINED)


def _links(pieces: list[Expansion], languages: tuple[str, str]) -> Iterator[Link]:
    directions: dict[tuple[Entry, Entry], str] = {}
    for piece in pieces:
        left, right = _side(piece.left), _side(piece.right)
        pair = entry(left.analysis, languages[0], left.form), entry(right.analysis, languages[1], right.form)
        directions[pair] = piece.direction if directions.get(pair, piece.direction) == piece.direction else ""
    return (Link(left, right, direction=direction) for (left, right), direction in directions.items())


def _check_kind(file: InputFile, outcomes: Counter[str]) -> None:
    """Refuse a file in which most entries are of a kind that holds no pairs of lemmas."""
    if 2 * outcomes[DIALECT] > outcomes.total():
        raise TiadError(
            f"{file.label} is in the eu-es dialect (its first tags are parol or pos), which is not "
            "supported. Load that pair's Apertium RDF edition."
        )
    if outcomes[ANALYSES] > 4 * outcomes[""] and 2 * outcomes[ANALYSES] > outcomes.total():
        raise _monolingual(file)


def _monolingual(file: InputFile) -> NotBilingualError:
    return NotBilingualError(
        f"{file.label} is a monolingual dictionary, which holds no translations. "
        "Load a bilingual one, named like apertium-eng-spa.eng-spa.dix"
    )
