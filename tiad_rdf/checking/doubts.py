"""The reasons to doubt a translation, each with how strong it is. docs/check.md describes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from tiad_rdf.checking.claims import Claim
from tiad_rdf.checking.knowledge import Candidates, Knowledge, as_sense, frequency
from tiad_rdf.inventory import without_offence, without_other_sex
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.words import Translation, Word

LEAST_DOUBT = 0.2
"""A weaker finding is not listed."""

_LIKELY = 0.15
"""Only a candidate with this confidence is suggested."""
_SLIPPED_ROWS = 3
"""So many rows close together must fit their neighbours, before columns count as slipped."""
_SLIP_GAP = 5
_IN_USE = 2.0
"""A form with this Zipf frequency in running text is likely to be a real word."""


class Finding(NamedTuple):
    """A translation that may be wrong."""

    word: str
    translation: str
    finding: str
    """The reason, in plain words."""
    suggestion: str
    """What may have been meant, or "" if we do not know."""
    doubt: float
    """From 0 to 1. It orders the findings, and is no probability."""
    pos: str
    language: str
    """That of the translation."""
    meaning: str
    """The gloss that the translation was compared with, if that is not the word itself."""


class _Doubt(NamedTuple):
    strength: float
    reason: str
    suggestion: str


class Examination:
    """The claims between two languages, each beside our own translations in both directions."""

    def __init__(self, claims: Sequence[Claim], knowledge: Knowledge, languages: tuple[str, str]) -> None:
        source, target = languages
        self._claims, self._knowledge = claims, knowledge
        meanings = {claim.meaning.key: claim.meaning for claim in claims}
        # A gloss's terms without its notes tell a wrong sense from a wrong word.
        annotated = (claim for claim in claims if claim.meaning.glosses[0].notes)
        meanings |= {sense.key: sense for claim in annotated for sense in map(as_sense, claim.terms)}
        self._forth = knowledge.candidates(list(meanings.values()), source, target)
        unlisted = {
            word for claim in claims for word in claim.translations if not self._is_listed(claim, word)
        }
        untagged = sorted({word._replace(pos="") for word in unlisted})
        self._back = knowledge.candidates([as_sense(word) for word in untagged], target, source)
        self._rightful: dict[str, list[Claim]] = defaultdict(list)
        """The rows that plainly have a translation by right, by its form."""
        for claim in claims:
            for word in claim.translations:
                if self._is_listed(claim, word):
                    self._rightful[word.form].append(claim)
        known = [word for word in unlisted if knowledge.has(word)]
        self._share_with_owners = sum(word.form in self._rightful for word in known) / max(len(known), 1)
        """In a large dictionary most words translate some other row too, so that says little."""
        self._well_translated = {claim.meaning.key for rows in self._rightful.values() for claim in rows}

    def findings(self) -> Iterator[Finding]:
        slips = dict(self._slips())
        for place, claim in enumerate(self._claims):
            for word in claim.translations:
                doubt = slips.get(place) or self._doubt(claim, word)
                if doubt and doubt.strength >= LEAST_DOUBT:
                    is_headword = claim.meaning.glosses[0].language == claim.headword.language
                    yield Finding(
                        word=claim.headword.form,
                        translation=word.form,
                        finding=doubt.reason,
                        suggestion=doubt.suggestion,
                        doubt=round(doubt.strength, 3),
                        pos=claim.headword.pos,
                        language=word.language,
                        meaning="" if is_headword else claim.meaning.gloss,
                    )

    def _doubt(self, claim: Claim, word: Word) -> _Doubt | None:
        candidates = self._forth[claim.meaning.key]
        best = candidates.best(_LIKELY)
        row = Translation(claim.headword, word, 1.0, source_sense=claim.meaning)
        # Without a better word to offer, we do not know the meaning well enough to say so.
        if best and not without_offence([row]):
            return _Doubt(0.9, "a vulgar or offensive word for a plain one", best)
        if best and not (claim.states_gender or without_other_sex([row])):
            return _Doubt(0.85, "a word for the other sex", best)
        if self._is_listed(claim, word):
            return None
        if not self._knowledge.has(word):
            return self._typo(claim, word, candidates)
        if best and self._is_ruled_out(claim, word):
            return _Doubt(0.6, "a translation of another sense than the gloss's note gives", best)
        return self._other_meaning(claim, word, candidates)

    def _is_listed(self, claim: Claim, word: Word) -> bool:
        return self._forth[claim.meaning.key].confidence_of(word.form) > 0

    def _is_ruled_out(self, claim: Claim, word: Word) -> bool:
        if not claim.meaning.glosses[0].notes:
            return False
        return any(self._forth[as_sense(term).key].confidence_of(word.form) >= 0.5 for term in claim.terms)

    def _typo(self, claim: Claim, word: Word, candidates: Candidates) -> _Doubt | None:
        """Find what an unknown word may be a slip of the pen for. Being unknown is no fault in itself."""
        doubts = []
        for form in candidates:
            strength = _likeness(word.form, form)
            if strength:
                doubts.append((strength + 0.02 * candidates.confidences[form], form))
        for form in _with_two_letters_swapped(word.form):
            other = word._replace(form=form)
            if self._knowledge.has(other) or frequency(other) >= _IN_USE:
                doubts.append((0.74 if len(form) > 4 else 0.35, form))
        if not doubts or word.form in (term.form for term in claim.terms):
            return None
        strength, form = max(doubts)
        in_text = frequency(word)
        if in_text and frequency(word._replace(form=form)) - in_text < 1.5:
            return None
        return _Doubt(strength * (0.7 if in_text >= _IN_USE else 1), "a likely typo", form)

    def _other_meaning(self, claim: Claim, word: Word, candidates: Candidates) -> _Doubt | None:
        """Doubt a known word as far as we are sure what each of the two words means."""
        meanings = self._back[as_sense(word._replace(pos="")).key]
        if not (candidates.highest and meanings.highest) or self._are_related(
            claim, word, candidates, meanings
        ):
            return None
        strength = 0.75 * (candidates.highest * meanings.highest) ** 0.25
        reason = f"a word of another meaning: it means {meanings.best()}"
        owners = [other for other in self._rightful[word.form] if other.headword != claim.headword]
        if owners and not any(self._are_synonyms(claim, other) for other in owners):
            strength += 0.3 * (1 - self._share_with_owners)
            reason += f", and is also given for {owners[0].headword.form}"
        if claim.meaning.key in self._well_translated:
            strength *= 0.8  # An author who knew the usual word has added this one.
        return _Doubt(strength, reason, candidates.best(_LIKELY))

    def _are_related(self, claim: Claim, word: Word, candidates: Candidates, meanings: Candidates) -> bool:
        """Tell whether the two words, or a translation of either, share a concept or a spelling."""
        concepts = self._knowledge.concepts
        terms = claim.terms
        if any(meanings.confidence_of(term.form) or _are_cognates(term.form, word.form) for term in terms):
            return True
        if any(_are_cognates(form, word.form) for form in candidates):
            return True
        if any(_are_cognates(form, term.form) for form in meanings for term in terms):
            return True
        language = claim.meaning.glosses[0].language
        likeliest_meaning = Word(meanings.best(), "", language)
        for term in terms:
            if any(self._knowledge.are_neighbours(term, other) for other in (word, likeliest_meaning)):
                return True
        of_word = concepts(word.form, word.language)
        of_terms = frozenset().union(*(concepts(term.form, term.language) for term in terms))
        if any(not of_word.isdisjoint(concepts(form, word.language)) for form in candidates):
            return True
        return any(not of_terms.isdisjoint(concepts(form, language)) for form in meanings)

    def _are_synonyms(self, one: Claim, other: Claim) -> bool:
        return not set(self._forth[one.meaning.key]).isdisjoint(self._forth[other.meaning.key])

    def _slips(self) -> Iterator[tuple[int, _Doubt]]:
        """Yield the place of each row in a stretch whose translations fit the next row, or the last."""
        claims = self._claims
        fits = [self._fits(claim, claim) for claim in claims]
        for shift, direction in ((1, "below"), (-1, "above")):
            neighbours = range(max(-shift, 0), len(claims) - max(shift, 0))
            slipped = [at for at in neighbours if not fits[at] and self._fits(claims[at + shift], claims[at])]
            reason = f"the columns have slipped by a row: it belongs to the row {direction}"
            for stretch in _stretches(slipped, fits):
                for at in range(stretch[0], stretch[-1] + 1):
                    has_rightful = 0 <= at - shift < len(claims)
                    rightful = claims[at - shift].translations[0].form if has_rightful else ""
                    yield at, _Doubt(0.92, reason, rightful)

    def _fits(self, meaning_of: Claim, translations_of: Claim) -> bool:
        return any(self._is_listed(meaning_of, word) for word in translations_of.translations)


def _stretches(slipped: Sequence[int], fits: Sequence[bool]) -> Iterator[list[int]]:
    """Group the places that lie close together with no right row between them."""
    stretches: list[list[int]] = []
    for at in slipped:
        last = stretches[-1][-1] if stretches else None
        if last is not None and at - last <= _SLIP_GAP and not any(fits[last:at]):
            stretches[-1].append(at)
        else:
            stretches.append([at])
    return (stretch for stretch in stretches if len(stretch) >= _SLIPPED_ROWS)


def _likeness(written: str, meant: str) -> float:
    """Return how much one spelling looks like a typo for another, from 0 to 1."""
    written, meant = spelling_key(written), spelling_key(meant)
    if len(meant) < 3 or OSA.distance(written, meant, score_cutoff=1) != 1:
        return 0.0
    if sorted(written) == sorted(meant):
        return 0.95
    if written[:-1] == meant[:-1] or written.startswith(meant) or meant.startswith(written):
        return 0.25  # It may be another ending.
    return 0.5 if plain_letters(written) == plain_letters(meant) else 0.8


def _with_two_letters_swapped(form: str) -> Iterator[str]:
    for at in range(min(len(form), 60) - 1):
        if form[at] != form[at + 1] and form[at : at + 2].isalpha():
            yield f"{form[:at]}{form[at + 1]}{form[at]}{form[at + 2 :]}"


def _are_cognates(one: str, other: str) -> bool:
    one, other = (plain_letters(form).casefold() for form in (one, other))
    shares_stem = len(one) >= 5 and one[:5] == other[:5]
    return shares_stem or OSA.normalized_similarity(one, other) >= 0.7
