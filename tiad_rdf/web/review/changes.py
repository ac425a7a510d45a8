"""What a reviewer's choices do to the verdicts. Every change is given with what it replaced, for undoing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from starlette.exceptions import HTTPException

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Word
from tiad_rdf.store.verdicts import VerdictTable, now
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import mark_of, token_of

CHOICES = ("accepted", "rejected", "preferred", "added", "")
"""The last withdraws a verdict."""
LONGEST_WORD = 200


class Change(NamedTuple):
    """One pair's verdict before and after, as tokens."""

    words: Pair
    before: str
    after: str


class Edit:
    """Changes to the verdicts, inside one transaction."""

    def __init__(self, table: VerdictTable) -> None:
        self._table = table
        self._before: dict[Pair, tuple[Pair, Verdict | None]] = {}
        self.changes: list[Change] = []
        """What came of it, once it is over."""

    def held(self, word: Word, other: Word) -> Verdict | None:
        """Return a pair's verdict from before this edit."""
        words = pair(word, other)
        return self._before[words][1] if words in self._before else self._table.get(words)

    def choose(self, word: Word, other: Word, choice: str, reviewer: str, *, added: bool = False) -> None:
        """Give one of CHOICES. A preference is that of `word`, and leaves the other direction as it is."""
        old = self._table.get(pair(word, other))
        new = Verdict(*pair(word, other), choice != "rejected", now(), reviewer)
        if new.accepted:
            preferred_for = set(old.preferred_for if old else ())
            if choice == "preferred":
                preferred_for.add(word.language)
            elif choice == "accepted":
                preferred_for.discard(word.language)
            added = added or choice == "added" or bool(old and old.added)
            new = new._replace(added=added, preferred_for=tuple(sorted(preferred_for)))
        self.put(word, other, new if choice else None)

    def put(self, word: Word, other: Word, verdict: Verdict | None) -> None:
        """Set a pair's verdict. If it is a preference, the word's earlier one in that language yields."""
        self._before.setdefault(pair(word, other), ((word, other), self.held(word, other)))
        if verdict is None:
            self._table.pop(pair(word, other), None)
            return
        self._table[pair(word, other)] = verdict
        for one, favourite in ((word, other), (other, word)):
            for held in self._table.of_word(one) if one.language in verdict.preferred_for else ():
                rival = held.second if held.first == one else held.first
                if (
                    rival != favourite
                    and rival.language == favourite.language
                    and mark_of(held, one) == "preferred"
                ):
                    rest = tuple(code for code in held.preferred_for if code != one.language)
                    self._before.setdefault(held[:2], ((one, rival), held))
                    self._table[held[:2]] = held._replace(time=now(), preferred_for=rest)

    def offer(self, word: Word, other: Word, verdict: Verdict) -> bool:
        """Take a verdict from elsewhere, unless its pair has been judged or withdrawn since."""
        self._before.setdefault(pair(word, other), ((word, other), self.held(word, other)))
        self._table.offer(verdict)
        if is_taken := self._table.get(pair(word, other)) == verdict:
            self.put(word, other, verdict)
        return is_taken

    def finish(self) -> None:
        made = (
            Change(turned, token_of(before), token_of(self._table.get(words)))
            for words, (turned, before) in self._before.items()
        )
        self.changes = [change for change in made if change.before != change.after]


@contextmanager
def editing(site: Site) -> Iterator[Edit]:
    """Give an edit that is written whole, or on an exception not at all."""
    with site.verdicts.file.edit() as table:
        yield (edit := Edit(table))
        edit.finish()
    site.verdicts.note(change.words for change in edit.changes)


def added_word(site: Site, word: Word, typed: Word) -> Word:
    """Return the translation that a reviewer means: a known word where one fits, or else a new one."""
    typed = typed._replace(form=normal_form(typed.form))
    if not 0 < len(typed.form) <= LONGEST_WORD:
        raise HTTPException(400, f"A translation must have from 1 to {LONGEST_WORD} characters.")
    if not any(run.other_language(word) == typed.language for run in site.runs.values()):
        raise HTTPException(404, f"No saved run is between {word.language} and {typed.language}.")
    if word not in site.homographs(word):
        raise HTTPException(
            404, f"The store has no word “{word.form}” with this part of speech and language."
        )
    known = site.homographs(typed)
    fitting = [other for other in known if not other.pos or not typed.pos]
    return fitting[0] if typed not in known and len(fitting) == 1 else typed


def history(word: Word, other: Word, verdict: Verdict | None) -> str:
    """Say what was last done to a pair, such as `bank → banc was rejected by Ana`."""
    done = f"was {mark_of(verdict, word)}" if verdict else "had its verdict withdrawn"
    by = f" by {verdict.reviewer}" if verdict and verdict.reviewer else ""
    return f"{word.form} → {other.form} {done}{by}"
