"""Saved runs through the store's cache, which reads far faster than their statements."""

import json
from dataclasses import fields
from functools import cache

import numpy as np

from tiad_rdf.model.run import Evidence, Input
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.store import engine
from tiad_rdf.store.description import Description
from tiad_rdf.store.index import Arrays
from tiad_rdf.store.parts import Part
from tiad_rdf.store.snapshot import Snapshot
from tiad_rdf.writers.result import Result

_PLAIN_FIELDS = [
    field.name
    for field in fields(Result)
    if field.name not in ("translations", "inputs", "evidence", "verdicts")
]


def saved_run(snapshot: Snapshot, part: Part) -> Result:
    """Return a run as it was saved. Its evidence, which only RDF needs, is read on first use."""

    def read() -> Result:
        return Description(engine.statements(snapshot.contents, [part])).run()

    @cache
    def evidence() -> Evidence:
        return read().evidence()

    arrays = snapshot.cached(f"run {part.digest}", lambda: _packed(read()))
    plain, inputs, listed, rows = json.loads(arrays["json"].tobytes())
    words = [Word(*word) for word in listed]
    translations = tuple(
        Translation(
            words[source],
            words[target],
            confidence,
            tuple(tuple(words[at] for at in path) for path in paths),
            *rest,
        )
        for source, target, confidence, paths, *rest in rows
    )
    return Result(
        **plain, translations=translations, inputs=tuple(Input(*one) for one in inputs), evidence=evidence
    )


def _packed(result: Result) -> Arrays:
    places: dict[Word, int] = {}

    def place(word: Word) -> int:
        return places.setdefault(word, len(places))

    rows = [
        [place(source), place(target), confidence, [[*map(place, path)] for path in paths], *rest]
        for source, target, confidence, paths, *rest in result
    ]
    plain = {name: getattr(result, name) for name in _PLAIN_FIELDS}
    return {"json": np.frombuffer(json.dumps([plain, result.inputs, list(places), rows]).encode(), np.uint8)}
