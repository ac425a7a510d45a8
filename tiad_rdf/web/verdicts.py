"""The verdicts as the pages read them: those of this moment, whichever process gave them."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Verdict, VerdictIndex, VerdictKey, VerdictsByKey, mark_of, pair
from tiad_rdf.model.words import Word
from tiad_rdf.store.verdicts import Transaction, Verdicts
from tiad_rdf.web.pages.word_index import WordIndex

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class VerdictState:
    """The verdicts of one moment."""

    all: dict[VerdictKey, Verdict] = field(default_factory=dict)
    _by_word: dict[Word, dict[VerdictKey, Verdict]] = field(default_factory=dict)
    _by_languages: dict[tuple[str, str], dict[VerdictKey, Verdict]] = field(default_factory=dict)

    def updated(self, changes: Mapping[VerdictKey, Verdict | None]) -> "VerdictState":
        """Return a later state. Other requests may be reading this one, so what changes is copied."""
        by_word = {word: dict(self.of(word)) for key in changes for word in key.pair}
        touched = {(key.first.language, key.second.language) for key in changes}
        by_languages = {codes: dict(self.between(*codes)) for codes in touched}
        state = VerdictState(dict(self.all), self._by_word | by_word, self._by_languages | by_languages)
        for key, verdict in changes.items():
            of_languages = by_languages[key.first.language, key.second.language]
            for table in (state.all, of_languages, by_word[key.first], by_word[key.second]):
                if verdict:
                    table[key] = verdict
                else:
                    table.pop(key, None)
        return state

    def on(self, one: Word, other: Word, sense: str = "") -> Verdict | None:
        """Return the verdict that holds for two words, in a sense or as a pair."""
        of_word = self.of(one)
        return VerdictIndex(of_word).on_words(one, other, sense) if of_word else None

    def of(self, word: Word) -> VerdictsByKey:
        """Return the verdicts that name a word."""
        return self._by_word.get(word, {})

    def between(self, one: str, other: str) -> VerdictsByKey:
        """Return the verdicts on two languages."""
        return self._by_languages.get((min(one, other), max(one, other)), {})

    def mark(self, word: Word, other: Word, sense: str = "") -> str:
        return mark_of(self.on(word, other, sense), word)

    def star(self, word: Word, language: str, sense: str = "") -> Word | None:
        """Return the preferred translation into a language of one sense of a word, or of the whole word."""
        for verdict in self.of(word).values():
            _, other = verdict.ends(word.language)
            if (
                verdict.sense == sense
                and other.language == language
                and word.language in verdict.preferred_for
            ):
                return other
        return None


class LiveVerdicts:
    """A store's verdicts. They are read whole only after another process has changed them."""

    def __init__(self, file: Verdicts, is_known: Callable[[Word], bool]) -> None:
        self._file, self._is_known, self._lock = file, is_known, threading.RLock()
        self._stamp, self._state, self._supplied = (-1, 0), VerdictState(), WordIndex([], np.zeros(0))
        self._order: dict[VerdictKey, int] = {}

    def now(self) -> VerdictState:
        with self._lock:
            if (stamp := self._file.stamp()) != self._stamp:
                self._state, self._supplied = VerdictState(), WordIndex([], np.zeros(0))
                self._apply(self._file.all(), stamp)
            return self._state

    def supplied(self) -> WordIndex:
        """Return the words that only a verdict holds."""
        self.now()
        return self._supplied

    @contextmanager
    def edit(self, changes: list[dict[str, object]]) -> Iterator[Transaction]:
        """Give a transaction. Afterwards, `changes` has each changed pair with its tokens, for undoing."""
        with self._file.edit() as edit:
            yield edit
            after = {words: edit.get(words) for words in edit.before}
        with self._lock:
            for words, before in edit.before.items():
                if before != after[words]:
                    changes.append(
                        {"words": words.pair, "before": token_of(before), "after": token_of(after[words])}
                    )
                    self._order[words] = edit.number
            if after and self._stamp[0] == edit.number:
                self._apply(after, (edit.number + 1, self._stamp[1]))

    def age(self, verdict: Verdict) -> tuple[str, int]:
        """Return a key that sorts the newest verdict last. Times alone are only to the second."""
        return verdict.time, self._order.get(verdict.key, 0)

    def _apply(self, changes: Mapping[VerdictKey, Verdict | None], stamp: tuple[int, int]) -> None:
        self._stamp, self._state = stamp, self._state.updated(changes)
        if new := {word for words in changes for word in words.pair if not self._is_known(word)}:
            words = [word for word in new.union(self._supplied.words) if self._state.of(word)]
            self._supplied = WordIndex(words, np.zeros(len(words)))


def token_of(verdict: Verdict | None) -> str:
    """Return a verdict without its words, as text that a page or a spreadsheet can hand back."""
    return json.dumps(verdict[2:7], ensure_ascii=False, separators=(",", ":")) if verdict else ""


def verdict_in(token: str, one: Word, other: Word) -> Verdict | None:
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
            return Verdict(*pair(one, other), accepted, time, name, added, tuple(sorted(set(languages))))
    raise ValueError(token)
