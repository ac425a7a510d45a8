"""The words that got no translation: which, why, and the table that lists them."""

from collections.abc import Iterable

import numpy as np

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference.filters import Filters
from tiad_rdf.model.words import Word
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result
from tiad_rdf.writers.tables import write_table

NO_WORD = "its glosses hold no word"
DEAD_END = "no other dictionary has its translations"
DOUBTFUL = "no candidate is sure enough"
REJECTED = "reviewers rejected its translations"


def untranslated(snapshot: Snapshot, result: Result, filters: Filters) -> dict[Word, str]:
    """Return the headwords that the filters ask for and a result lacks, each with the reason."""
    graph, ends = snapshot.word_graph, (result.source, result.target)
    span, is_pivot = graph.span(result.source), ~np.isin(graph.languages, ends)[graph.language]
    onward = is_pivot * (graph.adjacency @ (graph.language != graph.language[span.start]))
    links = graph.adjacency[span]
    reasons = np.select([links @ onward > 0, links @ is_pivot > 0], [0, 1], 2).tolist()
    names = DOUBTFUL, DEAD_END, "only the direct dictionary has it"
    found = {sense.headword: NO_WORD for sense in result.senses}
    found |= zip(graph.words(np.arange(span.start, span.stop)), map(names.__getitem__, reasons), strict=True)
    found |= {row.source: REJECTED for row in result.overruled}
    forms, done = filters.forms(word.form for word in found), {row.source for row in result}
    return {
        word: reason
        for word, reason in found.items()
        if word not in done
        and (forms is None or word.form in forms)
        and (not filters.pos or word.pos in filters.tags)
    }


def commonest_first(words: Iterable[Word]) -> list[Word]:
    """Sort words by the frequency of all their forms. Those that no list has keep their order."""
    words, frequencies, zipf = list(words), Frequencies(), dict[Word, float]()
    for language in {word.language for word in words}:
        own = [word for word in words if word.language == language]
        if found := frequencies.list_for(language):
            zipf |= zip(own, found.zipf([word.form for word in own]).lemma.tolist(), strict=True)
    return sorted(words, key=lambda word: (not word.form.islower(), -zipf.get(word, 0)))


def write_missing(reasons: Iterable[tuple[Word, str]], path: StrPath) -> None:
    """Write a table of words, commonest first, with their parts of speech and why each got nothing."""
    listed = list(reasons)
    places = {word: place for place, word in enumerate(commonest_first(word for word, _ in listed))}
    rows = [(word.form, word.pos, reason) for word, reason in sorted(listed, key=lambda own: places[own[0]])]
    write_table([("word", "pos", "reason"), *rows], path)
