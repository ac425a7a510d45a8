"""The verdicts as the pages read them: those of this moment, whichever process gave them."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypedDict

import numpy as np

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair, Verdict, VerdictIndex, VerdictKey, VerdictsByKey, mark_of, pair
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.store.verdicts import Transaction, Verdicts
from tiad_rdf.web.pages.word_index import WordIndex

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?", re.ASCII)


class Change(TypedDict):
    """What became of one verdict, as a page needs it for undoing. `before` and `after` are tokens."""

    words: Pair
    sense: str
    before: str
    after: str


@dataclass(frozen=True, eq=False)
class VerdictState:
    """The verdicts of one moment."""

    all: dict[VerdictKey, Verdict] = field(default_factory=dict)
    skipped: frozenset[VerdictKey] = frozenset()
    """The rows that a random sample drew, and that a reviewer passed over."""
    _by_word: dict[Word, dict[VerdictKey, Verdict]] = field(default_factory=dict)
    _by_languages: dict[tuple[str, str], dict[VerdictKey, Verdict]] = field(default_factory=dict)

    def updated(
        self, changes: Mapping[VerdictKey, Verdict | None], skipped: frozenset[VerdictKey]
    ) -> "VerdictState":
        """Return a later state. Other requests may be reading this one, so what changes is copied."""
        gone = [self.all[key] for key in changes if key in self.all]
        come = [verdict for verdict in changes.values() if verdict]
        words = {word for verdict in gone + come for word in verdict.pair}
        languages = {(key.first.language, key.second.language) for key in changes}
        state = VerdictState(
            dict(self.all),
            skipped,
            self._by_word | {word: dict(self.of(word)) for word in words},
            self._by_languages | {codes: dict(self.between(*codes)) for codes in languages},
        )
        for verdict in gone:
            for table in state._tables_of(verdict):
                del table[verdict.key]
        for verdict in come:
            key = verdict.key
            for table in state._tables_of(verdict):
                table[key] = verdict
        return state

    def on(self, one: Word, other: Word, sense: str = "") -> Verdict | None:
        """Return the verdict that holds for two words, in a sense or as a pair."""
        return self._index.on_words(one, other, sense)

    def on_row(self, row: Translation) -> Verdict | None:
        return self._index.on(row)

    def of(self, word: Word) -> VerdictsByKey:
        """Return the verdicts that name a word."""
        return self._by_word.get(word, {})

    def between(self, one: str, other: str) -> VerdictsByKey:
        """Return the verdicts on two languages."""
        return self._by_languages.get((min(one, other), max(one, other)), {})

    def mark(self, word: Word, other: Word, sense: str = "") -> str:
        return mark_of(self.on(word, other, sense), word)

    def mark_on(self, row: Translation) -> str:
        return mark_of(self.on_row(row), row.source)

    def star(self, word: Word, language: str, sense: str = "") -> Word | None:
        """Return the preferred translation into a language of one sense of a word, or of the whole word."""
        for verdict in self.of(word).values():
            _, other = verdict.ends(word.language)
            is_preference = word.language in verdict.preferred_for
            if is_preference and verdict.sense == sense and other.language == language:
                return other
        return None

    @cached_property
    def _index(self) -> VerdictIndex:
        return VerdictIndex(self.all)

    def _tables_of(self, verdict: Verdict) -> list[dict[VerdictKey, Verdict]]:
        of_languages = self._by_languages[verdict.first.language, verdict.second.language]
        return [self.all, of_languages, self._by_word[verdict.first], self._by_word[verdict.second]]


class LiveVerdicts:
    """A store's verdicts. They are read whole only after another process has changed them."""

    def __init__(self, file: Verdicts, is_known: Callable[[Word], bool]) -> None:
        self._file = file
        self._is_known = is_known
        self._lock = threading.RLock()
        self._stamp = (-1, 0)
        self._state = VerdictState()
        self._supplied = WordIndex([], np.zeros(0))
        self._transaction_of: dict[VerdictKey, int] = {}

    def now(self) -> VerdictState:
        with self._lock:
            stamp = self._file.stamp()
            if stamp != self._stamp:
                with self._file.copy() as held:
                    verdicts, skipped = held.all(), held.skipped()
                self._state, self._supplied = VerdictState(), WordIndex([], np.zeros(0))
                self._apply(verdicts, skipped, stamp)
            return self._state

    def stamp(self) -> str:
        """Return a text that differs after any verdict has changed."""
        return str(self._file.stamp())

    def supplied(self) -> WordIndex:
        """Return the words that only a verdict holds."""
        self.now()
        return self._supplied

    @contextmanager
    def edit(self, changes: list[Change]) -> Iterator[Transaction]:
        """Give a transaction. Afterwards, `changes` lists what it has changed."""
        with self._file.edit() as edit:
            yield edit
            after = {key: edit.get(key) for key in edit.before}
            skipped = edit.skipped()
        with self._lock:
            for key, old in edit.before.items():
                new = after[key]
                verdict = new or old
                if verdict and new != old:
                    changes.append(
                        Change(words=verdict.pair, sense=key.sense, before=token_of(old), after=token_of(new))
                    )
                    self._transaction_of[key] = edit.number
            transactions, time_of_load = self._stamp
            if transactions == edit.number and (after or skipped != self._state.skipped):
                self._apply(after, skipped, (transactions + 1, time_of_load))

    def age(self, verdict: Verdict) -> tuple[str, int]:
        """Return a key that sorts the newest verdict last. Times alone are only to the second."""
        return verdict.time, self._transaction_of.get(verdict.key, 0)

    def _apply(
        self,
        changes: Mapping[VerdictKey, Verdict | None],
        skipped: frozenset[VerdictKey],
        stamp: tuple[int, int],
    ) -> None:
        touched = [
            verdict for key in changes for verdict in (self._state.all.get(key), changes[key]) if verdict
        ]
        self._stamp, self._state = stamp, self._state.updated(changes, skipped)
        unknown = {word for verdict in touched for word in verdict.pair if not self._is_known(word)}
        if unknown:
            words = [word for word in unknown.union(self._supplied.words) if self._state.of(word)]
            self._supplied = WordIndex(words, np.zeros(len(words)))


def token_of(verdict: Verdict | None) -> str:
    """Return a verdict without its words and sense, as text that a page or a spreadsheet can hand back."""
    if verdict is None:
        return ""
    fields = verdict.accepted, verdict.time, verdict.reviewer, verdict.added, verdict.preferred_for
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def verdict_in(token: str, one: Word, other: Word, sense: str = "") -> Verdict | None:
    """Return the verdict that `token_of` gave a token for, or raise ValueError."""
    if token == "":
        return None
    match json.loads(token):
        case [bool(accepted), str(time), str(reviewer), bool(added), [*languages]] if (
            _TIME.fullmatch(time)
            and datetime.fromisoformat(time)
            and all(code in (one.language, other.language) for code in languages)
            and (accepted or not languages)
        ):
            name = normal_form(reviewer).encode().decode()  # Half of a surrogate pair is a ValueError.
            preferred_for = tuple(sorted(set(languages)))
            return Verdict(*pair(one, other), accepted, time, name, added, preferred_for, sense)
    raise ValueError(token)
