"""Which of a run's rows go where in a user's file, and why a sense gets none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.glossing.reading import Lexicon
from tiad_rdf.inference.missing import REJECTED, reason_for
from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.writers.result import Result


@dataclass(frozen=True, eq=False)
class Placement:
    """A run beside the file that it was inferred from."""

    lexicon: Lexicon
    result: Result
    credit: str

    @cached_property
    def open_slots(self) -> dict[str, Sequence[Sense]]:
        """The senses that we may write into. Earlier guesses are replaced only if someone judged them."""
        marks = self.lexicon.marks(self.result.target)
        judged = {row.sense_key for row in self.result if row.checked}
        judged |= {row.sense_key for row in self.result.overruled}
        slots: dict[str, Sequence[Sense]] = {}
        for slot, senses in self.lexicon.findings.slots.items():
            if slot in marks:
                is_open = marks[slot].is_guess and any(sense.key in judged for sense in senses)
            else:
                is_open = not any(self._has_authors_gloss(sense) for sense in senses)
            if is_open:
                slots[slot] = senses
        return slots

    def additions(self) -> Additions:
        """Return what goes into the file itself."""
        return self.additions_at(self.open_slots.items(), self.lexicon)

    def additions_at(self, slots: Iterable[tuple[str, Sequence[Sense]]], lexicon: Lexicon) -> Additions:
        """Return the rows for some slots of a file. One that has lost all its guesses gets none."""
        marks = lexicon.marks(self.result.target)
        rows = {slot: self.rows_of(senses) for slot, senses in slots}
        changed = {slot: found for slot, found in rows.items() if found or slot in marks}
        return Additions(self.result.target, changed, self.credit)

    def rows_of(self, senses: Sequence[Sense]) -> list[Translation]:
        """Return the rows of a slot. Its senses differ only in their headwords, so one of them serves."""
        candidates = [self._rows_by_sense.get(sense.key, []) for sense in senses]
        return max(candidates, key=lambda rows: (any(row.checked for row in rows), bool(rows)))

    def missing(self) -> Iterator[tuple[Word, str]]:
        """Yield the headword of each sense that is left with no gloss in the new language, and the reason."""
        marks = self.lexicon.marks(self.result.target)
        rejected = {row.sense_key for row in self.result.overruled}
        for slot, senses in self.lexicon.findings.slots.items():
            sense = senses[0]
            if slot in self.open_slots:
                if not self.rows_of(senses):
                    reason = REJECTED if sense.key in rejected else reason_for(sense)
                    yield sense.headword, f"{sense.gloss}: {reason}"
            elif slot in marks and not marks[slot].written:
                yield sense.headword, f"{sense.gloss}: {REJECTED}"

    @cached_property
    def _rows_by_sense(self) -> dict[str, list[Translation]]:
        rows: dict[str, list[Translation]] = defaultdict(list)
        for row in self.result:
            rows[row.sense_key].append(row)
        return rows

    def _has_authors_gloss(self, sense: Sense) -> bool:
        texts = (gloss.text for gloss in sense.glosses if gloss.language == self.result.target)
        return not all(map(is_placeholder, texts))
