"""Which senses a store's words have, where several dictionaries have the same headwords.

A lexicon states senses. A plain list of pairs does so only if it is the one dictionary that leads from its
language, since `bank, banco` in one list and `bank, banc` in another are no two senses.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tiad_rdf.model.words import Link, Sense, Word

_PLAIN_SHARE = 0.9
"""A dictionary is a list of pairs if this share of its senses has a bare word for its gloss."""


class _Listed(NamedTuple):
    """One dictionary's senses of the words of one language."""

    senses: list[Sense]
    is_lexicon: bool

    def leads_only_to(self, language: str) -> bool:
        return all(gloss.language == language for sense in self.senses for gloss in sense.glosses)


class StatedSenses:
    def __init__(self, dictionaries: Iterable[tuple[Sequence[Sense], bool]]) -> None:
        """Take each dictionary's senses, and whether it counts as a lexicon whatever its glosses are like."""
        self._listed: dict[str, list[_Listed]] = defaultdict(list)
        for senses, is_lexicon in dictionaries:
            by_language = defaultdict(list)
            for sense in senses:
                by_language[sense.headword.language].append(sense)
            for language, of_language in by_language.items():
                self._listed[language].append(_Listed(of_language, is_lexicon or not _are_pairs(of_language)))

        # A smaller lexicon's senses of a word are numbered after a larger one's.
        self._of_lexicons: dict[str, dict[str, Sense]] = defaultdict(dict)
        counts = Counter[Word]()
        for language, listed in self._listed.items():
            lexicons = [dictionary.senses for dictionary in listed if dictionary.is_lexicon]
            for sense in (sense for senses in sorted(lexicons, key=len, reverse=True) for sense in senses):
                if sense.key not in self._of_lexicons[language]:
                    counts[sense.headword] += 1
                    self._of_lexicons[language][sense.key] = sense._replace(number=counts[sense.headword])

    def between(self, source: str, target: str) -> tuple[Sense, ...]:
        """Return the senses that a run has, by headword and number. A direct dictionary gives none."""
        listed = [one for one in self._listed.get(source, ()) if not one.leads_only_to(target)]
        of_lexicons = self._of_lexicons.get(source)
        senses: Iterable[Sense] = ()
        if of_lexicons:
            keys = {
                sense.key for dictionary in listed if dictionary.is_lexicon for sense in dictionary.senses
            }
            senses = (of_lexicons[key] for key in keys)
        elif len(listed) == 1:
            senses = listed[0].senses
        return tuple(sorted(senses, key=lambda sense: (sense.headword, sense.number)))

    def number_of(self, link: Link) -> int:
        """Return the number of a link's sense in the word graph, or 0 if it has none there."""
        if link.source_sense is None:
            return 0
        of_lexicons = self._of_lexicons.get(link.left.word.language)
        if not of_lexicons:
            return link.source_sense.number
        stated = of_lexicons.get(link.source_sense.key)
        return stated.number if stated else 0


def _are_pairs(senses: Sequence[Sense]) -> bool:
    return sum(map(_is_bare_word, senses)) >= _PLAIN_SHARE * len(senses)


def _is_bare_word(sense: Sense) -> bool:
    if sense.identifier:
        return False
    return all([term.form for term in gloss.terms] == [gloss.text] for gloss in sense.glosses)
