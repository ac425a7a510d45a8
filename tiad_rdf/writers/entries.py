"""A run as a dictionary's entries: each headword with its senses, and each sense with its translations."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run, unreviewed
from tiad_rdf.model.words import Gloss, Sense, Translation, Word


class Meaning(NamedTuple):
    """One sense of an entry: a sense of the source, or else translations that the scorer put together."""

    rows: list[Translation]
    """The best first. A sense of the source may have none."""
    glosses: list[Gloss]
    """The author's own, each on one line."""
    key: str
    """Tells it from the entry's other senses. No verdict changes it."""
    is_sense: bool
    """False for one translation that the scorer put in no sense."""


class Headword(NamedTuple):
    form: str
    pos: str
    gender: str
    senses: list[Meaning]


class _Group(NamedTuple):
    """What the translations share that the scorer put together. One that it did not is a group alone."""

    number: int | None
    lone_form: str = ""


def genders_in(run: Run) -> Mapping[Word, str]:
    return {word: entry.gender for word, entry in run.evidence().entries.items() if entry.gender}


def headwords(run: Run) -> list[Headword]:
    """Return every headword of the source's senses and of the rows, in the order of their forms.

    The source's senses keep its order, translated or not. Other senses follow, the best first.
    """
    stated: dict[Word, dict[str, Sense]] = defaultdict(dict)
    for sense in run.senses:
        stated[sense.headword][sense.key] = sense
    for row in run.translations:
        if row.source_sense:
            stated[row.source].setdefault(row.sense_key, row.source_sense)
    rows, scored = _by_headword(run.translations, stated), _by_headword(unreviewed(run).translations, stated)
    genders, path_glosses = genders_in(run), run.evidence().glosses
    entries = []
    for word in sorted({*stated, *rows}):
        word_rows = _checked_first(rows.get(word, []))
        senses = _stated_senses(stated.get(word, {}).values(), word_rows)
        senses += _inferred_senses(word_rows, scored.get(word, []), path_glosses)
        gender = genders.get(word_rows[0].source if word_rows else word, "")
        entries.append(Headword(word.form, word.pos, gender, senses))
    return entries


def _by_headword(rows: Iterable[Translation], stated: Mapping[Word, object]) -> dict[Word, list[Translation]]:
    """Group rows by entry. A word with no part of speech and no senses takes those of its translations."""
    found = defaultdict(list)
    for row in rows:
        has_entry = row.source.pos or row.source in stated
        found[row.source if has_entry else row.source._replace(pos=row.pos)].append(row)
    return found


def _checked_first(rows: Sequence[Translation]) -> list[Translation]:
    """Put a person's words before the guesses. The run has put the preferred and the surest first."""
    return sorted(rows, key=lambda row: not row.checked)


def _stated_senses(senses: Iterable[Sense], rows: Sequence[Translation]) -> list[Meaning]:
    rows_by_sense = defaultdict(list)
    for row in rows:
        rows_by_sense[row.sense_key].append(row)
    return [
        Meaning(rows_by_sense[sense.key], _on_one_line(sense.glosses), sense.key, is_sense=True)
        for sense in sorted(senses, key=lambda sense: sense.number)
    ]


def _inferred_senses(
    rows: Sequence[Translation],
    scored: Sequence[Translation],
    path_glosses: Mapping[tuple[Word, Word], tuple[str, ...]],
) -> list[Meaning]:
    """Return the senses of a word's rows that translate no sense of the source.

    Such a sense is known by the words that the scorer gave it, whichever of them were rejected later.
    """
    scored_forms = defaultdict(list)
    for row in scored:
        scored_forms[_group_of(row)].append(row.target.form)
    groups = defaultdict(list)
    for row in rows:
        if row.source_sense is None:
            groups[_group_of(row)].append(row)
    senses = []
    for group, members in groups.items():
        best = members[0]
        texts = path_glosses.get(best.pair, ()) if best.paths else ()
        glosses = [Gloss(best.paths[0][0].language, texts[0])] if texts else []
        key = "\n".join(sorted(scored_forms[group] or [group.lone_form]))
        senses.append(Meaning(members, _on_one_line(glosses), key, is_sense=group.number is not None))
    if any(sense.glosses for sense in senses):
        # The rows' numbers then follow the source's own order, as in a run that was saved without its senses.
        senses.sort(key=lambda sense: (not sense.is_sense, sense.rows[0].sense or 0))
    return senses


def _group_of(row: Translation) -> _Group:
    return _Group(None, row.target.form) if row.sense is None else _Group(row.sense)


def _on_one_line(glosses: Iterable[Gloss]) -> list[Gloss]:
    tidied = (gloss._replace(text=normal_form(gloss.text)) for gloss in glosses)
    return [gloss for gloss in tidied if gloss.text]
