"""Finding the runs to publish, and checking their base IRI and licences."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.publishing.edition import Edition, plain_name
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.rdf.licenses import allows, license_name
from tiad_rdf.runtime import progress
from tiad_rdf.sources.rdf.parsing import SYNTAXES, read_statements
from tiad_rdf.store.inferred import Description
from tiad_rdf.writers.result import Result

_log = logging.getLogger(__name__)

Publishable = Result | Store | StrPath
_Run = TypeVar("_Run")

_REMEDY = "Give a store with a run that `infer --save` saved, or an RDF file that `infer -o` wrote."


def opened(source: Publishable) -> Publishable:
    """Return a store's folder as the open store, and any other source as it is."""
    return source if isinstance(source, Result | Store) or Path(source).is_file() else Store.open(source)


def gather(sources: Sequence[Publishable], names: Sequence[str]) -> list[Result]:
    """Return the runs of some sources, or those that names choose."""
    if not sources:
        raise TiadError(f"There is nothing to publish. {_REMEDY}")
    readers = chosen([run for source in sources for run in offered_runs(source)], names)
    with progress.step("Reading the runs"):
        return [read() for read in readers]


def chosen(offered: Sequence[tuple[str, _Run]], names: Sequence[str]) -> list[_Run]:
    """Return all runs in order of key, or those that names choose: `en-fr/oneta`, `en-fr` or `oneta`."""
    wanted = {name.casefold() for name in names}
    for name in names:
        if not any(name.casefold() in _names(key) for key, _ in offered):
            raise TiadError(
                f"No run is named {name!r}. Choose among: {', '.join(key for key, _ in offered)}."
            )
    kept = [(key, run) for key, run in offered if not wanted or wanted & _names(key)]
    if twice := [key for key, count in Counter(key for key, _ in kept).items() if count > 1]:
        raise TiadError(f"Two runs are named {twice[0]}. Leave one out, or infer it with another --name.")
    return [run for _, run in sorted(kept, key=lambda run: run[0])]


def check_public(edition: Edition, *, is_base_chosen: bool) -> None:
    """Refuse runs that lack a licence or one public base, or that hold nothing."""
    results, missing = edition.runs, []
    if not is_base_chosen and {result.base_iri for result in results} != {edition.base} - {DEFAULT_BASE}:
        missing.append(
            "--base-iri, the public address that its IRIs start with (https://example.org/dictionaries/)"
        )
    if not all(result.license for result in results):
        missing.append("--license, an SPDX identifier (GPL-3.0-or-later) or a licence's IRI")
    if missing:
        raise TiadError(f"To publish a dictionary, give {', and '.join(missing)}.")
    if empty := [result.key for result in results if not result.translations]:
        raise TiadError(f"{empty[0]} holds no translation. Infer it again with a lower --threshold.")
    _check_run_names(results if edition.has_pages else ())
    _warn_of_rights(results)


def offered_runs(source: Publishable) -> Iterator[tuple[str, Callable[[], Result]]]:
    """Yield each run's key and a way to read it, so that a store's other runs are not read."""
    source = opened(source)
    if isinstance(source, Result):
        yield source.key, lambda: source
    elif isinstance(source, Store):
        if not source.runs:
            raise TiadError(
                f"{source.path or 'The store'} has no saved run. Save one with: tiad-rdf infer --save"
            )
        yield from ((key, partial(_saved, source, key)) for key in source.runs)
    else:
        yield from (offer for result in _read(InputFile.at(source)) for offer in offered_runs(result))


def _names(key: str) -> set[str]:
    return {key.casefold(), *key.casefold().split("/", 1)}


def _saved(store: Store, key: str) -> Result:
    snapshot = snapshot_of(store)
    if cause := snapshot.stale(snapshot.contents.find(key, "run")):
        _log.warning(
            "The run %s is stale: %s. To bring it up to date, infer it again with --save.", key, cause
        )
    return store.result(key)


def _read(file: InputFile) -> list[Result]:
    if file.suffix not in SYNTAXES:
        raise TiadError(f"{file.label} is not RDF, so it holds no evidence or credit to publish. {_REMEDY}")
    refusal = TiadError(f"{file.label} is not one whole inferred dictionary. {_REMEDY}")
    with progress.step(f"Reading {file.name}"):
        description = Description(read_statements(file, f"{DEFAULT_BASE}node/"))
        try:
            results = description.runs()
        except TiadError as error:
            raise refusal from error
    if not results:
        raise refusal
    return results


def _warn_of_rights(runs: Iterable[Run]) -> None:
    """Warn of what the sources' licences may not allow. The publisher decides."""
    unknown, conflicts = set[str](), dict[tuple[str, str], set[str]]()
    for run in runs:
        for source in run.inputs:
            if not source.license:
                unknown.add(source.name)
            elif not allows(source.license, run.license):
                conflicts.setdefault((source.license, run.license), set()).add(source.name)
    if unknown:
        _log.warning(
            "No licence is recorded for %s, so none is stated. "
            "To state one, load them with --license and --credit, and infer again.",
            ", ".join(sorted(unknown)),
        )
    for (theirs, ours), names in sorted(conflicts.items()):
        named = ", ".join(sorted(names)), license_name(theirs), license_name(ours)
        _log.warning(
            "The licence of %s is %s, which may not let you publish a derived work under %s.", *named
        )


def _check_run_names(runs: Iterable[Run]) -> None:
    """A run's IRI stays as it is, so its name must do as that of a folder."""
    seen = set()
    for run in runs:
        name = run.name
        is_plain = name[:1].isalnum() and name[-1].isalnum() and not name.endswith(".ttl")
        if not is_plain or plain_name(name) != name.replace(".", "-").replace("_", "-"):
            raise TiadError(
                f"The name of the run {run.key} cannot be that of a page. "
                "Infer it with a --name of letters, digits and hyphens."
            )
        if run.key.casefold() in seen:
            raise TiadError(f"{run.key} differs from another run only in case. Infer it with another --name.")
        seen.add(run.key.casefold())
