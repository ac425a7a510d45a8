"""tiad-rdf infer"""

import logging
import sys
from pathlib import Path
from typing import Any

import click

from tiad_rdf.cli.filter_options import filter_options, filters_from
from tiad_rdf.cli.options import pair_options, scorer_from, scoring_options
from tiad_rdf.cli.source_options import source_options, store_from

_log = logging.getLogger(__name__)


@click.command()
@pair_options
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Write .tsv, .csv, .dix, .ttl, .nt, .jsonld or .rdf. Repeatable. [default: TSV on stdout]",
)
@click.option("--save", is_flag=True, help="Save the run into the store that is the SOURCE.")
@click.option("--name", metavar="TEXT", help="Tell the run from others of its pair. [default: the scorer's]")
@click.option("--only-new", is_flag=True, help="Drop the pairs that a direct dictionary already holds.")
@filter_options
@scoring_options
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
    from tiad_rdf.rdf import iris, licenses
    from tiad_rdf.rdf.syntaxes import SYNTAXES
    from tiad_rdf.store.manifest import is_store
    from tiad_rdf.writers import writer_for
    from tiad_rdf.writers.tables import write_tsv

    # Every mistake that can be found now is, before the long work.
    files = [path for path in outputs if path != "-"]
    for path in files:
        writer_for(path)
    sources = options["sources"]
    if save and (options["endpoints"] or len(sources) != 1 or not is_store(Path(sources[0]))):
        raise click.UsageError("--save needs a store as the only SOURCE. Make one: tiad-rdf load --store DIR")
    base_iri = options["base_iri"] and iris.normal_base(options["base_iri"])
    license = options["license"] and licenses.license_iri(options["license"])
    scorer = scorer_from(options)
    asked = filters_from(options)

    store = store_from(options, None if scorer.whole_graph else (source, target))
    asked |= {name: options[name] for name in ("pivots", "threshold", "only_new", "name")}
    result = pipeline.infer(store, source=source, target=target, scorer=scorer, **asked).described(
        title=options["title"], publisher=options["publisher"], license=license, base_iri=base_iri
    )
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
        "Inferred %s translations from %s to %s%s.",
        f"{len(result):,}",
        result.source,
        result.target,
        f", now in {' and '.join(places)}" if places else "",
    )
