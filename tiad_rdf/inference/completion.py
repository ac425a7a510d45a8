"""Inferring every dictionary that a graph lacks, and resuming after an interruption."""

import dataclasses
import hashlib
import io
import json
import logging
from collections.abc import Iterable, Sequence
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
    """The number of its translations."""
    words: int = 0
    """The number of source words that have a translation."""
    mean_confidence: float | None = None
    expected_precision: float | None = None
    """The share of its rows that should be right. It needs confidences that are probabilities."""
    resumed: bool = False
    """Whether an earlier call had already made it."""
    error: str = ""
    """Why it could not be made, or "" if it was."""


class _Record(NamedTuple):
    """What the ledger knows of one pair of languages."""

    state: str
    """The digest that `Ledger._state` gave once the pair was done, or "" if it must be made again."""
    report: Completion
    file_digests: Sequence[str] = ()
    """The digests that the pair's file may have if nobody has edited it."""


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
        self._store = store
        self._folder = folder
        self._save = save
        self._name = request.name
        self._verdicts = verdicts
        snapshot = snapshot_of(store)
        self._fingerprint = getattr(request.scorer, "fingerprint", None)
        dictionaries = snapshot.contents.of_kind("dictionary")
        sources = [(part.name, part.digest, part.license, part.credit) for part in dictionaries]
        self._inputs = (
            (__version__, snapshot.word_graph.digest, sources if save else ()),
            (request.scorer.name, self._fingerprint, request.pivots, request.threshold, request.filters),
        )
        self._path = (folder or snapshot.store / "cache") / FILE_NAME
        self._records: dict[Languages, _Record] = {}
        with suppress(OSError, ValueError, TypeError):
            for fields in json.loads(self._path.read_bytes()):
                record = _Record(*fields)
                report = Completion(*record.report)
                self._records[report.source, report.target] = record._replace(report=report)

    def earlier(self, pair: Languages) -> Completion | None:
        """Return the report on a pair, if this request has made it and its outputs are as they were."""
        record = self._records.get(pair)
        if record is None or record.state != self._state(pair):
            return None
        return record.report._replace(resumed=True)

    def foreign_file(self, pair: Languages) -> Path | None:
        """Return a pair's file, if there is one and it is not as `keep` wrote it."""
        file = self._file(pair)
        if file and file.is_file() and short_hash(file.read_bytes()) not in self._file_digests(pair):
            return file
        return None

    def keep(self, result: Result, report: Completion) -> None:
        """Write and save a dictionary, and record that it is done."""
        pair = result.source, result.target
        content = io.BytesIO()
        write_tsv(result, content)
        digest = short_hash(content.getvalue())
        file = self._file(pair)
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            # Noted first, so that the file is known as ours wherever this is cut off.
            self._note(pair, _Record("", report, [digest, *self._file_digests(pair)]))
            with write_whole(file) as output:
                output.write(content.getvalue())
        if self._save:
            self._store.add(result)
        self._note(pair, _Record(self._state(pair), report, [digest]))

    def close(self) -> None:
        """Mark the end. A scorer with no fingerprint may be changed unseen, so only a broken run resumes."""
        if self._fingerprint is None:
            for pair, record in list(self._records.items()):
                self._note(pair, record._replace(state=""))

    def _note(self, pair: Languages, record: _Record) -> None:
        self._records[pair] = record
        with suppress(OSError, TiadError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with write_whole(self._path) as file:
                file.write(json.dumps(list(self._records.values())).encode())

    def _file(self, pair: Languages) -> Path | None:
        return self._folder / f"{'-'.join(pair)}.tsv" if self._folder else None

    def _file_digests(self, pair: Languages) -> Sequence[str]:
        return self._records[pair].file_digests if pair in self._records else ()

    def _state(self, pair: Languages) -> str:
        """Return a digest of all that a pair's rows depend on, and of its file and run as they are now."""
        verdicts = sorted(
            verdict
            for verdict in self._verdicts.values()
            if (verdict.first.language, verdict.second.language) == pair
        )
        run = snapshot_of(self._store).contents.parts.get(f"{'-'.join(pair)}/{self._name}")
        saved_key = run.key if self._save and run else None
        digest = hashlib.sha256(repr((self._inputs, verdicts, saved_key)).encode())
        file = self._file(pair)
        if file and file.is_file():
            digest.update(b"file" + file.read_bytes())
        return digest.hexdigest()


_WORTH_A_PROCESS = 100_000
"""Starting a process takes about as long as this much work, counted as the graph's links times the pairs."""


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
    snapshot = snapshot_of(store)
    verdicts = verdicts_of(store).all()
    graph = snapshot.word_graph
    request = dataclasses.replace(request, pivots=_held(request.pivots, graph))
    pairs = _missing(graph, _held(languages, graph), request)
    ledger = Ledger(store, None if folder is None else Path(folder), save, request, verdicts)
    report = _already_done(ledger, pairs)
    if not replace:
        report |= _kept_files(ledger, [pair for pair in pairs if pair not in report])
    # The largest first, so that no worker is left with one at the end.
    todo = sorted(set(pairs).difference(report), key=lambda pair: (-_size(graph, pair), pair))
    worthwhile = graph.adjacency.nnz / 2 * len(todo) > _WORTH_A_PROCESS

    with (
        workers_at(workers, scheduler) as pool,
        progress.step("Inferring dictionaries", len(todo)) as advance,
    ):
        path_source: PathSource = snapshot
        if pool.are_elsewhere(len(todo), worthwhile=worthwhile):
            path_source = Detached(graph, snapshot.cache, snapshot.senses)
        work = partial(_draft, path_source, request, verdicts)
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


def _already_done(ledger: Ledger, pairs: list[Languages]) -> dict[Languages, Completion]:
    """Return the reports on the pairs that an earlier call has made."""
    reports = {}
    for pair in pairs:
        earlier = ledger.earlier(pair)
        if earlier:
            reports[pair] = earlier
    if reports:
        _log.info("Resuming: %d of the %d dictionaries are already done.", len(reports), len(pairs))
    return reports


def _kept_files(ledger: Ledger, pairs: list[Languages]) -> dict[Languages, Completion]:
    """Return a report of failure on each pair whose file would overwrite somebody's work."""
    reports = {}
    for pair in pairs:
        file = ledger.foreign_file(pair)
        if file:
            error = f"{file} was edited or is not from this command, so it is kept. --replace overwrites it."
            _log.warning("%s", error)
            reports[pair] = Completion(*pair, error=error)
    return reports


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
    # One language asks for the pairs that have it, and several for the pairs among them.
    ends_asked_for = min(len(among), 2)
    lacking = [
        pair
        for pair in combinations(sorted(graph.languages), 2)
        if pair not in graph.dictionaries and len(set(among).intersection(pair)) >= ends_asked_for
    ]
    joined = [pair for pair in lacking if connected(graph.dictionaries, *pair, through)]
    reached = joined
    if not request.scorer.whole_graph:
        reached = [pair for pair in joined if set(linking(graph.dictionaries, *pair)).intersection(through)]
    _warn_of(set(joined) - set(reached), "No single pivot joins %s. The default scorer follows longer paths.")
    _warn_of(set(lacking) - set(joined), "No path joins %s.")
    if not lacking:
        languages = among if len(among) > 1 else graph.languages
        _log.warning("No dictionary is missing among %s.", ", ".join(languages))
    return reached


def _warn_of(pairs: set[Languages], message: str) -> None:
    if pairs:
        _log.warning(message, some(sorted(map("-".join, pairs)), 8))


def _size(graph: WordGraph, pair: Languages) -> int:
    return min(len(graph.forms[graph.span(language)]) for language in pair)


def summary(result: Result, drafted: Draft) -> Completion:
    """Return the report on a dictionary that has been made."""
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
