"""Expanding an Apertium entry, through its paradigms, into pairs of lemmas and tags."""

from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.safe_xml import Element
from tiad_rdf.sources.apertium.entries import JOINED, WILDCARDS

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

    def expand(self, entry: Element, inside: str | None = None) -> list[Expansion]:
        """Return each distinct reading of an `e` element."""
        if "yes" in (entry.get("i"), entry.get("ignore")):
            return [Expansion(flaw='entries marked i="yes"')]
        self._work_left += WORK_PER_ENTRY
        direction = entry.get("r", "").upper()
        pieces = [Expansion(direction=direction if direction in ("LR", "RL") else "")]
        for choices in list(self._parts(entry, inside)):
            if len(pieces) * len(choices) > MAX_PAIRS:
                return [Expansion(flaw=TOO_MANY)]
            self._work_left -= len(pieces) * len(choices)
            joined = (_join(piece, choice) for piece in pieces for choice in choices)
            pieces = list(dict.fromkeys(piece for piece in joined if piece))
            if self._work_left < 0:
                raise self._fault(
                    entry,
                    f"the paradigms expand to over {WORK_PER_ENTRY} pairs an entry, the limit for a whole "
                    "file. Remove the entries that spell out numbers or patterns.",
                )
        return pieces

    def _parts(self, entry: Element, inside: str | None) -> Iterator[list[Expansion] | dict[Expansion, None]]:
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
