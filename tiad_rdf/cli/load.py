"""tiad-rdf load"""

import logging
from typing import Any

import click

from tiad_rdf.cli.options import READ_SETTINGS, places_from, source_options

_log = logging.getLogger(__name__)


@click.command()
@click.option("--store", required=True, metavar="DIR", help="The store to create or extend.")
@click.option(
    "--replace", is_flag=True, help="Replace dictionaries and runs of the same name, wherever they came from."
)
@click.option("--base-iri", metavar="IRI", help="Mint a new store's IRIs under this.")
@click.option("--license", metavar="ID", help="The sources' licence: an SPDX identifier or an IRI.")
@click.option("--credit", metavar="TEXT", help="Who made the sources.")
@click.option(
    "--links", is_flag=True, help="Take the sources as lexicons to link to, or as links of your own."
)
@source_options
def load(**options: Any) -> None:
    """Read dictionaries into a store on disk.

    A SOURCE is a file, folder, archive, URL, export or other store. With none, the bundled dictionaries are
    loaded. Either all are loaded or none, and loading the same file twice changes nothing.

    \b
    Example:
      tiad-rdf load apertium-rdf/ my-words.csv --store apertium.store
    """
    from tiad_rdf import open_store

    names = ("store", *READ_SETTINGS, "base_iri", "license", "credit", "replace", "links")
    held = open_store.load(*places_from(options), **{name: options[name] for name in names}).dictionaries
    _log.info(
        "%s holds %s word pairs in %s %s.",
        options["store"],
        f"{sum(size for dictionary in held for size in dictionary.sizes.values()):,}",
        len(held),
        "dictionary" if len(held) == 1 else "dictionaries",
    )
