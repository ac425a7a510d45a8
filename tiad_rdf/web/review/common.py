"""A language's words, the commonest first, and which of them are everyday words."""

from typing import NamedTuple

import numpy as np

from tiad_rdf.model.words import Word
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.web.site import Site

EVERYDAY_ZIPF = 4
"""Ten times in a million words."""
BEST_CONNECTED = 1000
"""How many words stand in for the everyday ones in a language whose frequencies are unknown."""
_DOUBT = 2


class Commonness(NamedTuple):
    words: list[Word]
    everyday: frozenset[Word]
    is_counted: bool
    """Whether frequencies gave the order. Otherwise the number of translations in the dictionaries did."""


def commonness(site: Site, language: str) -> Commonness:
    return site.kept(("commonness", language), lambda: _commonness(site, language))


def _commonness(site: Site, language: str) -> Commonness:
    span = site.graph.span(language)
    given = site.graph.words(np.arange(span.start, span.stop))
    links = dict(zip(given, np.diff(site.graph.adjacency.indptr)[span].tolist(), strict=True))
    inferred = {word for run in site.runs.values() for word in run.by_word if word.language == language}
    words = given + sorted(inferred.difference(links))
    counts = np.array([links.get(word, 1) for word in words], float)
    zipf = Frequencies([], lambda language: {}).of([word.form for word in words], language)
    if zipf is None:
        ordered = [words[place] for place in np.argsort(-counts, kind="stable")]
        return Commonness(
            ordered, frozenset(ordered[:BEST_CONNECTED]), is_counted=False
        )  # Frequencies know neither part of speech nor case, so `in` the noun would be as common as the preposition.
    share = np.log10(np.append(site.graph.share_of_form(language), np.ones(len(words) - len(given))))
    # A phrase's frequency is only a guess from its parts, and that of `WHO` is that of `who`.
    share -= [_DOUBT * (" " in word.form or (word.form.isupper() and len(word.form) > 1)) for word in words]
    ordered = [words[place] for place in np.lexsort((-counts, -(zipf.lemma + share)))]
    everyday = (words[place] for place in np.flatnonzero(zipf.form + share >= EVERYDAY_ZIPF))
    return Commonness(ordered, frozenset(everyday), is_counted=True)
