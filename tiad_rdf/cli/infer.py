"""tiad-rdf infer"""

import logging
import sys
from typing import Any

import click

from tiad_rdf.cli.options import (
    SCORER_SETTINGS,
    check_saving,
    filter_options,
    filters_from,
    pair_options,
    scorer_from,
    scoring_options,
    source_options,
    store_from,
    was_given,
)
from tiad_rdf.runtime.wording import counted
from tiad_rdf.writers import WRITABLE

_log = logging.getLogger(__name__)


@click.command()
@pair_options
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help=f"Write {WRITABLE}. Repeatable. [default: TSV on stdout]",
)
@click.option("--save", is_flag=True, help="Save the run into the store that is the SOURCE.")
@click.option("--name", metavar="TEXT", help="Tell the run from others of its pair. [default: the scorer's]")
@click.option("--only-new", is_flag=True, help="Drop the pairs that a direct dictionary already holds.")
@filter_options
@scoring_options
@click.option(
    "--paths",
    metavar="FILE.rq",
    help="Take the candidates from this SPARQL query, which selects ?source, ?target and perhaps ?pivot.",
)
@click.option(
    "--scores", metavar="FILE", help="Take the rows of another system's scored table, to save or convert."
)
@click.option(
    "--base-iri", metavar="IRI", help="Mint the IRIs of RDF files under this. [default: the store's]"
)
@click.option("--title", metavar="TEXT", help="The dictionary's title.")
@click.option("--publisher", metavar="TEXT", help="Its publisher: a name or an IRI.")
@click.option("--license", metavar="ID", help="Its licence: an SPDX identifier or an IRI.")
@source_options
def infer(source: str, target: str, outputs: tuple[str, ...], save: bool, **options: Any) -> None:
    """Infer the dictionary from one language to another.

    A SOURCE is a file, folder, archive, URL or store. With none, the bundled dictionaries are used.

    \b
    Example:
      tiad-rdf infer apertium-rdf/ --from en --to fr -o en-fr.tsv -o en-fr.ttl
    """
    from tiad_rdf.files.outputs import format_suffix
    from tiad_rdf.inference import pipeline
    from tiad_rdf.inference.path_queries import PathQuery
    from tiad_rdf.rdf import iris, licenses
    from tiad_rdf.rdf.turtle import SYNTAXES
    from tiad_rdf.writers import writer_for
    from tiad_rdf.writers.tables import write_tsv

    # Every mistake that can be found now is, before the long work.
    files = [path for path in outputs if path != "-"]
    for path in files:
        writer_for(path)
    if save:
        check_saving(options)
    base_iri = options["base_iri"] and iris.normal_base(options["base_iri"])
    license = options["license"] and licenses.license_iri(options["license"])
    asked = filters_from(options)
    asked |= {name: options[name] for name in ("pivots", "threshold", "only_new", "name", "paths", "scores")}
    if options["scores"] is None:
        asked["scorer"] = scorer_from(options)
    elif any(map(was_given, ("scorer", "pivots", "paths", *SCORER_SETTINGS))):
        raise click.UsageError(
            "--scores brings its own pairs and scores. Give it no scorer, pivots or paths."
        )
    if options["paths"] is not None:
        asked["paths"] = PathQuery.given(options["paths"])

    nearby = "scorer" in asked and not asked["scorer"].whole_graph and options["paths"] is None
    store = store_from(options, (source, target) if nearby else None)
    result = pipeline.infer(store, source=source, target=target, **asked).described(
        title=options["title"], publisher=options["publisher"], license=license, base_iri=base_iri
    )
    for path in files:  # Only now is it known which files were read.
        writer_for(path)
    if "-" in outputs or not (outputs or save):
        write_tsv(result, sys.stdout.buffer)
    for path in files:
        result.write(path)
    if save:
        if result.base_iri != store.base_iri:
            _log.warning("The saved run keeps the store's base IRI, %s. `publish` moves it.", store.base_iri)
        store.add(result)
    if not base_iri and result.base_iri == iris.DEFAULT_BASE and SYNTAXES.keys() & map(format_suffix, files):
        _log.info("New IRIs start with %s. To publish them, give your own with --base-iri.", result.base_iri)
    places = [*files, *([f"the store, as {result.key}"] if save else [])]
    _log.info(
        "Inferred %s from %s to %s%s.",
        counted(len(result), "translation"),
        result.source,
        result.target,
        f", now in {' and '.join(places)}" if places else "",
    )
