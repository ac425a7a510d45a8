"""Translating through the sense inventory, with dictionaries as bridges to the languages that it lacks."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

import numpy as np

from tiad_rdf import inventory
from tiad_rdf.errors import TiadError
from tiad_rdf.inference.grounds import dictionaries_connect
from tiad_rdf.inference.ranking import Ranking, through_graph
from tiad_rdf.inference.request import Request
from tiad_rdf.inference.rows import held_directly
from tiad_rdf.inventory.bundled import Inventory
from tiad_rdf.inventory.extended import inventory_with
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.pos import pos_agree
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.model.words import Gloss, Sense, Term, Translation, Word
from tiad_rdf.scoring.concepts import chosen, translate_senses, translate_words, with_graph_rows, words_of
from tiad_rdf.scoring.concepts.choice import FURTHER_WORD
from tiad_rdf.scoring.ranker.training import threshold_for
from tiad_rdf.store.snapshot import Snapshot

_log = logging.getLogger(__name__)

BRIDGE_CONFIDENCE = 0.85
"""What a step through a dictionary keeps of a confidence. A word's several translations share it."""
_MAX_BRIDGES = 2
"""Languages through which one that the inventory lacks is reached."""
_MAX_TERMS = 4
"""Of a word's translations in one such language."""


def through_inventory(
    snapshot: Snapshot, request: Request, source: str, target: str, forms: Set[str] | None = None
) -> Ranking:
    """Rank the candidates that concepts join. With `forms`, only the headwords so written are translated."""
    graph = snapshot.word_graph.without(source, target)
    known = inventory_with(snapshot.concepts())
    from_graph = None
    if dictionaries_connect(snapshot.contents.of_kind("dictionary"), source, target):
        from_graph = through_graph(snapshot, request, source, target)
    for language in (source, target):
        _report_size(language)

    has_glosses = bool(snapshot.senses.between(source, target))
    if known.has(target) or has_glosses or not known.has(source):
        headwords, rows = _translated(snapshot, known, graph, from_graph, (source, target), forms)
    else:
        # The target is known only from dictionaries, so its words are translated, and the rows turned.
        _, backwards = _translated(snapshot, known, graph, from_graph, (target, source), None)
        rows = _best_of_each(row.turned() for row in backwards)
        headwords = sorted({row.source for row in rows})
    is_known = held_directly(snapshot.word_graph, source, target)
    rows = [row._replace(known=True) if is_known(row.source, row.target) else row for row in rows]

    threshold = _threshold(request, rows)
    settings = {**(from_graph.settings if from_graph else {}), "inventory": True}
    settings["threshold"] = FURTHER_WORD if threshold is None else threshold
    if request.ranker and request.ranker.precision:
        settings["precision"] = request.ranker.precision
    return Ranking(
        source=source,
        target=target,
        size=len(rows),
        threshold=float(settings["threshold"]),
        settings=settings,
        headwords=lambda: headwords,
        kept=lambda: (
            chosen(rows, known) if threshold is None else [row for row in rows if row.confidence >= threshold]
        ),
        candidates=lambda words: [row for row in rows if row.source in words],
        scored=from_graph.scored if from_graph else None,
    )


def _report_size(language: str) -> None:
    code = inventory.listed_as(language)
    sizes = inventory.languages()
    if code and sizes[code] < np.median(list(sizes.values())) / 2:
        size = f"{sizes[code]:,}"
        _log.info(
            "The sense inventory has only %s words of %s, so expect gaps.", size, language_name(language)
        )


def _translated(
    snapshot: Snapshot,
    known: Inventory,
    graph: WordGraph,
    from_graph: Ranking | None,
    ends: tuple[str, str],
    forms: Set[str] | None,
) -> tuple[list[Word], list[Translation]]:
    """Return the headwords of a language, and all their candidates in another."""
    source, target = ends
    dictionaries = snapshot.contents.of_kind("dictionary")
    users_pairs = (pair for part in dictionaries if not part.is_bundled for pair in part.sizes)
    is_users = any(source in pair and target not in pair for pair in users_pairs)
    if known.has(source) and known.has(target) and not (is_users or from_graph):
        return words_of(source, forms, known), translate_words(source, target, forms=forms, inventory=known)

    stated = {sense.key: sense for sense in snapshot.senses.between(source, target)}
    senses = [*stated.values(), *_words_as_senses(graph, source, stated.values())]
    senses = [sense for sense in senses if forms is None or sense.headword.form in forms]
    headwords = list(dict.fromkeys(sense.headword for sense in senses))
    usable = [_with_usable_glosses(sense, known, graph, target) for sense in senses]
    graph_rows: Sequence[Translation] = ()
    if from_graph and from_graph.source == source:
        graph_rows = from_graph.candidates(set(headwords))
    elif from_graph:
        graph_rows = [row.turned() for row in from_graph.candidates(set(from_graph.headwords()))]

    if known.has(target):
        rows = translate_senses(usable, target, graph_rows=graph_rows, inventory=known)
    else:
        in_bridges = _in_bridges(usable, graph, target)
        bridged = _looked_up(in_bridges, graph, target)
        # Dictionaries alone lead to the words for all of a term's meanings, whatever its note says.
        settled = {row.source_sense for row in in_bridges if row.source_sense and row.source_sense.has_notes}
        rows = with_graph_rows(usable, bridged, graph_rows, settled)
    return headwords, [_as_stated(row, stated.get(row.sense_key)) for row in rows]


