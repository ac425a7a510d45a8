"""The sense inventory: concepts, and the words of many languages for them. See docs/inventory.md.

The names here are cheap to import. `lexicon`, `concepts` and `bundled` read the words, and need SciPy.
"""

from tiad_rdf.inventory.catalogue import CREDIT, LICENSE, NAME, digest, languages, listed_as
from tiad_rdf.inventory.usage import is_offensive, sex_of, without_offence, without_other_sex

__all__ = [
    "CREDIT",
    "LICENSE",
    "NAME",
    "digest",
    "is_offensive",
    "languages",
    "listed_as",
    "sex_of",
    "without_offence",
    "without_other_sex",
]
