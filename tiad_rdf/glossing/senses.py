"""Translating each sense of a dictionary from its own glosses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.glossing.documents import Document
from tiad_rdf.glossing.tables import Table
from tiad_rdf.inference.filters import Filters
from tiad_rdf.inference.missing import DEAD_END, DOUBTFUL, NO_WORD
from tiad_rdf.inference.paths import Detached
from tiad_rdf.inference.pipeline import check_threshold, language_pair, prepare
from tiad_rdf.model.glosses import is_infinitive, reference
from tiad_rdf.model.run import under_verdicts
from tiad_rdf.model.verdicts import Verdict, VerdictKey, VerdictsByKey, key_of, mark_of
from tiad_rdf.model.wordgraph import WordGraph, connected
from tiad_rdf.model.words import Link, Translation, Word
from tiad_rdf.open_store import Store, check_languages, connecting, snapshot_of, verdicts_of
from tiad_rdf.runtime import progress
from tiad_rdf.scoring.ranker.scorer import SENSE_FLOOR, Ranker
from tiad_rdf.scoring.ranker.training import THRESHOLD
from tiad_rdf.sources.formats import Head
from tiad_rdf.sources.glosses import parsed_links
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.tables import Numbering

_NOTE_ODDS = 30
"""How much a note's support adds to a candidate's odds, at most."""


@dataclass(frozen=True, kw_only=True)
class Glossed:
    """A dictionary with glosses in one more language, and a report on them."""

    content: bytes = field(repr=False)
    """The whole file, in its own format."""
    senses: int
    """The number of senses that have a gloss in any language."""
    added: int
    kept: int
    """The number of senses that already had a gloss in the new language, and were left alone."""
    missing: Sequence[tuple[Word, str]] = field(repr=False)
    """The headword of each other sense, with the reason."""

    def write(self, path: StrPath) -> None:
        """Write the dictionary, whole or not at all."""
        with write_whole(path) as file:
            file.write(self.content)


def gloss(
    path: StrPath,
    store: Store | None = None,
    *,
    target: str,
    source: str | None = None,
    top: int = 3,
    threshold: float | None = None,
    languages: Sequence[str] | None = None,
    columns: str | Sequence[str] | None = None,
    split: bool | None = None,
) -> Glossed:
    """Return a LIFT file, TEI file, table or workbook with each sense glossed in the `target` language.

    `store` has the other dictionaries, by default the bundled ones, and its verdicts are followed. `source`
    is the headwords' language. A sense gets its `top` translations that reach the `threshold`; with none
    given, it also gets its best guess. The other arguments are those of `Store.from_sources`.
    """
    check_threshold(threshold)
    Filters.given(top)
    file, options, findings = InputFile.at(path), ReadOptions.given(languages, columns, split), Findings()
    kind = Head(file).kind() or Head(file).doubtful_kind()
    if kind not in ("lift", "tei", "table"):
        raise TiadError(f"Cannot add glosses to {file.label}. Give LIFT, TEI, a table or an .xlsx workbook.")
    document = Table(file, options) if kind == "table" else Document(file, kind, options)
    links = list(document.links(findings))
    held = Counter(link.left.word.language for link in links) | Counter(
        {link.right.word.language: 0.5 for link in links}
    )
    if not held:
        raise TiadError(f"{file.label} holds no headword with a gloss.")
    source, target = language_pair(source or max(held, key=held.__getitem__), target, held)
    check_languages([source], held, "Give the headwords' language as --from.")
    senses: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.right.word.language == source:
            link = link._replace(left=link.right, right=link.left, gloss=link.left.literal)
        if link.left.word.language == source != link.right.word.language:
            senses[link.sense].append(link)
    wanted = {
        sense: [link for link in parsed_links(own, options, findings) if not reference(link.right.word.form)]
        for sense, own in senses.items()
        if all(link.right.word.language != target for link in own)
        and not document.has_inferred(sense, target)
    }
    found = _with_notes({sense: own for sense, own in wanted.items() if own}, store, source, target)
    chosen = _chosen(
        found, wanted, verdicts_of(store).between(source, target) if store else {}, top, threshold
    )
    missing = []
    for sense in (sense for sense in wanted if sense not in chosen):
        reason = DOUBTFUL if found.get(sense) else DEAD_END if wanted[sense] else NO_WORD
        link = senses[sense][0]
        missing.append((link.left.word, f"{link.right.literal}: {reason}"))
    counts = {"senses": len(senses), "added": len(chosen), "kept": len(senses) - len(wanted)}
    return Glossed(content=document.glossed(chosen, target), missing=missing, **counts)


def _with_notes(
    senses: Mapping[str, list[Link]], store: Store | None, source: str, target: str
) -> dict[str, list[Translation]]:
    """Translate the senses, and raise each candidate that also translates a word of its gloss's note."""
    notes = {f"note {sense}": own for sense, links in senses.items() if (own := list(_note_links(links[0])))}
    found = _translated({**senses, **notes}, store, source, target) if senses else {}
    for sense in senses.keys() & found.keys():
        support = {row.target.form: _NOTE_ODDS * row.confidence for row in found.get(f"note {sense}", ())}
        for at, row in enumerate(found[sense]):
            gain = row.confidence * support.get(row.target.form, 0)
            found[sense][at] = row._replace(confidence=(row.confidence + gain) / (1 + gain))
    return {sense: found.get(sense, []) for sense in senses}


