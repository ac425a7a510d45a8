"""The inventory with a user's own concepts added, such as those of a wordnet or a Wiktextract dump."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.inventory.bundled import Inventory, bundled_inventory
from tiad_rdf.inventory.concepts import NO_CONCEPT, Concepts, Kind, Wording, pos_number
from tiad_rdf.inventory.lexicon import Lexicon, Mark, WordLink
from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.words import Concept

TYPICAL_LANGUAGES = 10
"""An added concept counts as this common at least, though the user's file may have only two languages."""


class ExtendedConcepts(Concepts):
    """The bundled concepts, and after them the user's, which are synsets with no neighbours."""

    def __init__(self, base: Concepts, added: list[ConceptWords]) -> None:
        pos = [pos_number(next((word.pos for word in one.words if word.pos), "")) for one in added]
        languages = [len({word.language for word in one.words}) for one in added]
        columns = {
            "kind": Kind.SYNSET,
            "pos": pos,
            "languages": np.clip(languages, TYPICAL_LANGUAGES, 255),
            "marks": Mark.NONE,
            "broader": NO_CONCEPT,
            "neighbour_counts": 0,
        }
        longer = {name: _appended(base.arrays[name], values, len(added)) for name, values in columns.items()}
        super().__init__(_Overlay(longer, base.arrays))
        self._base, self._added = base, [one.concept for one in added]

    def wording(self, number: int) -> Wording:
        if number < len(self._base):
            return self._base.wording(number)
        concept = self.concept(number)
        return Wording(concept.key, concept.ili, concept.definition)

    def concept(self, number: int) -> Concept:
        return (
            self._base.concept(number) if number < len(self._base) else self._added[number - len(self._base)]
        )


class _Overlay(dict[str, Array]):
    """Some arrays in place of a file's. The others are still read only when they are needed."""

    def __init__(self, arrays: Mapping[str, Array], file: Mapping[str, Array]) -> None:
        super().__init__(arrays)
        self._file = file

    def __missing__(self, name: str) -> Array:
        return self._file[name]


def _appended(array: Array, values: object, count: int) -> Array:
    return np.concatenate([array, np.full(count, values, array.dtype)])


class ExtendedInventory(Inventory):
    """An inventory with a user's concepts, whose words it then has too.

    A synset that WordNet 3.0 has, by its number or in the interlingual index, gives its words to that
    concept. So a wordnet is joined to all the other languages, and the inventory `has` its
    language.
    """

    def __init__(self, base: Inventory, concepts: Iterable[ConceptWords]) -> None:
        self._base = base
        self._links: dict[str, list[WordLink]] = defaultdict(list)
        self._joined: set[str] = set()
        synsets = base.concepts.synset_numbers
        added: list[ConceptWords] = []
        for one in concepts:
            number = synsets.get(one.concept.ili) or synsets.get(one.concept.key.replace("-s", "-a"))
            if number is None:
                number = len(base.concepts) + len(added)
                added.append(one)
            else:
                self._joined.update(word.language for word in one.words)
            places: Counter[str] = Counter()
            for word in one.words:
                link = WordLink(word.form, number, places[word.language], marks=Mark.CONFIRMED)
                self._links[word.language].append(link)
                places[word.language] += 1
        super().__init__(ExtendedConcepts(base.concepts, added))

    def has(self, language: str) -> bool:
        return language in self._joined or self._base.has(language)

    def _read(self, language: str) -> Lexicon:
        if language not in self._links:
            return self._base.lexicon(language)
        bundled = self._base.lexicon(language).links() if self._base.has(language) else []
        return Lexicon.from_links([*bundled, *self._links[language]])


def inventory_with(concepts: Iterable[ConceptWords]) -> Inventory:
    """Return the bundled inventory with a user's concepts, of which there may be none."""
    added = list(concepts)
    return ExtendedInventory(bundled_inventory(), added) if added else bundled_inventory()
