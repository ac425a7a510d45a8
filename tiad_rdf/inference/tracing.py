"""Tracing a run's rows back to the dictionaries, entries and links that they came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, product

from tiad_rdf.inference.paths import linking
from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.tagging import row_analyses
from tiad_rdf.model.verdicts import Pair
from tiad_rdf.model.words import Entry, Translation, Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.link_index import LinkIndex
from tiad_rdf.store.snapshot import Snapshot

_Step = tuple[Word, Word]


def inputs_of(snapshot: Snapshot, source: str, target: str, rows: Sequence[Translation]) -> tuple[Input, ...]:
    """Return the dictionaries that join both languages to a third, and those of the paths and concepts."""
    paths = {path for row in rows for path in row.paths}
    routes = {tuple(word.language for word in path) for path in paths}
    routes.update((pivot,) for pivot in linking(snapshot.word_graph.dictionaries, source, target))
    used = {step for route in routes for step in pairwise((source, *route, target))}
    used |= {pair[::-1] for pair in used}
    of_concepts = {row.concept.source for row in rows if row.concept}
    dictionaries = snapshot.contents.of_kind("dictionary")
    parts = [part for part in dictionaries if used.intersection(part.sizes) or part.name in of_concepts]
    dictionaries_of_pair = Counter(pair for part in parts for pair in part.sizes)
    shared = {pair for pair, count in dictionaries_of_pair.items() if count > 1}
    forms = {word.form for row in rows for step in _steps(row) for word in step} if shared else set()
    return tuple(
        Input(part.name, part.digest, part.license, part.credit)
        for part in parts
        if part.name in of_concepts
        or shared.isdisjoint(part.sizes)
        or any(word.form in forms for word in snapshot.contents.files(part).link_table().words)
    )


@without_collector()
def trace(snapshot: Snapshot, rows: Sequence[Translation], *, derived: bool) -> Evidence:
    """Find each word's entry, of several the one with the smallest IRI, and each row's links and tags.

    Another system's rows are not `derived` from their paths, which are there for reviewers.
    """
    iris = snapshot.contents.iris
    steps_of_pair: dict[Pair, list[_Step]] = defaultdict(list)
    for row in rows:
        steps_of_pair[row.pair] += _steps(row)
    steps = set(chain.from_iterable(steps_of_pair.values()))
    words = set(chain(*steps_of_pair, *steps))
    ends = {(word.form, word.language) for pair in steps_of_pair for word in pair}
    languages = {(one.language, other.language) for one, other in steps}
    languages |= {(second, first) for first, second in languages}
    with progress.step("Tracing the evidence"):
        index = LinkIndex(
            snapshot.tables(languages),
            around=lambda word: (word.form, word.language) in ends,
            among={word.form for word in words},
        )
        origins: dict[Pair, tuple[str, ...]] = {}
        if derived:
            iris_of_step = {step: _link_iris(index, iris, *step) for step in steps}
            for pair, its_steps in steps_of_pair.items():
                origins[pair] = tuple(sorted({iri for step in its_steps for iri in iris_of_step[step]}))
        analyses = row_analyses(rows, index, snapshot.genders)
        return Evidence(iris.base, _entries(snapshot, index, words), origins, analyses, _glosses(index, rows))


def _steps(row: Translation) -> list[_Step]:
    return [step for path in row.paths for step in pairwise((row.source, *path, row.target))]


def _entries(snapshot: Snapshot, index: LinkIndex, words: set[Word]) -> dict[Word, Entry]:
    """Return each word's entry, with its IRIs and its genders."""
    iris, genders = snapshot.contents.iris, snapshot.genders
    of_concepts: dict[Word, Entry] = {}
    for entry in snapshot.concept_entries():
        if entry.word in words:
            of_concepts.setdefault(entry.word, entry)
    entries = {}
    for word in sorted(words):
        offered = index.entries_of(word)
        if word in of_concepts:
            offered.append(of_concepts[word])
        entry = min(offered, key=_rank) if offered else Entry(word, word.form, "")
        iri, form_iri = entry.iri or iris.word(word), entry.form_iri or iris.form(word)
        entries[word] = Entry(word, entry.literal, entry.tag, iri, form_iri, genders.get(word, ""))
    return entries


def _rank(entry: Entry) -> tuple[bool, str, Entry]:
    return not entry.iri, entry.iri, entry


def _link_iris(index: LinkIndex, iris: Iris, one: Word, other: Word) -> list[str]:
    """Return the IRIs of the links that state a step."""
    links = index.between(one, other)
    if not links:
        # A dictionary with no parts of speech meets the pivot in its written form alone.
        ends = product((one, one._replace(pos="")), (other, other._replace(pos="")))
        links = [link for first, second in ends for link in index.between(first, second)]
    return [link.iri or iris.translation(link.left.word, link.right.word) for link in links]


def _glosses(index: LinkIndex, rows: Iterable[Translation]) -> dict[Pair, tuple[str, ...]]:
    """Return for each pair of words the glosses, as written, in which its paths start."""
    if not index.has_glosses:
        return {}
    found: dict[Pair, dict[str, None]] = defaultdict(dict)
    for row in rows:
        glossed = [link for link in index.links_of(row.source) if link.gloss and link.left.word == row.source]
        for path, link in product(row.paths, glossed):
            if link.right.word.form == path[0].form:
                found[row.pair][link.gloss] = None
    return {pair: tuple(texts) for pair, texts in found.items()}
