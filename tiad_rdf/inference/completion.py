"""Inferring every dictionary that a graph lacks, and resuming after an interruption."""

import dataclasses
import hashlib
import io
import json
import logging
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_folder, write_whole
from tiad_rdf.inference.filters import Filters, WordList
from tiad_rdf.inference.paths import Detached, Languages, PathSource, linking
from tiad_rdf.inference.pipeline import Draft, draft, finish, rank_in_graph
from tiad_rdf.inference.request import Request, languages_in
from tiad_rdf.model.verdicts import VerdictsByKey
from tiad_rdf.model.wordgraph import WordGraph, connected
from tiad_rdf.open_store import Store, check_languages, snapshot_of, verdicts_of
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import some
from tiad_rdf.runtime.workers import workers_at
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.version import __version__
from tiad_rdf.writers.result import Result
from tiad_rdf.writers.tables import write_tsv

_log = logging.getLogger(__name__)


FILE_NAME = ".tiad-rdf-complete.json"


class Completion(NamedTuple):
    """How one missing dictionary came out."""

    source: str
    target: str
    size: int = 0
    """Its translations."""
    words: int = 0
    """The source words that have one."""
    mean_confidence: float | None = None
    expected_precision: float | None = None
    """The share of its rows that should be right. It needs confidences that are probabilities."""
    resumed: bool = False
    """Whether an earlier call had already made it."""
    error: str = ""
    """Why it could not be made, or "" if it was."""


