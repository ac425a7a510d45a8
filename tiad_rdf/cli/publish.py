"""tiad-rdf publish"""

import logging
from typing import Any

import click

_log = logging.getLogger(__name__)


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "--run", "runs", multiple=True, metavar="NAME", help="Publish only this, such as en-fr. Repeatable."
)
@click.option("--base-iri", metavar="IRI", help="The public address that its IRIs start with.")
@click.option(
    "--license", metavar="ID", help="Its licence: an SPDX identifier or an IRI. [default: the run's]"
)
@click.option("--title", metavar="TEXT", help="The release's title.")
@click.option("--publisher", metavar="TEXT", help="Who publishes it: a name or an IRI.")
@click.option("-o", "--output", "folder", metavar="DIR", help="Write a release in this folder.")
@click.option("--release", metavar="TEXT", help="The name of this version, such as 2.0.")
@click.option("--issued", metavar="DATE", help="The date of this version, such as 2026-03-31.")
@click.option(
    "--previous", metavar="DIR", help="The release before it: list the changes, and deprecate what is gone."
)
@click.option(
    "--pages/--no-pages",
    default=None,
    help="Write a page and Turtle for each word, so that IRIs resolve. [default: as --previous, or none]",
)
@click.option("--graph-store", metavar="URL", help="Upload to this Graph Store Protocol service.")
@click.option("--update", metavar="URL", help="Upload to this SPARQL Update service.")
@click.option(
    "--endpoint", metavar="URL", help="Check the upload here. [default: the query service beside it]"
)
@click.option("--graph", metavar="IRI", help="Upload all to this named graph. [default: each run to its own]")
@click.option("--replace", is_flag=True, help="Replace the graph even if it holds other data.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The limit for one request. [default: 300]")
def publish(sources: tuple[str, ...], **options: Any) -> None:
    """Write a release for a static host, or upload to a triple store.

    A SOURCE is a store with saved runs, or an RDF file that `infer` wrote. For a server that asks for them,
    set TIAD_RDF_USER and TIAD_RDF_PASSWORD, or TIAD_RDF_TOKEN.

    \b
    Example:
      tiad-rdf publish store -o site --license GPL-3.0-or-later \\
        --base-iri https://example.org/dictionaries/
    """
    from tiad_rdf import publishing

    given = {name: value for name, value in options.items() if value is not None}
    for place, statements in publishing.publish(*sources, **given).items():
        shown = place if place == options["folder"] else f"the graph <{place}>"
        _log.info("Published %s statements in %s.", f"{statements:,}", shown)
