"""The verdicts as the pages read them: those of this moment, whichever process gave them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from itertools import count

import numpy as np

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.store.verdicts import Verdicts
from tiad_rdf.web.search import WordIndex

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?", re.ASCII)


class VerdictState:
    """The verdicts of one moment."""

    def __init__(self, verdicts: Mapping[Pair, Verdict]) -> None:
        self.all = verdicts
        self._by_word: dict[Word, dict[Word, Verdict]] = defaultdict(dict)
        self._by_languages: dict[tuple[str, str], dict[Pair, Verdict]] = defaultdict(dict)
        for words, verdict in verdicts.items():
            first, second = words
            self._by_word[first][second] = self._by_word[second][first] = verdict
            self._by_languages[first.language, second.language][words] = verdict

    def on(self, one: Word, other: Word) -> Verdict | None:
        return self.all.get(pair(one, other))

    def of(self, word: Word) -> Mapping[Word, Verdict]:
        """Return a word's verdicts, by the other word."""
        return self._by_word.get(word, {})

    def between(self, one: str, other: str) -> Mapping[Pair, Verdict]:
        """Return the verdicts on two languages."""
        return self._by_languages.get((min(one, other), max(one, other)), {})

    def mark(self, word: Word, other: Word) -> str:
        return mark_of(self.on(word, other), word)

    @cached_property
    def supplied(self) -> WordIndex:
        """The words of added and preferred pairs, which neither a dictionary nor a run need hold."""
        pairs = (words for words, verdict in self.all.items() if verdict.added or verdict.preferred_for)
        words = list({word for words in pairs for word in words})
        return WordIndex(words, np.zeros(len(words)))


class LiveVerdicts:
    """A store's verdicts, read again only when they have changed."""

    def __init__(self, file: Verdicts) -> None:
        self.file = file
        self._latest: tuple[object, VerdictState] = None, VerdictState({})
        self._clock = count(1)
        self._order: dict[Pair, int] = {}

    def now(self) -> VerdictState:
        stamp, latest = self.file.stamp(), self._latest
        if stamp != latest[0]:
            latest = self._latest = stamp, VerdictState(self.file.all())
        return latest[1]

    def note(self, changed: Iterable[Pair]) -> None:
        """Remember the order of this server's changes, and read them so that the next page need not."""
        self._order.update((pair(*words), next(self._clock)) for words in changed)
        self.now()

    def age(self, verdict: Verdict) -> tuple[str, int]:
        """Return a key that sorts the newest verdict last. Times alone are only to the second."""
        return verdict.time, self._order.get(verdict[:2], 0)


def mark_of(verdict: Verdict | None, word: Word) -> str:
    """Name a verdict as one of its words sees it: `rejected`, `preferred`, `added`, `accepted` or ""."""
    if verdict is None:
        return ""
    if not verdict.accepted:
        return "rejected"
    return "preferred" if word.language in verdict.preferred_for else "added" if verdict.added else "accepted"


def token_of(verdict: Verdict | None) -> str:
    """Return a verdict without its words, as text that a page or a spreadsheet can hand back."""
    return json.dumps(verdict[2:], ensure_ascii=False, separators=(",", ":")) if verdict else ""


def verdict_in(token: str, one: Word, other: Word) -> Verdict | None:
    """Return the verdict that `token_of` gave a token for, or raise ValueError."""
    if token == "":
        return None
    match json.loads(token):
        case [bool(accepted), str(time), str(reviewer), bool(added), [*languages]] if (
            _TIME.fullmatch(time)
            and datetime.fromisoformat(time)
            and all(code in (one.language, other.language) for code in languages)
            and (accepted or not (added or languages))
        ):
            name = normal_form(reviewer).encode().decode()  # Half of a surrogate pair is a ValueError.
            return Verdict(*pair(one, other), accepted, time, name, added, tuple(sorted(set(languages))))
    raise ValueError(token)
