"""The words that got no translation: which, why, and the table that lists them."""

from collections.abc import Iterable, Sequence

import numpy as np

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.inference.filters import Filters
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Sense, Word
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result
from tiad_rdf.writers.tables import write_table

NO_WORD = "its glosses hold no word"
DESCRIPTION = "its gloss is a description, with no word to look up"
NOT_FOUND = "no translation was found that is sure enough"
DEAD_END = "no other dictionary has its translations"
DOUBTFUL = "no candidate is sure enough"
ONLY_DIRECT = "only the direct dictionary has it"
REJECTED = "reviewers rejected its translations"


def reason_for(sense: Sense) -> str:
    """Say why a sense that nobody has judged got no translation."""
    if any(gloss.terms for gloss in sense.glosses):
        return NOT_FOUND
    return DESCRIPTION if any(gloss.definition for gloss in sense.glosses) else NO_WORD


def untranslated(
    snapshot: Snapshot, result: Result, filters: Filters, looked_up: Sequence[Word] | None
) -> dict[Word, str]:
    """Return the headwords that the filters ask for and a result lacks, each with the reason.

    `looked_up` are the words that were sought in the sense inventory, if it was used.
    """
    if looked_up is None:
        reasons = _reasons_in_graph(snapshot.word_graph, result.source, result.target)
    else:
        reasons = dict.fromkeys(looked_up, NOT_FOUND)
    with_terms = {sense.headword for sense in result.senses if reason_for(sense) == NOT_FOUND}
    reasons |= {
        sense.headword: reason_for(sense) for sense in result.senses if sense.headword not in with_terms
    }
    reasons |= {row.source: REJECTED for row in result.overruled}
    forms = filters.forms(word.form for word in reasons)
    done = {row.source for row in result}
    return {
        word: reason
        for word, reason in reasons.items()
        if word not in done
        and (forms is None or word.form in forms)
        and (not filters.pos or word.pos in filters.tags)
    }


def _reasons_in_graph(graph: WordGraph, source: str, target: str) -> dict[Word, str]:
    """Return for each source word how far the dictionaries lead from it."""
    span = graph.span(source)
    is_pivot = ~np.isin(graph.languages, (source, target))[graph.language]
    is_source = np.isin(graph.languages, source)[graph.language]
    leads_on = is_pivot & (graph.adjacency @ ~is_source > 0)
    links = graph.adjacency[span]
    reasons = np.select([links @ leads_on > 0, links @ is_pivot > 0], [DOUBTFUL, DEAD_END], ONLY_DIRECT)
    return dict(zip(graph.words(np.arange(span.start, span.stop)), reasons.tolist(), strict=True))


def commonest_first(words: Iterable[Word]) -> list[Word]:
    """Sort words by the frequency of all their forms. Those that no list has keep their order."""
    words, frequencies, zipf = list(words), Frequencies(), dict[Word, float]()
    for language in {word.language for word in words}:
        in_language = [word for word in words if word.language == language]
        counts = frequencies.list_for(language)
        if counts:
            values = counts.zipf([word.form for word in in_language]).lemma
            zipf |= zip(in_language, values.tolist(), strict=True)
    return sorted(words, key=lambda word: (not word.form.islower(), -zipf.get(word, 0)))


def write_missing(reasons: Iterable[tuple[Word, str]], path: StrPath) -> None:
    """Write a table of words, commonest first, with their parts of speech and why each got nothing."""
    listed = list(reasons)
    places = {word: place for place, word in enumerate(commonest_first(word for word, _ in listed))}
    listed.sort(key=lambda item: places[item[0]])
    rows = [(word.form, word.pos, reason) for word, reason in listed]
    write_table([("word", "pos", "reason"), *rows], path)
