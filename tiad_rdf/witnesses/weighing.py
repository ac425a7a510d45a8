"""Weighing a witness's suggestions by how often it agrees with our own evidence. See docs/witnesses.md."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tiad_rdf.inventory.spelling import letters_key
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.run import on_sense
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.witnesses.suggestions import Suggestion, Witness

CEILING = 0.85
"""A witness raises no confidence above this, since it makes many of the same mistakes as we do."""
MAX_LIFT = 0.55
"""The share of the way to that ceiling that the best witness raises a confidence."""
MAX_DISCOUNT = 0.7
"""The share of its confidence that a candidate loses when the best witness prefers another word."""
FOUND_SHARE = 0.8
"""The share of right words that are among our candidates, where we have a likely one."""
LIKELY = 0.3
"""A question tests the witness only if we have a candidate with this confidence."""

_SCORE_LEVELS = 6
_PLACES = 3
_PRIOR_QUESTIONS = 3
"""A witness starts as if it had been half right on this many questions."""


class Question(NamedTuple):
    """A sense or a word to translate, with our own candidates and a witness's suggestions."""

    word: Word
    sense: Sense | None
    """The sense that a new row goes to."""
    candidates: Sequence[Translation]
    suggestions: Sequence[Suggestion]


class _Answer(NamedTuple):
    form: str
    grade: int
    """How high its score is or, in a table with no scores, its place. One grade is trusted alike."""
    matches: list[int]
    """The places of the candidates that are the same word."""
    confidence: float
    """Our own confidence in it, which is 0 if it is no candidate."""


def weighed(witness: Witness, questions: Sequence[Question]) -> list[list[Translation]]:
    """Return each question's candidates, with the witness's own words, under new confidences."""
    scores = sorted(suggestion.score for question in questions for suggestion in question.suggestions)
    answers = [_answers(question, witness.target, scores) for question in questions]
    trust = _Trust(questions, answers)
    return [trust.applied(witness, *asked) for asked in zip(questions, answers, strict=True)]


def _answers(question: Question, target: str, scores: Sequence[float]) -> list[_Answer]:
    """Find each suggestion among the candidates, as it is written or else without its article."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, row in enumerate(question.candidates):
        places[letters_key(row.target.form)].append(at)
    answers: dict[str, _Answer] = {}
    for suggestion in sorted(question.suggestions, key=lambda suggestion: -suggestion.score):
        key = letters_key(suggestion.form)
        terms = read_gloss(suggestion.form, target, question.word.pos).terms
        if key not in places and len(terms) == 1 and letters_key(terms[0].form) in places:
            key = letters_key(terms[0].form)
        matches = places.get(key, [])
        if scores[0] < scores[-1]:
            grade = _SCORE_LEVELS * bisect_left(scores, suggestion.score) // len(scores)
        else:
            grade = min(len(answers), _PLACES - 1)
        confidence = max((question.candidates[at].confidence for at in matches), default=0.0)
        answers.setdefault(key, _Answer(suggestion.form, grade, matches, confidence))
    return list(answers.values())


class _Trust:
    """What each grade of a witness's suggestions is worth."""

    def __init__(self, questions: Sequence[Question], answers: Sequence[list[_Answer]]) -> None:
        confidences = [row.confidence for question in questions for row in question.candidates]
        # Our confidences are probabilities, so they tell the mean confidence of right and of wrong words.
        of_right = _mean(confidences, weights=confidences)
        of_wrong = _mean(confidences, weights=[1 - confidence for confidence in confidences])
        found: dict[int, list[float]] = defaultdict(list)
        was_found: dict[int, list[bool]] = defaultdict(list)
        for question, given in zip(questions, answers, strict=True):
            for answer in given:
                if answer.matches:
                    found[answer.grade].append(answer.confidence)
                if _best_confidence(question) >= LIKELY:
                    was_found[answer.grade].append(bool(answer.matches))
        grades = {answer.grade for given in answers for answer in given}
        self._lift = {grade: _lift(found[grade], of_right, of_wrong) for grade in grades}
        """From -1 to `MAX_LIFT`. A suggestion of a grade with a negative lift counts against its word."""
        self._sense_share = {grade: _sense_share(was_found[grade]) for grade in grades}

    def applied(self, witness: Witness, question: Question, answers: list[_Answer]) -> list[Translation]:
        """Raise the suggested candidates, lower their rivals, and add the suggestions that we lack."""
        lifts = [self._lift_of(answer, question) for answer in answers]
        discount = MAX_DISCOUNT * max([0.0, *lifts]) / MAX_LIFT
        rows = [_with_confidence(row, row.confidence * (1 - discount)) for row in question.candidates]
        for answer, lift in zip(answers, lifts, strict=True):
            for at in answer.matches:
                row = question.candidates[at]._replace(proposed_by=witness.name)
                change = lift * max(CEILING - row.confidence, 0.0) if lift > 0 else lift * row.confidence
                rows[at] = _with_confidence(row, row.confidence + change)
            if not answer.matches:
                other = Word(answer.form, question.word.pos, witness.target)
                row = Translation(question.word, other, round(lift * CEILING, 6), proposed_by=witness.name)
                rows.append(on_sense(row, question.sense) if question.sense else row)
        return rows

    def _lift_of(self, answer: _Answer, question: Question) -> float:
        """A word that we lack is either a real answer that we missed or nonsense, and Bayes' rule tells."""
        lift = self._lift[answer.grade]
        if answer.matches:
            return lift
        share = self._sense_share[answer.grade]
        missed = share * max(1 - _best_confidence(question), 1 - FOUND_SHARE)
        return max(lift, 0.0) * missed / (missed + 1 - share)


def _lift(confidences: list[float], of_right: float, of_wrong: float) -> float:
    """Return the change that brings some suggestions' mean confidence to the share of them that is right.

    That share is where their mean lies between those of wrong and of right words. Suggestions that were
    picked at random from the candidates are right as often as we had thought, and so change nothing.
    """
    prior = MAX_LIFT / 2
    mean = _mean(confidences)
    if not 0 < mean < 1 or of_right <= of_wrong:
        return prior
    precision = min(max((mean - of_wrong) / (of_right - of_wrong), 0.0), 1.0)
    if precision >= mean:
        measured = min((precision - mean) / (1 - mean), MAX_LIFT)
    else:
        measured = max((precision - mean) / mean, -MAX_DISCOUNT)
    return _mean([measured, prior], weights=[len(confidences), _PRIOR_QUESTIONS])


def _sense_share(was_found: list[bool]) -> float:
    """Return the share of some suggestions that are real answers, from how many are among our candidates."""
    measured = min(_mean(was_found) / FOUND_SHARE, 1.0)
    return _mean([measured, 0.5], weights=[len(was_found), _PRIOR_QUESTIONS])


def _best_confidence(question: Question) -> float:
    return max((row.confidence for row in question.candidates), default=0.0)


def _with_confidence(row: Translation, confidence: float) -> Translation:
    return row._replace(confidence=round(confidence, 6))


def _mean(values: Sequence[float], weights: Sequence[float] | None = None) -> float:
    """Return a weighted mean, or 0 if there is nothing to weigh."""
    weights = [1.0] * len(values) if weights is None else weights
    total = sum(weights)
    return (
        sum(value * weight for value, weight in zip(values, weights, strict=True)) / total if total else 0.0
    )
