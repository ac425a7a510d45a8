"""Tracing inferred translations back to the entries and translations of the source dictionaries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tiad_rdf.inference.paths import linking
from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.tagging import row_analyses
from tiad_rdf.model.words import Entry, Link, Translation, Word
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.store.snapshot import Snapshot

_Step = tuple[Word, Word]


def inputs_of(snapshot: Snapshot, source: str, target: str, rows: Sequence[Translation]) -> tuple[Input, ...]:
    """Return the dictionaries that gave evidence: those that join both languages to a third, and those on paths."""
    steps = {step for row in rows for path in row.paths for step in pairwise((row.source, *path, row.target))}
    used = {(one.language, other.language) for one, other in steps}
    used |= {
        (end, pivot)
        for pivot in linking(snapshot.word_graph.dictionaries, source, target)
        for end in (source, target)
    }
    used |= {pair[::-1] for pair in used}
    parts = [part for part in snapshot.contents.of_kind("dictionary") if used.intersection(part.sizes)]
    shared = {
        pair for pair, count in Counter(pair for part in parts for pair in part.sizes).items() if count > 1
    }
    forms = {word.form for step in steps for word in step} if shared else set()
    return tuple(
        Input(part.name, part.digest, part.license, part.credit)
        for part in parts
        if shared.isdisjoint(part.sizes)
        or any(word.form in forms for word in snapshot.contents.files(part).link_table().words)
    )


@without_collector()
def trace(snapshot: Snapshot, translations: Sequence[Translation]) -> Evidence:
    """Find each word's entry, of several the one with the smallest IRI, and each row's links and tags."""
    iris = snapshot.contents.iris
    steps = [
        [step for path in row.paths for step in pairwise((row.source, *path, row.target))]
        for row in translations
    ]
    distinct = {step for own in steps for step in own}
    words = {word for step in distinct for word in step}
    words.update(word for row in translations if not row.paths for word in (row.source, row.target))
    languages = {(one.language, other.language) for one, other in distinct}
    languages |= {pair[::-1] for pair in languages}
    forms = {word.form for word in words}
    entries: dict[Word, Entry] = {}
    links: dict[_Step, list[str]] = {}
    near: list[Link] = []
    glosses: dict[tuple[Word, str], dict[str, None]] = {}
    with progress.step("Tracing the evidence"):
        for table in snapshot.tables(languages):
            near += table.links(forms)
        for link in near:
            left, right = link.left.word, link.right.word
            links.setdefault((left, right), []).append(link.iri or iris.translation(left, right))
            if link.gloss:
                glosses.setdefault((left, right.form), {})[link.gloss] = None
            for entry in link[:2]:
                other = entries.setdefault(entry.word, entry)
                if other != entry and _rank(entry) < _rank(other):
                    entries[entry.word] = entry
        analyses = row_analyses(translations, near)

    def whole(word: Word) -> Entry:
        entry = entries.get(word) or Entry(word, word.form, "")
        gender = snapshot.genders.get(word, "")
        return Entry(*entry[:3], entry.iri or iris.word(word), entry.form_iri or iris.form(word), gender)

    def stated(one: Word, other: Word) -> list[str]:
        return links.get((one, other), []) + links.get((other, one), [])

    def untagged(step: _Step) -> Iterable[str]:
        # A dictionary with no parts of speech meets the pivot in its written form alone.
        first, second = ((word, word._replace(pos="")) for word in step)
        return (iri for one in first for other in second for iri in stated(one, other))

    origins = {
        (row.source, row.target): tuple(
            sorted({iri for step in own for iri in stated(*step) or untagged(step)})
        )
        for row, own in zip(translations, steps, strict=True)
    }
    texts = {
        row[:2]: tuple(
            dict.fromkeys(text for path in row.paths for text in glosses.get((row.source, path[0].form), ()))
        )
        for row in (translations if glosses else ())
    }
    entries = {word: whole(word) for word in words}
    return Evidence(iris.base, entries, origins, analyses, {ends: own for ends, own in texts.items() if own})


def _rank(entry: Entry) -> tuple[bool, str, Entry]:
    return not entry.iri, entry.iri, entry
