"""Finding the runs to publish, and checking their base IRI and licences."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.rdf.licenses import SPDX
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


def check_public(results: Sequence[Result], *, is_base_chosen: bool) -> None:
    """Refuse runs that lack a licence or one public base, or that hold nothing."""
    missing = []
    if not is_base_chosen and {result.base_iri for result in results} != {results[0].base_iri} - {
        DEFAULT_BASE
    }:
        missing.append(
            "--base-iri, the public address that its IRIs start with (https://example.org/dictionaries/)"
        )
    if not all(result.license for result in results):
        missing.append("--license, an SPDX identifier (GPL-3.0-or-later) or a licence's IRI")
    if missing:
        raise TiadError(f"To publish a dictionary, give {', and '.join(missing)}.")
    if empty := [result.key for result in results if not result.translations]:
        raise TiadError(f"{empty[0]} holds no translation. Infer it again with a lower --threshold.")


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


_DEED = re.compile(
    r"https?://creativecommons\.org/(?:licenses/(?P<terms>by[a-z-]*)|publicdomain/zero)/(?P<version>\d\.\d)/?$"
)

_GPL = re.compile(rf"{re.escape(SPDX)}GPL-([23])\.0(-only|-or-later|\+|)")


def license_name(iri: str) -> str:
    """Return the SPDX identifier of a licence that SPDX or Creative Commons hosts, or else its IRI."""
    if deed := _DEED.match(iri):
        return f"CC-{deed['terms'].upper()}-{deed['version']}" if deed["terms"] else f"CC0-{deed['version']}"
    return iri.removeprefix(SPDX)


def check_rights(runs: Iterable[Run]) -> None:
    unknown, conflicts = set[str](), dict[tuple[str, str], set[str]]()
    for run in runs:
        for source in run.inputs:
            if not source.license:
                unknown.add(source.name)
            elif _conflict(source.license, run.license):
                conflicts.setdefault((source.license, run.license), set()).add(source.name)
    if unknown:
        _log.warning(
            "No licence is recorded for %s, so none is stated. "
            "To state one, load them with --license and --credit, and infer again.",
            ", ".join(sorted(unknown)),
        )
    for (theirs, ours), names in sorted(conflicts.items()):
        _log.warning(
            "The licence of %s is %s, which may not let you publish a derived work under %s.",
            ", ".join(sorted(names)),
            license_name(theirs),
            license_name(ours),
        )


def _conflict(source: str, derived: str) -> bool:
    """Tell whether a GPL or share-alike source lacks a licence that the derived work offers."""
    if offered := _gpl_versions(source):
        return not set() < _gpl_versions(derived) <= offered
    theirs, ours = license_name(source), license_name(derived)
    if theirs.startswith("CC-") and "-SA-" in theirs:
        # Creative Commons lists GPL 3 as compatible with BY-SA 4.0, one way.
        to_gpl = theirs == "CC-BY-SA-4.0" and _gpl_versions(derived) == {3}
        return not to_gpl and ours.rpartition("-")[0] != theirs.rpartition("-")[0]
    return False


def _gpl_versions(iri: str) -> set[int]:
    """Return the versions that a GPL licence offers, with 4 for those to come."""
    named = _GPL.fullmatch(iri)
    if not named:
        return set()
    return set(range(int(named[1]), 5)) if named[2] in ("-or-later", "+") else {int(named[1])}
