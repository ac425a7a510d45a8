"""Finding the runs to publish, and checking their base IRI and licences."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.publishing.edition import Edition, plain_name
from tiad_rdf.publishing.rights import default_license, required_license, warn_of_rights
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.rdf.licenses import license_name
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
    kept: dict[str, _Run] = {}
    for key, run in offered:
        if wanted and not wanted & _names(key):
            continue
        if key in kept:
            raise TiadError(f"Two runs are named {key}. Leave one out, or infer it with another --name.")
        kept[key] = run
    return [kept[key] for key in sorted(kept)]


def made_public(results: Sequence[Result], base_iri: str | None, license: str | None) -> list[Result]:
    """Return runs under one public base, each with a licence. Refuse any that lacks those or is empty."""
    missing = []
    bases = {result.base_iri for result in results}
    if not base_iri and (len(bases) > 1 or DEFAULT_BASE in bases):
        missing.append(
            "--base-iri, the public address that its IRIs start with (https://example.org/dictionaries/)"
        )
    unlicensed = [] if license else [result for result in results if not result.license]
    default = default_license(unlicensed)
    if unlicensed and not default:
        required = required_license(unlicensed)
        if required:
            name = license_name(required)
            missing.append(f"--license {name}, which its sources ask for, if your own data may have it too")
        else:
            missing.append("--license, an SPDX identifier (GPL-3.0-or-later) or a licence's IRI")
    if missing:
        raise TiadError(f"To publish a dictionary, give {', and '.join(missing)}.")
    for result in results:
        if not result.translations:
            raise TiadError(f"{result.key} holds no translation. Infer it again with a lower --threshold.")
    if default:
        _log.info("The licence is %s, as the sources ask.", license_name(default))
    public = [run.described(base_iri=base_iri, license=license or run.license or default) for run in results]
    warn_of_rights(public)
    return public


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
    cause = snapshot.stale(snapshot.contents.find(key, "run"))
    if cause:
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


def check_page_names(edition: Edition) -> None:
    """Refuse a run whose name in its IRI will not do as that of its page's folder."""
    seen = set()
    for run in edition.runs:
        path = edition.path_of(run)
        name = unquote(path.rpartition("/")[2])
        is_plain = name[0].isalnum() and name[-1].isalnum() and not name.endswith(".ttl")
        if not is_plain or plain_name(name) != name.replace(".", "-").replace("_", "-"):
            raise TiadError(
                f"The name of the run {run.key} cannot be that of a page. "
                "Infer it with a --name of letters, digits and hyphens, and start a new series."
            )
        if unquote(path).casefold() in seen:
            raise TiadError(f"{run.key} differs from another run only in case. Infer it with another --name.")
        seen.add(unquote(path).casefold())
