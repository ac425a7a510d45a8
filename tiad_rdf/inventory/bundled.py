"""The inventory as a whole: its concepts, and a lexicon for each language, read when it is first needed."""

from functools import cache

import numpy as np
from scipy import sparse

from tiad_rdf.errors import TiadError
from tiad_rdf.inventory.catalogue import listed_as
from tiad_rdf.inventory.concepts import Concepts
from tiad_rdf.inventory.lexicon import Lexicon
from tiad_rdf.runtime.resources import INVENTORY


class Inventory:
    """Concepts, and the words of many languages for them."""

    def __init__(self, concepts: Concepts) -> None:
        self.concepts = concepts
        self._lexicons: dict[str, Lexicon] = {}
        self._names: dict[str, sparse.csr_array] = {}

    def has(self, language: str) -> bool:
        return listed_as(language) is not None

    def lexicon(self, language: str) -> Lexicon:
        if language not in self._lexicons:
            self._lexicons[language] = self._read(language)
        return self._lexicons[language]

    def _read(self, language: str) -> Lexicon:
        code = listed_as(language)
        if code is None:
            raise TiadError(
                f"The sense inventory has no words of {language}. `tiad-rdf info` lists its languages."
            )
        return Lexicon.load(INVENTORY / "words" / f"{code}.npz")

    def names(self, language: str) -> sparse.csr_array:
        """Return the matrix of concepts by a language's words, which holds each link's weight."""
        if language not in self._names:
            lexicon = self.lexicon(language)
            shape = len(lexicon.forms), len(self.concepts)
            by_word = sparse.csr_array((lexicon.weight, lexicon.concept, lexicon.starts), shape=shape)
            self._names[language] = by_word.T.tocsr()
        return self._names[language]

    def words_for(self, concept: int, language: str) -> list[tuple[int, float]]:
        """Return the number and weight of each of a language's words for a concept."""
        names = self.names(language)
        row = slice(names.indptr[concept], names.indptr[concept + 1])
        return list(zip(names.indices[row].tolist(), names.data[row].tolist(), strict=True))

    def concepts_of(self, form: str, language: str) -> set[int]:
        """Return the concepts of a word, however its case and hyphens are written."""
        lexicon = self.lexicon(language)
        return {c for word in lexicon.find(form) for c in lexicon.concept[lexicon.links_of(word)].tolist()}


@cache
def bundled_inventory() -> Inventory:
    """Return the inventory that installs with the package."""
    return Inventory(Concepts(np.load(INVENTORY / "concepts.npz")))
