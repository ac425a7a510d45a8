"""Laying witnesses' suggestions over a ranking."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from tiad_rdf.errors import TiadError
from tiad_rdf.inference.paths import PathSource
from tiad_rdf.inference.ranking import Ranking
from tiad_rdf.inference.request import Request
from tiad_rdf.model.run import group_of
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.witnesses.suggestions import SuggestionTable, Witness
from tiad_rdf.witnesses.weighing import Question, weighed

_log = logging.getLogger(__name__)

FIRST_WORD = 0.1
"""A sense's best word is kept with this confidence, if a witness proposed it."""
OUTVOTED = 0.15
"""A word that we would have written still follows the witness's, if it keeps this confidence."""


def with_suggestions(ranking: Ranking, snapshot: PathSource, request: Request) -> Ranking:
    """Return a ranking with the suggestions of each of the request's tables, and of its language model."""
    senses = snapshot.senses.between(ranking.source, ranking.target)
    known = {ranking.source, ranking.target, *snapshot.word_graph.languages}
    is_cut_by_user = request.threshold is not None or "precision" in ranking.settings
    names = []
    for table in request.suggestions:
        _check_languages(table, known)
        if ranking.target in table.languages:
            witness = table.witness_into(ranking.target)
            _check_order(table, witness, ranking, senses)
            ranking = weighed_by(witness, ranking, senses, is_cut_by_user)
            names.append(table.name)
    settings = {**ranking.settings, "evidence": ", ".join(names)} if names else dict(ranking.settings)
    if request.language_model:
        witness = request.language_model.witness(senses, ranking.target)
        ranking = weighed_by(witness, ranking, senses, is_cut_by_user)
        settings["llm_model"] = witness.name
    return replace(ranking, settings=settings)


def _check_languages(table: SuggestionTable, known: Set[str]) -> None:
    lacking = [language for language in table.languages if language not in known]
    if lacking:
        raise TiadError(
            f"{table.name} is of no use: by its name it is for {' and '.join(lacking)}, which no "
            f"dictionary here holds. Name it after some of: {', '.join(sorted(known))}."
        )


def _check_order(table: SuggestionTable, witness: Witness, ranking: Ranking, senses: Sequence[Sense]) -> None:
    """Refuse a table whose other column is the one that holds our glosses or words."""
    headwords = ranking.headwords()
    swapped = table.witness_into(ranking.target, swapped=True)
    fitting = sum(1 for _ in _asked(witness, headwords, senses))
    if sum(1 for _ in _asked(swapped, headwords, senses)) > 2 * fitting:
        raise TiadError(
            f"The columns of {table.name} are in the opposite order to the languages in its name. Rename it."
        )
    gloss_languages = {gloss.language for sense in senses for gloss in sense.glosses}
    if not fitting and witness.language in {ranking.source, *gloss_languages}:
        _log.warning("%s has none of the dictionary's glosses or words in its first column.", table.name)


def _asked(witness: Witness, headwords: Sequence[Word], senses: Sequence[Sense]) -> Iterator[Question]:
    """Yield each sense or word that a witness has suggestions for, as yet without our candidates."""
    first_senses = {sense.headword: sense for sense in senses if sense.number == 1}
    for word in headwords:
        suggestions = witness.for_word(word)
        if suggestions:
            yield Question(word, first_senses.get(word), (), suggestions)
    for sense in senses:
        suggestions = witness.for_sense(sense)
        if suggestions:
            yield Question(sense.headword, sense, (), suggestions)


def weighed_by(witness: Witness, ranking: Ranking, senses: Sequence[Sense], is_cut_by_user: bool) -> Ranking:
    """Return a ranking with one witness's suggestions. `is_cut_by_user` makes its threshold the only cut."""
    is_by_word = witness.language == ranking.source

    def subject(word: Word, sense: Sense | None) -> tuple[Word, str]:
        return word, "" if is_by_word or sense is None else sense.key

    asked = list(_asked(witness, ranking.headwords(), senses))
    candidates: dict[tuple[Word, str], list[Translation]] = defaultdict(list)
    for row in ranking.candidates({question.word for question in asked}):
        candidates[subject(row.source, row.source_sense)].append(row)
    subjects = [subject(question.word, question.sense) for question in asked]
    questions = [
        question._replace(candidates=candidates[key]) for question, key in zip(asked, subjects, strict=True)
    ]
    new_rows = [row for rows in weighed(witness, questions) for row in rows]
    answered = set(subjects)

    def untouched(rows: Sequence[Translation]) -> list[Translation]:
        return [row for row in rows if subject(row.source, row.source_sense) not in answered]

    def kept() -> list[Translation]:
        if is_cut_by_user:
            passing = [row for row in new_rows if row.confidence >= ranking.threshold]
        else:
            passing = list(_default_cut(new_rows, ranking.kept(), ranking.threshold))
        return untouched(ranking.kept()) + passing

    def all_candidates(words: Set[Word]) -> list[Translation]:
        return untouched(ranking.candidates(words)) + [row for row in new_rows if row.source in words]

    return replace(ranking, size=ranking.size + len(new_rows), kept=kept, candidates=all_candidates)


def _default_cut(
    rows: Sequence[Translation], kept_before: Sequence[Translation], threshold: float
) -> Iterator[Translation]:
    """Yield the suggestions that are likely or lead their sense, and our own words that still stand."""
    confidence_before = {(row.pair, row.sense_key): row.confidence for row in kept_before}
    led: set[tuple[str, str, int]] = set()
    for row in sorted(rows, key=lambda row: -row.confidence):
        leads = row.source_sense is not None and group_of(row) not in led
        before = confidence_before.get((row.pair, row.sense_key))
        if before is not None:
            is_kept = leads or row.confidence >= min(
                OUTVOTED if row.source_sense else threshold, 0.9 * before
            )
        else:
            is_kept = bool(row.proposed_by) and row.confidence >= (FIRST_WORD if leads else threshold)
        if is_kept:
            led.add(group_of(row))
            yield row