def _note_links(link: Link) -> Iterator[Link]:
    word = link.right.word
    for note in re.findall(r"\w{3,}", link.gloss.partition(" (")[2]):
        yield link._replace(right=link.right._replace(word=word._replace(form=note)))


def _translated(
    senses: Mapping[str, list[Link]], store: Store | None, source: str, target: str
) -> dict[str, list[Translation]]:
    """Rank the candidates, best first, in a graph where each sense is a word of its own."""
    own = {(link.right.word.language, source) for links in senses.values() for link in links}
    ends = sorted({target, *(language for language, _ in own)})
    store = connecting(
        store or Store.from_sources(), ends, lambda pairs: connected(pairs | own, source, target)
    )
    snapshot = snapshot_of(store)
    is_other = np.array(snapshot.word_graph.languages)[snapshot.word_graph.language] != source
    others = snapshot.word_graph.keeping(lambda one, other: is_other[one] & is_other[other])
    # Equal words keep their order, so the senses are numbered as they are listed here.
    ordered = sorted(senses, key=lambda sense: senses[sense][0].left.word)
    numbers = Numbering[Word]((word, at) for at, word in enumerate(others.words(np.arange(len(others)))))
    glosses = [
        (place, numbers[link.right.word], 1, link.place, is_infinitive(link.gloss))
        for place, sense in enumerate(ordered)
        for link in senses[sense]
    ]
    links = np.column_stack(others.adjacency.nonzero())
    graph = WordGraph.from_numbered(
        [*numbers, *(senses[sense][0].left.word for sense in ordered)],
        np.vstack(
            [np.pad(links, ((0, 0), (0, 3))), np.array(glosses) + np.array([len(numbers), 0, 0, 0, 0])]
        ),
    )
    task, _ = prepare(Detached(graph, snapshot.cache, {}), source, target, whole_graph=True)
    with progress.step(f"Scoring {source}-{target}"):
        scores = Ranker().score(task)
    found: dict[str, dict[str, Translation]] = defaultdict(dict)
    order = np.argsort(-scores.confidence, kind="stable")
    rows = map(
        Translation,
        *(graph.words(end[order]) for end in (scores.sources, scores.targets)),
        scores.confidence[order],
    )
    for number, row in zip(scores.sources[order] - graph.span(source).start, rows, strict=True):
        found[ordered[number]].setdefault(row.target.form, row)
    return {sense: list(rows.values()) for sense, rows in found.items()}


def _chosen(
    found: Mapping[str, list[Translation]],
    senses: Mapping[str, list[Link]],
    verdicts: VerdictsByKey,
    top: int,
    threshold: float | None,
) -> dict[str, list[Translation]]:
    """Return each sense's best. An accepted pair that no sense proposes goes to its word's first sense."""
    proposed = {key_of(row) for rows in found.values() for row in rows}
    unplaced: dict[Word, dict[VerdictKey, Verdict]] = defaultdict(dict)
    for words in verdicts.keys() - proposed:
        for word in verdicts[words].pair:
            unplaced[word][words] = verdicts[words]
    chosen = {}
    for sense, links in filter(itemgetter(1), senses.items()):
        head, rows = links[0].left.word, found.get(sense, [])
        own = {words: verdicts[words] for row in rows if (words := key_of(row)) in verdicts}
        rows = under_verdicts(rows, (own := own | unplaced.pop(head, {})), head.language)[0]
        marks = {row: mark_of(own.get(key_of(row)), head) for row in rows}
        rows.sort(key=lambda row: (marks[row] != "preferred", not marks[row], -row.confidence))
        cut = THRESHOLD if threshold is None else threshold
        kept = [row for row in rows if marks[row] or row.confidence >= cut]
        if kept := kept[:top] or [
            row for row in rows[:1] if threshold is None and row.confidence >= SENSE_FLOOR
        ]:
            chosen[sense] = kept
    return chosen
