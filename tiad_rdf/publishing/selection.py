"""Finding the runs to publish, and what each must have before it is."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.rdf.iris import DEFAULT_BASE
from tiad_rdf.runtime import progress
from tiad_rdf.sources.rdf.parsing import SYNTAXES, read_statements
from tiad_rdf.store.description import Description
from tiad_rdf.store.handle import Store
from tiad_rdf.writers.result import Result, reviewed

Source = Result | Store | StrPath

_REMEDY = "Give a store with a run that `infer --save` saved, or an RDF file that `infer -o` wrote."


def gather(sources: Sequence[Source], names: Sequence[str]) -> list[Result]:
    """Return the runs of some sources, or those that names choose: `en-fr/oneta`, `en-fr` or `oneta`."""
    if not sources:
        raise TiadError(f"There is nothing to publish. {_REMEDY}")
    offered = [run for source in sources for run in _runs(source)]
    wanted = {name.casefold() for name in names}
    for name in names:
        if not any(name.casefold() in _names(key) for key, _ in offered):
            raise TiadError(
                f"No run is named {name!r}. Choose among: {', '.join(key for key, _ in offered)}."
            )
    chosen = [(key, read) for key, read in offered if not wanted or wanted & _names(key)]
    if twice := [key for key, count in Counter(key for key, _ in chosen).items() if count > 1]:
        raise TiadError(f"Two runs are named {twice[0]}. Leave one out, or infer it with another --name.")
    with progress.step("Reading the runs"):
        return [read() for _, read in sorted(chosen, key=lambda run: run[0])]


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


def _names(key: str) -> set[str]:
    return {key.casefold(), *key.casefold().split("/", 1)}


def _runs(source: Source) -> Iterator[tuple[str, Callable[[], Result]]]:
    """Yield each run's key and a way to read it, so that a store's other runs are not read."""
    if isinstance(source, Result):
        yield source.key, lambda: source
    elif isinstance(source, Store):
        if not source.runs:
            raise TiadError(
                f"{source.path or 'The store'} has no saved run. Save one with: tiad-rdf infer --save"
            )
        yield from ((key, partial(source.result, key)) for key in source.runs)
    elif Path(source).is_file():
        yield from _runs(_read(InputFile.at(source)))
    else:
        yield from _runs(Store.open(source))


def _read(file: InputFile) -> Result:
    if file.suffix not in SYNTAXES:
        raise TiadError(f"{file.label} is not RDF, so it holds no evidence or credit to publish. {_REMEDY}")
    with progress.step(f"Reading {file.name}"):
        description = Description(read_statements(file, f"{DEFAULT_BASE}node/"))
        try:
            result = description.run()
        except TiadError as error:
            raise TiadError(f"{file.label} is not one whole inferred dictionary. {_REMEDY}") from error
    return reviewed(result, {(verdict.first, verdict.second): verdict for verdict in description.verdicts()})
