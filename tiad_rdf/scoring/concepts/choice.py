"""The default cut: which of a sense's candidates are written."""

from collections.abc import Iterable, Mapping, Sequence

from tiad_rdf.inventory.bundled import Inventory, bundled_inventory
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.inventory.usage import partly_offensive_forms, sex_of
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.words import Translation, Word

FIRST_WORD = 0.06
"""A best word below this confidence is a wild guess, and a blank is better."""
FURTHER_WORD = 0.17
"""Synonyms share the chance of being the author's word, so a good one may have no more than this."""
MAX_WORDS = 3

BySense = Mapping[tuple[Word, str], list[Translation]]
"""Rows by their source word and their sense's key."""


def grouped_by_sense(rows: Iterable[Translation]) -> BySense:
    groups: dict[tuple[Word, str], list[Translation]] = {}
    for row in rows:
        groups.setdefault((row.source, row.sense_key), []).append(row)
    return groups


def chosen(rows: Sequence[Translation], inventory: Inventory | None = None) -> list[Translation]:
    """Return each sense's best word unless that is a wild guess, and up to two likely synonyms after it."""
    inventory = inventory or bundled_inventory()
    kept = []
    for rivals in grouped_by_sense(rows).values():
        best, *others = sorted(rivals, key=lambda row: -row.confidence)
        if best.confidence < FIRST_WORD:
            continue
        written = [best]
        for row in others:
            if (
                row.confidence >= FURTHER_WORD
                and len(written) < MAX_WORDS
                and _adds_to(written, row, inventory)
            ):
                written.append(row)
        kept += written
    return kept


def _adds_to(written: list[Translation], row: Translation, inventory: Inventory) -> bool:
    """Tell whether a word is a synonym of one that is written, or translates another term of the gloss."""
    if any(_differ_in_accents(row.target, other.target) for other in written):
        return False
    if row.source_sense is None or not inventory.has(row.target.language):
        return True  # A word with no gloss has no sense to keep to.
    if _term(row) and all(_term(other) not in ("", _term(row)) for other in written):
        return True
    # A word for one sex is narrower than a word for both, and so no synonym of it.
    if sex_of(row.target) and not any(sex_of(other.target) for other in written):
        return False
    # A mere synonym is not worth the risk of its vulgar sense.
    if row.target.form in partly_offensive_forms(row.target.language):
        return False
    concepts = inventory.concepts_of(row.target.form, row.target.language)
    return any(
        concepts & inventory.concepts_of(other.target.form, other.target.language) for other in written
    )


def _term(row: Translation) -> str:
    """Return the term of the sense's first gloss that a row translates, or "" if it comes from elsewhere.

    Terms of two gloss languages say the same thing, so they never call for two words.
    """
    pivot = row.paths[0][0] if row.paths and row.paths[0] else None
    glosses = row.source_sense.glosses if row.source_sense else ()
    languages = [gloss.language for gloss in glosses if gloss.language != row.target.language]
    return pivot.form.casefold() if pivot and [pivot.language] == languages[:1] else ""


def _differ_in_accents(one: Word, other: Word) -> bool:
    return spelling_key(plain_letters(one.form)) == spelling_key(plain_letters(other.form))