class Ledger:
    """Writes and saves one request's dictionaries. Its record says which files it made, and from what."""

    def __init__(
        self,
        store: Store,
        folder: Path | None,
        save: bool,
        request: Request,
        verdicts: VerdictsByKey,
    ) -> None:
        self._store, self._folder, self._save, self._name = store, folder, save, request.name
        self._verdicts = verdicts
        snapshot = snapshot_of(store)
        self._fingerprint = getattr(request.scorer, "fingerprint", None)
        sources = [(p.name, p.digest, p.license, p.credit) for p in snapshot.contents.of_kind("dictionary")]
        self._inputs = (
            (__version__, snapshot.word_graph.digest, sources if save else ()),
            (request.scorer.name, self._fingerprint, request.pivots, request.threshold, request.filters),
        )
        self._path = (folder or snapshot.store / "cache") / FILE_NAME
        self._done: dict[Languages, tuple[str, Completion, list[str]]] = {}
        """For each pair: the digest of its state, its report, and the digests that its file may have."""
        with suppress(OSError, ValueError, TypeError):
            for state, report, *files in json.loads(self._path.read_bytes()):
                self._done[report[0], report[1]] = state, Completion(*report), files[0] if files else []

    def earlier(self, pair: Languages) -> Completion | None:
        """Return the report on a pair, if this request has made it and its outputs are as they were."""
        if pair not in self._done or self._done[pair][0] != self._state(pair):
            return None
        return self._done[pair][1]._replace(resumed=True)

    def foreign_file(self, pair: Languages) -> Path | None:
        """Return a pair's file, if there is one and it is not as `keep` wrote it."""
        file, (*_, digests) = self._file(pair), self._done.get(pair, ("", None, []))
        return file if file and file.is_file() and short_hash(file.read_bytes()) not in digests else None

    def keep(self, result: Result, report: Completion) -> None:
        pair, content = (result.source, result.target), io.BytesIO()
        write_tsv(result, content)
        digest = short_hash(content.getvalue())
        if file := self._file(pair):
            file.parent.mkdir(parents=True, exist_ok=True)
            # Noted first, so that the file is known as ours wherever this is cut off.
            self._note(pair, "", report, [digest, *self._done.get(pair, ("", None, []))[2]])
            with write_whole(file) as output:
                output.write(content.getvalue())
        if self._save:
            self._store.add(result)
        self._note(pair, self._state(pair), report, [digest])

    def _note(self, pair: Languages, state: str, report: Completion, files: list[str]) -> None:
        self._done[pair] = state, report, files
        with suppress(OSError, TiadError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with write_whole(self._path) as record:
                record.write(json.dumps(list(self._done.values())).encode())

    def close(self) -> None:
        """Mark the end. A scorer with no fingerprint may be changed unseen, so only a broken run resumes."""
        for pair, (_, report, files) in list(self._done.items()) if self._fingerprint is None else ():
            self._note(pair, "", report, files)

    def _file(self, pair: Languages) -> Path | None:
        return self._folder and self._folder / f"{'-'.join(pair)}.tsv"

    def _state(self, pair: Languages) -> str:
        """Return a digest of all that a pair's rows depend on, and of its file and run as they are now."""
        verdicts = sorted(v for v in self._verdicts.values() if (v.first.language, v.second.language) == pair)
        run = snapshot_of(self._store).contents.parts.get(f"{'-'.join(pair)}/{self._name}")
        digest = hashlib.sha256(repr((self._inputs, verdicts, self._save and run and run.key)).encode())
        if (file := self._file(pair)) and file.is_file():
            digest.update(b"file" + file.read_bytes())
        return digest.hexdigest()


_WORTH_A_PROCESS = 100_000
"""Links in the graph, times pairs to infer. Starting a process takes about as long as this much work."""


def complete(
    store: Store,
    folder: StrPath | None = None,
    *,
    save: bool = False,
    replace: bool = False,
    languages: Iterable[str] = (),
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    threshold: float | None = None,
    name: str | None = None,
    top: int | None = None,
    pos: str | Iterable[str] = (),
    words: WordList | None = None,
    require_path: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Completion]:
    """Infer each dictionary that a store lacks and the scorer can reach, and report on each.

    Each is written as `folder/en-fr.tsv`, its languages in alphabetical order, and with `save` is saved as a
    run. `languages` keeps the pairs among two or more, or the pairs with a single one. The work runs on some
    `workers`, by default one a core, or on the Dask cluster whose address is `scheduler`. The other arguments
    are those of `infer`.

    The same call again skips what is done. A pair that fails has an `error`, and the others are still made.
    Without `replace`, a file that was edited or that `complete` did not make is kept, and its pair fails.
    """
    if folder is None and not save:
        raise TiadError("The dictionaries need somewhere to go. Give a folder, or save them in the store.")
    if folder is not None:
        check_folder(folder)
    request = Request.given(scorer, name, pivots, threshold, Filters.given(top, pos, words, require_path))
    snapshot, verdicts = snapshot_of(store), verdicts_of(store).all()
    graph = snapshot.word_graph
    request = dataclasses.replace(request, pivots=_held(request.pivots, graph))
    pairs = _missing(graph, _held(languages, graph), request)
    ledger = Ledger(store, None if folder is None else Path(folder), save, request, verdicts)
    report = {pair: done for pair in pairs if (done := ledger.earlier(pair))}
    if report:
        _log.info("Resuming: %d of the %d dictionaries are already done.", len(report), len(pairs))
    for pair in () if replace else pairs:
        if pair not in report and (file := ledger.foreign_file(pair)):
            error = f"{file} was edited or is not from this command, so it is kept. --replace overwrites it."
            _log.warning("%s", error)
            report[pair] = Completion(*pair, error=error)
    # The largest first, so that no worker is left with one at the end.
    todo = sorted(set(pairs).difference(report), key=lambda pair: (-_size(graph, pair), pair))
    worthwhile = graph.adjacency.nnz / 2 * len(todo) > _WORTH_A_PROCESS

    with (
        workers_at(workers, scheduler) as pool,
        progress.step("Inferring dictionaries", len(todo)) as advance,
    ):
        elsewhere = pool.are_elsewhere(len(todo), worthwhile=worthwhile)
        work = partial(
            _draft,
            Detached(graph, snapshot.cache, snapshot.senses) if elsewhere else snapshot,
            request,
            verdicts,
        )
        with closing(pool.outcomes(work, todo, worthwhile=worthwhile)) as outcomes:
            for pair, drafted in outcomes:
                try:
                    if isinstance(drafted, TiadError):
                        raise drafted
                    result = finish(snapshot, drafted, request.filters, verdicts)
                    report[pair] = summary(result, drafted)
                    ledger.keep(result, report[pair])
                except TiadError as error:
                    _log.warning("%s-%s failed. %s", *pair, error)
                    report[pair] = Completion(*pair, error=str(error))
                advance(1)
    ledger.close()
    return [report[pair] for pair in pairs]


def _draft(snapshot: PathSource, request: Request, verdicts: VerdictsByKey, pair: Languages) -> Draft:
    pivots = [pivot for pivot in request.pivots if pivot not in pair]
    if not request.scorer.whole_graph:
        pivots = [pivot for pivot in pivots if pivot in linking(snapshot.word_graph.dictionaries, *pair)]
    request = dataclasses.replace(request, pivots=tuple(pivots))
    return draft(rank_in_graph(snapshot, request, *pair), request, verdicts)


def _held(tags: Iterable[str], graph: WordGraph) -> tuple[str, ...]:
    languages = tuple(dict.fromkeys(languages_in(tags, graph.languages)))
    check_languages(languages, graph.languages)
    return languages


def _missing(graph: WordGraph, among: tuple[str, ...], request: Request) -> list[Languages]:
    """Return the pairs of languages that have no dictionary and can be reached, and name the others."""
    through = request.pivots or graph.languages
    lacking = [
        pair
        for pair in combinations(sorted(graph.languages), 2)
        if pair not in graph.dictionaries and len(set(among).intersection(pair)) >= min(len(among), 2)
    ]
    far = [pair for pair in lacking if connected(graph.dictionaries, *pair, through)]
    near = [pair for pair in far if set(linking(graph.dictionaries, *pair)).intersection(through)]
    reached = far if request.scorer.whole_graph else near
    for left_out, cause in (
        (set(far).difference(reached), "No single pivot joins %s. The default scorer follows longer paths."),
        (set(lacking).difference(far), "No path joins %s."),
    ):
        if names := sorted(map("-".join, left_out)):
            _log.warning(cause, some(names, 8))
    if not lacking:
        _log.warning("No dictionary is missing among %s.", ", ".join(among if among[1:] else graph.languages))
    return reached


def _size(graph: WordGraph, pair: Languages) -> int:
    return min(len(graph.forms[graph.span(language)]) for language in pair)


def summary(result: Result, drafted: Draft) -> Completion:
    rows = result.pairs()
    confidences = [row.confidence for row in rows]
    weights = [drafted.weights.get(row.pair, 0.0) for row in rows]
    return Completion(
        result.source,
        result.target,
        size=len(rows),
        words=len({(row.source.form, row.pos) for row in rows}),
        mean_confidence=fmean(confidences) if rows else None,
        expected_precision=fmean(confidences, weights) if any(weights) else None,
    )
