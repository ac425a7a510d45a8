"""Words' spellings as numbers, so that millions of pairs can be compared at once."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tiad_rdf.model.wordgraph import Flags, Floats, Ids

Bits = NDArray[np.uint64]

KEY_LETTERS = 9
"""How many letters, of six bits each, `head` and `tail` hold."""

# What the spellings of learned words most often differ in, among languages in Latin script.
_VARIANTS = {"ph": "f", "th": "t", "qu": "c", "k": "c", "y": "i", "z": "s", "-": " ", "_": " "}
_BATCH_WORDS = 20_000


@dataclass(frozen=True, eq=False)
class Letters:
    """For each word, facts that depend on its form alone, with accents, case and doubled letters ignored."""

    length: Ids
    blanks: Ids
    capital: Flags
    head: Ids
    """Its first letters, packed so that words sort by them."""
    tail: Ids
    """Its last letters, backwards."""
    digest: Ids
    """A hash of all its letters."""
    bigrams: Bits
    """Four rows, which together hold a bit for each pair of adjacent letters."""
    bigram_count: Floats

    @classmethod
    def of(cls, forms: Sequence[str]) -> "Letters":
        parts = [_read(forms[start : start + _BATCH_WORDS]) for start in range(0, len(forms), _BATCH_WORDS)]
        return cls(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))

    def likeness(self, first: Ids, second: Ids) -> Floats:
        """Return Dice's coefficient of the bigrams of each two words."""
        shared = np.zeros(len(first), np.uint16)
        for row in self.bigrams:
            shared += np.bitwise_count(row.take(first) & row.take(second))
        total = self.bigram_count.take(first) + self.bigram_count.take(second)
        return np.asarray(2 * shared / total)

    def common_start(self, first: Ids, second: Ids) -> Ids:
        """Return how many first letters each two words share, up to `KEY_LETTERS`."""
        bits = np.frexp(self.head[first] ^ self.head[second])[1]
        return np.asarray(np.clip(KEY_LETTERS - (bits + 5) // 6, 0, self.length[first]))

    def stems(self, size: Ids | int) -> Ids:
        """Return a key that a word shares with those that start as it does. A multiword has its own."""
        return np.where(self.blanks > 0, self.digest, first_letters(self.head, size))


def first_letters(packed: Ids, count: Ids | int) -> Ids:
    """Blank all but the first letters of `head` or `tail`."""
    dropped = 6 * (KEY_LETTERS - np.clip(count, 0, KEY_LETTERS)).astype(np.int64)
    return np.asarray(packed >> dropped << dropped)


def folded(forms: Sequence[str]) -> list[str]:
    """Return forms without accents, capitals and doubled letters."""
    return _points(forms).astype("<u4").tobytes().decode("utf-32-le").split("\n")[1:-1]


def _points(forms: Sequence[str]) -> Ids:
    """Return the code points of the folded forms, with a line break before and after each."""
    text = unicodedata.normalize("NFD", "\n".join(["", *forms, ""])).casefold()
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    points = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.int64)
    points = points[((points < 0x300) | (points > 0x36F)) & (points != ord("·"))]
    return np.asarray(points[(np.diff(points, prepend=0) != 0) | (points <= ord("9"))])


def _read(forms: Sequence[str]) -> tuple[np.ndarray, ...]:
    points = _points(forms)
    breaks = np.flatnonzero(points == ord("\n"))
    before, after = breaks[:-1], breaks[1:]
    length = after - before - 1

    codes = points % 61 + 1
    head, tail = np.zeros((2, len(forms)), np.int64)
    for place in range(KEY_LETTERS):
        head = head << 6 | np.where(place < length, codes.take(before + 1 + place, mode="clip"), 0)
        tail = tail << 6 | np.where(place < length, codes.take(after - 1 - place, mode="clip"), 0)

    hashes = _mix((points[:-1] << 21 | points[1:]).astype(np.uint64))
    bits, rows = np.uint64(1) << (hashes & np.uint64(63)), hashes >> np.uint64(62)
    bigrams = np.stack([np.bitwise_or.reduceat(np.where(rows == row, bits, 0), before) for row in range(4)])
    places = (np.arange(len(hashes)) - np.repeat(before, length + 1)).astype(np.uint64)
    digest = np.add.reduceat(_mix(hashes + places), before).view(np.int64)
    blanks = np.add.reduceat(points == ord(" "), before, dtype=np.int32)
    capital = np.array([form[:1].isupper() for form in forms])
    bigram_count = np.bitwise_count(bigrams).sum(axis=0, dtype=np.float32)
    return length.astype(np.int32), blanks, capital, head, tail, digest, bigrams, bigram_count


def _mix(values: Bits) -> Bits:
    """Scramble bits with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)