def _words_as_senses(graph: WordGraph, language: str, stated: Iterable[Sense]) -> Iterator[Sense]:
    """Yield a sense with no key for each word that has none. The word and its translations gloss it."""
    headwords = {sense.headword for sense in stated}
    span = graph.span(language)
    for word in graph.words(np.arange(span.start, span.stop)):
        if word not in headwords:
            glosses = _glosses_of([word]) if inventory.listed_as(language) else []
            translations = graph.words(graph.neighbours(graph.find(word)))
            yield Sense(word, "", 1, (*glosses, *_glosses_of(translations)))


def _with_usable_glosses(sense: Sense, known: Inventory, graph: WordGraph, target: str) -> Sense:
    """Return a sense with glosses that the inventory can look up, and none in the target language."""
    glosses = [gloss for gloss in sense.glosses if gloss.language != target]
    usable = [gloss for gloss in glosses if known.has(gloss.language)]
    if not usable:
        terms = [
            Word(term.form, sense.headword.pos, gloss.language) for gloss in glosses for term in gloss.terms
        ]
        translations = [other for term in terms for other in _translations(graph, term)]
        bridges = [word for word in translations if inventory.listed_as(word.language)]
        usable = _glosses_of(
            word for word in bridges if word.language not in (target, sense.headword.language)
        )
    return sense._replace(glosses=tuple(usable if sense.key else usable[: _MAX_BRIDGES + 1]))


def _glosses_of(words: Iterable[Word]) -> list[Gloss]:
    """Return a gloss for each language of some words."""
    by_language: dict[str, dict[str, None]] = defaultdict(dict)
    for word in words:
        by_language[word.language][word.form] = None
    glosses = []
    for language, forms in by_language.items():
        first_forms = list(forms)[:_MAX_TERMS]
        glosses.append(Gloss(language, ", ".join(first_forms), tuple(map(Term, first_forms))))
    return glosses


def _translations(graph: WordGraph, word: Word) -> list[Word]:
    """Return the dictionaries' translations of a form, in any part of speech that agrees with the word's."""
    numbers = graph.homographs(word.form, word.language)
    homographs = zip(numbers, graph.words(numbers), strict=True)
    agreeing = [number for number, homograph in homographs if pos_agree(word.pos, homograph.pos)]
    return [other for number in agreeing for other in graph.words(graph.neighbours(number))]


def _in_bridges(senses: Sequence[Sense], graph: WordGraph, target: str) -> list[Translation]:
    """Translate into the inventory's languages that have the largest dictionaries with the target."""
    sizes = {
        language: size
        for pair, size in graph.dictionaries.items()
        for language in pair
        if target in pair and inventory.listed_as(language)
    }
    bridges = sorted(sizes, key=lambda language: -sizes[language])[:_MAX_BRIDGES]
    return [row for bridge in bridges for row in chosen(translate_senses(senses, bridge))]


def _looked_up(in_bridges: Iterable[Translation], graph: WordGraph, target: str) -> Iterator[Translation]:
    """Carry rows on from the bridge languages to the target, through the dictionaries."""
    for row in in_bridges:
        words = [word for word in _translations(graph, row.target) if word.language == target]
        for word in words:
            confidence = round(row.confidence * BRIDGE_CONFIDENCE / len(words) ** 0.5, 6)
            paths = tuple(tuple(dict.fromkeys((*path, row.target))) for path in row.paths)
            yield row._replace(target=word, confidence=confidence, paths=paths)


def _best_of_each(rows: Iterable[Translation]) -> list[Translation]:
    """Return the most confident row for each source word, sense and target form."""
    best: dict[tuple[Word, str, str], Translation] = {}
    for row in sorted(rows, key=lambda row: -row.confidence):
        best.setdefault((row.source, row.sense_key, row.target.form), row)
    return list(best.values())


def _as_stated(row: Translation, sense: Sense | None) -> Translation:
    """Return a row with its sense as the dictionary states it, or with none if the dictionary has none."""
    paths = tuple(path for path in row.paths if path[0].language != row.source.language)
    return row._replace(paths=paths, source_sense=sense, sense=sense.number - 1 if sense else None)


def _threshold(request: Request, rows: Sequence[Translation]) -> float | None:
    """Return the threshold that the user gave, or that gives the precision asked for."""
    precision = request.ranker.precision if request.ranker else None
    if request.threshold is not None or precision is None:
        return request.threshold
    confidences = np.array([row.confidence for row in rows])
    threshold = threshold_for(precision, confidences, np.ones(len(rows)))
    if threshold is None:
        raise TiadError(
            f"No dictionary is expected to reach a precision of {precision}: the best candidate has "
            f"{confidences.max(initial=0):.6f}. Ask for less."
        )
    return threshold
